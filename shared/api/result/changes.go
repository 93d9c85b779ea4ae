package result

import "kairos/shared/tool"

// Changes is the result of kairos_changes.
type Changes struct {
	tool.Clock
	// Next is the since of the next call.
	Next    string        `json:"next"`
	Total   int           `json:"total"`
	Changes []Change      `json:"changes"`
	People  []PersonTaken `json:"people,omitempty"`
	Coverage
}

// The kinds of change.
const (
	Received  = "received"
	Added     = "added"
	Moved     = "moved"
	Changed   = "changed"
	Completed = "completed"
	Edited    = "edited"
	Removed   = "removed"
)

// Change is something that happened in an app.
type Change struct {
	App   string `json:"app"`
	Kind  string `json:"kind"`
	ID    string `json:"id"`
	Title string `json:"title"`
	// Time is when it happened, or else when Kairos noticed it.
	Time string `json:"time"`
	// From is a message's sender, or the organizer of someone else's event.
	From string `json:"from,omitempty"`
	// Bulk is a message's, where it is known.
	Bulk *bool `json:"bulk,omitempty"`
	// By is the connection that made the change, if one did.
	By string `json:"by,omitempty"`
	// Start is an event's, and OldStart what it was before a move.
	Start    string `json:"start,omitempty"`
	OldStart string `json:"old_start,omitempty"`
	// Status is cancelled or declined, for an event that no longer happens.
	Status string `json:"status,omitempty"`
	// Occurrences counts those of a series that the row stands for.
	Occurrences int `json:"occurrences,omitempty"`
	// Due is a reminder's.
	Due string `json:"due,omitempty"`
	tool.Origin
}
