package reminders

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/list"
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
	ID string `json:"id,omitempty"`
	// IDs asks for those of these reminders that exist.
	IDs            []string `json:"ids,omitempty"`
	Open           bool     `json:"open,omitempty"`
	Completed      bool     `json:"completed,omitempty"`
	CompletedSince int64    `json:"completed_since,omitempty"`
	// DueWithin and Prefilter let the script skip reminders that a read would leave out, since reading all fields is slow.
	DueWithin *[2]int64           `json:"due_within,omitempty"`
	Prefilter *eventkit.Prefilter `json:"prefilter,omitempty"`
	// List asks for all reminders of one list.
	List string `json:"list,omitempty"`
	// Like asks for the reminders with its title in its list.
	Like *eventkit.Item `json:"like,omitempty"`
	// TitlesIn asks for the ids of a list's reminders, by their titles as the script's words gives them.
	TitlesIn string `json:"titles_in,omitempty"`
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
	Titles    map[string][]string `json:"titles"`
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
		all, err = s.fetchNow(ctx, q)
	}
	v := visibleData{Calendars: s.store.Visible(eventkit.WithComing(ctx, all.Calendars), call.Rights), callZones: zones, asOf: asOf}
	v.reminders = list.Drop(all.Reminders, v.hides)
	if err != nil || q.ID == "" {
		return v, err
	}
	if all.ByID == nil || v.hides(*all.ByID) {
		return v, errNoReminder
	}
	v.byID = s.withCoordinates(ctx, new(*all.ByID))
	if v.byID.Extras == nil {
		_ = s.readExtras(ctx, v.byID) // whoever needs them finds them nil
	}
	return v, nil
}

// fetchNow reads the lists, and the reminder that the query names. While a plan is checked, it reads the other steps' too.
func (s service) fetchNow(ctx context.Context, q query) (fetched, error) {
	ids := worker.Beside(ctx, q.ID)
	if len(ids) == 1 {
		return s.fetchOnce(ctx, q)
	}
	together, err := s.fetchWithExtras(ctx, query{IDs: ids})
	one := fetched{Calendars: together.Calendars}
	if at := slices.IndexFunc(together.Reminders, func(r reminder) bool { return r.ID == q.ID }); at >= 0 {
		one.ByID = new(together.Reminders[at])
	} else if err == nil {
		return s.fetchOnce(ctx, q) // it is gone or unreadable, which only asking for it alone tells apart
	}
	return one, err
}

func (s service) fetchOnce(ctx context.Context, q query) (fetched, error) {
	return worker.Once(ctx, q, func() (fetched, error) { return fetchScript.Run(ctx, s.store.App, q) })
}

// fetchWithExtras is fetchOnce with the extras, as far as they can be read.
func (s service) fetchWithExtras(ctx context.Context, q query) (fetched, error) {
	return worker.Once(ctx, []any{"with extras", q}, func() (fetched, error) {
		all, err := fetchScript.Run(ctx, s.store.App, q)
		_ = s.readExtras(ctx, pointersTo(all.Reminders)...) // whoever needs them finds them nil
		return all, err
	})
}

// lookalikesOf reads the reminders with the same title in the same list. While a plan is checked,
// the list is gone through only once.
func (s service) lookalikesOf(ctx context.Context, f fields) ([]reminder, error) {
	q := query{Like: titleAndList(f)}
	if worker.InRound(ctx) {
		list, err := s.fetchOnce(ctx, query{TitlesIn: f.CalendarID})
		// As words in fetch.js.
		q = query{IDs: list.Titles[strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(f.Title)), ""))]}
		if err != nil || q.IDs == nil {
			return nil, err
		}
	}
	found, err := s.fetchOnce(ctx, q)
	return found.Reminders, err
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
