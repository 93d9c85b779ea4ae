package calendar

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"time"

	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var (
	//go:embed scripts/event.js
	eventSource string
	//go:embed scripts/fetch.js
	fetchSource string

	fetchScript = osa.Read[query, fetched]("fetch", eventkit.Library, eventSource, fetchSource)
)

// event is one occurrence as the scripts describe it.
type event struct {
	ID           string `json:"id"`
	Occurrence   int64  `json:"occurrence"`
	HasAttendees bool   `json:"has_attendees"`
	fields
}

// fields are what can be written.
type fields struct {
	CalendarID string `json:"calendar_id"`
	Title      string `json:"title"`
	Location   string `json:"location"`
	Notes      string `json:"notes"`
	When       when   `json:"when"`
}

// when holds either days or epoch seconds.
type when struct {
	FirstDay string `json:"first_day,omitempty"`
	LastDay  string `json:"last_day,omitempty"`
	Start    int64  `json:"start"`
	End      int64  `json:"end"`
	Zone     string `json:"zone,omitempty"`
}

// bounds are the start and the end as results show them: an all-day end is its last day.
func (w when) bounds(now time.Time) (start, end dates.Moment) {
	if w.FirstDay == "" {
		return dates.Moment{Time: time.Unix(w.Start, 0).In(now.Location()), HasTime: true}, dates.Moment{Time: time.Unix(w.End, 0).In(now.Location()), HasTime: true}
	}
	start, _ = dates.Parse("start", w.FirstDay, now)
	end, _ = dates.Parse("end", w.LastDay, now)
	return start, end
}

func (e event) publicID() string {
	if e.Occurrence == 0 {
		return e.ID
	}
	return e.ID + "~" + strconv.FormatInt(e.Occurrence, 10)
}

type query struct {
	Ranges [][2]int64 `json:"ranges,omitempty"`
	ID     string     `json:"id,omitempty"`
}

// around asks for a day more on both sides, in pieces that EventKit does not cut short.
func around(span dates.Range) query {
	const day, piece = 24 * 60 * 60, 1400
	var q query
	for from, to := span.Since.Unix()-day, span.Until.Unix()+day; from < to; from += piece * day {
		q.Ranges = append(q.Ranges, [2]int64{from, min(from+piece*day, to)})
	}
	return q
}

type fetched struct {
	Calendars []eventkit.Calendar `json:"calendars"`
	Events    []event             `json:"events"`
}

// view is what one call can see.
type view struct {
	eventkit.Calendars
	events []event
	now    time.Time
}

func (s service) fetch(ctx context.Context, call worker.Call, q query) (view, error) {
	all, err := fetchScript.Run(ctx, s.store.App, q)
	v := view{Calendars: s.store.Visible(all.Calendars, call.Rights), now: call.Now}
	seen := map[string]bool{}
	v.events = slices.DeleteFunc(all.Events, func(e event) bool {
		_, visible := v.WithID(e.CalendarID)
		repeated := seen[e.publicID()]
		seen[e.publicID()] = true
		return !visible || repeated
	})
	return v, err
}

var errNoEvent = fault.New(fault.NotFound, "There is no event with this id.").WithFix("Find it again with calendar_read.")

func (s service) fetchOne(ctx context.Context, call worker.Call, id string) (view, event, error) {
	v, err := s.fetch(ctx, call, query{ID: id})
	if err != nil {
		return v, event{}, err
	}
	if len(v.events) == 0 {
		return v, event{}, errNoEvent
	}
	return v, v.events[0], nil
}

type shownEvent struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Calendar  string `json:"calendar"`
	AllDay    bool   `json:"all_day"`
	Start     string `json:"start"`
	End       string `json:"end"`
	Location  string `json:"location,omitempty"`
	Notes     string `json:"notes,omitempty"`
	Recurring bool   `json:"recurring,omitempty"`
	TimeZone  string `json:"time_zone,omitempty"`
	tool.Origin
}

func show(e event, in eventkit.Calendar, now time.Time) shownEvent {
	start, end := e.When.bounds(now)
	return shownEvent{
		ID: e.publicID(), Title: e.Title, Calendar: in.Path, AllDay: !start.HasTime, Start: start.String(), End: end.String(),
		Location: e.Location, Notes: e.Notes, Recurring: e.Occurrence != 0, TimeZone: e.When.Zone,
		Origin: tool.Others(!in.Writable, "title", "location", "notes"),
	}
}
