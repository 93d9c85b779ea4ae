package front

import (
	"context"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/tool"
)

type activityArgs struct {
	Since  string `json:"since" help:"Default: 7 days ago"`
	Until  string `json:"until"`
	App    string `json:"app" enum:"$apps"`
	Limit  int    `json:"limit" default:"50" max:"1000"`
	Offset int    `json:"offset"`
}

func activityTool() ownTool {
	return reading(tool.Def{
		Name: "kairos_activity", Title: "Changes made through Kairos", Example: `{"since":"yesterday"}`,
		Description: "The changes made through Kairos, newest first, kept for 90 days. Gives the ids for kairos_undo, and shows how an outcome_unknown was settled.",
	}, (*caller).activity)
}

func (c *caller) activity(ctx context.Context, args activityArgs) (result.Activity, error) {
	now := clock.Now()
	span, err := dates.ParseRange(args.Since, args.Until, now)
	if err != nil {
		return result.Activity{}, err
	}
	if span.Since.IsZero() {
		span.Since = dates.DayStart(now, -7)
		if !span.Until.IsZero() {
			span.Since = dates.DayStart(span.Until, -7)
		}
	}
	filter := change.Filter{Since: span.Since, Until: span.Until, App: args.App, Rights: c.Rights, Offset: args.Offset, Limit: args.Limit}
	listing, err := change.List.Ask(ctx, c.conn, wire.Journal, filter)
	answer := result.Activity{
		Clock: tool.ClockAt(now), Changes: []result.ActivityEntry{},
		Selection: tool.Selection{Total: listing.Total, HasMore: args.Offset+len(listing.Entries) < listing.Total},
	}
	for _, entry := range listing.Entries {
		answer.Changes = append(answer.Changes, c.show(entry, now.Location()))
	}
	return answer, err
}

func (c *caller) show(e change.Entry, zone *time.Location) result.ActivityEntry {
	if e.WhyNot == "" && e.Connection == c.Name {
		if _, err := c.authorise([]step{{Step: change.Step{App: e.App, Plan: change.Plan{Outline: e.Outline}}, Needs: e.Outline.Needs}}); err != nil {
			e.WhyNot = "This connection no longer has the rights for it."
		}
	}
	if wait := e.Outline.UndoWait; e.WhyNot == "" && clock.Now().Sub(e.Time).Abs() < wait {
		e.WhyNot = "It is too fresh, and can be undone from " + dates.Time(e.Time.Add(wait+time.Minute).In(zone)) + "."
	}
	return result.ActivityEntryOf(e, zone)
}
