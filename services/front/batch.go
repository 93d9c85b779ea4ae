package front

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

type applyArgs struct {
	Steps []stepArgs `json:"steps" max:"50"`
	continueArg
}

// stepArgs is one item of steps, kept raw so that a wrong one can be named by its number.
type stepArgs struct{ json.RawMessage }

// Schema describes the item in tools/list.
func (stepArgs) Schema() json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{"tool":{"type":"string"},"arguments":{"type":"object"}},"required":["tool","arguments"]}`)
}

func applyTool() ownTool {
	return ownWriteTool[result.Applied](tool.Def{
		Name: "kairos_apply", Title: "Make many changes at once", View: "plan",
		Description: "Up to 50 writes across apps, with one preview, one confirmation and one undo. Each step is a write tool with its usual arguments. All are checked first; they run in order and stop at the first failure. No two may touch the same item. A step may name a mailbox, list, calendar or folder that an earlier one creates. To confirm, send only confirmation.",
		Example:     `{"steps":[{"tool":"reminders_create","arguments":{"title":"Pack"}},{"tool":"calendar_create","arguments":{"title":"Trip","start":"tomorrow"}}]}`,
	}, (*caller).applyBatch)
}

func (c *caller) applyBatch(ctx context.Context, p proposal, args applyArgs) (json.RawMessage, error) {
	if len(args.Steps) == 0 {
		return nil, errNoArguments(p, "steps")
	}
	j := c.newJob(p)
	for _, given := range args.Steps {
		t := &task{StepJSON: given.RawMessage}
		def, _, err := c.prepareStep(t.StepJSON)
		t.Tool = def.Name
		t.Agent = def.Agent
		if err != nil {
			t.Checked = true
			t.Error = fault.From(err)
		}
		j.Tasks = append(j.Tasks, t)
	}
	return c.startJob(ctx, j)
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

// checkStep plans one step, with the collections that the earlier steps in its app create.
func (c *caller) checkStep(ctx context.Context, t *task, earlier []*task) error {
	def, args, err := c.prepareStep(t.StepJSON)
	if err != nil {
		return err
	}
	var coming []json.RawMessage
	for _, other := range earlier {
		if made := other.Step.Plan.NewCollection; made != nil && other.isPending() {
			coming = append(coming, made)
		}
	}
	t.Step, err = c.plan(ctx, def, args, coming)
	t.PlanAgain = t.Step.Plan.UsesComing || slices.ContainsFunc(t.Step.Needs, func(need access.Need) bool { return change.IsComing(need.Collection) })
	return err
}

// collides reports that two steps cannot be in one batch.
func (s step) collides(other step) bool {
	otherOccurrence := s.Plan.Occurrence != "" && other.Plan.Occurrence != "" && s.Plan.Occurrence != other.Plan.Occurrence
	shares := s.App == other.App && slices.ContainsFunc(s.Plan.Items, func(item string) bool { return slices.Contains(other.Plan.Items, item) })
	sameKey := s.Key != "" && s.Key == other.Key && s.Tool == other.Tool
	return (shares && !otherOccurrence) || sameKey
}
