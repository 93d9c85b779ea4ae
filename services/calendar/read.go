package calendar

import (
	"cmp"
	"context"
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	Date     string `json:"date" help:"One day, instead of since and until"`
	Since    string `json:"since" help:"Default: today"`
	Until    string `json:"until" help:"Inclusive. Default: a week on; after a period, today"`
	Calendar string `json:"calendar" help:"Name, path or id"`
	Search   string `json:"search" is:"search" help:"Words in title, location, notes or people. Without dates: the next and last match"`
	ID       string `json:"id" help:"One event, in full"`
	TimeZone string `json:"time_zone" help:"IANA name"`
	Limit    int    `json:"limit" default:"300" max:"5000"`
	Offset   int    `json:"offset"`
}

func (s service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "calendar_read", Title: "Read events", Example: `{"date":"tomorrow"}`,
		Description: "Events that overlap a range. Each occurrence of a series has its own id. An all-day end is the last day.",
	}, s.read)
}

// parseRange fills in today and a week on.
func (zones callZones) parseRange(since, until string, mostYears int) (dates.Range, error) {
	span, err := dates.ParseRangeAhead(cmp.Or(since, "today"), until, zones.now)
	if span.Until.IsZero() {
		span.Until = cmp.Or(dates.EndOfPeriodOrToday(since, zones.now), dates.DayStart(span.Since, 7))
	}
	if err == nil && span.Until.After(span.Since.AddDate(mostYears, 0, 1)) {
		err = fault.New(fault.InvalidInput, "The range is longer than the limit of %d years.", mostYears).WithFix("Ask for it in parts.")
	}
	return span, err
}

func (s service) read(ctx context.Context, call worker.Call, args readArgs) (result.Events, error) {
	zones, err := newCallZones(call.Now, args.TimeZone)
	if err != nil {
		return result.Events{}, err
	}
	if args.ID != "" {
		return s.readOne(ctx, call, zones, args.ID)
	}
	span, err := zones.parseDays(args.Date, args.Since, args.Until, 201)
	if err != nil {
		return result.Events{}, err
	}
	if len(search.Parse(args.Search)) > 0 {
		return s.readMatching(ctx, call, zones, span, args)
	}
	v, asOf, err := s.fetchRange(ctx, call, zones, withMargin(span))
	if err == nil && args.Calendar != "" {
		err = v.keepOnly(args.Calendar)
	}
	if err != nil {
		return result.Events{}, err
	}
	v.keepWithin(span)
	page, selection := tool.Select(v.events, args.Offset, args.Limit)
	answer := result.Events{Clock: tool.ClockAt(zones.now), Range: span.Shown(), Count: len(page), Selection: selection, Events: []result.Event{}, AsOf: asOf, Incomplete: v.gaps(v.events)}
	for _, e := range page {
		answer.Events = append(answer.Events, shortened(v.resultOf(e)))
	}
	return answer, nil
}

// parseDays takes either a day or period, or the two ends of a range.
func (zones callZones) parseDays(date, since, until string, mostYears int) (dates.Range, error) {
	if date == "" {
		return zones.parseRange(since, until, mostYears)
	}
	if since+until != "" {
		return dates.Range{}, fault.New(fault.InvalidInput, "date cannot be combined with since or until.").WithFix("Give date for one day, or since and until for a range.")
	}
	return dates.ParseDays(date, "", zones.now)
}

func (s service) readOne(ctx context.Context, call worker.Call, zones callZones, id string) (result.Events, error) {
	v, e, err := s.fetchOne(ctx, call, zones, id)
	if err != nil {
		return result.Events{}, err
	}
	in, _ := v.WithID(e.CalendarID)
	return result.Events{
		Clock: tool.ClockAt(zones.now), Count: 1, Selection: tool.Selection{Total: 1},
		Events: []result.Event{zones.resultInSeries(e, v.series, in)}, Incomplete: append(v.gaps([]event{e}), eventkit.CoordinatesGap(e.places())...),
	}, nil
}

// resultOf gives an event as tools return it.
func (v visibleData) resultOf(e event) result.Event {
	in, _ := v.WithID(e.CalendarID)
	return v.resultIn(e, in)
}

// keepOnly drops the events of all other calendars.
func (v *visibleData) keepOnly(calendars ...string) error {
	kept := map[string]bool{}
	for _, name := range calendars {
		in, err := v.Named(name)
		if err != nil {
			return err
		}
		kept[in.ID] = true
	}
	v.events = slices.DeleteFunc(v.events, func(e event) bool { return !kept[e.CalendarID] })
	v.unreadable = slices.DeleteFunc(v.unreadable, func(e event) bool { return e.CalendarID != "" && !kept[e.CalendarID] })
	return nil
}

func (zones callZones) sort(events []event) {
	starts := map[when]int64{}
	for _, e := range events {
		starts[e.When] = zones.span(e.When).Since.Unix()
	}
	slices.SortFunc(events, func(a, b event) int {
		return cmp.Or(cmp.Compare(starts[a.When], starts[b.When]), cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Occurrence, b.Occurrence))
	})
}
