package front

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// step is one planned write, with what only the front needs to know of it.
type step struct {
	change.Step
	// Needs are the rights to check. They are the plan's, except that a connection may undo its
	// own change with the rights that it took to make it.
	Needs []access.Need `json:"needs"`
	// ReadyResult is the result if there is nothing to write: the key is known, or all is as asked.
	ReadyResult json.RawMessage `json:"answer,omitempty"`
	// UndoesOwn is true for the undo of this same connection's change.
	UndoesOwn bool `json:"undoes_own,omitempty"`
}

// proposal is the planned steps of one call. Every write becomes one, so none can skip a guard.
type proposal struct {
	def  tool.Def
	args tool.Arguments
	// id is that of the only step, or of the batch.
	id    string
	steps []step
	// notUndoable holds the steps of a batch that an undo cannot take back.
	notUndoable []result.LeftChange
	// estimate is how long the steps of a batch may take.
	estimate time.Duration
	// stepsDone counts the steps before these, which were made before the batch expired.
	stepsDone int
}

// newID makes an activity id. The prefix is c for a change, and p for a batch.
func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// writeOne is the whole way of a single write: plan, agree, begin, apply.
func (c *caller) writeOne(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	planned, err := c.plan(ctx, def, args, nil)
	if err != nil || planned.ReadyResult != nil {
		return planned.ReadyResult, err
	}
	planned.ID = cmp.Or(c.activityID, planned.ID)
	p := proposal{def: def, args: args, id: planned.ID, steps: []step{planned}}
	batch := c.batchOf(p)
	if preview, err := c.previewOrAsk(ctx, p, &batch); preview != nil || err != nil {
		return preview, err
	}
	if err := c.begin(ctx, batch); err != nil {
		return nil, err
	}
	c.wroteOne = true
	return c.apply(ctx, planned)
}

// plan asks the worker what the call would change. coming describes the collections that earlier
// steps of a batch will create.
func (c *caller) plan(ctx context.Context, def tool.Def, args tool.Arguments, coming []json.RawMessage) (step, error) {
	planned := step{Step: change.Step{ID: newID("c"), App: def.App, Agent: def.Agent, Tool: def.Name, Key: args.Key, ArgumentsHash: rawjson.Hash(args.JSON)}}
	var err error
	if args.Key != "" {
		if planned.ReadyResult, err = c.recall(ctx, def, planned.Step); planned.ReadyResult != nil || err != nil {
			return planned, err
		}
	}
	request := c.request(def, args)
	request.Coming = coming
	request.AskedAt = c.askedAt
	if planned.Plan, err = worker.OpPlan.Ask(ctx, c.conn, def.Agent, request); err != nil {
		return planned, err
	}
	planned.Plan.Changes = excerpts(planned.Plan.Changes)
	planned.Needs = planned.Plan.Needs
	if planned.Plan.Unchanged != nil {
		planned.ReadyResult = rawjson.Merge(planned.Plan.Unchanged, result.Receipt{Note: "It is already as asked, so nothing was written."})
	}
	return planned, nil
}

// recall gives the first result again if the idempotency key was used before, and else nil.
func (c *caller) recall(ctx context.Context, def tool.Def, s change.Step) (json.RawMessage, error) {
	first, err := change.Recall.Ask(ctx, c.conn, wire.Journal, change.IdempotencyKey{Connection: c.Name, Tool: s.Tool, Text: s.Key})
	if err != nil || first.ID == "" {
		return nil, err
	}
	if !c.Rights.SeesEach(first.App, first.Outline.Needs) {
		return nil, fault.New(fault.NotAllowed, "This key belongs to a change that this connection may no longer see.").WithFix("Use another key.")
	}
	if first.Status != change.StatusDone {
		return nil, unknownOutcome(first.ID, "The first call with this key was started, and it is not known whether it was made.")
	}
	again := result.Receipt{Changed: true, ActivityID: first.ID, Repeated: true}
	if first.ArgumentsHash != s.ArgumentsHash {
		again.Warning = "This key was first used with other arguments. That result is returned, and nothing new was written."
	}
	return rawjson.Merge(c.stillVisible(def, first.App, first.Result), again), nil
}

