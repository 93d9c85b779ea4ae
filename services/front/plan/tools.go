package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"kairos/services/front/caller"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// UndoTool is the name of the tool that takes changes back.
const UndoTool = "kairos_undo"

type applyArgs struct {
	Steps []stepArgs `json:"steps" max:"50"`
	continueArg
}

type undoArgs struct {
	ID  string   `json:"id" help:"An activity_id. Default: this connection's last"`
	IDs []string `json:"ids" max:"50" help:"Or several"`
	continueArg
}

type continueArg struct {
	Continue string `json:"continue" help:"From an unfinished result; send it alone"`
}

// stepArgs is one item of steps, kept raw so that a wrong one can be named by its number.
type stepArgs struct{ json.RawMessage }

// Schema describes the item in tools/list.
func (stepArgs) Schema() json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{"tool":{"type":"string"},"arguments":{"type":"object"}},"required":["tool","arguments"]}`)
}

// Tools are those that list changes, take them back, and make many at once.
func (p *Planner) Tools() []caller.Tool {
	return []caller.Tool{p.activityTool(), {Def: tool.For[undoArgs, result.Undone](tool.Def{
		Name: UndoTool, Title: "Undo a change", Effect: tool.Removes, Previews: true, Example: `{"id":"c-k3v9x2m4qa"}`,
		Description: "Take back a change or a whole plan made through Kairos. Refused if the item changed since. Previews first.",
	})}, {Def: tool.For[applyArgs, result.Applied](tool.Def{
		Name: "kairos_apply", Title: "Make many changes at once", Effect: tool.Removes, Previews: true, View: "plan",
		Description: "Up to 50 writes across apps, with one preview, one confirmation and one undo. Each step is a write tool with its usual arguments. All are checked first; they run in order and stop at the first failure. No two may touch the same item. A step may name a mailbox, list, calendar or folder that an earlier one creates. To confirm, send only confirmation.",
		Example:     `{"steps":[{"tool":"reminders_create","arguments":{"title":"Pack"}},{"tool":"calendar_create","arguments":{"title":"Trip","start":"tomorrow"}}]}`,
	})}}
}

// planOf gives the plan that a call's arguments ask for, and its continue if it has one.
func (c *call) planOf(def tool.Def, args tool.Arguments) (p *Plan, continued string, err error) {
	p = &Plan{ID: newID("p"), Tool: def.Name, Owner: c.PublicKey, AsksOverLimit: args.AsksOverLimit}
	if def.App != tool.Own {
		p.ID, p.Single, p.Steps, p.Call = newID("c"), true, []*Step{newStep(def, args)}, rawjson.Hash(args.JSON)
		return p, "", nil
	}
	var apply applyArgs
	var undo undoArgs
	if err := errors.Join(json.Unmarshal(args.JSON, &apply), json.Unmarshal(args.JSON, &undo)); err != nil {
		return nil, "", err
	}
	if undo.ID != "" {
		p.Undoes = []string{undo.ID}
	}
	p.Undoes = append(p.Undoes, undo.IDs...)
	for _, given := range apply.Steps {
		def, args, err := c.prepareStep(given.RawMessage)
		s := newStep(def, args)
		p.AsksOverLimit = p.AsksOverLimit || args.AsksOverLimit
		if err != nil {
			s.Arguments, s.Status, s.Error = nil, notStarted, fault.From(err)
		}
		p.Steps = append(p.Steps, s)
	}
	p.Call = rawjson.Hash(p.Undoes, p.Steps)
	return p, apply.Continue, nil
}

func newStep(def tool.Def, args tool.Arguments) *Step {
	return &Step{Arguments: args.JSON, Selection: args.Selection, Step: change.Step{App: def.App, Agent: def.Agent, Tool: def.Name, Key: args.Key, ArgumentsHash: rawjson.Hash(args.JSON)}}
}

func (c *call) prepareStep(raw json.RawMessage) (tool.Def, tool.Arguments, error) {
	var given struct {
		Tool      string          `json:"tool"`
		Arguments json.RawMessage `json:"arguments"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		return tool.Def{}, tool.Arguments{}, fault.New(fault.InvalidInput, "A step holds only tool and arguments.")
	}
	def, args, err := c.Prepare(withoutClientsPrefix(given.Tool), given.Arguments)
	switch {
	case err != nil:
	case def.Effect == tool.Reads || def.App == tool.Own:
		err = fault.New(fault.InvalidInput, "%s cannot be a step.", fault.Term(def.Name)).WithFix("A step is one of an app's tools that write.")
	case args.Confirmation != "":
		err = fault.New(fault.InvalidInput, "A step takes no confirmation.").WithFix("Confirm the whole plan instead.")
	}
	return def, args, err
}

// withoutClientsPrefix takes a tool's name as a client shows it, such as mcp__kairos__reminders_create.
func withoutClientsPrefix(name string) string {
	for _, def := range catalog.Tools() {
		if prefix, found := strings.CutSuffix(name, def.Name); found && strings.Contains(strings.ToLower(prefix), tool.Own) {
			return def.Name
		}
	}
	return name
}
