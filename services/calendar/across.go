package calendar

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// A day's free time is what calendar_free gives by default.
const (
	workingHours       = "09:00-18:00"
	shortestGapMinutes = 30
)

// eventsIn reads the events that overlap span, sorted by start.
func (s service) eventsIn(ctx context.Context, call worker.Call, span dates.Range, filter *eventkit.Prefilter) (visibleData, across.Coverage, error) {
	q := withMargin(span)
	q.Prefilter = filter
	v, asOf, err := s.fetchRange(ctx, call, macZones(call.Now), q)
	v.keepWithin(span)
	return v, across.Coverage{AsOf: asOf, Incomplete: v.gaps(v.events)}, err
}

// eventsToSearch is eventsIn for a search over a long time. In a large store that comes from memory.
func (s service) eventsToSearch(ctx context.Context, call worker.Call, span dates.Range, filter *eventkit.Prefilter) (visibleData, across.Coverage, error) {
	if !s.watch.IsLarge() {
		return s.eventsIn(ctx, call, span, filter)
	}
	held, staleGaps, err := s.watch.Current(ctx)
	if err != nil || span.Since.Before(held.Window.Since) || span.Until.After(held.Window.Until) {
		return s.eventsIn(ctx, call, span, filter)
	}
	all := fetched{Calendars: held.Calendars, Events: make([]event, len(held.Items))}
	for i, one := range held.Items {
		all.Events[i] = one.Item
	}
	v := s.visibleOf(ctx, call, macZones(call.Now), all)
	v.keepWithin(span)
	return v, across.Coverage{AsOf: dates.Time(held.ReadAt), Incomplete: append(v.gaps(v.events), staleGaps...)}, nil
}

func (v *visibleData) keepWithin(span dates.Range) {
	v.events = slices.DeleteFunc(v.events, func(e event) bool { return !v.overlaps(e.When, span) })
	v.sort(v.events)
}

// during is a copy with the events that overlap the span.
func (v visibleData) during(span dates.Range) visibleData {
	v.events = list.Keep(v.events, func(e event) bool { return span.Until.After(span.Since) && v.overlaps(e.When, span) })
	return v
}

// brief leaves out what calendar_read can add.
func (v visibleData) brief(e event) result.BriefEvent {
	whole := v.resultOf(e)
	brief := result.BriefEvent{
		ID: whole.ID, Title: whole.Title, Calendar: whole.Calendar, AllDay: whole.AllDay, Start: whole.Start, End: whole.End,
		Location: whole.Location, JoinURL: whole.JoinURL, OthersCalendar: whole.OthersCalendar, Recurring: whole.Recurring, MyResponse: whole.MyResponse, Origin: whole.Origin,
	}
	if whole.Availability == "free" {
		brief.Availability = whole.Availability
	}
	if whole.Status != "confirmed" {
		brief.Status = whole.Status
	}
	return brief
}

func (s service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	ahead := question.Ahead(call.Now)
	// An all-day event lies a day apart in the zone that was asked for.
	v, coverage, err := s.eventsIn(ctx, call, dates.Range{Since: dates.DayStart(question.Days.Since, -1), Until: dates.DayStart(ahead.Until, 1)}, nil)
	if err != nil {
		return across.DayAnswer{}, err
	}
	v.now = question.Now(call.Now)
	v.sort(v.events)
	parts := result.DayParts{Events: []result.BriefEvent{}, Free: []result.DaySlot{}}
	inAllCalendars := len(v.during(question.Days).events)
	if len(question.Calendars) > 0 {
		if err := v.keepOnly(question.Calendars...); err != nil {
			return across.DayAnswer{}, err
		}
	}
	later := v.during(ahead)
	v = v.during(question.Days)
	parts.LeaveOut("events_in_other_calendars", inAllCalendars-len(v.events))
	coverage.Incomplete = v.gaps(v.events)
	invitations := v.invitations()
	for _, e := range later.invitations() {
		if !slices.ContainsFunc(invitations, func(shown event) bool { return shown.ID == e.ID }) {
			parts.Ahead.Invitations = append(parts.Ahead.Invitations, v.brief(e))
		}
	}
	isOneDay := dates.DaysBetween(question.Days.Since, question.Days.Until) == 1
	open, _, err := freeArgs{Hours: workingHours}.open(question.Days)
	if err != nil {
		return across.DayAnswer{}, err
	}
	for _, e := range result.KeepFirst(&parts, "events", v.events, result.WholeShare) {
		parts.Events = append(parts.Events, v.brief(e))
	}
	for _, e := range result.KeepFirst(&parts, "invitations", invitations, result.WholeShare/4) {
		parts.Invitations = append(parts.Invitations, v.brief(e))
	}
	if !isOneDay {
		parts.Hours = v.hoursByCalendar(question.Days)
	}
	clashes, total := v.clashes(result.WholeShare / 4)
	parts.Clashes = clashes
	parts.LeaveOut("clashes", total-len(clashes))
	for _, gap := range periods(without(open, v.busy(question.Days, 0)), shortestGapMinutes) {
		parts.Free = append(parts.Free, result.DaySlot{Start: gap.Start, End: gap.End})
	}
	return across.DayAnswer{Parts: parts, Coverage: coverage}, nil
}

