package journal

import (
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
	"kairos/shared/text/rawjson"
)

// keyHash is what the journal stores of an idempotency key. It is empty if the call has none.
func keyHash(key change.IdempotencyKey) string {
	if key.Text == "" {
		return ""
	}
	return rawjson.Hash(key.Connection, key.Tool, key.Text)
}

// recall finds the change that holds the key. One that failed or was undone has given it up.
func (t tx) recall(key change.IdempotencyKey) (change.Entry, error) {
	condition, err := t.andNotTooOld(`key <> '' AND key = ? AND stage <> 'failed' AND undone_by = ''`)
	if err != nil {
		return change.Entry{}, err
	}
	found, err := t.entries(condition, keyHash(key))
	if err != nil || len(found) == 0 {
		return change.Entry{}, err
	}
	err = t.QueryRow(`SELECT result FROM changes WHERE id = ?`, found[0].ID).Scan((*[]byte)(&found[0].Result))
	return found[0], err
}

// check refuses steps that may not begin now. It stores nothing.
func (t tx) check(steps []change.Step) error {
	removes := 0
	for _, step := range steps {
		if err := t.checkStep(step); err != nil {
			return err
		}
		if !step.OverLimit {
			removes += step.Intent.Removes
		}
	}
	return t.checkRemovalLimit(removes)
}

func (t tx) checkStep(step change.Step) error {
	if err := t.checkKeyUnused(step.IdempotencyKey()); err != nil {
		return err
	}
	for _, item := range step.Intent.Items {
		if err := t.checkNoOpenChange(step.App, item); err != nil {
			return err
		}
	}
	if step.Undoes == "" {
		return nil
	}
	return t.checkUndoable(step.Undoes)
}

func (t tx) checkKeyUnused(key change.IdempotencyKey) error {
	if key.Text == "" {
		return nil
	}
	earlier, err := t.recall(key)
	if err != nil || earlier.ID == "" {
		return err
	}
	return fault.New(fault.Conflict, "Another call with the same key came first (%s).", earlier.ID).WithFix("Call again to get its result.")
}

func (t tx) checkNoOpenChange(app, item string) error {
	open, err := database.Column[string](t.Tx, `SELECT id FROM items JOIN changes ON seq = change
		WHERE items.app = ? AND item = ? AND stage IN ('planned', 'started')`, app, item)
	if err != nil || len(open) == 0 {
		return err
	}
	return fault.New(fault.Conflict, "The outcome of an earlier change to this item (%s) is not known yet.", open[0]).
		WithFix("Kairos settles it by itself, in about two minutes at most once the app answers. kairos_activity shows when.")
}

func (t tx) checkUndoable(id string) error {
	found, err := t.entries(`id = ?`, id)
	if err != nil || len(found) == 0 || found[0].WhyNoUndo == "" {
		return err
	}
	return fault.New(fault.Conflict, "The change cannot be undone. %s", found[0].WhyNoUndo)
}

// begin records a step as planned.
func (t tx) begin(step change.Step) error {
	if err := t.check([]change.Step{step}); err != nil {
		return err
	}
	// The lines of a preview show later what an undo would do. Those of units would be a copy of mail.
	if step.Intent.Units != nil {
		step.Intent.Changes = nil
	}
	var seq int64
	err := t.QueryRow(`INSERT INTO changes (id, plan_id, time, connection, app, agent, tool, key, arguments, stage, removes, undoes, outline, plan)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'planned', ?, ?, ?, ?) RETURNING seq`,
		step.ID, step.PlanID, t.now.UnixMilli(), step.Connection, step.App, step.Agent, step.Tool, keyHash(step.IdempotencyKey()), step.ArgumentsHash,
		step.Intent.Removes, step.Undoes, string(rawjson.Of(step.Intent.Outline)), string(rawjson.Of(step.Intent))).Scan(&seq)
	if err != nil {
		return err
	}
	return t.addItems(seq, step.App, step.Intent.Items, false)
}

// addItems records the items that a change touches, or that it created.
func (t tx) addItems(seq int64, app string, items []string, created bool) error {
	return t.exec(`INSERT INTO items SELECT ?, ?, value, ? FROM json_each(?) WHERE value IS NOT NULL`, seq, app, created, string(rawjson.Of(items)))
}
