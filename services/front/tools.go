package front

import (
	"fmt"
	"slices"

	"kairos/services/front/caller"
	"kairos/services/front/crossapp"
	"kairos/services/front/plan"
	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// ownTools are those that the front serves itself.
func ownTools(planner *plan.Planner) []caller.Tool {
	return slices.Concat([]caller.Tool{helpTool(), healthTool()}, planner.Tools(), crossapp.Tools())
}

// Catalog is the front's entry in the catalogue.
func Catalog() catalog.Agent {
	entry := catalog.Agent{Name: wire.Front, App: tool.Own, Limits: []string{
		"Kairos never sends mail, invites anyone, or deletes a note or message for good.",
		fmt.Sprintf("At most %d items are removed in an hour, over all connections.", change.RemovalsPerHour),
		"Changes can be undone for 90 days, unless the item changed since.",
		"A text can have 1 MB and a request 4 MB.",
	}}
	for _, t := range ownTools(nil) {
		t.Def.App = tool.Own
		t.Def.Agent = wire.Front
		entry.Tools = append(entry.Tools, t.Def)
	}
	return entry
}

func healthTool() caller.Tool {
	return caller.Tool{Def: tool.For[front.HealthArgs, health.Report](tool.Def{
		Name: front.HealthTool, Title: "Check Kairos", Effect: tool.Reads, Example: `{}`,
		Description: "Check the installation, agents and macOS permissions, with a fix for each problem. Use after unavailable or permission_needed. Changes nothing.",
	})}
}
