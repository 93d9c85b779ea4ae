package calendar

import (
	"net/url"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/text/excerpt"
	"kairos/shared/tool"
)

// EventKit's numbers index these.
var (
	availabilities = []string{"busy", "free", "tentative", "unavailable"}
	statuses       = []string{"", "confirmed", "tentative", "cancelled"}
	responses      = []string{"unknown", "pending", "accepted", "declined", "tentative", "delegated", "completed", "in_process"}
)

func wordAt(words []string, number int) string {
	if number < 0 || number >= len(words) {
		return ""
	}
	return words[number]
}

func (p person) address() string {
	scheme, address, _ := strings.Cut(p.URL, ":")
	if !strings.EqualFold(scheme, "mailto") {
		return ""
	}
	if unescaped, err := url.PathUnescape(address); err == nil {
		return unescaped
	}
	return address
}

func (e event) myResponse() string {
	if at := slices.IndexFunc(e.Attendees, func(p person) bool { return p.IsMe }); at >= 0 {
		return wordAt(responses, e.Attendees[at].Status)
	}
	return ""
}

// resultIn gives an event in a calendar as tools return it.
func (zones callZones) resultIn(e event, in eventkit.Calendar) result.Event {
	start, end := zones.bounds(e.When)
	shown := result.Event{
		ID: e.publicID(zones.mac), Title: e.Title, Calendar: in.Path, AllDay: e.When.AllDay, Start: start.String(), End: end.String(),
		Location: e.Place.Title, Geo: e.Place.Geo(), Notes: e.Notes, URL: e.URL, JoinURL: e.joinURL(), OthersCalendar: e.isOthers, Alerts: eventkit.Alerts(e.Alarms, zones.now.Location()),
		Availability: wordAt(availabilities, e.Availability), Status: wordAt(statuses, e.Status), MyResponse: e.myResponse(), TimeZone: e.When.Zone,
		Origin: tool.Others(!in.Writable || e.organizedByOther(), "title", "location", "notes", "url", "join_url", "organizer", "attendees", "snippet"),
	}
	if len(e.Rules) > 0 {
		shown.Repeat = e.Rules.Shown(e.When.localStart(zones.mac))
	}
	shown.Recurring = e.isRecurring()
	if e.Organizer != nil {
		shown.Organizer = &result.Attendee{Name: e.Organizer.Name, Address: e.Organizer.address(), IsMe: e.Organizer.IsMe}
	}
	for _, a := range e.Attendees {
		shown.Attendees = append(shown.Attendees, result.Attendee{Name: a.Name, Address: a.address(), Status: wordAt(responses, a.Status), IsMe: a.IsMe})
	}
	return shown
}

// resultInSeries adds what only the whole series tells: the rule of an occurrence that was
// changed on its own, and the next three dates as they really are.
func (zones callZones) resultInSeries(e event, snapshot *seriesSnapshot, in eventkit.Calendar) result.Event {
	shown := zones.resultIn(e, in)
	if pattern := snapshot.pattern(); len(pattern.Rules) > 0 {
		shown.Repeat = pattern.Rules.Shown(pattern.When.localStart(zones.mac))
	}
	for _, next := range snapshot.occurrences() {
		if next.Occurrence > e.Occurrence && len(shown.NextDates) < 3 {
			start, _ := zones.bounds(next.When)
			shown.NextDates = append(shown.NextDates, start.String())
		}
	}
	return shown
}

// shortened is the event as a list shows it.
func shortened(e result.Event) result.Event {
	const attendees = 10
	e.Notes, e.NotesCut = excerpt.Cut(e.Notes, eventkit.NotesInList)
	e.MoreAttendees = max(0, len(e.Attendees)-attendees)
	e.Attendees = e.Attendees[:len(e.Attendees)-e.MoreAttendees]
	return e
}

// mention is enough to recognise an event that is only mentioned.
func mention(e result.Event) result.Event {
	return result.Event{ID: e.ID, Title: e.Title, Calendar: e.Calendar, AllDay: e.AllDay, Start: e.Start, End: e.End, Origin: e.Origin}
}
