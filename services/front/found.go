package front

import (
	"slices"
	"time"

	"kairos/shared/dates"
	"kairos/shared/tool"
)

// found is what the cross-app tools use of the apps' results. Items keep their field names,
// and so their marks.
type found struct {
	Total       int        `json:"total"`
	HasMore     bool       `json:"has_more"`
	Incomplete  []tool.Gap `json:"incomplete"`
	AsOf        string     `json:"as_of"`
	Running     *bool      `json:"running"`
	TotalUnread *int       `json:"total_unread"`
	TotalPlays  int        `json:"total_plays"`

	Events    []event    `json:"events"`
	Free      []slot     `json:"free"`
	Reminders []reminder `json:"reminders"`
	Contacts  []contact  `json:"contacts"`
	Birthdays []birthday `json:"birthdays"`
	Notes     []note     `json:"notes"`
	Messages  []message  `json:"messages"`
	Tracks    []track    `json:"tracks"`
	Items     []track    `json:"items"`
}

type event struct {
	ID            string     `json:"id"`
	Title         string     `json:"title"`
	Calendar      string     `json:"calendar"`
	AllDay        bool       `json:"all_day,omitempty"`
	Start         string     `json:"start"`
	End           string     `json:"end"`
	Location      string     `json:"location,omitempty"`
	Notes         string     `json:"notes,omitempty"`
	Recurring     bool       `json:"recurring,omitempty"`
	Availability  string     `json:"availability,omitempty"`
	Status        string     `json:"status,omitempty"`
	MyResponse    string     `json:"my_response,omitempty"`
	Organizer     *attendee  `json:"organizer,omitempty"`
	Attendees     []attendee `json:"attendees,omitempty"`
	MoreAttendees int        `json:"more_attendees,omitempty"`
	tool.Origin
}

type attendee struct {
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	IsMe    bool   `json:"is_me,omitempty"`
}

func (e event) happens() bool { return e.Status != "cancelled" && e.MyResponse != "declined" }

func (e event) invited() []attendee {
	if e.Organizer == nil {
		return e.Attendees
	}
	return append(slices.Clone(e.Attendees), *e.Organizer)
}

// brief leaves out what calendar_read can add.
func (e event) brief() event {
	e.Notes, e.Organizer, e.Attendees, e.MoreAttendees = "", nil, nil, 0
	if e.Availability != "free" {
		e.Availability = ""
	}
	if e.Status == "confirmed" {
		e.Status = ""
	}
	return e
}

type slot struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

type reminder struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	List        string `json:"list"`
	Due         string `json:"due,omitempty"`
	Overdue     bool   `json:"overdue,omitempty"`
	DaysOverdue int    `json:"days_overdue,omitempty"`
	Priority    string `json:"priority,omitempty"`
	CompletedAt string `json:"completed_at,omitempty"`
	Notes       string `json:"notes,omitempty"`
	tool.Origin
}

type contact struct {
	ID           string  `json:"id,omitempty"`
	Name         string  `json:"name"`
	Nickname     string  `json:"nickname,omitempty"`
	Organization string  `json:"organization,omitempty"`
	JobTitle     string  `json:"job_title,omitempty"`
	Phones       []phone `json:"phones,omitempty"`
	Emails       []email `json:"emails,omitempty"`
	tool.Origin
}

type phone struct {
	Label  string `json:"label,omitempty"`
	Number string `json:"number"`
}

type email struct {
	Label   string `json:"label,omitempty"`
	Address string `json:"address"`
}

type birthday struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Date      string `json:"date"`
	DaysUntil int    `json:"days_until"`
	Turning   int    `json:"turning,omitempty"`
}

type note struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Folder   string `json:"folder,omitempty"`
	Modified string `json:"modified"`
	Snippet  string `json:"snippet,omitempty"`
	tool.Origin
}

type message struct {
	ID      string   `json:"id"`
	Date    string   `json:"date"`
	From    string   `json:"from"`
	To      []string `json:"to,omitempty"`
	Subject string   `json:"subject"`
	Unread  bool     `json:"unread,omitempty"`
	tool.Origin
}

type track struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"name"`
	Artist     string `json:"artist,omitempty"`
	Album      string `json:"album,omitempty"`
	Plays      int    `json:"plays,omitempty"`
	LastPlayed string `json:"last_played,omitempty"`
}

// timeOf reads back a time that Kairos printed. It is zero for none.
func timeOf(printed string, now time.Time) time.Time {
	moment, _ := dates.Parse("", printed, now)
	return moment.Time
}

// first is never nil.
func first[T any](items []T, most int) []T { return append([]T{}, items[:min(most, len(items))]...) }

// distinct keeps the first item with each key.
func distinct[T any](items []T, key func(T) string) (kept []T) {
	seen := map[string]bool{}
	for _, item := range items {
		if !seen[key(item)] {
			seen[key(item)], kept = true, append(kept, item)
		}
	}
	return kept
}
