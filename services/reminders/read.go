package reminders

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	Due            string `json:"due" enum:"overdue,today,tomorrow,next7,no-date,dated,any"`
	Since          string `json:"since" help:"Due from"`
	Until          string `json:"until" help:"Due until, inclusive"`
	List           string `json:"list" help:"Name, path or id"`
	Search         string `json:"search" is:"search" help:"Words in title or notes"`
	Completed      string `json:"completed" enum:"false,true,only" help:"true gives both. Default: false"`
	CompletedSince string `json:"completed_since"`
	ID             string `json:"id" help:"One, in full"`
	Limit          int    `json:"limit" default:"200" max:"5000"`
	Offset         int    `json:"offset"`
}

func (s service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "reminders_read", Title: "Read reminders", Example: `{"due":"overdue"}`,
		Description: "Reminders by due date, open ones unless asked. today leaves out earlier days. Tags, subtasks and flags are out of reach.",
	}, s.read)
}

// query takes completed_since alone to ask for completed reminders only.
func (args readArgs) query(call worker.Call) (query, error) {
	if args.ID != "" {
		return query{ID: args.ID}, nil
	}
	if args.CompletedSince == "" {
		return query{Open: args.Completed != "only", Completed: args.Completed == "true" || args.Completed == "only"}, nil
	}
	since, err := dates.Parse("completed_since", args.CompletedSince, call.Now)
	return query{Open: args.Completed == "true", Completed: true, CompletedSince: since.Time.Unix()}, err
}

func (s service) read(ctx context.Context, call worker.Call, args readArgs) (result.Reminders, error) {
	span, badRange := dates.ParseRangeAhead(args.Since, args.Until, call.Now)
	q, err := args.query(call)
	if err = cmp.Or(badRange, err); err != nil {
		return result.Reminders{}, err
	}
	words := search.Parse(args.Search)
	q.DueWithin = withMargin(cmp.Or(span, dueRange(args.Due, call.Now)))
	q.Prefilter = eventkit.PrefilterFor(words)
	v, err := s.fetch(ctx, call, "", q)
	var only eventkit.Calendar
	if err == nil && args.List != "" {
		only, err = v.Named(args.List)
	}
	if err != nil {
		return result.Reminders{}, err
	}
	answer := result.Reminders{Clock: tool.ClockAt(call.Now), Reminders: []result.Reminder{}, AsOf: v.asOf}
	unreadable := eventkit.UnreadableCounts{}
	if v.byID != nil {
		unreadable.Add(v.byID.Unreadable)
		answer.Count = 1
		answer.Total = 1
		answer.Reminders = []result.Reminder{v.resultOf(*v.byID)}
		answer.Incomplete = append(unreadable.Gaps("reminder"), eventkit.CoordinatesGap(v.byID.places())...)
		return answer, nil
	}
	found := slices.DeleteFunc(v.reminders, func(r reminder) bool {
		if only.ID != "" && r.CalendarID != "" && r.CalendarID != only.ID {
			return true
		}
		unreadable.Add(r.Unreadable)
		completedTooEarly := q.CompletedSince != 0 && r.Completed && r.CompletedAt < q.CompletedSince
		if r.Unreadable.IsWholeItem() || completedTooEarly {
			return true
		}
		return !v.isDue(r.fields, args.Due) || !v.dueIn(r.Due, span) || !words.Matches(r.texts()...)
	})
	v.sort(found)
	found, answer.Selection = tool.Select(found, args.Offset, args.Limit)
	for _, r := range found {
		shown := v.resultOf(r)
		shown.Notes, shown.NotesCut = excerpt.Cut(r.Notes, eventkit.NotesInList)
		answer.Reminders = append(answer.Reminders, shown)
	}
	answer.Count = len(found)
	answer.Incomplete = unreadable.Gaps("reminder")
	return answer, nil
}

// dueRange is the time that a value of the argument due is about, or the open range.
func dueRange(filter string, now time.Time) dates.Range {
	days := func(from, to int) dates.Range {
		return dates.Range{Since: dates.DayStart(now, from), Until: dates.DayStart(now, to)}
	}
	switch filter {
	case "overdue":
		return dates.Range{Until: now}
	case "today":
		return days(0, 1)
	case "tomorrow":
		return days(1, 2)
	case "next7":
		return days(0, 7)
	}
	return dates.Range{}
}

func (zones callZones) isDue(f fields, filter string) bool {
	switch filter {
	case "overdue":
		return zones.overdue(f)
	case "no-date", "dated":
		return f.Due.isSet() == (filter == "dated")
	}
	return zones.dueIn(f.Due, dueRange(filter, zones.now))
}

// dueIn counts a day if any of it lies in the range.
func (zones callZones) dueIn(due date, span dates.Range) bool {
	if span == (dates.Range{}) {
		return true
	}
	if !due.isSet() {
		return false
	}
	at := zones.momentInCallZone(due).Time
	dayRunsIntoIt := !due.HasTime && at.Before(span.Since) && dates.DayStart(at, 1).After(span.Since)
	return span.Contains(at) || dayRunsIntoIt
}

func (zones callZones) sort(reminders []reminder) {
	slices.SortFunc(reminders, func(a, b reminder) int {
		return cmp.Or(slices.Compare(zones.rank(a), zones.rank(b)), cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID))
	})
}

// texts are what a search looks at, as in fetch.js.
func (r reminder) texts() []string { return []string{r.Title, r.Notes, r.place().Title} }

// rank puts open reminders first, by due date and priority, and then completed ones, the latest first.
func (zones callZones) rank(r reminder) []int64 {
	switch priority := int64(cmp.Or(r.Priority, 10)); {
	case r.Completed:
		return []int64{math.MaxInt64, -r.CompletedAt}
	case !r.Due.isSet():
		return []int64{math.MaxInt64 - 1, priority}
	default:
		return []int64{zones.momentInCallZone(r.Due).Time.Unix(), priority}
	}
}
