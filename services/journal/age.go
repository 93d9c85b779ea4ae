package journal

import (
	"database/sql"
	"fmt"
	"time"

	"kairos/shared/storage/database"
)

// The clock can be wrong. So what it calls too old is at first only passed over, and is erased
// once the clock has said so on several days.

const (
	day       = 24 * time.Hour
	retention = 90 * day
	// daysBeforeErasing counts days of use, so that one jump of the clock is one day.
	daysBeforeErasing = 7
)

// tooOld is SQL for the changes that are older than retention at a time. It spares one that was recorded
// after a younger one, since the clock was behind then, and one that is still to be settled.
func (t tx) tooOld(at time.Time) (string, error) {
	cutoff := at.Add(-retention).UnixMilli()
	var firstYoung sql.Null[int64]
	err := t.QueryRow(`SELECT (SELECT seq FROM changes WHERE +time BETWEEN ? AND ? ORDER BY seq LIMIT 1)`, cutoff, t.now.UnixMilli()).Scan(&firstYoung)
	condition := fmt.Sprintf(`time < %d AND stage <> 'started'`, cutoff)
	if firstYoung.Valid {
		condition += fmt.Sprintf(` AND seq < %d`, firstYoung.V)
	}
	return "(" + condition + ")", err
}

// andNotTooOld adds to a condition that the change is not too old.
func (t tx) andNotTooOld(condition string) (string, error) {
	old, err := t.tooOld(t.now)
	return "(" + condition + ") AND NOT " + old, err
}

// prune erases what was too old already on the last few days of use.
func (t tx) prune() error {
	today := t.now.UnixMilli() / day.Milliseconds()
	err := t.exec(`DELETE FROM days WHERE day > ?1; INSERT OR IGNORE INTO days VALUES (?1)`, today)
	if err != nil {
		return err
	}
	days, err := database.Column[int64](t.Tx, `SELECT day FROM days ORDER BY day DESC LIMIT ?`, daysBeforeErasing)
	if err != nil || len(days) < daysBeforeErasing {
		return err
	}
	earliestDay := days[daysBeforeErasing-1]
	at := time.UnixMilli(earliestDay * day.Milliseconds())
	old, err := t.tooOld(at)
	if err != nil {
		return err
	}
	if err := t.eraseBackups(old); err != nil {
		return err
	}
	return t.exec(`DELETE FROM changes WHERE `+old+`; DELETE FROM refusals WHERE time < ?1; DELETE FROM days WHERE day < ?2`,
		at.Add(-retention).UnixMilli(), earliestDay)
}

// followClockBack moves the removals that now lie ahead back by as much as the clock went, so that
// they count for the rest of their hour: neither not at all, nor until the clock has caught up.
// The moved times are in the table recounted. before is the last time that the clock showed, if known.
func (t tx) followClockBack(before time.Time) error {
	const removals = `FROM changes LEFT JOIN recounted ON change = seq WHERE removes > 0 AND changes.time > ?1 AND ` + countedAt + ` > ?1`
	var latest sql.Null[int64]
	if err := t.QueryRow(`SELECT max(`+countedAt+`) `+removals, t.now.UnixMilli()).Scan(&latest); err != nil || !latest.Valid {
		return err
	}
	shift := max(latest.V, before.UnixMilli()) - t.now.UnixMilli()
	return t.exec(`INSERT OR REPLACE INTO recounted SELECT seq, `+countedAt+` - ?2 `+removals, t.now.UnixMilli(), shift)
}
