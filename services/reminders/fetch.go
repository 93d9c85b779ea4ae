package reminders

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

//go:embed scripts/*.js
var scripts embed.FS

var (
	fetchScript       = osa.Read[query, fetched]("fetch", eventkit.Library, osa.From(&scripts, "reminder", "fetch"))
	coordinatesScript = osa.Read[string, []*eventkit.Coordinates]("coordinates", eventkit.Library, osa.From(&scripts, "reminder", "coordinates"))
)

// query is the input of fetch.js, and fetched its answer.
type query struct {
	ID             string `json:"id,omitempty"`
	Open           bool   `json:"open,omitempty"`
	Completed      bool   `json:"completed,omitempty"`
	CompletedSince int64  `json:"completed_since,omitempty"`
	// DueWithin and Prefilter let the script skip reminders that a read would leave out, since reading all fields is slow.
	DueWithin *[2]int64           `json:"due_within,omitempty"`
	Prefilter *eventkit.Prefilter `json:"prefilter,omitempty"`
	// List asks for all reminders of one list.
	List string `json:"list,omitempty"`
	// Like asks for the reminders with its title in its list.
	Like *eventkit.Item `json:"like,omitempty"`
}

// withMargin takes two days more on both sides, since the script compares the local times of any zone.
func withMargin(span dates.Range) *[2]int64 {
	if span == (dates.Range{}) {
		return nil
	}
	const margin = 2 * int64(eventkit.Day)
	latest := time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)
	return &[2]int64{span.Since.Unix() - margin, cmp.Or(span.Until, latest).Unix() + margin}
}

func titleAndList(f fields) *eventkit.Item {
	return &eventkit.Item{CalendarID: f.CalendarID, Title: f.Title}
}

type fetched struct {
	eventkit.Counted
	Calendars []eventkit.Calendar `json:"calendars"`
	Reminders []reminder          `json:"reminders"`
	ByID      *reminder           `json:"one"`
}

// visibleData is the lists and reminders that one call may see, with the zones to show them in.
type visibleData struct {
	eventkit.Calendars
	callZones
	reminders []reminder
	byID      *reminder
	asOf      string
}

var errNoReminder = fault.New(fault.NotFound, "There is no reminder with this id.").WithFix("Find it again with reminders_read.")

// fetch reads reminders, and drops those that the call may not see. Every tool that gives out reminders uses it.
// It fails if the query has an id that does not exist for the call. zone is empty for the Mac's.
func (s service) fetch(ctx context.Context, call worker.Call, zone string, q query) (visibleData, error) {
	zones, err := newCallZones(call.Now, zone)
	if err != nil {
		return visibleData{}, err
	}
	var all fetched
	var asOf string
	// Only reads ask for lists of reminders. A write is never planned from memory.
	if q.Open || q.Completed {
		all, asOf, err = s.memory.Run(ctx, fetchScript, s.store.App, q)
	} else {
		all, err = fetchScript.Run(ctx, s.store.App, q)
	}
	v := visibleData{Calendars: s.store.Visible(eventkit.WithComing(ctx, all.Calendars), call.Rights), callZones: zones, asOf: asOf}
	v.reminders = slices.DeleteFunc(slices.Clone(all.Reminders), v.hides)
	if err != nil || q.ID == "" {
		return v, err
	}
	if all.ByID == nil || v.hides(*all.ByID) {
		return v, errNoReminder
	}
	v.byID = s.withCoordinates(ctx, all.ByID)
	_ = s.readExtras(ctx, v.byID) // whoever needs them finds them nil
	return v, nil
}

// hides reports a reminder in a list that the call may not see. One of which not even the list
// could be read is not hidden, so that it is counted as a gap.
func (v visibleData) hides(r reminder) bool {
	_, visible := v.WithID(r.CalendarID)
	return !visible && (r.CalendarID != "" || !r.Unreadable.IsWholeItem())
}

// withCoordinates adds the coordinates of places. If reading them fails, they stay unknown.
func (s service) withCoordinates(ctx context.Context, r *reminder) *reminder {
	if r != nil && eventkit.AnyLacksCoordinates(r.places()) {
		read, _ := coordinatesScript.Run(ctx, s.store.App, r.ID)
		eventkit.SetCoordinates(r.places(), read)
	}
	return r
}

// resultOf gives a reminder as tools return it.
func (v visibleData) resultOf(r reminder) result.Reminder {
	in, _ := v.WithID(r.CalendarID)
	return v.resultIn(r, in)
}
