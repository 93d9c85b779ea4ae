package worker

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/turn"
)

// journalPatience outlasts a restart of the journal or the bus.
const journalPatience = 5 * time.Second

// writer carries out one change at a time.
type writer struct {
	service Service
	conn    *wire.Conn
	turn    turn.Queue
}

// takeTurn waits until no other write runs. The context that it returns outlasts the call, since
// a write that has started must not be cut off. The function gives the turn back.
func (w *writer) takeTurn(ctx context.Context) (context.Context, func(), error) {
	if err := w.turn.Take(ctx); err != nil {
		return nil, nil, err
	}
	writeCtx, cancel := context.WithTimeout(osa.WithScriptTracking(context.WithoutCancel(ctx)), change.WriteTimeout)
	return writeCtx, func() { cancel(); w.turn.Release() }, nil
}

// apply claims a change in the journal, writes it, and has the journal record how it ended.
func (w *writer) apply(ctx context.Context, request ApplyRequest) (json.RawMessage, error) {
	operation, err := w.service.operation(request.Intent.Operation)
	if err != nil {
		return nil, err
	}
	writeCtx, end, err := w.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer end()

	var outcome change.Outcome
	// A claim whose answer was lost may have been recorded, so it too is finished below.
	if _, err = change.Claim.Ask(ctx, w.conn, wire.Journal, request.ID); err == nil {
		outcome, err = applyRecovering(writeCtx, operation, w.newRun(request.ID, request.Call, request.Intent))
	}
	ending := change.Ending{ID: request.ID, Outcome: outcome}
	if err != nil {
		ending = change.Ending{ID: request.ID, Failure: fault.From(err)}
		code := ending.Failure.Code
		mayHaveWritten := osa.WriteStarted(writeCtx) && code != fault.NotApplied
		if mayHaveWritten && code != fault.OutcomeUnknown {
			ending.Failure = fault.New(fault.OutcomeUnknown, "The change was started, but it is not known whether it was made. %s", ending.Failure.Message)
		}
	}
	if err := tellJournal(writeCtx, w.conn, change.Finish, ending); err != nil {
		slog.Warn("a change's end is not recorded yet and will be settled", "id", request.ID)
	}
	if ending.Failure != nil {
		failure := *ending.Failure
		failure.ActivityID = request.ID
		return nil, &failure
	}
	return outcome.Result, nil
}

func applyRecovering(ctx context.Context, operation AnyOperation, run Run[json.RawMessage]) (outcome change.Outcome, err error) {
	defer wire.Recover(&err)
	return operation.apply(ctx, run)
}

// settle takes the turn too, so no write of this process is under way. The script of a killed
// worker may be, which is why the journal looks twice.
func (w *writer) settle(ctx context.Context, id string) (change.Verdict, error) {
	writeCtx, end, err := w.takeTurn(ctx)
	if err != nil {
		return "", err
	}
	defer end()
	// Asked only now, since the change may have finished while this request waited.
	unsettled, err := change.FetchUnsettled.Ask(ctx, w.conn, wire.Journal, id)
	if err != nil {
		return "", err
	}
	operation, err := w.service.operation(unsettled.Intent.Operation)
	if err != nil {
		return "", err
	}
	run := w.newRun(id, Call{}, unsettled.Intent)
	run.CreatedByOtherChanges = unsettled.CreatedByOtherChanges
	verdict, outcome, err := operation.settle(writeCtx, run)
	if err == nil && verdict == change.Landed {
		// Recorded within the turn, so that the next look knows which items this change created.
		err = tellJournal(writeCtx, w.conn, change.Finish, change.Ending{ID: id, Outcome: outcome, Settled: true})
	}
	return verdict, err
}

func (w *writer) newRun(id string, call Call, intent change.Intent) Run[json.RawMessage] {
	return Run[json.RawMessage]{Call: call.withNow(), Data: intent.Data, checkpoint: func(ctx context.Context, progress change.CheckpointData) error {
		progress.ID = id
		return tellJournal(ctx, w.conn, change.Checkpoint, progress)
	}}
}

// tellJournal tries again while the journal is down, so op must be safe to repeat.
func tellJournal[In any](ctx context.Context, conn *wire.Conn, op wire.Op[In, wire.Nothing], in In) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), journalPatience)
	defer cancel()
	for {
		if _, err := op.Ask(ctx, conn, wire.Journal, in); !fault.Is(err, fault.Unavailable) || ctx.Err() != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
