package worker_test

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"kairos/services/bus/bustest"
	"kairos/services/journal"
	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type order struct {
	Do    string   `json:"do"`
	Items []string `json:"items,omitempty"`
}

func TestTheFrameOfAWorker(t *testing.T) {
	var applied atomic.Int32
	operation := worker.Operation[order, string]{Name: "order"}
	operation.Apply = func(ctx context.Context, run worker.Run[order]) (worker.Outcome[string], error) {
		applied.Add(1)
		switch run.Data.Do {
		case "refuse":
			return worker.Outcome[string]{}, fault.New(fault.Conflict, "It changed.")
		case "panic":
			panic("a bug")
		case "die":
			_ = run.Checkpoint(ctx, order{Do: "halfway"})
			return worker.Outcome[string]{}, fault.New(fault.OutcomeUnknown, "It died.")
		}
		return worker.Outcome[string]{Result: run.Data, After: "after"}, nil
	}
	operation.Settle = func(_ context.Context, run worker.Run[order]) (change.Verdict, worker.Outcome[string], error) {
		return change.Landed, worker.Outcome[string]{After: "settled from " + run.Data.Do}, nil
	}
	operation.Undo = func(_ context.Context, _ worker.Call, done worker.Done[order, string]) (change.Intent, error) {
		return change.Intent{Outline: change.Outline{Summary: done.Data.Do + ", " + done.After}}, nil
	}
	operation.Slice = func(intent change.Intent, data order, from, to int) change.Intent {
		intent.Units = data.Items[from:to]
		return intent
	}
	ordering := worker.Write[order](tool.Def{Name: "notes_order", Effect: tool.Changes}, func(ctx context.Context, call worker.Call, args order) (change.Intent, error) {
		outline := change.Outline{Summary: call.Now.UTC().Format(time.DateTime)}
		return operation.Plan(change.Intent{Outline: outline, Warnings: worker.Coming[string](ctx)}, args), nil
	})
	bus := bustest.Start(t)
	bus.Run(wire.Journal, journal.Serve)
	bus.Run("notes", worker.Service{Name: "notes", App: "notes", Tools: []worker.Tool{ordering}, Operations: []worker.AnyOperation{operation}}.Serve)

	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	begin := func(t *testing.T, id, do string) worker.ApplyRequest {
		intent := operation.Plan(change.Intent{}, order{Do: do})
		_, err := change.Begin.Ask(t.Context(), bus.Front, wire.Journal, change.Step{ID: id, App: "notes", Agent: "notes", Intent: intent})
		must(t, err)
		return worker.ApplyRequest{ID: id, Intent: intent}
	}
	fetch := func(t *testing.T, id string) change.Entry {
		entries, err := change.Fetch.Ask(t.Context(), bus.Front, wire.Journal, id)
		must(t, err)
		return entries[0]
	}

	t.Run("planning writes nothing, and goes by the time that it is given", func(t *testing.T) {
		intent, err := worker.OpPlan.Ask(t.Context(), bus.Front, "notes", worker.Request{
			Tool: "notes_order", Arguments: rawjson.Of(order{Items: []string{"a", "b", "c"}}),
			AskedAt: time.Date(2027, 3, 9, 8, 0, 0, 0, time.UTC), Coming: []json.RawMessage{rawjson.Of("Trips")},
		})
		must(t, err)
		part, err := worker.OpSlice.Ask(t.Context(), bus.Front, "notes", worker.SliceRequest{Intent: intent, From: 1, To: 3})
		must(t, err)
		if part.Summary != "2027-03-09 08:00:00" || !slices.Equal(part.Warnings, []string{"Trips"}) || !slices.Equal(part.Units, []string{"b", "c"}) || applied.Load() != 0 {
			t.Errorf("got %+v after %d writes", part, applied.Load())
		}
	})
	t.Run("a tool that writes cannot be called as a read", func(t *testing.T) {
		if _, err := worker.OpRead.Ask(t.Context(), bus.Front, "notes", worker.Request{Tool: "notes_order"}); !fault.Is(err, fault.Unavailable) {
			t.Errorf("got %v", err)
		}
	})
	for _, c := range []struct {
		do     string
		code   fault.Code
		status change.Status
	}{{"write", "", change.StatusDone}, {"refuse", fault.Conflict, change.StatusFailed}, {"panic", fault.Internal, change.StatusFailed}} {
		t.Run("the journal learns the end of: "+c.do, func(t *testing.T) {
			_, err := worker.OpApply.Ask(t.Context(), bus.Front, "notes", begin(t, c.do, c.do))
			isAsWanted := (c.code == "" && err == nil) || (fault.Is(err, c.code) && fault.From(err).ActivityID == c.do)
			if status := fetch(t, c.do).Status; !isAsWanted || status != c.status {
				t.Errorf("got %v and %s", err, status)
			}
		})
	}
	t.Run("a change is written once, and not at all once it is abandoned", func(t *testing.T) {
		twice, abandoned := begin(t, "twice", "write"), begin(t, "abandoned", "write")
		_, err := change.Abandon.Ask(t.Context(), bus.Front, wire.Journal, []string{"abandoned"})
		must(t, err)
		before := applied.Load()
		for _, request := range []worker.ApplyRequest{twice, twice, abandoned} {
			_, _ = worker.OpApply.Ask(t.Context(), bus.Front, "notes", request)
		}
		if writes := applied.Load() - before; writes != 1 || fetch(t, "twice").Status != change.StatusDone {
			t.Errorf("%d writes, and %+v", writes, fetch(t, "twice"))
		}
	})
	t.Run("an interrupted write is settled from its checkpoint, and can then be undone", func(t *testing.T) {
		if _, err := worker.OpApply.Ask(t.Context(), bus.Front, "notes", begin(t, "died", "die")); !fault.Is(err, fault.OutcomeUnknown) {
			t.Fatalf("got %v", err)
		}
		_, _ = change.Settle.Ask(t.Context(), bus.Front, "notes", "died") // the journal may have asked first
		done := fetch(t, "died").Done
		if done == nil {
			t.Fatalf("it is %+v", fetch(t, "died"))
		}
		inverse, err := worker.OpPlanUndo.Ask(t.Context(), bus.Front, "notes", worker.UndoRequest{Done: *done})
		if must(t, err); inverse.Summary != "halfway, settled from halfway" {
			t.Errorf("the undo is planned from %q", inverse.Summary)
		}
	})
}
