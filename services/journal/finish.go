package journal

import (
	"database/sql"
	"errors"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

func (b book) claim(id string) error {
	var seq int64
	err := b.QueryRow(`UPDATE changes SET stage = 'started', time = ? WHERE id = ? AND stage = 'planned' RETURNING seq`, b.now.UnixMilli(), id).Scan(&seq)
	if errors.Is(err, sql.ErrNoRows) {
		return fault.New(fault.Timeout, "The change was given up before it started. Nothing was changed.")
	}
	return err
}

func (b book) checkpoint(progress change.Progress) error {
	return b.exec(`UPDATE changes SET plan = json_set(plan, '$.data', json(?)) WHERE id = ? AND stage = 'started'`, string(progress.Data), progress.ID)
}

const neverStarted = "It was never started."

// abandon with no ids is the word of a new front: none of its predecessor's calls goes on.
func (b book) abandon(ids []string) ([]change.Entry, error) {
	const chosen = `id IN (SELECT value FROM json_each(?1))`
	list := string(rawjson.Of(ids))
	if err := b.exec(`UPDATE changes SET stage = 'failed', reason = ?2 WHERE stage = 'planned' AND (?3 OR `+chosen+`)`, list, neverStarted, len(ids) == 0); err != nil {
		return nil, err
	}
	return b.entries(chosen, list)
}

// finish can be repeated: only the first word on an open change counts.
func (b book) finish(ending change.Ending) error {
	const open = `id = ? AND stage IN ('planned', 'started')`
	if failure := ending.Failure; failure != nil {
		if failure.Code == fault.OutcomeUnknown {
			return nil
		}
		return b.exec(`UPDATE changes SET stage = 'failed', reason = ? WHERE `+open, failure.Reason, ending.ID)
	}
	outcome := ending.Outcome
	var seq int64
	var app, undoes string
	err := b.QueryRow(`UPDATE changes SET stage = 'done', time = ?, after = ?, result = iif(key = '', NULL, ?), removes = max(0, removes - ?)
		WHERE `+open+` RETURNING seq, app, undoes`,
		b.now.UnixMilli(), string(outcome.After), string(outcome.Result), outcome.NotRemoved, ending.ID).Scan(&seq, &app, &undoes)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	for old, current := range outcome.Renamed {
		if err := b.exec(`INSERT INTO renames VALUES (?1, ?2, ?3, ?4); UPDATE items SET item = ?4 WHERE app = ?2 AND item = ?3`, seq, app, old, current); err != nil {
			return err
		}
	}
	if err := b.touch(seq, app, outcome.Created, true); err != nil {
		return err
	}
	return b.exec(`UPDATE changes SET undone_by = ? WHERE id = ?`, ending.ID, undoes)
}

func (b book) refuse(r change.Refusal) error {
	return b.exec(`INSERT INTO refusals (time, connection, app, tool, item, code, reason) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		b.now.UnixMilli(), r.Connection, r.App, r.Tool, r.Item, r.Code, r.Reason)
}
