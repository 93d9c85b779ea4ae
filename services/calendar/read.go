package calendar

import (
	"cmp"
	"context"
	"slices"

	"kairos/shared/dates"
	"kairos/shared/fold"
	"kairos/shared/plain"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	Since    string `json:"since" default:"today"`
	Until    string `json:"until" help:"Inclusive. Default: a week on"`
	Calendar string `json:"calendar" help:"Name, path or id"`
	Search   string `json:"search" help:"Words in title, location or notes"`
	Limit    int    `json:"limit" default:"300" max:"5000"`
	Offset   int    `json:"offset"`
}

type readResult struct {
	tool.Clock
	Range dates.ShownRange `json:"range"`
	Count int              `json:"count"`
	tool.Selection
	Events []shownEvent `json:"events"`
}

func (s service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "calendar_read", Title: "Read events", Example: `{"since":"tomorrow"}`,
		Description: "Events that overlap a range, with each occurrence of a series. An all-day end is the last day.",
	}, s.read)
}

func (s service) read(ctx context.Context, call worker.Call, args readArgs) (readResult, error) {
	span, err := dates.ParseRange(args.Since, args.Until, call.Now)
	if err != nil {
		return readResult{}, err
	}
	if span.Until.IsZero() {
		span.Until = dates.DayStart(span.Since, 7)
	}
	v, err := s.fetch(ctx, call, around(span))
	if err != nil {
		return readResult{}, err
	}
	only, err := v.Named(args.Calendar)
	if err != nil && args.Calendar != "" {
		return readResult{}, err
	}
	words := fold.NewQuery(args.Search)
	events := slices.DeleteFunc(v.events, func(e event) bool {
		start, end := e.When.bounds(call.Now)
		if !end.HasTime {
			end.Time = dates.DayStart(end.Time, 1)
		}
		overlaps := span.Contains(start.Time) || start.Time.Before(span.Since) && end.Time.After(span.Since)
		return !overlaps || args.Calendar != "" && e.CalendarID != only.ID || !words.Matches(e.Title, e.Location, e.Notes)
	})
	slices.SortFunc(events, func(a, b event) int {
		first, _ := a.When.bounds(call.Now)
		second, _ := b.When.bounds(call.Now)
		return cmp.Or(first.Time.Compare(second.Time), cmp.Compare(a.Title, b.Title), cmp.Compare(a.publicID(), b.publicID()))
	})
	page, selection := tool.Select(events, args.Offset, args.Limit)
	result := readResult{Clock: tool.ClockAt(call.Now), Range: span.Shown(), Count: len(page), Selection: selection, Events: []shownEvent{}}
	for _, e := range page {
		in, _ := v.WithID(e.CalendarID)
		e.Notes = plain.Shorten(e.Notes, 200)
		result.Events = append(result.Events, show(e, in, call.Now))
	}
	return result, nil
}
