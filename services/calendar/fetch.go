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

// query is the input of fetch.js, and fetched its answer.
type query struct {
	Range     *[2]int64           `json:"range,omitempty"`
	Prefilter *eventkit.Prefilter `json:"prefilter,omitempty"`
	Series    *seriesQuery        `json:"series,omitempty"`
	Several   []seriesQuery       `json:"several,omitempty"`
}

// seriesQuery asks for an event or series. Near is any moment of a series: macOS can fail to find one
// by its id once the first occurrence is deleted.
type seriesQuery struct {
	ID   string `json:"id"`
	Near int64  `json:"near,omitempty"`
}

// withMargin asks for two days more on both sides: EventKit's edges are undocumented, and days
// differ between zones.
func withMargin(span dates.Range) query {
	const margin = 2 * int64(eventkit.Day)
	return query{Range: &[2]int64{span.Since.Unix() - margin, span.Until.Unix() + margin}}
}

type fetched struct {
	eventkit.Counted
	Calendars []eventkit.Calendar `json:"calendars"`
	Events    []event             `json:"events"`
	Series    seriesSnapshot      `json:"series"`
	Several   []seriesSnapshot    `json:"several"`
}

// visibleData is the calendars and events that one call may see, with the zones to show them in.
type visibleData struct {
	eventkit.Calendars
	callZones
	events []event
	// series is nil when the event that was asked for does not exist for this call.
	series *seriesSnapshot
	// unreadable are the events that could not be read at all.
	unreadable []event
	// others holds the ids of the calendars that the setting others_calendars names.
	others map[string]bool
}

// fetch reads events, and drops those that the call may not see.
func (s service) fetch(ctx context.Context, call worker.Call, zones callZones, q query) (visibleData, error) {
	all, err := s.fetchNow(ctx, q)
	return s.visibleOf(ctx, call, zones, all), err
}

// fetchNow can give more events than were asked for: while a plan is checked, it reads whole
// stretches of weeks, which serve the other steps too.
func (s service) fetchNow(ctx context.Context, q query) (fetched, error) {
	const stretch = 8 * 7 * int64(eventkit.Day)
	if q.Range != nil && q.Range[0] > 0 && worker.InRound(ctx) {
		q.Range = &[2]int64{q.Range[0] / stretch * stretch, (q.Range[1]/stretch + 1) * stretch}
	}
	all, err := worker.Once(ctx, q, func() (fetched, error) { return fetchScript.Run(ctx, s.store.App, q) })
	all.Events = slices.Clone(all.Events)
	return all, err
}

// fetchSeries reads the event or series that a public id names. While a plan is checked, it reads the other steps' too.
func (s service) fetchSeries(ctx context.Context, call worker.Call, zones callZones, id string, wanted seriesQuery) (visibleData, error) {
	var several []seriesQuery
	for _, other := range worker.Beside(ctx, id) {
		named := parseID(other, zones.mac)
		several = append(several, seriesQuery{named.ID, named.Occurrence})
	}
	at := slices.Index(several, wanted)
	if at < 0 || len(several) == 1 {
		return s.fetch(ctx, call, zones, query{Series: &wanted})
	}
	all, err := s.fetchNow(ctx, query{Several: several})
	if err != nil {
		return visibleData{}, err
	}
	all.Series = all.Several[at]
	return s.visibleOf(ctx, call, zones, all), nil
}

// fetchRange is fetch for the tools that only read a range, and may be answered from memory.
func (s service) fetchRange(ctx context.Context, call worker.Call, zones callZones, q query) (_ visibleData, asOf string, _ error) {
	all, asOf, err := s.memory.Run(ctx, fetchScript, s.store.App, q)
	all.Events = slices.Clone(all.Events)
	return s.visibleOf(ctx, call, zones, all), asOf, err
}

func (s service) visibleOf(ctx context.Context, call worker.Call, zones callZones, all fetched) visibleData {
	v := visibleData{Calendars: s.store.Visible(eventkit.WithComing(ctx, all.Calendars), call.Rights), callZones: zones}
	v.others, _ = othersAmong(all.Calendars)
	hidden := func(e event) bool {
		_, visible := v.WithID(e.CalendarID)
		return !visible
	}
	for _, e := range distinct(all.Events) {
		switch {
		case e.Unreadable.IsWholeItem() && (e.CalendarID == "" || !hidden(e)):
			v.unreadable = append(v.unreadable, e)
		case !hidden(e):
			e.isOthers = v.others[e.CalendarID]
			v.events = append(v.events, e)
		}
	}
	if earliest := all.Series.earliest(); earliest != nil && !hidden(*earliest) {
		v.series = s.withCoordinates(ctx, all.Series, zones.mac)
	}
	return v
}

// gaps name the events that could not be read, and what is missing of those given.
func (v visibleData) gaps(events []event) []tool.Gap {
	counts := eventkit.UnreadableCounts{}
	for _, e := range slices.Concat(v.unreadable, events) {
		counts.Add(e.Unreadable)
	}
	return counts.Gaps("event")
}

// readSeries is for carrying out and settling a change, whose rights were checked before.
func (s service) readSeries(ctx context.Context, q seriesQuery, mac *time.Location) (*seriesSnapshot, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{Series: &q})
	return s.withCoordinates(ctx, all.Series, mac), err
}

// withCoordinates adds the coordinates of pins. If reading them fails, they stay unknown.
func (s service) withCoordinates(ctx context.Context, snapshot seriesSnapshot, mac *time.Location) *seriesSnapshot {
	if snapshot.earliest() == nil {
		return nil
	}
	snapshot.mac = mac
	snapshot.Detached = distinct(slices.Clone(snapshot.Detached))
	snapshot.Regular = slices.Compact(slices.Clone(snapshot.Regular))
	var targets []target
	pinned := slices.DeleteFunc(snapshot.described(), func(e *event) bool { return !eventkit.AnyLacksCoordinates(e.places()) })
	for _, e := range pinned {
		targets = append(targets, snapshot.targetOf(e))
	}
	if targets != nil {
		read, _ := coordinatesScript.Run(ctx, s.store.App, targets)
		for i := range read {
			eventkit.SetCoordinates(pinned[i].places(), read[i])
		}
	}
	return &snapshot
}

var errNoEvent = fault.New(fault.NotFound, "There is no event with this id. It may have been deleted, or its series changed.").WithFix("Find it again with calendar_read.")

// fetchOne finds the event or occurrence with a public id.
func (s service) fetchOne(ctx context.Context, call worker.Call, zones callZones, id string) (visibleData, event, error) {
	wanted := parseID(id, zones.mac)
	v, err := s.fetchSeries(ctx, call, zones, id, seriesQuery{wanted.ID, wanted.Occurrence})
	if err != nil {
		return v, event{}, err
	}
	for _, e := range v.series.occurrences() {
		if e.ID == wanted.ID && (e.Occurrence == wanted.Occurrence || wanted.Occurrence == 0) {
			return v, e, nil
		}
	}
	return v, event{}, errNoEvent
}
