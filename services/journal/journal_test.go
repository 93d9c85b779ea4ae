package journal

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
)

// fixture is a journal in a real SQLite file, with a clock that the test moves.
type fixture struct {
	*testing.T
	db  *database.DB
	now time.Time
}

func run(t *testing.T, name string, test func(*fixture)) {
	t.Run(name, func(t *testing.T) {
		db := database.New(filepath.Join(t.TempDir(), "journal.db"), migrations)
		t.Cleanup(func() { _ = db.Close() })
		test(&fixture{t, db, time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC)})
	})
}

func (f *fixture) pass(span time.Duration) { f.now = f.now.Add(span) }

func (f *fixture) try(work func(tx) error) error {
	return f.db.Do(f.Context(), func(sqlTx *sql.Tx) error { return work(tx{sqlTx, f.now}) })
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// query runs an operation that must succeed.
func query[In, Out any](f *fixture, operation func(tx, In) (Out, error), in In) (out Out) {
	f.Helper()
	f.must(f.try(func(t tx) (err error) {
		out, err = operation(t, in)
		return err
	}))
	return out
}

func step(id string, items ...string) change.Step {
	return change.Step{ID: id, Connection: "claude", App: "notes", Agent: "notes", Tool: "notes_edit", Intent: change.Intent{Items: items}}
}

func keyed(id string) change.Step {
	s := step(id)
	s.Key = "k"
	return s
}

func removal(id string, count int) change.Step {
	s := step(id)
	s.Intent.Removes = count
	return s
}

func undo(id, of string, items ...string) change.Step {
	s := step(id, items...)
	s.Undoes = of
	return s
}

// begin checks the steps together, as the front does those of a plan, and begins each.
func (f *fixture) begin(steps ...change.Step) error {
	return f.try(func(t tx) error {
		err := t.check(steps)
		for i := 0; i < len(steps) && err == nil; i++ {
			err = t.begin(steps[i])
		}
		return err
	})
}

func (f *fixture) claim(id string) error { return f.try(func(t tx) error { return t.claim(id) }) }

func (f *fixture) start(s change.Step) {
	f.Helper()
	f.must(f.begin(s))
	f.must(f.claim(s.ID))
}

func (f *fixture) finish(id string, outcome change.Outcome) {
	f.Helper()
	f.must(f.try(func(t tx) error { return t.finish(change.Ending{ID: id, Outcome: outcome}) }))
}

func (f *fixture) fail(id string, code fault.Code) {
	f.Helper()
	f.must(f.try(func(t tx) error { return t.finish(change.Ending{ID: id, Failure: fault.New(code, "It failed.")}) }))
}

func (f *fixture) do(s change.Step) {
	f.Helper()
	f.start(s)
	f.finish(s.ID, change.Outcome{Result: json.RawMessage(`{"id":"made"}`)})
}

// check records a check of the app that did not find the change.
func (f *fixture) check(id string, verdict change.Verdict) {
	f.Helper()
	started := query(f, tx.started, id)
	f.must(f.try(func(t tx) error { return t.recordVerdict(started, verdict, f.now) }))
}

func (f *fixture) sweep() {
	f.Helper()
	query(f, func(t tx, _ struct{}) (openChanges, error) { return t.sweep() }, struct{}{})
}

// wantStage takes an empty stage for a change that is not in the journal.
func (f *fixture) wantStage(id, want string) {
	f.Helper()
	stages := query(f, func(t tx, id string) ([]string, error) {
		return database.Column[string](t.Tx, `SELECT stage FROM changes WHERE id = ?`, id)
	}, id)
	if got := strings.Join(stages, ""); got != want {
		f.Errorf("%s is %q, want %q", id, got, want)
	}
}

func (f *fixture) wantError(err error, code fault.Code, mention string) {
	f.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), mention) {
		f.Errorf("got %v, want %s with %q", err, code, mention)
	}
}

func (f *fixture) wantEntry(id string, status change.Status, whyNoUndo string) {
	f.Helper()
	entry := query(f, tx.fetch, id)[0]
	// One that waits for a later change's undo has what the preview of its own needs.
	canUndo := whyNoUndo == "" || strings.HasSuffix(whyNoUndo, " first")
	if entry.Status != status || !strings.Contains(entry.WhyNoUndo, whyNoUndo) || (entry.Done != nil) != canUndo {
		f.Errorf("%s is %+v, want %s and %q", id, entry, status, whyNoUndo)
	}
}

