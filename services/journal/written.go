package journal

import (
	"database/sql"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/storage/database"
)

// listWritten lists the items of finished changes, also under the ids that they had before.
func (t tx) listWritten(filter change.Filter) ([]change.WrittenItem, error) {
	scan := func(rows *sql.Rows, written *change.WrittenItem) error {
		var millis int64
		err := rows.Scan(&written.Item, &written.Connection, &millis, &written.MayBeRemoved)
		// The time was cut to milliseconds.
		written.Ended = time.UnixMilli(millis + 1)
		return err
	}
	return database.Rows(t.Tx, scan, `
		WITH done AS (SELECT seq, connection, time, removes > 0 OR undoes <> '' AS removes FROM changes
			WHERE time >= ? AND app = ? AND stage = 'done')
		SELECT item, connection, time, removes FROM done JOIN items ON items.change = seq
		UNION ALL SELECT old, connection, time, true FROM done JOIN renames ON renames.change = seq
		ORDER BY time`,
		filter.Since.UnixMilli(), filter.App)
}
