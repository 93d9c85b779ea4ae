package front

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

type dayArgs struct {
	Date  string `json:"date" default:"today"`
	Until string `json:"until" help:"The last day of a range"`
}

// dayResult lacks the part of an app that the connection does not have, or that failed.
type dayResult struct {
	tool.Clock
	Range     dates.ShownRange `json:"range"`
	Events    []event          `json:"events,omitzero"`
	Clashes   []clash          `json:"clashes,omitzero"`
	Free      []slot           `json:"free,omitzero"`
	Reminders dayReminders     `json:"reminders,omitzero"`
	Birthdays []birthday       `json:"birthdays,omitzero"`
	Mail      dayMail          `json:"mail,omitzero"`
	Notes     []note           `json:"notes,omitzero"`
	Music     dayMusic         `json:"music,omitzero"`
	// LeftOut counts, by part, what did not fit.
	LeftOut map[string]int `json:"left_out,omitempty"`
	coverage
}

type clash struct {
	slot
	Titles []string `json:"titles"`
	IDs    []string `json:"ids"`
	tool.Origin
}

type dayReminders struct {
	Due       []reminder `json:"due,omitzero"`
	Overdue   []reminder `json:"overdue,omitzero"`
	Completed []reminder `json:"completed,omitzero"`
}

type dayMail struct {
	TotalUnread *int      `json:"total_unread,omitempty"`
	Messages    []message `json:"messages,omitzero"`
}

type dayMusic struct {
	// TotalPlays comes from the play log. Without one, Tracks are those last played in the range.
	TotalPlays int     `json:"total_plays,omitempty"`
	Tracks     []track `json:"tracks,omitzero"`
}

const longestRange = 92

func dayTool() ownTool {
	return reading(tool.Def{
		Name: "kairos_day", Title: "The day at a glance", Example: `{"date":"tomorrow"}`,
		Description: "One call for a briefing or a review of a day or range, past or future: events, clashes, free time, reminders, birthdays, unread mail, edited notes and music. left_out counts what the apps' own tools can add.",
	}, (*caller).day)
}

func (c *caller) day(ctx context.Context, args dayArgs) (dayResult, error) {
	now := clock.Now()
	span, err := daySpan(args, now)
	if err != nil {
		return dayResult{}, err
	}
	s, shown := c.newSurvey(ctx), span.Shown()
	result := dayResult{Clock: tool.ClockAt(now), Range: shown, LeftOut: map[string]int{}}
	var gatherers []func()
	for _, start := range []func(*survey, dates.Range, time.Time) func(){result.askCalendar, result.askReminders, result.askOthers, result.askPast} {
		gatherers = append(gatherers, start(s, span, now))
	}
	for _, gather := range gatherers {
		gather()
	}
	result.coverage = s.coverage()
	for share := 160; share > 0 && size(rawjson.Of(result)) > c.MaxResultChars; share = share * 3 / 4 {
		result.trim(share)
	}
	return result, nil
}

func daySpan(args dayArgs, now time.Time) (dates.Range, error) {
	start, err := dates.Parse("date", args.Date, now)
	if err != nil {
		return dates.Range{}, err
	}
	end, err := dates.Parse("until", cmp.Or(args.Until, args.Date), now)
	if err != nil {
		return dates.Range{}, err
	}
	span := dates.Range{Since: dates.DayStart(start.Time, 0), Until: dates.DayStart(end.Time, 1)}
	if dates.DaysBetween(span.Since, span.Until) > longestRange {
		return span, fault.New(fault.InvalidInput, "A range can have %d days at most.", longestRange).WithFix("Ask for a shorter one, or use the apps' own tools.")
	}
	return span, span.Check()
}

// keep notes how many items an app holds beyond those that it gave.
func keep[T any](r *dayResult, part string, items []T, total int) []T {
	if total > len(items) {
		r.LeftOut[part] += total - len(items)
	}
	return items
}

func (r *dayResult) askCalendar(s *survey, _ dates.Range, now time.Time) func() {
	events := s.ask("calendar_read", query{Since: r.Range.Since, Until: r.Range.Until, Limit: 1000})
	free := s.ask("calendar_free", query{Since: r.Range.Since, Until: r.Range.Until, Weekends: r.Range.Since == r.Range.Until})
	return func() {
		all := events.get()
		if r.Events, r.Free = keep(r, "events", all.Events, all.Total), free.get().Free; r.Events != nil {
			r.Clashes = clashes(r.Events, now)
		}
		for i, e := range r.Events {
			r.Events[i] = e.brief()
		}
	}
}

// clashes pairs the timed events that block the same time. They come sorted by start.
func clashes(events []event, now time.Time) []clash {
	blocking := slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.AllDay || !e.happens() || e.Availability == "free" || e.Start == e.End })
	found := []clash{}
	for i, a := range blocking {
		ends := timeOf(a.End, now)
		for _, b := range blocking[i+1:] {
			if !timeOf(b.Start, now).Before(ends) {
				break
			}
			both := slot{b.Start, b.End}
			if ends.Before(timeOf(b.End, now)) {
				both.End = a.End
			}
			found = append(found, clash{both, []string{a.Title, b.Title}, []string{a.ID, b.ID}, tool.Others(a.FromOthers || b.FromOthers, "titles")})
		}
	}
	return found
}

