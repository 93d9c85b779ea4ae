package plan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/services/front/caller"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

type activityArgs struct {
	Since  string `json:"since" help:"Default: 7 days ago"`
	Until  string `json:"until"`
	App    string `json:"app" enum:"$apps"`
	Limit  int    `json:"limit" default:"50" max:"1000"`
	Offset int    `json:"offset"`
}

func (p *Planner) activityTool() caller.Tool {
	return caller.ReadTool(tool.Def{
		Name: "kairos_activity", Title: "Changes made through Kairos", Example: `{"since":"yesterday"}`,
		Description: "The changes made through Kairos, newest first, kept for 90 days. Gives the ids for kairos_undo, and shows how an outcome_unknown was settled.",
	}, func(ctx context.Context, who *caller.Caller, args activityArgs) (result.Activity, error) {
		return (&call{Planner: p, Caller: who}).activity(ctx, args)
	})
}

func (c *call) activity(ctx context.Context, args activityArgs) (result.Activity, error) {
	now := clock.Now()
	span, err := dates.ParseRange(args.Since, args.Until, now)
	if err != nil {
		return result.Activity{}, err
	}
	if span.Since.IsZero() {
		span.Since = dates.DayStart(cmp.Or(span.Until, now), -7)
	}
	filter := change.Filter{Since: span.Since, Until: span.Until, App: args.App, Rights: c.Rights, Offset: args.Offset, Limit: args.Limit}
	listing, err := change.List.Ask(ctx, c.Conn, wire.Journal, filter)
	answer := result.Activity{
		Clock: tool.ClockAt(now), Changes: []result.ActivityEntry{},
		Selection: tool.Selection{Total: listing.Total, HasMore: args.Offset+len(listing.Entries) < listing.Total},
	}
	for _, entry := range listing.Entries {
		answer.Changes = append(answer.Changes, c.activityEntry(entry, now.Location()))
	}
	return answer, err
}

// activityEntry adds to the journal's reasons against an undo those that depend on who asks, and when.
func (c *call) activityEntry(e change.Entry, zone *time.Location) result.ActivityEntry {
	if e.WhyNoUndo == "" {
		e.WhyNoUndo = c.whyNoRightToUndo(e)
	}
	if wait := e.Outline.UndoWait; e.WhyNoUndo == "" && clock.Now().Sub(e.Time).Abs() < wait {
		e.WhyNoUndo = "It is too fresh, and can be undone from " + dates.Time(e.Time.Add(wait+time.Minute).In(zone)) + "."
	}
	return result.ActivityEntryOf(e, zone)
}

// whyNoRightToUndo is empty if the connection's rights may be enough. Which actions the undo of
// another's change takes is known only once it is planned, so there any right to write counts.
func (c *call) whyNoRightToUndo(e change.Entry) string {
	if e.Connection == c.Name {
		if _, err := c.authorise(&Step{Step: change.Step{App: e.App, Intent: change.Intent{Outline: e.Outline}}, Needs: e.Outline.Needs}); err != nil {
			return "This connection no longer has the rights for it."
		}
		return ""
	}
	for _, need := range e.Outline.Needs {
		if !c.mayWriteIn(e.App, need.Collection) {
			return "This connection may not change anything there."
		}
	}
	return ""
}

// mayWriteIn also holds if a dialog could grant a right.
func (c *call) mayWriteIn(app string, collection access.Collection) bool {
	return slices.ContainsFunc(access.AppNamed(app).Actions, func(action access.Action) bool {
		right := missingRight{app, access.Need{Action: action, Collection: collection}}
		return action != access.Read && (c.Rights.May(app, action, collection) || c.mayAsk(right))
	})
}