func TestStages(t *testing.T) {
	run(t, "planned, started, done", func(f *fixture) {
		f.must(f.begin(step("a")))
		f.wantStage("a", "planned")
		f.must(f.claim("a"))
		f.wantStage("a", "started")
		f.wantEntry("a", change.StatusUnknown, "not known yet")
		f.finish("a", change.Outcome{})
		f.wantEntry("a", change.StatusDone, "")
	})
	run(t, "a change is claimed once", func(f *fixture) {
		f.start(step("a"))
		f.wantError(f.claim("a"), fault.Timeout, "given up")
	})
	run(t, "an abandoned change cannot be claimed", func(f *fixture) {
		f.must(f.begin(step("a"), step("b")))
		query(f, tx.abandon, []string{"a"})
		f.wantError(f.claim("a"), fault.Timeout, "Nothing was changed")
		f.wantEntry("a", change.StatusFailed, "changed nothing")
		f.wantStage("b", "planned")
	})
	run(t, "a new front abandons all that is planned, and nothing started", func(f *fixture) {
		f.must(f.begin(step("a")))
		f.start(step("b"))
		query(f, tx.abandon, nil)
		f.wantStage("a", "failed")
		f.wantStage("b", "started")
	})
	run(t, "a change that nobody claims runs out", func(f *fixture) {
		f.must(f.begin(step("a")))
		f.start(step("b"))
		f.pass(unclaimedLife)
		f.sweep()
		f.wantStage("a", "planned")
		f.pass(time.Second)
		f.sweep()
		f.wantStage("a", "failed")
		f.wantStage("b", "started")
	})
	run(t, "an unknown outcome stays started", func(f *fixture) {
		f.start(step("a"))
		f.fail("a", fault.OutcomeUnknown)
		f.wantStage("a", "started")
	})
	run(t, "only the first ending counts", func(f *fixture) {
		f.do(step("a"))
		f.fail("a", fault.Conflict)
		f.wantStage("a", "done")
		f.start(step("b"))
		f.fail("b", fault.Conflict)
		f.finish("b", change.Outcome{})
		f.wantStage("b", "failed")
	})
	run(t, "a plan with one blocked step records none", func(f *fixture) {
		f.start(step("a", "note"))
		f.wantError(f.begin(step("b", "other"), step("c", "note")), fault.Conflict, "(a)")
		f.wantStage("b", "")
	})
}

func TestSettling(t *testing.T) {
	run(t, "not made takes two checks that are far enough apart", func(f *fixture) {
		f.start(step("a"))
		f.pass(time.Hour)
		f.check("a", change.NotLanded)
		f.pass(change.MaxWriteDelay - time.Second)
		f.check("a", change.NotLanded)
		f.wantStage("a", "started")
		f.pass(time.Second)
		f.check("a", change.NotLanded)
		f.wantStage("a", "failed")
	})
	run(t, "an undecided change frees its item and keeps its key", func(f *fixture) {
		unclear := keyed("a")
		unclear.Intent.Items = []string{"note"}
		f.start(unclear)
		f.check("a", change.Unclear)
		f.pass(change.MaxWriteDelay)
		f.check("a", change.Unclear)
		f.wantEntry("a", change.StatusUnknown, "not known whether")
		f.must(f.begin(step("b", "note")))
		f.wantError(f.begin(keyed("c")), fault.Conflict, "same key")
	})
	run(t, "the worker gets its last checkpoint, and what others created", func(f *fixture) {
		f.start(step("a"))
		f.must(f.try(func(t tx) error {
			return t.checkpoint(change.CheckpointData{ID: "a", Data: json.RawMessage(`{"part":2}`)})
		}))
		f.start(step("b"))
		f.finish("b", change.Outcome{Created: []string{"twin"}})
		open := query(f, tx.fetchUnsettled, "a")
		if string(open.Intent.Data) != `{"part":2}` || strings.Join(open.CreatedByOtherChanges, ",") != "twin" {
			f.Errorf("got %s and %v", open.Intent.Data, open.CreatedByOtherChanges)
		}
	})
}

func TestIdempotencyKeys(t *testing.T) {
	key := change.IdempotencyKey{Connection: "claude", Tool: "notes_edit", Text: "k"}
	run(t, "a key gives the first result", func(f *fixture) {
		f.do(keyed("a"))
		if entry := query(f, tx.recall, key); string(entry.Result) != `{"id":"made"}` {
			f.Errorf("got %+v", entry)
		}
		f.wantError(f.begin(keyed("b")), fault.Conflict, "same key")
	})
	run(t, "another connection has its own keys", func(f *fixture) {
		f.do(keyed("a"))
		other := keyed("b")
		other.Connection = "cursor"
		f.must(f.begin(other))
	})
	run(t, "a failure frees the key", func(f *fixture) {
		f.start(keyed("a"))
		f.fail("a", fault.Conflict)
		f.must(f.begin(keyed("b")))
	})
	run(t, "an undo frees the key", func(f *fixture) {
		f.do(keyed("a"))
		f.do(undo("u", "a"))
		f.must(f.begin(keyed("b")))
	})
}

