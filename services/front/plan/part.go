package plan

import (
	"context"
	"encoding/json"

	"kairos/services/front/caller"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
	"kairos/shared/worker"
)

// begin has the journal check a part and record its intent.
func (c *call) begin(ctx context.Context, entry change.Step) error {
	entry.Intent.Remote, entry.OverLimit = c.Env.Remote, c.plan.OverLimit
	entry.Intent.Client = c.Env.Client
	_, err := change.Begin.Ask(ctx, c.Conn, wire.Journal, entry)
	if err != nil {
		c.abandon(ctx, entry.ID) // only the answer may have been lost
	}
	return err
}

// apply has the worker carry out a part that the journal has begun.
func (c *call) apply(ctx context.Context, entry change.Step) (json.RawMessage, error) {
	entry.Intent.Changes = nil
	watch := clock.Start()
	returned, err := worker.OpApply.Ask(ctx, c.Conn, entry.Agent, worker.ApplyRequest{Call: c.WorkerCall(), ID: entry.ID, Intent: entry.Intent})
	if err == nil {
		c.costs.record(entry, watch.Elapsed())
		return rawjson.Merge(returned, result.Receipt{Changed: true, ActivityID: entry.ID}), nil
	}
	failure := *fault.From(err)
	if failure.ActivityID != "" {
		return nil, err
	}
	// The error is not the worker's report of this write. The journal knows whether it ever started.
	known := c.abandon(ctx, entry.ID)
	switch {
	case known.Status != change.StatusFailed:
		return nil, errorOf(entry.ID, fault.OutcomeUnknown, failure.Reason+" The change may have been made."+known.BackupWords())
	case wire.Cancelled(ctx):
		return nil, wire.ErrCancelled
	}
	failure.Message += " Nothing was changed."
	failure.ActivityID = entry.ID
	return nil, &failure
}

// abandon gives up a change if no worker has claimed it. It returns the zero entry if the
// journal is down, which then gives it up by itself.
func (c *call) abandon(ctx context.Context, id string) change.Entry {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), caller.AnswerTime/2)
	defer cancel()
	entries, _ := change.Abandon.Ask(ctx, c.Conn, wire.Journal, []string{id})
	if len(entries) == 0 {
		return change.Entry{}
	}
	return entries[0]
}

// errorOf is an error about an entry of the journal. why holds nothing of the user's.
func errorOf(id string, code fault.Code, why string) *fault.Error {
	err := fault.New(code, "%s", fault.Term(why))
	err.ActivityID = id
	return err
}
