package front

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

// step is one write on its way. If answer is set, there is nothing to do.
type step struct {
	change.Step
	// needs are the rights to check: the plan's, except for taking back one's own change.
	needs  []access.Need
	answer json.RawMessage
	// undoesOwn is true for the undo of this same connection's change.
	undoesOwn bool
}

// proposal is the planned steps of one call. Every write becomes one, so none can skip a guard.
type proposal struct {
	def   tool.Def
	args  tool.Arguments
	id    string
	steps []step
	// left holds the parts of a plan that an undo cannot take back.
	left []result.LeftChange
}

func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

func (c *caller) writeOne(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	planned, err := c.plan(ctx, def, args)
	if err != nil || planned.answer != nil {
		return planned.answer, err
	}
	p := proposal{def: def, args: args, id: planned.ID, steps: []step{planned}}
	if preview, err := c.begin(ctx, p); preview != nil || err != nil {
		return preview, err
	}
	return c.apply(ctx, planned)
}

// plan changes nothing.
func (c *caller) plan(ctx context.Context, def tool.Def, args tool.Arguments) (step, error) {
	planned := step{Step: change.Step{ID: newID("c"), App: def.App, Agent: def.Agent, Tool: def.Name, Key: args.Key, Arguments: rawjson.Hash(args.JSON)}}
	var err error
	if args.Key != "" {
		if planned.answer, err = c.recall(ctx, def, planned.Step); planned.answer != nil || err != nil {
			return planned, err
		}
	}
	if planned.Plan, err = worker.OpPlan.Ask(ctx, c.conn, def.Agent, c.request(def, args)); err != nil {
		return planned, err
	}
	planned.needs = planned.Plan.Needs
	if planned.Plan.Unchanged != nil {
		planned.answer = rawjson.Merge(planned.Plan.Unchanged, result.Receipt{Note: "It is already as asked, so nothing was written."})
	}
	return planned, nil
}

// recall answers a key that is known.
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
	if first.Arguments != s.Arguments {
		again.Warning = "This key was first used with other arguments. That result is returned, and nothing new was written."
	}
	// These tell of other items, which the connection may have lost the right to see.
	if returned, err := rawjson.ParseObject(first.Result); err == nil && !c.Rights.SeesAll(first.App) {
		first.Result = returned.Without(def.AboutOtherItems...).JSON()
	}
	return rawjson.Merge(first.Result, again), nil
}

func unknownOutcome(id, why string) *fault.Error {
	unknown := fault.New(fault.OutcomeUnknown, "%s", fault.Term(why))
	unknown.ActivityID = id
	return unknown
}

// begin checks the rights, gets the agreement that is needed, and records the intent. If it
// returns a preview, nothing was recorded and the call ends with that.
func (c *caller) begin(ctx context.Context, p proposal) (preview json.RawMessage, err error) {
	batch := change.Batch{ID: p.id, Connection: c.Name, Confirmation: p.args.Confirmation}
	batch.Binding.Call = rawjson.Hash(c.PublicKey, p.def.Name, p.args.JSON)
	for _, s := range p.steps {
		if s.answer == nil {
			s.Plan.Remote = c.env.Remote
			batch.Steps = append(batch.Steps, s.Step)
			batch.Binding.State = rawjson.Hash(batch.Binding.State, s.Plan.Items, s.Plan.State, s.Plan.Summary, s.Plan.Changes, s.Plan.Removes)
		}
	}
	lacking, err := c.authorise(p.steps)
	if err != nil {
		return nil, err
	}
	byDialog := c.Confirm == config.ConfirmDialog && p.def.Writes()
	previews := p.def.Previews || slices.ContainsFunc(p.steps, func(s step) bool { return s.Plan.Preview })
	if previews && c.Confirm == config.ConfirmOn && batch.Confirmation == "" {
		token, err := change.Offer.Ask(ctx, c.conn, wire.Journal, batch)
		if err != nil {
			return nil, err
		}
		if preview = p.preview(token, c.MaxResultChars); preview == nil {
			return nil, fault.New(fault.LimitReached, "The preview of so many steps does not fit one result.").WithFix("Send fewer steps at a time, or raise max_result_chars.")
		}
		return preview, nil
	}
	if byDialog {
		batch.Confirmation = ""
	}
	if byDialog || lacking != nil {
		if err := c.askUser(ctx, p, batch, lacking); err != nil {
			return nil, err
		}
	}
	if _, err := change.Begin.Ask(ctx, c.conn, wire.Journal, batch); err != nil {
		c.abandon(ctx, p.steps...) // only the answer may have been lost
		return nil, err
	}
	return nil, nil
}

