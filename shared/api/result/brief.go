package result

import "kairos/shared/tool"

// The cross-app tools show items in brief. The apps' own tools give the rest, by the same id.

// BriefEvent is an event without its attendees and alerts.
type BriefEvent struct {
	ID             string `json:"id"`
	Title          string `json:"title"`
	Calendar       string `json:"calendar"`
	AllDay         bool   `json:"all_day,omitempty"`
	Start          string `json:"start"`
	End            string `json:"end"`
	Location       string `json:"location,omitempty"`
	JoinURL        string `json:"join_url,omitempty"`
	OthersCalendar bool   `json:"others_calendar,omitempty"`
	// Notes are given only for the event that kairos_context was asked about.
	Notes     string `json:"notes,omitempty"`
	NotesCut  bool   `json:"notes_cut,omitempty"`
	Recurring bool   `json:"recurring,omitempty"`
	// Availability is given only if it is free, and Status only if it is not confirmed.
	Availability string `json:"availability,omitempty"`
	Status       string `json:"status,omitempty"`
	MyResponse   string `json:"my_response,omitempty"`
	tool.Origin
}

// BriefReminder is a reminder without its alerts and rules.
type BriefReminder struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	List        string `json:"list"`
	Due         string `json:"due,omitempty"`
	Overdue     bool   `json:"overdue,omitempty"`
	DaysOverdue int    `json:"days_overdue,omitempty"`
	Priority    string `json:"priority,omitempty"`
	CompletedAt string `json:"completed_at,omitempty"`
	Notes       string `json:"notes,omitempty"`
	NotesCut    bool   `json:"notes_cut,omitempty"`
	tool.Origin
}

// BriefContact is a person. Someone without a card has no id.
type BriefContact struct {
	ID           string       `json:"id,omitempty"`
	Name         string       `json:"name"`
	Nickname     string       `json:"nickname,omitempty"`
	Organization string       `json:"organization,omitempty"`
	JobTitle     string       `json:"job_title,omitempty"`
	Phones       []BriefPhone `json:"phones,omitempty"`
	Emails       []BriefEmail `json:"emails,omitempty"`
	tool.Origin
}

// BriefPhone is one of a person's numbers.
type BriefPhone struct {
	Label  string `json:"label,omitempty"`
	Number string `json:"number"`
}

// BriefEmail is one of a person's addresses.
type BriefEmail struct {
	Label   string `json:"label,omitempty"`
	Address string `json:"address"`
}

// BriefBirthday is a birthday in a range, which may lie in the past.
type BriefBirthday struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Date      string `json:"date"`
	DaysUntil int    `json:"days_until"`
	Turning   int    `json:"turning,omitempty"`
}

// BriefNote is a note without its text.
type BriefNote struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Folder   string `json:"folder,omitempty"`
	Modified string `json:"modified"`
	Snippet  string `json:"snippet,omitempty"`
	tool.Origin
}

// BriefMessage is a message without its body.
type BriefMessage struct {
	ID      string   `json:"id"`
	Date    string   `json:"date"`
	From    string   `json:"from"`
	To      []string `json:"to,omitempty"`
	Subject string   `json:"subject"`
	Unread  bool     `json:"unread,omitempty"`
	Flagged bool     `json:"flagged,omitempty"`
	tool.Origin
}

// BriefTrack is a song that was played.
type BriefTrack struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"name"`
	Artist     string `json:"artist,omitempty"`
	Album      string `json:"album,omitempty"`
	Plays      int    `json:"plays,omitempty"`
	LastPlayed string `json:"last_played,omitempty"`
}
