package result

import (
	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// Calendars is the result of calendar_calendars.
type Calendars struct {
	Calendars []ListedCalendar `json:"calendars"`
	Accounts  []string         `json:"accounts"`
}

// Events is the result of calendar_read.
type Events struct {
	tool.Clock
	Range dates.ShownRange `json:"range,omitzero"`
	Count int              `json:"count"`
	tool.Selection
	Events []Event `json:"events"`
	Near   []Event `json:"near,omitempty"`
	// OtherMatches counts those that a search without dates leaves out, since they are neither the next nor the last.
	OtherMatches int `json:"other_matches,omitempty"`
	// NotSearched names what a search did not look at, and how to get it searched.
	NotSearched []string   `json:"not_searched,omitempty"`
	AsOf        string     `json:"as_of,omitempty"`
	Incomplete  []tool.Gap `json:"incomplete,omitempty"`
}

// Event is a single event, or one occurrence of a series.
type Event struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Calendar string `json:"calendar"`
	AllDay   bool   `json:"all_day"`
	Start    string `json:"start"`
	End      string `json:"end"`
	Location string `json:"location,omitempty"`
	Geo      string `json:"geo,omitempty"`
	Notes    string `json:"notes,omitempty"`
	NotesCut bool   `json:"notes_cut,omitempty"`
	URL      string `json:"url,omitempty"`
	JoinURL  string `json:"join_url,omitempty"`
	// OthersCalendar says that it is someone else's, and so blocks no time.
	OthersCalendar bool `json:"others_calendar,omitempty"`
	Repeat
	Alerts       []string   `json:"alerts,omitempty"`
	Availability string     `json:"availability,omitempty"`
	Status       string     `json:"status,omitempty"`
	Organizer    *Attendee  `json:"organizer,omitempty"`
	Attendees    []Attendee `json:"attendees,omitempty"`
	// MoreAttendees counts those that a list leaves out.
	MoreAttendees int    `json:"more_attendees,omitempty"`
	MyResponse    string `json:"my_response,omitempty"`
	TimeZone      string `json:"time_zone,omitempty"`
	rank.Place
	tool.Origin
}

// Attendee is someone who is invited to an event, or its organizer.
type Attendee struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	Status  string `json:"status,omitempty"`
	IsMe    bool   `json:"is_me,omitempty"`
}

// FreeTime is the result of calendar_free.
type FreeTime struct {
	tool.Clock
	Range       dates.ShownRange `json:"range"`
	Free        []Period         `json:"free"`
	Busy        []Period         `json:"busy"`
	NotSearched []string         `json:"not_searched,omitempty"`
	AsOf        string           `json:"as_of,omitempty"`
	Incomplete  []tool.Gap       `json:"incomplete,omitempty"`
}

// Period is a stretch of free or busy time.
type Period struct {
	Start   string `json:"start"`
	End     string `json:"end"`
	Minutes int    `json:"minutes"`
	// Events are those that make it busy. MoreEvents counts the ones left out.
	Events     []BlockingEvent `json:"events,omitempty"`
	MoreEvents int             `json:"more_events,omitempty"`
}

// BlockingEvent is an event that takes time.
type BlockingEvent struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	tool.Origin
}

// EventWrite is the result of calendar_create, calendar_update and calendar_delete.
type EventWrite struct {
	tool.Clock
	Created  *Event       `json:"created,omitempty"`
	Updated  *Event       `json:"updated,omitempty"`
	Before   *Event       `json:"before,omitempty"`
	Deleted  *Event       `json:"deleted,omitempty"`
	Span     string       `json:"span,omitempty"`
	Adjusted []Adjustment `json:"adjusted,omitempty"`
	Neighbours
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

// Neighbours are the events that someone who creates or moves one should hear of.
type Neighbours struct {
	Conflicts         []Event `json:"conflicts,omitempty" about:"other items"`
	PossibleDuplicate *Event  `json:"possible_duplicate,omitempty" about:"other items"`
}
