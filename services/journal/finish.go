package journal

import (
	"database/sql"
	"errors"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

// claim moves a change from planned to started. The worker writes only if this succeeds.
func (t tx) claim(id string) error {
	var seq int64
	err := t.QueryRow(`UPDATE changes SET stage = 'started', time = ? WHERE id = ? AND stage = 'planned' RETURNING seq`, t.now.UnixMilli(), id).Scan(&seq)
	if errors.Is(err, sql.ErrNoRows) {
		return fault.New(fault.Timeout, "The change was given up before it started. Nothing was changed.")
	}
	return err
}

// checkpoint stores how far a change of several scripts has got.
func (t tx) checkpoint(progress change.CheckpointData) error {
	return t.exec(`UPDATE changes SET plan = json_set(plan, '$.data', json(?1)) WHERE id = ?3 AND stage = 'started';
		UPDATE changes SET plan = json_set(plan, '$.backup', ?2, '$.backup_expires', 1) WHERE id = ?3 AND stage = 'started' AND ?2 <> ''`,
		string(progress.Data), progress.Backup, progress.ID)
}

// abandon fails those of the changes that are still planned, and returns them all. Without ids it
// fails every planned change: a front asks that as it starts, since no earlier call can go on.
func (t tx) abandon(ids []string) ([]change.Entry, error) {
	const chosen = `id IN (SELECT value FROM json_each(?1))`
	list := string(rawjson.Of(ids))
	if err := t.exec(`UPDATE changes SET stage = 'failed', reason = ?2 WHERE stage = 'planned' AND (?3 OR `+chosen+`)`, list, change.NeverStarted, len(ids) == 0); err != nil {
		return nil, err
	}
	entries, err := t.entries(chosen, list)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = t.QueryRow(`SELECT result FROM changes WHERE id = ?`, entries[i].ID).Scan((*[]byte)(&entries[i].Result))
	}
	return entries, err
}

const interrupted = "It was interrupted, and Kairos is finding out whether it was made."

// finish records how a change ended. It can be repeated: a change that is no longer open stays as it is.
func (t tx) finish(ending change.Ending) error {
	const open = `id = ? AND stage IN ('planned', 'started')`
	if failure := ending.Failure; failure != nil {
		if failure.Code == fault.OutcomeUnknown {
			// It stays started, to be settled.
			return t.exec(`UPDATE changes SET reason = ? WHERE `+open, interrupted, ending.ID)
		}
		return t.exec(`UPDATE changes SET stage = 'failed', reason = ? WHERE `+open, failure.Reason, ending.ID)
	}
	outcome := ending.Outcome
	var seq int64
	var app, undoes string
	// A change that is settled days later is dated at most longestWrite after its claim.
	err := t.QueryRow(`UPDATE changes SET stage = 'done', reason = '', time = iif(?2, min(?1, time + ?3), ?1),
		outline = json_set(outline, '$.started', time), after = ?4, result = iif(key = '' AND plan_id = '', NULL, ?5), removes = max(0, removes - ?6)
		WHERE id = ?7 AND stage IN ('planned', 'started') RETURNING seq, app, undoes`,
		t.now.UnixMilli(), ending.Settled, longestWrite.Milliseconds(), string(outcome.After), string(outcome.Result), outcome.NotRemoved, ending.ID).Scan(&seq, &app, &undoes)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if outcome.NoUndo != "" {
		if err := t.exec(`UPDATE changes SET outline = json_set(outline, '$.no_undo', ?) WHERE seq = ?`, outcome.NoUndo, seq); err != nil {
			return err
		}
	}
	if err := t.exec(`UPDATE changes SET outline = json_set(outline, '$.item', ?) WHERE seq = ?`, outcome.Item(), seq); err != nil {
		return err
	}
	for old, current := range outcome.Renamed {
		if err := t.exec(`INSERT INTO renames VALUES (?1, ?2, ?3, ?4); UPDATE items SET item = ?4 WHERE app = ?2 AND item = ?3`, seq, app, old, current); err != nil {
			return err
		}
	}
	if err := t.addItems(seq, app, outcome.Created, true); err != nil {
		return err
	}
	return t.exec(`UPDATE changes SET undone_by = ? WHERE id = ?`, ending.ID, undoes)
}
