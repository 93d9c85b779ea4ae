package journal

import (
	"database/sql"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/storage/database"
)

// listWritten lists the items of finished changes, also under the ids that they had before.
// A change whose start was not recorded is taken to have lasted a minute.
func (t tx) listWritten(filter change.Filter) ([]change.WrittenItem, error) {
	scan := func(rows *sql.Rows, written *change.WrittenItem) error {
		var started, ended int64
		err := rows.Scan(&written.Item, &written.Connection, &started, &ended, &written.Created, &written.MayBeRemoved)
		written.Started = time.UnixMilli(started)
		// The time was cut to milliseconds.
		written.Ended = time.UnixMilli(ended + 1)
		return err
	}
	return database.Rows(t.Tx, scan, `
		WITH RECURSIVE done AS (
			SELECT seq, connection, coalesce(outline ->> '$.started', time - 60000) AS started, time, removes > 0 OR undoes <> '' AS removes
			FROM changes WHERE time >= ?1 AND app = ?2 AND stage = 'done'),
		ids AS (
			SELECT seq, item, created FROM done JOIN items ON items.change = seq
			UNION SELECT seq, old, created FROM ids JOIN renames ON renames.app = ?2 AND renames.new = item AND renames.change > seq)
		SELECT item, connection, started, time, created, removes FROM done JOIN ids USING (seq)
		UNION ALL SELECT old, connection, started, time, true, true FROM done JOIN renames ON renames.change = seq
		ORDER BY time`,
		filter.Since.UnixMilli(), filter.App)
}