func TestTheRemovalLimit(t *testing.T) {
	const limit = change.RemovalsPerHour
	wantFull := func(f *fixture) {
		f.Helper()
		f.wantError(f.begin(removal("one more", 1)), fault.LimitReached, "in an hour")
	}
	run(t, "a plan counts as a whole", func(f *fixture) {
		f.wantError(f.begin(removal("a", limit), removal("b", 1)), fault.LimitReached, "would remove 21")
	})
	run(t, "it frees after an hour", func(f *fixture) {
		f.do(removal("a", limit))
		f.pass(59 * time.Minute)
		wantFull(f)
		f.pass(time.Minute)
		f.must(f.begin(removal("b", limit)))
	})
	run(t, "setting the clock back frees nothing", func(f *fixture) {
		f.do(removal("a", limit))
		f.pass(-24 * time.Hour)
		wantFull(f)
	})
	run(t, "an unsettled change counts for an hour after it can have landed", func(f *fixture) {
		f.start(removal("a", limit))
		f.pass(time.Hour + longestWrite - time.Second)
		wantFull(f)
		f.pass(time.Second)
		f.must(f.begin(removal("b", limit)))
	})
	run(t, "what is found made days later does not count again", func(f *fixture) {
		f.start(removal("a", limit))
		f.pass(3 * day)
		f.must(f.try(func(t tx) error { return t.finish(change.Ending{ID: "a", Settled: true}) }))
		f.must(f.begin(removal("b", limit)))
	})
	run(t, "the refusal says how many are left", func(f *fixture) {
		f.do(removal("a", limit-3))
		f.wantError(f.begin(removal("b", 4)), fault.LimitReached, "3 left")
	})
	run(t, "a failed change does not count", func(f *fixture) {
		f.start(removal("a", limit))
		f.fail("a", fault.Conflict)
		f.must(f.begin(removal("b", limit)))
	})
	run(t, "what was not removed does not count", func(f *fixture) {
		f.start(removal("a", limit))
		f.finish("a", change.Outcome{NotRemoved: 2})
		f.do(removal("b", 2))
		wantFull(f)
	})
}

func TestUndo(t *testing.T) {
	run(t, "a later change must be undone first", func(f *fixture) {
		f.do(step("a", "note"))
		f.do(step("b", "note"))
		f.wantError(f.begin(undo("u", "a", "note")), fault.Conflict, "undo b first")
		f.do(undo("v", "b", "note"))
		f.wantEntry("a", change.StatusDone, "")
	})
	run(t, "a change is undone once, and its undo never", func(f *fixture) {
		f.do(step("a"))
		f.start(undo("u", "a"))
		f.wantError(f.begin(undo("v", "a")), fault.Conflict, "whether its undo, u,")
		f.finish("u", change.Outcome{})
		f.wantEntry("a", change.StatusDone, "undone already")
		f.wantEntry("u", change.StatusDone, "itself an undo")
	})
	run(t, "a failed undo can be tried again", func(f *fixture) {
		f.do(step("a"))
		f.start(undo("u", "a"))
		f.fail("u", fault.Conflict)
		f.wantEntry("a", change.StatusDone, "")
	})
	run(t, "steps of one plan do not block each other", func(f *fixture) {
		steps := []change.Step{step("a", "series"), step("b", "series")}
		f.must(f.try(func(t tx) error { return t.check(steps) }))
		for _, s := range steps {
			s.PlanID = "plan"
			f.do(s)
		}
		f.wantEntry("a", change.StatusDone, "")
	})
	run(t, "an item is followed to its new id", func(f *fixture) {
		f.do(step("a", "old"))
		f.start(step("move"))
		f.finish("move", change.Outcome{Renamed: map[string]string{"old": "new"}})
		if got := query(f, tx.fetch, "a")[0].Done.Renames.Current("old"); got != "new" {
			f.Errorf("the item is now %q", got)
		}
		f.do(step("b", "new"))
		f.wantEntry("a", change.StatusDone, "undo b first")
	})
}
