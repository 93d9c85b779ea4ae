package result

import (
	"reflect"
	"slices"

	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// Coverage ends every cross-app result.
type Coverage struct {
	// AsOf says, by app, when what came from a worker's memory was read.
	AsOf       map[string]string `json:"as_of,omitempty"`
	Incomplete []tool.Gap        `json:"incomplete,omitempty"`
}

// Day is the result of kairos_day.
type Day struct {
	tool.Clock
	Range dates.ShownRange `json:"range"`
	DayParts
	Coverage
}

// DayParts are what the apps add to a day. Each fills its own, with an empty list for nothing.
// The part of an app that the connection does not have, or that failed, is absent.
type DayParts struct {
	Events  []BriefEvent `json:"events,omitzero"`
	Clashes []DayClash   `json:"clashes,omitzero"`
	Free    []DaySlot    `json:"free,omitzero"`
	// Invitations await the user's answer, and Hours are given for a range.
	Invitations []BriefEvent    `json:"invitations,omitempty"`
	Hours       []CalendarHours `json:"hours,omitempty"`
	Reminders   DayReminders    `json:"reminders,omitzero"`
	Birthdays   []BriefBirthday `json:"birthdays,omitzero"`
	Mail        DayMail         `json:"mail,omitzero"`
	Notes       []BriefNote     `json:"notes,omitzero"`
	Music       DayMusic        `json:"music,omitzero"`
	Ahead       DayAhead        `json:"ahead,omitzero"`
	// LeftOut counts what did not fit, by the names that Shorten uses.
	LeftOut map[string]int `json:"left_out,omitempty"`
}

// DayAhead is what needs attention in the seven days after the range, unless that is past.
type DayAhead struct {
	Birthdays   []BriefBirthday `json:"birthdays,omitempty"`
	Invitations []BriefEvent    `json:"invitations,omitempty"`
}

// DaySlot is a stretch of time.
type DaySlot struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// DayClash is the time that two events both block.
type DayClash struct {
	DaySlot
	Titles []string `json:"titles"`
	IDs    []string `json:"ids"`
	tool.Origin
}

// CalendarHours is the time that one calendar's timed events take.
type CalendarHours struct {
	Calendar string  `json:"calendar"`
	Hours    float64 `json:"hours"`
	Events   int     `json:"events"`
}

// DayReminders lists a reminder that is due in the range under Due, even if it is overdue.
type DayReminders struct {
	Due       []BriefReminder `json:"due,omitzero"`
	Overdue   []BriefReminder `json:"overdue,omitzero"`
	Completed []BriefReminder `json:"completed,omitzero"`
}

// DayMail is the flagged mail, and the unread mail from people. Bulk counts the other unread mail.
type DayMail struct {
	TotalUnread *int           `json:"total_unread,omitempty"`
	Bulk        int            `json:"bulk,omitempty"`
	Messages    []BriefMessage `json:"messages,omitzero"`
}

// DayMusic is what was played.
type DayMusic struct {
	// TotalPlays comes from the play log. Without one, Tracks are those last played in the range.
	TotalPlays int          `json:"total_plays,omitempty"`
	Tracks     []BriefTrack `json:"tracks,omitzero"`
}

// Add takes in the parts that one app filled.
func (d *DayParts) Add(more DayParts) {
	fill(d, more, "LeftOut", "Ahead")
	fill(&d.Ahead, more.Ahead)
	for part, count := range more.LeftOut {
		d.LeaveOut(part, count)
	}
}

// Add takes in the parts that one app filled.
func (p *PersonParts) Add(more PersonParts) { fill(p, more) }

// fill copies the fields that are set in more, but for some, so that a new part needs no code here.
func fill[T any](whole *T, more T, except ...string) {
	for field, value := range reflect.ValueOf(more).Fields() {
		if !value.IsZero() && !slices.Contains(except, field.Name) {
			reflect.ValueOf(whole).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}

// WholeShare is the most events that a day shows.
const WholeShare = 1000

// Shorten leaves share events, and fewer items of the other parts.
func (d *DayParts) Shorten(share int) {
	d.Events = KeepFirst(d, "events", d.Events, share)
	d.Clashes = KeepFirst(d, "clashes", d.Clashes, share/4)
	d.Free = KeepFirst(d, "free", d.Free, share/2)
	d.Invitations = KeepFirst(d, "invitations", d.Invitations, share/4)
	d.Reminders.Due = KeepFirst(d, "reminders_due", d.Reminders.Due, share/2)
	d.Reminders.Overdue = KeepFirst(d, "reminders_overdue", d.Reminders.Overdue, share/4)
	d.Reminders.Completed = KeepFirst(d, "reminders_completed", d.Reminders.Completed, share/4)
	d.Birthdays = KeepFirst(d, "birthdays", d.Birthdays, share/4)
	d.Ahead.Birthdays = KeepFirst(d, "ahead_birthdays", d.Ahead.Birthdays, share/8)
	d.Ahead.Invitations = KeepFirst(d, "ahead_invitations", d.Ahead.Invitations, share/8)
	d.Mail.Messages = KeepFirst(d, "mail", d.Mail.Messages, share/4)
	d.Notes = KeepFirst(d, "notes", d.Notes, share/4)
	d.Music.Tracks = KeepFirst(d, "music", d.Music.Tracks, share/8)
}

// KeepFirst returns the first items of a part, at least one, and counts the others as left out.
func KeepFirst[T any](d *DayParts, part string, items []T, most int) []T {
	most = max(most, 1)
	if len(items) <= most {
		return items
	}
	d.LeaveOut(part, len(items)-most)
	return items[:most]
}

// LeaveOut counts items of a part that are not shown.
func (d *DayParts) LeaveOut(part string, count int) {
	if count <= 0 {
		return
	}
	if d.LeftOut == nil {
		d.LeftOut = map[string]int{}
	}
	d.LeftOut[part] += count
}

// Search is the result of kairos_search.
type Search struct {
	tool.Clock
	tool.Selection
	Results []Hit `json:"results"`
	Near    []Hit `json:"near,omitempty"`
	// People are the cards that from: and to: were taken to mean.
	People []PersonTaken `json:"people,omitempty"`
	Note   string        `json:"note,omitempty"`
	// Searched is the range of events.
	Searched dates.ShownRange `json:"searched"`
	// NotSearched says where else the words may be.
	NotSearched []string `json:"not_searched,omitempty"`
	Coverage
}

// Hit is a match in any app.
type Hit struct {
	App   string `json:"app"`
	ID    string `json:"id"`
	Title string `json:"title"`
	Date  string `json:"date,omitempty"`
	rank.Place
	tool.Origin
}

// Context is the result of kairos_context.
type Context struct {
	tool.Clock
	Event  *BriefEvent `json:"event,omitempty"`
	People []Person    `json:"people"`
	Coverage
}

// Person is someone's card, and what the apps hold about them.
type Person struct {
	Contact BriefContact `json:"contact"`
	PersonParts
}

// PersonParts are what the apps add to a person. Each fills its own, newest or best first.
type PersonParts struct {
	LastMeeting *BriefEvent     `json:"last_meeting,omitempty"`
	NextMeeting *BriefEvent     `json:"next_meeting,omitempty"`
	Mail        []BriefMessage  `json:"mail,omitzero"`
	Notes       []BriefNote     `json:"notes,omitzero"`
	Reminders   []BriefReminder `json:"reminders,omitzero"`
	// NotSearched says where a meeting that is missing may lie.
	NotSearched []string `json:"not_searched,omitempty"`
}

// ItemsOfPerson is the most items that an app shows of a person.
const ItemsOfPerson = 5

// Shorten leaves at most so many items in each list. No list is nil afterwards.
func (p *PersonParts) Shorten(most int) {
	p.Mail, _ = tool.Select(p.Mail, 0, most)
	p.Notes, _ = tool.Select(p.Notes, 0, most)
	p.Reminders, _ = tool.Select(p.Reminders, 0, most)
}
