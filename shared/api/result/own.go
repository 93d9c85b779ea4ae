package result

import (
	"encoding/json"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// Activity is the result of kairos_activity.
type Activity struct {
	tool.Clock
	tool.Selection
	Changes []ActivityEntry `json:"changes"`
}

// ActivityEntry is a change as kairos_activity and `kairos activity --json` give it.
type ActivityEntry struct {
	ID         string        `json:"id"`
	PlanID     string        `json:"plan_id,omitempty"`
	Time       string        `json:"time"`
	Connection string        `json:"connection"`
	Remote     bool          `json:"remote,omitempty"`
	Client     string        `json:"client,omitempty"`
	App        string        `json:"app"`
	Action     string        `json:"action"`
	Summary    string        `json:"summary"`
	Status     change.Status `json:"status"`
	Reason     string        `json:"reason,omitempty"`
	Mistyped   bool          `json:"mistyped,omitempty"`
	CanUndo    bool          `json:"can_undo"`
	WhyNoUndo  string        `json:"why_not,omitempty"`
	UndoneBy   string        `json:"undone_by,omitempty"`
	tool.Origin
}

// ActivityEntryOf shows an entry of the journal, with its time in zone.
func ActivityEntryOf(e change.Entry, zone *time.Location) ActivityEntry {
	return ActivityEntry{
		ID:         e.ID,
		PlanID:     e.PlanID,
		Time:       dates.Time(e.Time.In(zone)),
		Connection: e.Connection,
		Remote:     e.Outline.Remote,
		Client:     e.Outline.Client,
		App:        e.App,
		Action:     e.Outline.Action,
		Summary:    safetext.Visible(e.Outline.Summary),
		Status:     e.Status,
		Reason:     e.Reason,
		Mistyped:   e.Mistyped,
		CanUndo:    e.WhyNoUndo == "",
		WhyNoUndo:  e.WhyNoUndo,
		UndoneBy:   e.UndoneBy,
		Origin:     tool.Others(e.Outline.FromOthers, "summary"),
	}
}

// Help is the result of kairos_help.
type Help struct {
	Version    string    `json:"version"`
	Connection string    `json:"connection"`
	Changes    string    `json:"changes"`
	Dates      string    `json:"dates"`
	Files      string    `json:"attachment_folder"`
	Apps       []AppHelp `json:"apps"`
}

// AppHelp is what a connection can do in one app.
type AppHelp struct {
	App    string          `json:"app"`
	May    []access.Action `json:"may,omitempty"`
	Note   string          `json:"note,omitempty"`
	Tools  []ToolHelp      `json:"tools,omitempty"`
	Limits []string        `json:"limits,omitempty"`
}

// ToolHelp is a tool with valid arguments.
type ToolHelp struct {
	Name    string          `json:"name"`
	Does    string          `json:"does"`
	Example json.RawMessage `json:"example"`
}

// Opened is the result of kairos_open.
type Opened struct {
	App   string `json:"app"`
	ID    string `json:"id"`
	Title string `json:"title"`
	tool.Origin
}