// clashes pairs the timed events that block the same time. It describes the first pairs and
// only counts the others, since a thousand events at one time make half a million.
func (v visibleData) clashes(most int) (first []result.DayClash, total int) {
	blocking := list.Keep(v.events, func(e event) bool { return !e.When.AllDay && e.blocks() })
	starts := make([]time.Time, len(blocking))
	for i, e := range blocking {
		starts[i] = v.span(e.When).Since
	}
	first = []result.DayClash{}
	for i, e := range blocking {
		// The events are sorted, so those that start before this one ends follow it directly.
		overlapping, _ := slices.BinarySearchFunc(starts[i+1:], v.span(e.When).Until, time.Time.Compare)
		total += overlapping
		for _, later := range blocking[i+1:][:min(overlapping, most-len(first))] {
			first = append(first, v.clash(e, later))
		}
	}
	return first, total
}

func (v visibleData) clash(earlier, later event) result.DayClash {
	both := within(v.span(later.When), v.span(earlier.When))
	a, b := v.resultOf(earlier), v.resultOf(later)
	return result.DayClash{
		DaySlot: result.DaySlot{Start: dates.Time(both.Since), End: dates.Time(both.Until)},
		Titles:  []string{a.Title, b.Title},
		IDs:     []string{a.ID, b.ID},
		Origin:  tool.Others(a.FromOthers || b.FromOthers, "titles"),
	}
}

func (zones callZones) hasStarted(e event) bool { return zones.span(e.When).Since.Before(zones.now) }

// meetingsWith finds the last and the next meeting with someone.
func (s service) meetingsWith(ctx context.Context, call worker.Call, who across.Person) (across.PersonAnswer, error) {
	filter := eventkit.PrefilterForNames(slices.Concat([]string{who.Name}, who.ShortNames(), who.Addresses)...)
	v, coverage, err := s.eventsToSearch(ctx, call, across.PersonWindow(call.Now), filter)
	if err != nil {
		return across.PersonAnswer{}, err
	}
	meetings := slices.DeleteFunc(v.events, func(e event) bool { return !e.happens() || !e.involves(who) })
	started := 0
	for started < len(meetings) && v.hasStarted(meetings[started]) {
		started++
	}
	answer := across.PersonAnswer{Coverage: coverage}
	if started > 0 {
		answer.Parts.LastMeeting = new(v.brief(meetings[started-1]))
	}
	if started < len(meetings) {
		answer.Parts.NextMeeting = new(v.brief(meetings[started]))
	}
	if started == 0 || started == len(meetings) {
		answer.Parts.NotSearched = []string{"meetings over a year away: use calendar_read with search"}
	}
	return answer, nil
}

// involves counts a name in the title only for a timed event: a birthday is no meeting.
func (e event) involves(who across.Person) bool {
	if !e.When.AllDay && who.IsNamedIn(e.Title) {
		return true
	}
	if len(e.people()) == 0 {
		return !e.When.AllDay && isWithByShortName(e.Title, who)
	}
	return slices.ContainsFunc(e.people(), func(p person) bool { return who.Is(p.party()) })
}

// withName matches "with Ines" and "with Ines Holm", and gives the whole name.
var withName = lazy.Regexp(`(?i:\b(?:with|mit|avec|con|com)) (\S+(?: \p{Lu}\S*)*)`)

// isWithByShortName takes "Lunch with Mark" for Mark Berg's, but not "Lunch with Mark Holm" or "Mark the papers".
func isWithByShortName(title string, who across.Person) bool {
	parts := withName().FindStringSubmatch(title)
	return parts != nil && slices.ContainsFunc(who.ShortNames(), func(name string) bool {
		return fold.Text(name) == fold.Text(strings.TrimRight(parts[1], ",.:;!?"))
	})
}

func (p person) party() across.Party { return across.Party{Name: p.Name, Address: p.address()} }

func (s service) meeting(ctx context.Context, call worker.Call, id string) (across.MeetingAnswer, error) {
	v, e, err := s.fetchOne(ctx, call, macZones(call.Now), id)
	if err != nil {
		return across.MeetingAnswer{}, err
	}
	answer := across.MeetingAnswer{Event: v.brief(e), Coverage: across.Coverage{Incomplete: v.gaps([]event{e})}}
	answer.Event.Notes, answer.Event.NotesCut = excerpt.Cut(e.Notes, eventkit.NotesInContext)
	// The user can stand twice, as attendee and organizer, and be marked only once.
	myAddresses := map[string]bool{}
	for _, p := range e.people() {
		if p.IsMe && p.address() != "" {
			myAddresses[strings.ToLower(p.address())] = true
		}
	}
	for _, p := range e.people() {
		if !p.IsMe && !myAddresses[strings.ToLower(p.address())] {
			answer.Invited = append(answer.Invited, p.party())
		}
	}
	return answer, nil
}

// itemIDScript gives an event's calendarItemIdentifier, which most programs put into Calendar's link.
var itemIDScript = osa.Read[target, string]("item id", eventkit.Library, osa.From(&scripts, "event", "itemid"))

func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	v, e, err := s.fetchOne(ctx, call, macZones(call.Now), id)
	if err != nil {
		return result.Opened{}, err
	}
	itemID, err := itemIDScript.Run(ctx, s.store.App, e.target())
	if err != nil {
		return result.Opened{}, err
	}
	shown := v.resultOf(e)
	opened := result.Opened{ID: shown.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}
	return opened, osa.ShowLink(ctx, "com.apple.iCal", v.link(e, cmp.Or(itemID, e.ID)))
}

// link names an occurrence by its start in UTC, or by its local day if it is all-day.
func (zones callZones) link(e event, itemID string) string {
	path := url.PathEscape(itemID)
	if e.isRecurring() {
		start := zones.span(e.When).Since
		if e.When.AllDay {
			start = time.Unix(e.When.Start, 0)
		}
		path = start.UTC().Format(keyLayout) + "Z/" + path
	}
	return "ical://ekevent/" + path + "?method=show&options=more"
}
