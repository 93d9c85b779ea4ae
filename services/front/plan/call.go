package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"kairos/services/front/caller"
	"kairos/services/front/dialog"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Planner holds what all plans share.
type Planner struct {
	shelf   shelf
	costs   costs
	dialogs *dialog.Dialogs
}

// NewPlanner keeps plans in the home's data folder.
func NewPlanner(home paths.Home, dialogs *dialog.Dialogs) *Planner {
	p := &Planner{shelf: shelf{dir: home.Data("plans")}, dialogs: dialogs}
	p.shelf.tidy()
	return p
}

// call is one call's work on a plan.
type call struct {
	*Planner
	*caller.Caller
	plan *Plan
	// tool is the one that was called, which for a continue need not be the plan's.
	tool tool.Def
}

const again = "Call again without confirmation, and show the user the new preview."

// Write serves a call of any tool that writes: a new one, a confirmation, or a continue.
func (p *Planner) Write(ctx context.Context, who *caller.Caller, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	c := &call{Planner: p, Caller: who, tool: def}
	asked, continued, err := c.planOf(def, args)
	if err != nil {
		return nil, err
	}
	id, isContinued := cmp.Or(continued, args.Confirmation), continued != ""
	id, suffix, _ := strings.Cut(id, ".")
	release, err := c.shelf.reserve(ctx, c.PublicKey, cmp.Or(id, asked.ID))
	if err != nil {
		return nil, err
	}
	defer release()
	if id != "" {
		c.plan = c.shelf.get(id)
	}
	isKnown := c.plan != nil && c.plan.Owner == c.PublicKey
	isNamed := asked.Steps != nil || asked.Undoes != nil
	switch {
	case isContinued && suffix == askingSuffix:
		return c.tellState(ctx, id, isKnown)
	case isContinued && isKnown && suffix != "":
		return c.previewPart(ctx, suffix)
	case isContinued && isKnown && !c.plan.Single:
		return c.resume(ctx)
	case isContinued:
		return nil, errNothingToContinue
	case isKnown && slices.Contains(c.plan.Confirmations, args.Confirmation):
		// A divided write goes on through kairos_apply, which can so come to confirm its rest.
		isItsTool := c.plan.Tool == asked.Tool || (c.plan.Divided && !isNamed && def.Name != UndoTool)
		if !isItsTool || (isNamed && c.plan.Call != asked.Call) {
			return nil, fault.New(fault.InvalidInput, "This confirmation was issued for other arguments.").WithFix(again)
		}
		if def.App != tool.Own && c.plan.State == previewed && c.plan.Steps[0].Made == nil {
			asked.Steps[0].Selected = c.plan.Steps[0].Selected
			c.plan.Steps = asked.Steps
		}
		c.plan.AsksOverLimit = c.plan.AsksOverLimit || asked.AsksOverLimit
		return c.confirm(ctx, args.Confirmation)
	// With the dialog, only the click counts.
	case args.Confirmation != "" && (c.Confirm != config.ConfirmDialog || !isNamed):
		return nil, fault.New(fault.InvalidInput, "This confirmation is unknown, is over a day old, or is another connection's.").
			WithFix("If you sent it before, look at kairos_activity first, so that nothing is made twice. Otherwise call again with all arguments and without confirmation, and show the user the new preview.")
	case !isNamed && def.Name == UndoTool:
		c.plan = asked
		return c.undoLast(ctx)
	case !isNamed:
		return nil, fault.New(fault.InvalidInput, "%s needs the argument %s.", fault.Term(def.Name), fault.Term(def.Params[0].Name)).WithFix("For example: %s", def.Example)
	}
	c.plan = asked
	return c.start(ctx, checking)
}

var errNothingToContinue = fault.New(fault.InvalidInput, "There is nothing to continue: the plan is over a day old, or is another connection's.").
	WithFix("kairos_activity shows which steps were made. Send the others as a new plan.")

