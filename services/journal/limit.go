package journal

import (
	"database/sql"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
)

// longestWrite is how long after its claim a write can still land.
const longestWrite = change.WriteTimeout + change.MaxWriteDelay

// countedAt is SQL for the time from which a change counts toward the limit: its own, unless
// followClockBack has moved it.
const countedAt = `min(changes.time, coalesce(recounted.time, changes.time))`

// recentRemoval is a change that may have removed items, at the latest at time.
type recentRemoval struct {
	time  int64
	count int
}

// recentRemovals lists all that can have been removed in the last hour, newest first.
func (t tx) recentRemovals() ([]recentRemoval, error) {
	return database.Rows(t.Tx, func(rows *sql.Rows, r *recentRemoval) error { return rows.Scan(&r.time, &r.count) },
		`SELECT `+countedAt+` + iif(stage IN ('started', 'undecided'), ?2, 0) AS latest, removes
		FROM changes LEFT JOIN recounted ON change = seq
		WHERE removes > 0 AND changes.time > ?1 - ?2 AND stage <> 'failed' AND latest > ?1 ORDER BY latest DESC`,
		t.ago(time.Hour), longestWrite.Milliseconds())
}

func (t tx) checkRemovalLimit(removes int) error {
	if removes == 0 {
		return nil
	}
	recent, err := t.recentRemovals()
	if err != nil {
		return err
	}
	left := change.RemovalsPerHour
	for _, earlier := range recent {
		left = max(0, left-earlier.count)
	}
	if removes <= left {
		return nil
	}
	refusal := fault.New(fault.LimitReached, "This would remove %d, and Kairos removes at most %d items in an hour, with %d left now.", removes, change.RemovalsPerHour, left)
	if removes > change.RemovalsPerHour {
		return refusal.WithFix("Remove fewer, or do it in the app. Nothing was changed.")
	}
	free := whenThereIsRoom(recent, removes).In(t.now.Location())
	return refusal.WithFix("Try again from %s, or do it in the app. Nothing was changed.", dates.Time(free))
}

func whenThereIsRoom(recent []recentRemoval, removes int) time.Time {
	for _, earlier := range recent {
		removes += earlier.count
		if removes > change.RemovalsPerHour {
			return time.UnixMilli(earlier.time).Add(time.Hour + time.Minute)
		}
	}
	return time.Time{}
}
