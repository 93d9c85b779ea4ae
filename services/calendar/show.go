package calendar

import (
	"net/url"
	"slices"
	"strings"

	"kairos/shared/eventkit"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// EventKit's numbers index these.
var (
	availabilities = []string{"busy", "free", "tentative", "unavailable"}
	statuses       = []string{"", "confirmed", "tentative", "cancelled"}
	responses      = []string{"unknown", "pending", "accepted", "declined", "tentative", "delegated", "completed", "in_process"}
)

func word(words []string, number int) string {
	if number < 0 || number >= len(words) {
		return ""
	}
	return words[number]
}

type shownEvent struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Calendar string `json:"calendar"`
	AllDay   bool   `json:"all_day"`
	Start    string `json:"start"`
	End      string `json:"end"`
	Location string `json:"location,omitempty"`
	Geo      string `json:"geo,omitempty"`
	Notes    string `json:"notes,omitempty"`
	URL      string `json:"url,omitempty"`
	eventkit.Repeat
	Alerts       []string      `json:"alerts,omitempty"`
	Availability string        `json:"availability,omitempty"`
	Status       string        `json:"status,omitempty"`
	Organizer    *shownPerson  `json:"organizer,omitempty"`
	Attendees    []shownPerson `json:"attendees,omitempty"`
	// MoreAttendees counts those that a list leaves out.
	MoreAttendees int    `json:"more_attendees,omitempty"`
	MyResponse    string `json:"my_response,omitempty"`
	TimeZone      string `json:"time_zone,omitempty"`
	tool.Origin
}

type shownPerson struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	Status  string `json:"status,omitempty"`
	IsMe    bool   `json:"is_me,omitempty"`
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
		return word(responses, e.Attendees[at].Status)
	}
	return ""
}

func (p viewpoint) show(e event, in eventkit.Calendar) shownEvent {
	start, end := p.bounds(e.When)
	shown := shownEvent{
		ID: e.publicID(p.mac), Title: e.Title, Calendar: in.Path, AllDay: e.When.AllDay, Start: start.String(), End: end.String(),
		Location: e.Place.Title, Geo: e.Place.Geo(), Notes: e.Notes, URL: e.URL, Alerts: eventkit.Alerts(e.Alarms, p.now.Location()),
		Availability: word(availabilities, e.Availability), Status: word(statuses, e.Status), MyResponse: e.myResponse(), TimeZone: e.When.Zone,
		Origin: tool.Others(!in.Writable || e.Organizer != nil && !e.Organizer.IsMe, "title", "location", "notes", "url", "organizer", "attendees"),
	}
	if len(e.Rules) > 0 {
		shown.Repeat = e.Rules.Shown(e.When.wall(p.mac))
	}
	shown.Recurring = shown.Recurring || e.Occurrence != 0
	if e.Organizer != nil {
		shown.Organizer = &shownPerson{Name: e.Organizer.Name, Address: e.Organizer.address(), IsMe: e.Organizer.IsMe}
	}
	for _, a := range e.Attendees {
		shown.Attendees = append(shown.Attendees, shownPerson{a.Name, a.address(), word(responses, a.Status), a.IsMe})
	}
	return shown
}

// showInSeries adds what only a look at the series tells: the rule of an occurrence that was
// changed alone, and the next three dates as they really are.
func (p viewpoint) showInSeries(e event, l *look, in eventkit.Calendar) shownEvent {
	shown := p.show(e, in)
	if pattern := l.pattern(); len(pattern.Rules) > 0 {
		shown.Repeat = pattern.Rules.Shown(pattern.When.wall(p.mac))
	}
	for _, next := range l.occurrences() {
		if next.Occurrence > e.Occurrence && len(shown.NextDates) < 3 {
			start, _ := p.bounds(next.When)
			shown.NextDates = append(shown.NextDates, start.String())
		}
	}
	return shown
}

func (e shownEvent) shortened() shownEvent {
	const notes, attendees = 200, 10
	e.Notes, e.MoreAttendees = safetext.Shorten(e.Notes, notes), max(0, len(e.Attendees)-attendees)
	e.Attendees = e.Attendees[:len(e.Attendees)-e.MoreAttendees]
	return e
}

// brief is enough to recognise an event that is only mentioned.
func (e shownEvent) brief() shownEvent {
	return shownEvent{ID: e.ID, Title: e.Title, Calendar: e.Calendar, AllDay: e.AllDay, Start: e.Start, End: e.End, Origin: e.Origin}
}