// confirm carries out a plan whose confirmation holds. One that was used tells what it did, and one that has expired previews anew.
func (c *call) confirm(ctx context.Context, confirmation string) (json.RawMessage, error) {
	p := c.plan
	if p.Single {
		// The journal knows whether it began, also after a crash.
		made, err := change.Fetch.Ask(ctx, c.Conn, wire.Journal, p.ID)
		if err != nil {
			return nil, err
		}
		if len(made) > 0 {
			return c.answerAgain(made[0])
		}
	}
	switch {
	case p.State == running || p.State == ended:
		return c.reportAgain(ctx)
	case p.State == renewing || p.hasExpired() || confirmation != p.Confirmations[len(p.Confirmations)-1]:
		return c.start(ctx, renewing)
	}
	return c.start(ctx, confirmed)
}

// resume goes on with a plan. What is left of one that has expired is previewed anew.
func (c *call) resume(ctx context.Context) (json.RawMessage, error) {
	p := c.plan
	switch {
	case p.State == ended:
		return c.reportAgain(ctx)
	case p.State == previewed:
		return c.start(ctx, renewing)
	case !p.hasExpired():
		return c.advance(ctx)
	}
	for _, s := range p.pending() {
		if s.Running != nil && !c.awaitRunningPart(ctx, s, newBudget(ctx)) {
			return c.answer(result.Receipt{})
		}
	}
	if p.State == running && (p.hasStopped() || len(p.pending()) == 0) {
		return c.advance(ctx)
	}
	return c.start(ctx, renewing)
}

// start checks the steps that have not begun from the start, in one of the three states that check.
func (c *call) start(ctx context.Context, state State) (json.RawMessage, error) {
	p := c.plan
	p.State, p.Preview, p.AllowedOnce, p.OverLimit = state, nil, nil, false
	if state != confirmed {
		p.AskedAt = clock.Now()
	}
	for _, s := range p.Steps {
		s.forgetCheck()
	}
	if p.Undoes != nil && !slices.ContainsFunc(p.Steps, (*Step).hasChanged) {
		if err := c.listUndoSteps(ctx); err != nil {
			return nil, err
		}
	}
	if p.Single {
		return c.writeSingle(ctx)
	}
	return c.advance(ctx)
}

// writeSingle is the whole way of one write: check, agree, begin, apply.
func (c *call) writeSingle(ctx context.Context) (json.RawMessage, error) {
	p, s := c.plan, c.plan.Steps[0]
	if err := c.check(ctx, s, nil, worker.Look{}); err != nil || s.Status == done {
		return s.Result, err
	}
	if len(s.Intent.Units) > mostAtOnce && p.Confirmations == nil {
		p.ID, p.Single, p.Divided = newID("p"), false, true
		return c.advance(ctx)
	}
	if preview, err := c.agree(ctx); preview != nil || err != nil {
		return preview, err
	}
	entry := s.Step
	entry.ID = p.ID
	if err := c.begin(ctx, entry); err != nil {
		return nil, err
	}
	answer, err := c.apply(ctx, entry)
	if err != nil {
		return nil, err
	}
	if s.Original != nil {
		answer = rawjson.Of(result.Undone{Undone: s.Original.ID, Result: answer, Receipt: result.Receipt{Changed: true, ActivityID: p.ID}})
	}
	s.Result = answer
	c.end()
	return answer, nil
}

// advance takes a plan as far as the call's time allows.
func (c *call) advance(ctx context.Context) (json.RawMessage, error) {
	p := c.plan
	timeLeft := newBudget(ctx)
	if p.State != running && c.checkAll(ctx, timeLeft) {
		if err := p.refusal(); err != nil {
			return nil, err
		}
		if preview, err := c.agree(ctx); preview != nil || err != nil {
			return preview, err
		}
	}
	isOver := p.State == running && c.run(ctx, timeLeft)
	if isOver || wire.Cancelled(ctx) {
		c.end()
	} else if err := c.shelf.put(p); err != nil {
		if pending := p.pending(); len(pending) > 0 {
			pending[0].stop(notStarted, err)
		}
		c.end()
	}
	return c.answer(result.Receipt{})
}

// end leaves on the shelf, if the plan was there, only what its report needs.
func (c *call) end() {
	c.plan.State = ended
	for _, s := range c.plan.Steps {
		s.Arguments, s.Selected = nil, nil
		s.Intent = change.Intent{Outline: s.Intent.Outline}
	}
	if !c.plan.ShelvedAt.IsZero() && c.shelf.put(c.plan) != nil {
		c.shelf.remove(c.plan.ID) // it must not go on
	}
}
