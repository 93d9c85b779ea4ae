package plan

import (
	"context"
	"encoding/json"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// askingSuffix follows a plan's id in a continue that only asks how it stands. The plan's view sends it.
const askingSuffix = "state"

// forgotten is the state of a plan of which neither the shelf nor the journal knows.
const forgotten State = "forgotten"

// tellState changes nothing, and does not renew the plan either.
func (c *call) tellState(ctx context.Context, id string, isOnShelf bool) (json.RawMessage, error) {
	made, err := change.Fetch.Ask(ctx, c.Conn, wire.Journal, id)
	if err != nil {
		return nil, err
	}
	made = slices.DeleteFunc(made, func(e change.Entry) bool {
		return e.Connection != c.Name || !c.Rights.SeesEach(e.App, e.Outline.Needs)
	})
	state := result.PlanState{State: string(forgotten), Undone: slices.ContainsFunc(made, func(e change.Entry) bool { return e.UndoneBy != "" })}
	if isOnShelf && !c.plan.Single {
		state.State = string(c.plan.State)
		state.Expired = c.plan.State != ended && c.plan.hasExpired()
		return rawjson.Merge(c.report(result.Receipt{}), state), nil
	}
	// The journal has an entry for each part that began, and none for the other steps.
	applied := result.Applied{Steps: []result.StepOutcome{}}
	for _, entry := range made {
		outcome := result.StepOutcome{Tool: entry.Tool, Status: string(entry.Status)}
		summarise(&outcome, entry.Outline)
		applied.Steps = append(applied.Steps, outcome)
		applied.Changed = applied.Changed || entry.Status == change.StatusDone
		applied.ActivityID = id
	}
	return rawjson.Merge(rawjson.Of(applied), state), nil
}

func summarise(outcome *result.StepOutcome, outline change.Outline) {
	outcome.Summary = safetext.Line(outline.Summary, 200)
	outcome.Origin = tool.Others(outline.FromOthers, "summary")
}
