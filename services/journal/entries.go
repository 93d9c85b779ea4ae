package journal

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/macos/clock"
	"kairos/shared/storage/database"
)

// laterChange is SQL for the id of a later change to one of the same items, which must be undone
// first. An undo does not count, since it put the item back. Nor does a step of the same plan,
// or a change to another occurrence of the series.
const laterChange = `coalesce((SELECT later.id FROM items mine
	JOIN items theirs ON theirs.app = mine.app AND theirs.item = mine.item AND theirs.change > mine.change
	JOIN changes later ON later.seq = theirs.change
	WHERE mine.change = changes.seq AND later.stage IN ('planned', 'started', 'done') AND later.undone_by = '' AND later.undoes = ''
		AND (later.plan_id = '' OR later.plan_id <> changes.plan_id) AND coalesce(later.plan ->> '$.part' = changes.plan ->> '$.part', true)
	ORDER BY later.seq DESC LIMIT 1), '')`

// openUndo is SQL for the id of the change's undo, while that is open. Without it a deletion could
// be undone twice, since its undo touches no existing item that would block the second.
const openUndo = `coalesce((SELECT undo.id FROM changes undo WHERE undo.stage IN ('planned', 'started') AND undo.undoes = changes.id), '')`

// neededBackup is SQL for the path of the backup of a change whose outcome is unknown.
const neededBackup = `iif(stage IN ('started', 'undecided'), coalesce(plan ->> '$.backup', ''), '')`

// entries returns the changes that meet a condition, newest first.
func (t tx) entries(condition string, args ...any) ([]change.Entry, error) {
	return database.Rows(t.Tx, scanEntry, `SELECT seq, stage = 'started' AND reason = '' AND first_look IS NULL, id, plan_id, time, connection, app, agent, tool, arguments, stage, reason,
		undoes, undone_by, outline, `+laterChange+`, `+openUndo+`, `+neededBackup+` FROM changes WHERE `+condition+` ORDER BY seq DESC`, args...)
}

// rowState is what an entry's row says beyond the Entry itself.
type rowState struct {
	stage string
	// undoes is the change that this one takes back. The other two are the results of laterChange and openUndo.
	undoes, laterChange, openUndo string
}

func scanEntry(rows *sql.Rows, e *change.Entry) error {
	var millis int64
	var outline []byte
	var row rowState
	err := rows.Scan(&e.Serial, &e.Running, &e.ID, &e.PlanID, &millis, &e.Connection, &e.App, &e.Agent, &e.Tool, &e.ArgumentsHash, &row.stage, &e.Reason,
		&row.undoes, &e.UndoneBy, &outline, &row.laterChange, &row.openUndo, &e.Backup)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(outline, &e.Outline); err != nil {
		return err
	}
	e.Time = time.UnixMilli(millis)
	e.Status = row.status()
	e.Running = e.Running && clock.Now().Sub(e.Time).Abs() < change.WriteTimeout
	e.Reason = strings.TrimSpace(e.Reason + e.BackupWords())
	e.WhyNoUndo = row.whyNoUndo(e)
	return nil
}

func (row rowState) status() change.Status {
	switch row.stage {
	case "done":
		return change.StatusDone
	case "failed":
		return change.StatusFailed
	}
	return change.StatusUnknown
}

// whyNoUndo is empty if the change can be undone.
func (row rowState) whyNoUndo(e *change.Entry) string {
	switch {
	case row.stage == "failed":
		return "It changed nothing."
	case row.stage == "undecided":
		return "It is not known whether it was made."
	case row.stage != "done":
		return "It is not known yet whether it was made."
	case e.UndoneBy != "":
		return "It was undone already."
	case row.openUndo != "":
		return "It is not known yet whether its undo, " + row.openUndo + ", was made."
	case row.undoes != "":
		return "It is itself an undo; make the change again instead."
	case e.Outline.NoUndo != "":
		return e.Outline.NoUndo
	case row.laterChange != "":
		e.BlockedBy = row.laterChange
		return "A later change to the same item stands; undo " + row.laterChange + " first."
	}
	return ""
}

// fetch returns a change, or the steps of a plan, with what is needed to undo each.
func (t tx) fetch(id string) ([]change.Entry, error) {
	condition, err := t.andNotTooOld(`id = ?1 OR plan_id = ?1`)
	if err != nil {
		return nil, err
	}
	entries, err := t.entries(condition, id)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if entry.WhyNoUndo != "" && entry.BlockedBy == "" {
			continue
		}
		entries[i].Done, err = t.undoData(entry)
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// undoData reads a change's intent, its state after, and the ids that have been replaced since.
func (t tx) undoData(entry change.Entry) (*change.Done, error) {
	var seq int64
	var intent []byte
	done := &change.Done{}
	if err := t.QueryRow(`SELECT seq, plan, after FROM changes WHERE id = ?`, entry.ID).Scan(&seq, &intent, (*[]byte)(&done.After)); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(intent, &done.Intent); err != nil {
		return nil, err
	}
	var err error
	done.Renames, err = database.Rows(t.Tx, func(rows *sql.Rows, r *change.Rename) error { return rows.Scan(&r.Old, &r.New) },
		`SELECT old, new FROM renames WHERE change > ? AND app = ? ORDER BY rowid`, seq, entry.App)
	return done, err
}