// missingRight is a right that the user could still grant in a dialog.
type missingRight struct {
	app string
	access.Need
}

func (c *caller) authorise(steps []step) (lacking []missingRight, err error) {
	for _, s := range steps {
		if s.answer != nil {
			continue
		}
		if !c.Rights.SeesEach(s.App, s.Plan.Needs) {
			return nil, fault.New(fault.NotAllowed, "This needs access to more of %s than this connection has.", fault.Term(access.Title(s.App)))
		}
		if c.Rights.SelfTest && !c.withinTest(s) {
			return nil, fault.New(fault.NotAllowed, "The self-test may change only what is called “%s”.", fault.Term(access.TestName))
		}
		for _, need := range s.needs {
			switch missing := (missingRight{s.App, need}); {
			case c.Rights.May(s.App, need.Action, need.Collection):
			case c.mayAsk(missing):
				lacking = append(lacking, missing)
			default:
				return nil, missing.refusal(c.Name)
			}
		}
	}
	return lacking, nil
}

// withinTest admits changes inside the test's collections, and making those and the test's draft.
func (c *caller) withinTest(s step) bool {
	outside := func(need access.Need) bool { return need.Collection.Name != access.TestName }
	def, _ := catalog.Find(s.Tool)
	onlyAdds := len(s.Plan.Items) == 0 && s.Plan.Removes == 0
	makes := def.MakesTestItem && onlyAdds && strings.Contains(s.Plan.Summary, safetext.Quote(access.TestName))
	return makes || s.undoesOwn || !slices.ContainsFunc(s.Plan.Needs, outside)
}

func (l missingRight) where() string {
	if l.Collection.ID == "" {
		return "all of " + access.Title(l.app)
	}
	return l.Collection.Path
}

func (l missingRight) refusal(connection string) error {
	return refusedIn{path: l.where(), error: fault.New(fault.NotAllowed, "This connection lacks the right to %s in %s.", fault.Term(l.Action), l.where()).
		WithFix("The user can grant it with `kairos connection grant %s %s COLLECTION %s`, if writing to that app is on.", connection, l.app, l.Action)}
}

// apply has the worker carry out a step that the journal has begun.
func (c *caller) apply(ctx context.Context, s step) (json.RawMessage, error) {
	s.Plan.Changes = nil
	returned, err := worker.OpApply.Ask(ctx, c.conn, s.Agent, worker.ApplyRequest{Call: c.asCall(), ID: s.ID, Plan: s.Plan})
	if err == nil {
		return rawjson.Merge(returned, result.Receipt{Changed: true, ActivityID: s.ID}), nil
	}
	failure := *fault.From(err)
	if failure.ActivityID != "" {
		return nil, err
	}
	// The worker gave no account of it. The journal knows whether it ever started.
	var entry change.Entry
	if entries := c.abandon(ctx, s); len(entries) == 1 {
		entry = entries[0]
	}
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

// abandon gives up the steps that no worker has claimed. It returns nothing if the journal
// is down, which then gives them up by itself.
func (c *caller) abandon(ctx context.Context, steps ...step) []change.Entry {
	if len(steps) == 0 {
		return nil
	}
	var ids []string
	for _, s := range steps {
		ids = append(ids, s.ID)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerTime/2)
	defer cancel()
	entries, _ := change.Abandon.Ask(ctx, c.conn, wire.Journal, ids)
	return entries
}