// stillVisible takes out of an earlier result what it tells of other items, which the connection may have lost the right to see.
func (c *caller) stillVisible(def tool.Def, app string, earlier json.RawMessage) json.RawMessage {
	if returned, err := rawjson.ParseObject(earlier); err == nil && !c.Rights.SeesAll(app) {
		return returned.Without(def.AboutOtherItems...).JSON()
	}
	return earlier
}

func unknownOutcome(id, why string) *fault.Error {
	unknown := fault.New(fault.OutcomeUnknown, "%s", fault.Term(why))
	unknown.ActivityID = id
	return unknown
}

// batchOf gives the steps that write, and binds a confirmation to this call and to the items as they are.
func (c *caller) batchOf(p proposal) change.Batch {
	batch := change.Batch{ID: p.id, Connection: c.Name, Confirmation: p.args.Confirmation}
	batch.Binding.Call = rawjson.Hash(c.PublicKey, p.def.Name, c.fingerprint)
	for _, s := range p.steps {
		if s.ReadyResult == nil {
			s.Plan.Remote = c.env.Remote
			batch.Steps = append(batch.Steps, s.Step)
			batch.Binding.State = rawjson.Hash(batch.Binding.State, s.Plan.Items, s.Plan.State, s.Plan.Summary, s.Plan.Changes, s.Plan.Removes, s.Plan.NoUndo)
		}
	}
	return batch
}

// previewOrAsk checks the rights, and gets the user's yes. It leaves in the batch the confirmation that
// the journal must redeem, or the one that it issued with a preview.
func (c *caller) previewOrAsk(ctx context.Context, p proposal, batch *change.Batch) (preview json.RawMessage, err error) {
	lacking, err := c.authorise(p.steps)
	if err != nil {
		return nil, err
	}
	byDialog := c.Confirm == config.ConfirmDialog && p.def.Writes()
	previews := p.def.Previews || slices.ContainsFunc(p.steps, func(s step) bool { return s.Plan.Preview })
	mustPreview := previews && c.Confirm == config.ConfirmOn || c.renewing && !byDialog
	if mustPreview && batch.Confirmation == "" {
		if batch.Confirmation, err = change.IssueConfirmation.Ask(ctx, c.conn, wire.Journal, *batch); err != nil {
			return nil, err
		}
		return c.offer(p, batch.Confirmation)
	}
	if byDialog {
		batch.Confirmation = ""
	}
	if byDialog || lacking != nil {
		return nil, c.askUser(ctx, p, *batch, lacking)
	}
	return nil, nil
}

// begin has the journal check the batch and record its intent.
func (c *caller) begin(ctx context.Context, batch change.Batch) error {
	_, err := change.Begin.Ask(ctx, c.conn, wire.Journal, batch)
	if err != nil {
		for _, s := range batch.Steps {
			c.abandon(ctx, s.ID) // only the answer may have been lost
		}
	}
	return err
}

// apply has the worker carry out a step that the journal has begun.
func (c *caller) apply(ctx context.Context, s step) (json.RawMessage, error) {
	s.Plan.Changes = nil
	watch := clock.Start()
	returned, err := worker.OpApply.Ask(ctx, c.conn, s.Agent, worker.ApplyRequest{Call: c.workerCall(), ID: s.ID, Plan: s.Plan})
	if err == nil {
		c.costs.record(s, watch.Elapsed())
		return rawjson.Merge(returned, result.Receipt{Changed: true, ActivityID: s.ID}), nil
	}
	failure := *fault.From(err)
	if failure.ActivityID != "" {
		return nil, err
	}
	// The error is not the worker's report of this write. The journal knows whether it ever started.
	entry := c.abandon(ctx, s.ID)
	if entry.Status == change.StatusFailed {
		if wire.Cancelled(ctx) {
			return nil, wire.ErrCancelled
		}
		failure.Message += " Nothing was changed."
		failure.ActivityID = s.ID
		return nil, &failure
	}
	return nil, unknownOutcome(s.ID, failure.Reason+" The change may have been made."+entry.BackupWords())
}

// abandon gives up a change if no worker has claimed it. It returns the zero entry if the
// journal is down, which then gives it up by itself.
func (c *caller) abandon(ctx context.Context, id string) change.Entry {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerTime/2)
	defer cancel()
	entries, _ := change.Abandon.Ask(ctx, c.conn, wire.Journal, []string{id})
	if len(entries) == 0 {
		return change.Entry{}
	}
	return entries[0]
}
