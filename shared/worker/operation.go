package worker

import (
	"context"
	"encoding/json"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

// Operation is one kind of change, which tools and undos plan. D is what an intent keeps: the
// state before and the one wanted. A is the state after. The journal stores both, with Name, so
// all three must stay readable in every later release.
type Operation[D, A any] struct {
	Name string
	// Apply refuses with conflict if the item differs from the intent, writes only what
	// changes, and reads back. After a write script ran, any error but not_applied, which
	// says that the app is as it was, makes the outcome unknown.
	Apply func(context.Context, Run[D]) (Outcome[A], error)
	// Settle looks whether an interrupted Apply landed, and gives the outcome if so. It may
	// finish the steps that follow a main write which landed. An error means that the app could
	// not be asked. No other write runs meanwhile.
	Settle func(context.Context, Run[D]) (change.Verdict, Outcome[A], error)
	// Undo plans the inverse, and refuses with conflict if the item changed since. It is nil
	// where every intent sets NoUndo.
	Undo func(context.Context, Call, Done[D, A]) (change.Intent, error)
	// Slice narrows an intent to some of its Units, without asking the app. It is nil where intents have none.
	Slice func(intent change.Intent, data D, from, to int) change.Intent
}

// Run is a change in progress.
type Run[D any] struct {
	// Call holds only Now when settling.
	Call
	Data D
	// CreatedByOtherChanges is set when settling: items that must not be taken for this change's result.
	CreatedByOtherChanges []string

	checkpoint func(context.Context, change.CheckpointData) error
}

// Checkpoint stores data durably in place of Data, for Settle and Undo to find.
func (r Run[D]) Checkpoint(ctx context.Context, data D) error {
	return r.CheckpointWithBackup(ctx, data, "")
}

// CheckpointWithBackup also names the file that holds the item as it was. Errors and the
// activity give its path for as long as the outcome is unknown.
func (r Run[D]) CheckpointWithBackup(ctx context.Context, data D, path string) error {
	return r.checkpoint(ctx, change.CheckpointData{Data: rawjson.Of(data), Backup: path})
}

// Outcome is a change.Outcome with its types.
type Outcome[A any] struct {
	// Result is the tool's result struct.
	Result     any
	After      A
	Created    []string
	Renamed    map[string]string
	NotRemoved int
	NoUndo     string
}

// Done is a finished change. Pass every stored id through Renames.Current: undoing later
// changes may have brought an item back under a new one.
type Done[D, A any] struct {
	Outline change.Outline
	Data    D
	After   A
	Renames change.Renames
}

// Plan completes an intent, so that this operation carries it out with data.
func (o Operation[D, A]) Plan(intent change.Intent, data D) change.Intent {
	intent.Operation = o.Name
	intent.Data = rawjson.Of(data)
	return intent
}

// AnyOperation is an Operation of any types, which takes and gives JSON.
type AnyOperation interface {
	name() string
	apply(context.Context, Run[json.RawMessage]) (change.Outcome, error)
	settle(context.Context, Run[json.RawMessage]) (change.Verdict, change.Outcome, error)
	undo(context.Context, Call, change.Done) (change.Intent, error)
	slice(SliceRequest) (change.Intent, error)
}

func (o Operation[D, A]) name() string { return o.Name }

func (Operation[D, A]) decode(raw Run[json.RawMessage]) (Run[D], error) {
	run := Run[D]{Call: raw.Call, CreatedByOtherChanges: raw.CreatedByOtherChanges, checkpoint: raw.checkpoint}
	return run, json.Unmarshal(raw.Data, &run.Data)
}

func (o Outcome[A]) encode() change.Outcome {
	return change.Outcome{Result: rawjson.Of(o.Result), After: rawjson.Of(o.After), Created: o.Created, Renamed: o.Renamed, NotRemoved: o.NotRemoved, NoUndo: o.NoUndo}
}

func (o Operation[D, A]) apply(ctx context.Context, raw Run[json.RawMessage]) (change.Outcome, error) {
	run, err := o.decode(raw)
	if err != nil {
		return change.Outcome{}, err
	}
	outcome, err := o.Apply(ctx, run)
	return outcome.encode(), err
}

func (o Operation[D, A]) settle(ctx context.Context, raw Run[json.RawMessage]) (change.Verdict, change.Outcome, error) {
	run, err := o.decode(raw)
	if err != nil {
		return "", change.Outcome{}, err
	}
	verdict, outcome, err := o.Settle(ctx, run)
	return verdict, outcome.encode(), err
}

func (o Operation[D, A]) undo(ctx context.Context, call Call, raw change.Done) (change.Intent, error) {
	if o.Undo == nil {
		return change.Intent{}, fault.New(fault.Unsupported, "This kind of change cannot be undone.")
	}
	done := Done[D, A]{Outline: raw.Intent.Outline, Renames: raw.Renames}
	if err := json.Unmarshal(raw.Intent.Data, &done.Data); err != nil {
		return change.Intent{}, err
	}
	if err := json.Unmarshal(raw.After, &done.After); err != nil {
		return change.Intent{}, err
	}
	return o.Undo(ctx, call, done)
}

func (o Operation[D, A]) slice(r SliceRequest) (change.Intent, error) {
	var data D
	if err := json.Unmarshal(r.Intent.Data, &data); err != nil {
		return change.Intent{}, err
	}
	return o.Slice(r.Intent, data, r.From, r.To), nil
}

func (s Service) operation(name string) (AnyOperation, error) {
	for _, operation := range s.Operations {
		if operation.name() == name {
			return operation, nil
		}
	}
	return nil, fault.New(fault.Internal, "The agent has no operation %q.", name)
}
