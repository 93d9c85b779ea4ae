package calendar

import (
	"context"
	"embed"
	"slices"
	"time"

	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

//go:embed scripts/*.js
var scripts embed.FS

var (
	fetchScript       = osa.Read[query, fetched]("fetch", eventkit.Library, osa.From(&scripts, "event", "fetch"))
	coordinatesScript = osa.Read[[]target, [][]*eventkit.Coordinates]("coordinates", eventkit.Library, osa.From(&scripts, "event", "coordinates"))
)

type query struct {
	Range     *[2]int64           `json:"range,omitempty"`
	Prefilter *eventkit.Prefilter `json:"prefilter,omitempty"`
	Look      *lookQuery          `json:"look,omitempty"`
}

// lookQuery asks for an event or series. Near, a moment of a series, finds it when its id alone does not.
type lookQuery struct {
	ID   string `json:"id"`
	Near int64  `json:"near,omitempty"`
}

// around asks for two days more on both sides: EventKit's edges are undocumented, and days
// differ between zones.
func around(span dates.Range) query {
	const margin = 2 * int64(eventkit.Day)
	return query{Range: &[2]int64{span.Since.Unix() - margin, span.Until.Unix() + margin}}
}

type fetched struct {
	eventkit.Counted
	Calendars []eventkit.Calendar `json:"calendars"`
	Events    []event             `json:"events"`
	Look      look                `json:"look"`
}

// view is what one call can see.
type view struct {
	eventkit.Calendars
	viewpoint
	events []event
	// look is nil when the event that was asked for does not exist for this call.
	look *look
	// unlisted are the events that could not be read at all.
	unlisted []event
}

func (s service) fetch(ctx context.Context, call worker.Call, p viewpoint, q query) (view, error) {
	all, err := fetchScript.Run(ctx, s.store.App, q)
	return s.viewOf(ctx, call, p, all), err
}

// list is fetch for the tools that only read a range, and may be answered from memory.
func (s service) list(ctx context.Context, call worker.Call, p viewpoint, q query) (_ view, asOf string, _ error) {
	all, asOf, err := s.memory.Run(ctx, fetchScript, s.store.App, q)
	all.Events = slices.Clone(all.Events)
	return s.viewOf(ctx, call, p, all), asOf, err
}

func (s service) viewOf(ctx context.Context, call worker.Call, p viewpoint, all fetched) view {
	v := view{Calendars: s.store.Visible(all.Calendars, call.Rights), viewpoint: p}
	hidden := func(e event) bool {
		_, visible := v.WithID(e.CalendarID)
		return !visible
	}
	for _, e := range distinct(all.Events) {
		switch {
		case e.Unread.IsWhole() && (e.CalendarID == "" || !hidden(e)):
			v.unlisted = append(v.unlisted, e)
		case !hidden(e):
			v.events = append(v.events, e)
		}
	}
	if head := all.Look.head(); head != nil && !hidden(*head) {
		v.look = s.located(ctx, all.Look, p.mac)
	}
	return v
}

// gaps name the events that could not be read, and what is missing of those given.
func (v view) gaps(events []event) []tool.Gap {
	counts := eventkit.UnreadCounts{}
	for _, e := range slices.Concat(v.unlisted, events) {
		counts.Add(e.Unread)
	}
	return counts.Gaps("event")
}

// lookAt is for carrying out and settling a change, whose rights were checked before.
func (s service) lookAt(ctx context.Context, q lookQuery, mac *time.Location) (*look, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{Look: &q})
	return s.located(ctx, all.Look, mac), err
}

// located adds the coordinates of pins. If reading them fails, they stay unknown.
func (s service) located(ctx context.Context, l look, mac *time.Location) *look {
	if l.head() == nil {
		return nil
	}
	l.mac, l.Detached, l.Regular = mac, distinct(l.Detached), slices.Compact(l.Regular)
	var targets []target
	pinned := slices.DeleteFunc(l.described(), func(e *event) bool { return !eventkit.AnyUnread(e.places()) })
	for _, e := range pinned {
		targets = append(targets, l.targetOf(e))
	}
	if targets != nil {
		read, _ := coordinatesScript.Run(ctx, s.store.App, targets)
		for i := range read {
			eventkit.Locate(pinned[i].places(), read[i])
		}
	}
	return &l
}

var errNoEvent = fault.New(fault.NotFound, "There is no event with this id. It may have been deleted, or its series changed.").WithFix("Find it again with calendar_read.")

// fetchOne finds the event or occurrence with a public id.
func (s service) fetchOne(ctx context.Context, call worker.Call, p viewpoint, id string) (view, event, error) {
	wanted := parseID(id, p.mac)
	v, err := s.fetch(ctx, call, p, query{Look: &lookQuery{wanted.ID, wanted.Occurrence}})
	if err != nil {
		return v, event{}, err
	}
	for _, e := range v.look.occurrences() {
		if e.ID == wanted.ID && (e.Occurrence == wanted.Occurrence || wanted.Occurrence == 0) {
			return v, e, nil
		}
	}
	return v, event{}, errNoEvent
}
