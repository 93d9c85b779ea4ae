package reminders

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/rank"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	Due            string `json:"due" help:"overdue, next7, no-date, dated, any, or a day or period: today, this week"`
	Since          string `json:"since" help:"Due from"`
	Until          string `json:"until" help:"Due until, inclusive"`
	List           string `json:"list" help:"Name, path or id"`
	Search         string `json:"search" is:"search" help:"Words in title or notes"`
	Completed      string `json:"completed" enum:"false,true,only" help:"true gives both. Default: false"`
	CompletedSince string `json:"completed_since"`
	Priority       string `json:"priority" enum:"none,low,medium,high"`
	markFilter
	ID     string `json:"id" help:"One, in full"`
	Limit  int    `json:"limit" default:"200" max:"5000"`
	Offset int    `json:"offset"`
}

func (s service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "reminders_read", Title: "Read reminders", Example: `{"due":"overdue"}`,
		Description: "Reminders by due date, open ones unless asked. today leaves out earlier days. Flags, tags and subtasks only if the user switched them on.",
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
	args.Due = strings.ToLower(args.Due)
	if slices.Contains([]string{"no date", "no_date", "no due date", "none", "undated"}, args.Due) {
		args.Due = "no-date"
	}
	span, badRange := dates.ParseRangeAhead(args.Since, args.Until, call.Now)
	due, badDue := dueRange(args.Due, call.Now)
	q, err := args.query(call)
	if err = cmp.Or(badRange, badDue, err); err != nil {
		return result.Reminders{}, err
	}
	q.DueWithin = withMargin(cmp.Or(span, due))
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
		answer.Incomplete = append(answer.Incomplete, extrasGap(v.byID)...)
		return answer, nil
	}
	found := slices.DeleteFunc(v.reminders, func(r reminder) bool {
		if only.ID != "" && r.CalendarID != "" && r.CalendarID != only.ID {
			return true
		}
		unreadable.Add(r.Unreadable)
		completedTooEarly := q.CompletedSince != 0 && r.Completed && r.CompletedAt < q.CompletedSince
		hasOtherPriority := args.Priority != "" && args.Priority != cmp.Or(r.priority(), "none")
		if r.Unreadable.IsWholeItem() || completedTooEarly || hasOtherPriority {
			return true
		}
		return !v.isDue(r.fields, args.Due, due) || !v.dueIn(r.Due, span)
	})
	found, unfiltered, err := s.narrowed(ctx, found, args.markFilter)
	if err != nil {
		return result.Reminders{}, err
	}
	v.sort(found)
	var unmarked []tool.Gap
	matched := found
	if asked := rank.Ask(args.Search, call.Now); len(asked.Query) > 0 {
		matching := s.words.Search(rank.ItemsOf(found, v.describe), asked)
		slices.Sort(matching.Matches) // by due date
		matched = nil
		for _, at := range matching.Matches {
			matched = append(matched, found[at])
		}
		var page []int
		page, answer.Selection = tool.Select(matching.Matches, args.Offset, args.Limit)
		near := matching.NearFor(args.Offset)
		unmarked = s.completeExtras(ctx, found, slices.Concat(page, near))
		answer.Reminders = rank.Shown(matching, found, page, v.listed)
		answer.Near = rank.Shown(matching, found, near, v.listed)
		if args.Completed+args.CompletedSince == "" {
			answer.NotSearched = []string{"completed reminders; add completed: true"}
		}
	} else {
		rows := make([]int, len(found))
		for row := range rows {
			rows[row] = row
		}
		rows, answer.Selection = tool.Select(rows, args.Offset, args.Limit)
		unmarked = s.completeExtras(ctx, found, rows)
		for _, row := range rows {
			answer.Reminders = append(answer.Reminders, v.listed(found[row], rank.Place{}))
		}
	}
	var ids []string
	for _, r := range matched {
		ids = append(ids, r.ID)
	}
	answer.Handle = call.Select("reminders", ids)
	answer.Count = len(answer.Reminders)
	answer.Incomplete = slices.Concat(unreadable.Gaps("reminder"), unfiltered, unmarked)
	return answer, nil
}

// listed is the reminder as a list shows it.
func (v visibleData) listed(r reminder, place rank.Place) result.Reminder {
	shown := v.resultOf(r)
	shown.Notes, shown.NotesCut = excerpt.Cut(r.Notes, eventkit.NotesInList)
	shown.Place = place.ForWholeRow(!shown.NotesCut)
	return shown
}

// dueRange is the time that a value of the argument due is about, or the open range.
func dueRange(filter string, now time.Time) (dates.Range, error) {
	switch filter {
	case "", "any", "no-date", "dated":
		return dates.Range{}, nil
	case "overdue":
		return dates.Range{Until: now}, nil
	case "next7":
		return dates.Range{Since: dates.DayStart(now, 0), Until: dates.DayStart(now, 7)}, nil
	}
	days, err := dates.ParseDays(filter, "", now)
	if err != nil && len(fault.From(err).Candidates) == 0 {
		err = fault.New(fault.InvalidInput, "due: %s is no day or period.", safetext.Quote(filter)).
			WithFix("Use overdue, today, tomorrow, next7, no-date, dated, any, a day, or a period such as this week.")
	}
	return days, err
}

func (zones callZones) isDue(f fields, filter string, within dates.Range) bool {
	switch filter {
	case "overdue":
		return zones.overdue(f)
	case "no-date", "dated":
		return f.Due.isSet() == (filter == "dated")
	}
	return zones.dueIn(f.Due, within)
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
		return cmp.Or(slices.Compare(zones.sortKey(a), zones.sortKey(b)), cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID))
	})
}

// sortKey puts open reminders first, by due date and priority, and then completed ones, the latest first.
func (zones callZones) sortKey(r reminder) []int64 {
	switch priority := int64(cmp.Or(r.Priority, 10)); {
	case r.Completed:
		return []int64{math.MaxInt64, -r.CompletedAt}
	case !r.Due.isSet():
		return []int64{math.MaxInt64 - 1, priority}
	default:
		return []int64{zones.momentInCallZone(r.Due).Time.Unix(), priority}
	}
}
