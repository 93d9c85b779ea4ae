package front

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

type applyArgs struct {
	Steps []stepArgs `json:"steps" is:"required" max:"50"`
}

// stepArgs is one item of steps, kept raw so that a wrong one can be named by its number.
type stepArgs struct{ json.RawMessage }

// Schema describes the item in tools/list.
func (stepArgs) Schema() json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{"tool":{"type":"string"},"arguments":{"type":"object"}},"required":["tool","arguments"]}`)
}

// How a step of a plan can end.
const (
	stepDone       = "done"
	stepFailed     = "failed"
	stepUnknown    = "unknown"
	stepNotStarted = "not_started"
)

func applyTool() ownTool {
	return writing[result.Applied](tool.Def{
		Name: "kairos_apply", Title: "Make many changes at once", View: "plan",
		Description: "Up to 50 writes across apps, with one preview, one confirmation and one undo. Each step is a write tool with its usual arguments. All are checked first; they run in order and stop at the first failure. No two may touch the same item, or use another's result.",
		Example:     `{"steps":[{"tool":"reminders_create","arguments":{"title":"Pack"}},{"tool":"calendar_create","arguments":{"title":"Trip","start":"tomorrow"}}]}`,
	}, (*caller).applyPlan)
}

func (c *caller) applyPlan(ctx context.Context, p proposal, args applyArgs) (json.RawMessage, error) {
	var err error
	if p.steps, err = c.planAll(ctx, args.Steps); err != nil {
		return nil, err
	}
	// A confirmation is bound to the steps' normalised arguments, not to their spelling.
	var normal []string
	for _, s := range p.steps {
		normal = append(normal, s.Tool, s.Key, s.Arguments)
	}
	p.args.JSON = rawjson.Of(normal)
	answer := result.Applied{}
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.answer == nil }) {
		p.id = newID("p")
		if preview, err := c.begin(ctx, p); preview != nil || err != nil {
			return preview, err
		}
		answer.ActivityID = p.id
	}
	answer.Steps, answer.Changed = c.applyAll(ctx, p)
	return rawjson.Of(answer), nil
}

func atStep(index int, err error) error {
	failure := *fault.From(err)
	const numbered = "Step %d: %s Nothing was changed."
	failure.Message = fmt.Sprintf(numbered, index+1, failure.Message)
	failure.Reason = fmt.Sprintf(numbered, index+1, failure.Reason)
	return &failure
}

func (c *caller) prepareStep(raw json.RawMessage) (tool.Def, tool.Arguments, error) {
	var given struct {
		Tool      string          `json:"tool"`
		Arguments json.RawMessage `json:"arguments"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		return tool.Def{}, tool.Arguments{}, fault.New(fault.InvalidInput, "A step holds only tool and arguments.")
	}
	def, args, err := c.prepare(given.Tool, given.Arguments)
	switch {
	case err != nil:
	case def.Effect == tool.Reads || def.App == tool.Own:
		err = fault.New(fault.InvalidInput, "%s cannot be a step.", fault.Term(def.Name)).WithFix("A step is one of an app's tools that write.")
	case args.Confirmation != "":
		err = fault.New(fault.InvalidInput, "A step takes no confirmation.").WithFix("Confirm the whole plan instead.")
	}
	return def, args, err
}

// planAll plans the apps side by side, and refuses the whole for the first step that is wrong.
func (c *caller) planAll(ctx context.Context, given []stepArgs) ([]step, error) {
	steps := make([]step, len(given))
	failures := make([]error, len(given))
	byAgent := map[string][]func() error{}
	for i, raw := range given {
		def, args, err := c.prepareStep(raw.RawMessage)
		if err != nil {
			return nil, atStep(i, err)
		}
		byAgent[def.Agent] = append(byAgent[def.Agent], func() error {
			steps[i], failures[i] = c.plan(ctx, def, args)
			return failures[i]
		})
	}
	var all sync.WaitGroup
	for _, plans := range byAgent {
		all.Go(func() {
			for _, plan := range plans {
				if plan() != nil {
					return
				}
			}
		})
	}
	all.Wait()
	for i, s := range steps {
		if failures[i] == nil {
			_, failures[i] = c.authorise(steps[i : i+1])
		}
		if failures[i] != nil {
			return nil, atStep(i, failures[i])
		}
		if other := slices.IndexFunc(steps[:i], s.collides); other >= 0 {
			return nil, atStep(i, fault.New(fault.InvalidInput, "It touches the same item, or has the same key, as step %d.", other+1).
				WithFix("Join the two into one step, or make the second in a later call."))
		}
	}
	return steps, nil
}

func (s step) collides(other step) bool {
	apart := s.Plan.Part != "" && other.Plan.Part != "" && s.Plan.Part != other.Plan.Part
	shares := s.App == other.App && slices.ContainsFunc(s.Plan.Items, func(item string) bool { return slices.Contains(other.Plan.Items, item) })
	sameKey := s.Key != "" && s.Key == other.Key && s.Tool == other.Tool
	return (shares && !apart) || sameKey
}

// stepTime is the least with which a further step is started.
const stepTime = 3 * time.Second

// applyAll runs the steps in order, until one fails or time or the rights run out.
func (c *caller) applyAll(ctx context.Context, p proposal) (outcomes []result.StepOutcome, changed bool) {
	var left []step
	var stop error
	first := true
	for _, s := range p.steps {
		outcome := result.StepOutcome{Tool: s.Tool, Status: stepDone, Result: s.answer}
		if s.answer == nil && stop == nil && !first {
			stop = c.mayGoOn(ctx, s)
			outcome.Error = shownError(stop)
		}
		switch {
		case s.answer != nil:
		case stop != nil:
			outcome.Status = stepNotStarted
			left = append(left, s)
		default:
			first = false
			wire.Progress(ctx, fmt.Sprintf("Step %d of %d", len(outcomes)+1, len(p.steps)))
			outcome.Result, stop = c.apply(ctx, s)
			outcome.Error = shownError(stop)
			if fault.Is(stop, fault.OutcomeUnknown) {
				outcome.Status = stepUnknown
			} else if stop != nil {
				outcome.Status = stepFailed
			}
			changed = changed || stop == nil
		}
		// Every step's outcome must fit the one result.
		if outcome.Result != nil {
			outcome.Result = fit(mark(outcome.Result), (c.MaxResultChars-2000)/len(p.steps)-60)
		}
		outcomes = append(outcomes, outcome)
	}
	c.abandon(ctx, left...)
	return outcomes, changed
}

func (c *caller) mayGoOn(ctx context.Context, next step) error {
	if ctx.Err() != nil || osa.Remaining(ctx) < stepTime {
		return fault.New(fault.Timeout, "The call's time ran out before this step.").WithFix("Send the steps that were not started as a new plan.")
	}
	return c.stillAllowed(next)
}

func shownError(err error) *result.Error {
	if err == nil {
		return nil
	}
	return new(result.ErrorOf(cleanError(err)))
}
