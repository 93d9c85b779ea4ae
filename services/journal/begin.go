package journal

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
	"kairos/shared/text/rawjson"
)

func keyHash(key change.IdempotencyKey) string {
	if key.Text == "" {
		return ""
	}
	return rawjson.Hash(key.Connection, key.Tool, key.Text)
}

func (b book) recall(key change.IdempotencyKey) (change.Entry, error) {
	found, err := b.entries(`key <> '' AND key = ? AND stage <> 'failed' AND undone_by = ''`, keyHash(key))
	if err != nil || len(found) == 0 {
		return change.Entry{}, err
	}
	err = b.QueryRow(`SELECT result FROM changes WHERE id = ?`, found[0].ID).Scan((*[]byte)(&found[0].Result))
	return found[0], err
}

func (b book) check(batch change.Batch) error {
	removes := 0
	for _, step := range batch.Steps {
		if err := b.checkStep(batch.Connection, step); err != nil {
			return err
		}
		removes += step.Plan.Removes
	}
	return b.checkLimit(removes)
}

func (b book) checkStep(connection string, step change.Step) error {
	if step.Key != "" {
		known, err := b.recall(change.IdempotencyKey{Connection: connection, Tool: step.Tool, Text: step.Key})
		if err != nil {
			return err
		}
		if known.ID != "" {
			return fault.New(fault.Conflict, "Another call with the same key came first (%s).", known.ID).WithFix("Call again to get its result.")
		}
	}
	for _, item := range step.Plan.Items {
		open, err := database.Column[string](b.Tx, `SELECT id FROM items JOIN changes ON seq = change
			WHERE items.app = ? AND item = ? AND stage IN ('planned', 'started')`, step.App, item)
		if err != nil {
			return err
		}
		if len(open) > 0 {
			return fault.New(fault.Conflict, "The outcome of an earlier change to this item (%s) is not known yet.", open[0]).
				WithFix("Kairos settles it by itself, in about two minutes at most once the app answers. kairos_activity shows when.")
		}
	}
	if step.Undoes == "" {
		return nil
	}
	undone, err := b.entries(`id = ?`, step.Undoes)
	if err == nil && len(undone) == 1 && undone[0].WhyNot != "" {
		return fault.New(fault.Conflict, "The change cannot be undone. %s", undone[0].WhyNot)
	}
	return err
}

// checkLimit counts all that may have been removed, and an unsettled change however old it is.
// Entries from the future count too, so that setting the clock back frees nothing.
func (b book) checkLimit(removes int) error {
	if removes == 0 {
		return nil
	}
	if removes > change.RemovalsPerHour {
		return fault.New(fault.LimitReached, "This would remove %d items, and Kairos removes at most %d in an hour.", removes, change.RemovalsPerHour).
			WithFix("Remove fewer, or do it in the app. Nothing was changed.")
	}
	type removal struct {
		time  int64
		count int
	}
	recent, err := database.Rows(b.Tx, func(rows *sql.Rows, r *removal) error { return rows.Scan(&r.time, &r.count) },
		`SELECT iif(stage = 'started', max(time, ?2), time) AS counted, removes FROM changes
		WHERE removes > 0 AND (time > ?1 AND stage <> 'failed' OR stage = 'started') ORDER BY counted DESC`, b.ago(time.Hour), b.now.UnixMilli())
	total := removes
	for _, earlier := range recent {
		if total += earlier.count; total > change.RemovalsPerHour {
			free := time.UnixMilli(earlier.time).Add(time.Hour + time.Minute).In(b.now.Location())
			return fault.New(fault.LimitReached, "Kairos removes at most %d items in an hour, and this would pass that.", change.RemovalsPerHour).
				WithFix("Try again from %s, or do it in the app. Nothing was changed.", dates.Time(free))
		}
	}
	return err
}

func (b book) offer(batch change.Batch) (string, error) {
	if err := b.check(batch); err != nil {
		return "", err
	}
	token := rand.Text()[:16]
	return token, b.exec(`INSERT INTO confirmations VALUES (?, ?, ?, ?)`, token, b.now.UnixMilli(), batch.Binding.Call, batch.Binding.State)
}

func (b book) redeem(token string, want change.Binding) error {
	const again = "Call again without confirmation, and show the user the new preview."
	var issued int64
	var bound change.Binding
	err := b.QueryRow(`DELETE FROM confirmations WHERE token = ? RETURNING time, call, state`, token).Scan(&issued, &bound.Call, &bound.State)
	switch age := b.now.Sub(time.UnixMilli(issued)); {
	case errors.Is(err, sql.ErrNoRows):
		return fault.New(fault.InvalidInput, "This confirmation is unknown, or was used already.").WithFix(again)
	case err != nil:
		return err
	case bound.Call != want.Call:
		return fault.New(fault.InvalidInput, "This confirmation was issued for other arguments or another connection.").WithFix(again)
	case age > change.ConfirmationLife || age < -time.Minute:
		return fault.New(fault.InvalidInput, "This confirmation has expired.").WithFix(again)
	case bound.State != want.State:
		return fault.New(fault.Conflict, "The item changed since the preview.").WithFix(again)
	}
	return nil
}

func (b book) begin(batch change.Batch) error {
	if batch.Confirmation != "" {
		if err := b.redeem(batch.Confirmation, batch.Binding); err != nil {
			return err
		}
	}
	if err := b.check(batch); err != nil {
		return err
	}
	for _, step := range batch.Steps {
		planID := batch.ID
		if planID == step.ID {
			planID = ""
		}
		// The preview's lines are not kept: Data holds what undo needs.
		step.Plan.Changes = nil
		var seq int64
		err := b.QueryRow(`INSERT INTO changes (id, plan_id, time, connection, app, agent, tool, key, arguments, stage, removes, undoes, outline, plan)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'planned', ?, ?, ?, ?) RETURNING seq`,
			step.ID, planID, b.now.UnixMilli(), batch.Connection, step.App, step.Agent, step.Tool,
			keyHash(change.IdempotencyKey{Connection: batch.Connection, Tool: step.Tool, Text: step.Key}), step.Arguments,
			step.Plan.Removes, step.Undoes, string(rawjson.Of(step.Plan.Outline)), string(rawjson.Of(step.Plan))).Scan(&seq)
		if err != nil {
			return err
		}
		if err := b.touch(seq, step.App, step.Plan.Items, false); err != nil {
			return err
		}
	}
	return nil
}

func (b book) touch(seq int64, app string, items []string, created bool) error {
	return b.exec(`INSERT INTO items SELECT ?, ?, value, ? FROM json_each(?) WHERE value IS NOT NULL`, seq, app, created, string(rawjson.Of(items)))
}
