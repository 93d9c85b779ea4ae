package journal

import (
	"database/sql"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/storage/database"
	"kairos/shared/tool"
)

// laterChange finds a change to one of the same items that still stands. An undo does not
// stand in the way: it put the item back. Nor does a step of the same plan, which touched another part.
const laterChange = `coalesce((SELECT later.id FROM items mine
	JOIN items theirs ON theirs.app = mine.app AND theirs.item = mine.item AND theirs.change > mine.change
	JOIN changes later ON later.seq = theirs.change
	WHERE mine.change = changes.seq AND later.stage IN ('planned', 'started', 'done') AND later.undone_by = '' AND later.undoes = ''
		AND (later.plan_id = '' OR later.plan_id <> changes.plan_id)
	ORDER BY later.seq DESC LIMIT 1), '')`

// openUndo finds an undo that may yet land. The undo of a deletion has no item that would block a second one.
const openUndo = `coalesce((SELECT undo.id FROM changes undo WHERE undo.stage IN ('planned', 'started') AND undo.undoes = changes.id), '')`

// entries returns the changes that meet a condition, newest first.
func (b book) entries(condition string, args ...any) ([]change.Entry, error) {
	return database.Rows(b.Tx, scanEntry, `SELECT id, plan_id, time, connection, app, agent, tool, arguments, stage, reason,
		undoes, undone_by, outline, `+laterChange+`, `+openUndo+` FROM changes WHERE `+condition+` ORDER BY seq DESC`, args...)
}

func scanEntry(rows *sql.Rows, e *change.Entry) error {
	var millis int64
	var stage, undoes, later, undoing string
	var outline []byte
	err := rows.Scan(&e.ID, &e.PlanID, &millis, &e.Connection, &e.App, &e.Agent, &e.Tool, &e.Arguments, &stage, &e.Reason,
		&undoes, &e.UndoneBy, &outline, &later, &undoing)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(outline, &e.Outline); err != nil {
		return err
	}
	e.Time, e.Status = time.UnixMilli(millis), change.StatusDone
	switch {
	case stage == "failed":
		e.Status, e.WhyNot = change.StatusFailed, "It changed nothing."
	case stage == "undecided":
		e.Status, e.WhyNot = change.StatusUnknown, "It is not known whether it was made."
	case stage != "done":
		e.Status, e.WhyNot = change.StatusUnknown, "It is not known yet whether it was made."
	case e.UndoneBy != "":
		e.WhyNot = "It was undone already."
	case undoing != "":
		e.WhyNot = "It is not known yet whether its undo, " + undoing + ", was made."
	case undoes != "":
		e.WhyNot = "It is itself an undo; make the change again instead."
	case e.Outline.NoUndo != "":
		e.WhyNot = e.Outline.NoUndo
	case later != "":
		e.WhyNot = "A later change to the same item stands; undo " + later + " first."
	}
	return nil
}

func (b book) fetch(id string) ([]change.Entry, error) {
	entries, err := b.entries(`id = ?1 OR plan_id = ?1`, id)
	for i := range entries {
		if err == nil && entries[i].WhyNot == "" {
			entries[i].Done, err = b.done(entries[i])
		}
	}
	return entries, err
}

func (b book) done(entry change.Entry) (*change.Done, error) {
	var seq int64
	var plan []byte
	done := &change.Done{}
	if err := b.QueryRow(`SELECT seq, plan, after FROM changes WHERE id = ?`, entry.ID).Scan(&seq, &plan, (*[]byte)(&done.After)); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(plan, &done.Plan); err != nil {
		return nil, err
	}
	var err error
	done.Renames, err = database.Rows(b.Tx, func(rows *sql.Rows, r *change.Rename) error { return rows.Scan(&r.Old, &r.New) },
		`SELECT old, new FROM renames WHERE change > ? AND app = ? ORDER BY rowid`, seq, entry.App)
	return done, err
}

func (b book) list(filter change.Filter) (change.Listing, error) {
	const selected = `time >= ?1 AND time < ?2 AND ?3 IN ('', app) AND ?4 IN ('', connection)`
	until := int64(math.MaxInt64)
	if !filter.Until.IsZero() {
		until = filter.Until.UnixMilli()
	}
	args := []any{filter.Since.UnixMilli(), until, filter.App, filter.Connection}
	entries, err := b.entries(selected, args...)
	if err != nil {
		return change.Listing{}, err
	}
	entries = slices.DeleteFunc(entries, func(e change.Entry) bool { return !filter.Rights.SeesEach(e.App, e.Outline.Needs) })
	selfTest := len(entries)
	if filter.Connection == "" {
		entries = slices.DeleteFunc(entries, ofSelfTest)
	}
	selfTest -= len(entries)
	if filter.Refusals {
		refusals, err := database.Rows(b.Tx, scanRefusal, `SELECT seq, time, connection, app, tool, item, code, reason FROM refusals
			WHERE `+selected+` ORDER BY seq DESC`, args...)
		if err != nil {
			return change.Listing{}, err
		}
		entries = append(entries, refusals...)
		slices.SortStableFunc(entries, func(a, b change.Entry) int { return b.Time.Compare(a.Time) })
	}
	page, selection := tool.Select(entries, filter.Offset, filter.Limit)
	return change.Listing{Total: selection.Total, Entries: page, SelfTest: selfTest}, nil
}

func scanRefusal(rows *sql.Rows, e *change.Entry) error {
	var seq, millis int64
	var code string
	err := rows.Scan(&seq, &millis, &e.Connection, &e.App, &e.Tool, &e.Outline.Summary, &code, &e.Reason)
	e.ID, e.Time, e.Status = "r-"+strconv.FormatInt(seq, 10), time.UnixMilli(millis), change.StatusRefused
	e.Outline.Action, e.Reason, e.WhyNot = e.Tool, e.Reason+" ("+code+")", "It changed nothing."
	return err
}
