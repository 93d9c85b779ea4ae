package front

import (
	"context"
	"encoding/json"
	"fmt"

	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// ownTool is a tool that the front serves itself.
type ownTool struct {
	def tool.Def
	run func(*caller, context.Context, tool.Def, tool.Arguments) (json.RawMessage, error)
}

func ownTools() []ownTool {
	return []ownTool{helpTool(), healthTool(), activityTool(), undoTool(), dayTool(), searchTool(), contextTool(), changesTool(), openTool(), applyTool()}
}

// Catalog is the front's entry in the catalogue.
func Catalog() catalog.Agent {
	entry := catalog.Agent{Name: wire.Front, App: tool.Own, Limits: []string{
		"Kairos never sends mail, invites anyone, or deletes a note or message for good.",
		fmt.Sprintf("At most %d items are removed in an hour, over all connections.", change.RemovalsPerHour),
		"Changes can be undone for 90 days, unless the item changed since.",
		"A text can have 1 MB and a request 4 MB.",
	}}
	for _, t := range ownTools() {
		t.def.App = tool.Own
		t.def.Agent = wire.Front
		entry.Tools = append(entry.Tools, t.def)
	}
	return entry
}

func (c *caller) runOwn(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	for _, t := range c.own {
		if t.def.Name == def.Name && t.run != nil {
			return t.run(c, ctx, def, args)
		}
	}
	return nil, fault.New(fault.Unsupported, "%s is answered by the client, not by the front.", fault.Term(def.Name))
}

func ownReadTool[A, R any](def tool.Def, read func(*caller, context.Context, A) (R, error)) ownTool {
	def.Effect = tool.Reads
	return ownTool{tool.For[A, R](def), func(c *caller, ctx context.Context, _ tool.Def, args tool.Arguments) (json.RawMessage, error) {
		var typed A
		if err := json.Unmarshal(args.JSON, &typed); err != nil {
			return nil, err
		}
		answer, err := read(c, ctx, typed)
		return rawjson.Of(answer), err
	}}
}

func ownWriteTool[R, A any](def tool.Def, write func(*caller, context.Context, proposal, A) (json.RawMessage, error)) ownTool {
	def.Effect = tool.Removes
	def.Previews = true
	return ownTool{tool.For[A, R](def), func(c *caller, ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
		var typed A
		if err := json.Unmarshal(args.JSON, &typed); err != nil {
			return nil, err
		}
		return write(c, ctx, proposal{def: def, args: args}, typed)
	}}
}

func healthTool() ownTool {
	return ownTool{def: tool.For[front.HealthArgs, health.Report](tool.Def{
		Name: front.HealthTool, Title: "Check Kairos", Effect: tool.Reads, Example: `{}`,
		Description: "Check the installation, agents and macOS permissions, with a fix for each problem. Use after unavailable or permission_needed. Changes nothing.",
	})}
}