// askReminders reads what is due and what is overdue in one, since both need all open reminders.
func (r *dayResult) askReminders(s *survey, span dates.Range, now time.Time) func() {
	last := slices.MaxFunc([]time.Time{dates.DayStart(span.Until, -1), now}, time.Time.Compare)
	open := s.ask("reminders_read", query{Until: dates.Day(last), Limit: 5000})
	completed := s.ask("reminders_read", query{Completed: "only", CompletedSince: r.Range.Since, Limit: 5000})
	pick := func(all []reminder, wanted func(reminder) bool) []reminder {
		picked := slices.DeleteFunc(slices.Clone(all), func(one reminder) bool { return !wanted(one) })
		for i := range picked {
			picked[i].Notes = ""
		}
		return picked
	}
	isDue := func(one reminder) bool { return span.Contains(timeOf(one.Due, now)) }
	return func() {
		dated := open.get()
		r.Reminders.Due = pick(keep(r, "reminders_due", dated.Reminders, dated.Total), isDue)
		r.Reminders.Overdue = pick(dated.Reminders, func(one reminder) bool { return one.Overdue && !isDue(one) })
		r.Reminders.Completed = pick(completed.get().Reminders, func(one reminder) bool { return span.Contains(timeOf(one.CompletedAt, now)) })
	}
}

func (r *dayResult) askOthers(s *survey, span dates.Range, now time.Time) func() {
	// A past birthday is found as next year's.
	ahead := 366
	if !span.Since.Before(dates.DayStart(now, 0)) {
		ahead = dates.DaysBetween(now, span.Until)
	}
	birthdays := s.ask("contacts_birthdays", query{Days: ahead, Limit: 100_000})
	unread, recent := s.ask("mail_unread", query{}), query{UnreadOnly: true, Limit: 10}
	// For today or later, what waits now matters, whenever it came.
	if !span.Until.After(now) {
		recent.Since, recent.Until = r.Range.Since, r.Range.Until
	}
	messages := s.ask("mail_search", recent)
	return func() {
		if all := birthdays.get().Birthdays; all != nil {
			r.Birthdays = birthdaysIn(all, span, now)
		}
		newest := messages.get()
		for i := range newest.Messages {
			newest.Messages[i].To = nil
		}
		r.Mail = dayMail{unread.get().TotalUnread, keep(r, "mail", newest.Messages, newest.Total)}
	}
}

// birthdaysIn moves each coming birthday to its day in the range, which may lie in another year.
func birthdaysIn(coming []birthday, span dates.Range, now time.Time) []birthday {
	found := []birthday{}
	for day := span.Since; day.Before(span.Until); day = dates.DayStart(day, 1) {
		date := day.Format("01-02")
		standsIn := date == "02-28" && dates.DayStart(day, 1).Month() == time.March
		for _, b := range coming {
			if b.Date != date && (!standsIn || b.Date != "02-29") {
				continue
			}
			if b.Turning > 0 {
				b.Turning = max(0, b.Turning+day.Year()-dates.DayStart(now, b.DaysUntil).Year())
			}
			b.DaysUntil = dates.DaysBetween(now, day)
			found = append(found, b)
		}
	}
	return found
}

// askPast asks for what cannot have happened yet in a range that is still to come.
func (r *dayResult) askPast(s *survey, span dates.Range, now time.Time) func() {
	if span.Since.After(now) {
		return func() {}
	}
	between := query{Since: r.Range.Since, Until: r.Range.Until, Limit: 10}
	notes := s.ask("notes_list", query{ModifiedSince: r.Range.Since, ModifiedUntil: r.Range.Until, Limit: 20})
	logged, played := s.ask("music_history_top", between), s.ask("music_played", between)
	return func() {
		edited := notes.get()
		r.Notes = keep(r, "notes", edited.Notes, edited.Total)
		if history, _ := logged.result(); history.TotalPlays > 0 {
			r.Music = dayMusic{history.TotalPlays, keep(r, "music", history.Items, history.Total)}
		} else if s.Rights.Any("music", access.Read) {
			last := played.get()
			r.Music.Tracks = keep(r, "music", last.Tracks, last.Total)
			for i := range r.Music.Tracks {
				r.Music.Tracks[i].Plays = 0 // all-time counts say nothing of this day
			}
		}
	}
}

func shorter[T any](r *dayResult, part string, items *[]T, most int) {
	if most = max(most, 1); len(*items) > most {
		*items = keep(r, part, (*items)[:most], len(*items))
	}
}

// trim gives events a share of items, and the other parts less.
func (r *dayResult) trim(share int) {
	shorter(r, "events", &r.Events, share)
	shorter(r, "clashes", &r.Clashes, share/4)
	shorter(r, "free", &r.Free, share/2)
	shorter(r, "reminders_due", &r.Reminders.Due, share/2)
	shorter(r, "reminders_overdue", &r.Reminders.Overdue, share/4)
	shorter(r, "reminders_completed", &r.Reminders.Completed, share/4)
	shorter(r, "birthdays", &r.Birthdays, share/4)
	shorter(r, "mail", &r.Mail.Messages, share/4)
	shorter(r, "notes", &r.Notes, share/4)
	shorter(r, "music", &r.Music.Tracks, share/8)
}
