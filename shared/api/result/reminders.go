package result

import (
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// ReminderLists is the result of reminders_lists.
type ReminderLists struct {
	Lists []ListedCalendar `json:"lists"`
}

// Reminders is the result of reminders_read.
type Reminders struct {
	tool.Clock
	Count int `json:"count"`
	tool.Selection
	// Handle names all matches for a write.
	Handle      string     `json:"selection,omitempty"`
	Reminders   []Reminder `json:"reminders"`
	Near        []Reminder `json:"near,omitempty"`
	NotSearched []string   `json:"not_searched,omitempty"`
	AsOf        string     `json:"as_of,omitempty"`
	Incomplete  []tool.Gap `json:"incomplete,omitempty"`
}

// Reminder is one reminder. Of a repeating one, only the next open instance exists.
type Reminder struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	List        string `json:"list"`
	Due         string `json:"due,omitempty"`
	AllDay      *bool  `json:"all_day,omitempty"`
	Start       string `json:"start,omitempty"`
	TimeZone    string `json:"time_zone,omitempty"`
	Overdue     bool   `json:"overdue,omitempty"`
	DaysOverdue int    `json:"days_overdue,omitempty"`
	Completed   bool   `json:"completed"`
	CompletedAt string `json:"completed_at,omitempty"`
	Priority    string `json:"priority,omitempty"`
	Notes       string `json:"notes,omitempty"`
	NotesCut    bool   `json:"notes_cut,omitempty"`
	URL         string `json:"url,omitempty"`
	Repeat
	Alerts   []string `json:"alerts,omitempty"`
	Location string   `json:"location,omitempty"`
	Geo      string   `json:"geo,omitempty"`
	// The next four need the setting reminder_extras.
	Flagged     bool     `json:"flagged,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Parent      string   `json:"parent,omitempty"`
	ParentTitle string   `json:"parent_title,omitempty"`
	rank.Place
	tool.Origin
}

// ReminderWrite is the result of reminders_create, reminders_update, reminders_complete and reminders_delete.
type ReminderWrite struct {
	tool.Clock
	Created  *Reminder    `json:"created,omitempty"`
	Updated  *Reminder    `json:"updated,omitempty"`
	Before   *Reminder    `json:"before,omitempty"`
	Deleted  *Reminder    `json:"deleted,omitempty"`
	Reminder *Reminder    `json:"reminder,omitempty"`
	NextDue  string       `json:"next_due,omitempty"`
	NextID   string       `json:"next_id,omitempty"`
	Adjusted []Adjustment `json:"adjusted,omitempty"`
	// Subtasks were deleted with the reminder, or came back with it.
	Subtasks []Reminder `json:"subtasks,omitempty" about:"other items"`
	// PossibleDuplicate is an open reminder in the list with the title of a new one.
	PossibleDuplicate *Reminder `json:"possible_duplicate,omitempty" about:"other items"`
}

// ReminderWrites is what the tools that take several reminders return: a ReminderWrite for an id, and else a Tally.
type ReminderWrites struct {
	ReminderWrite
	Tally
}
