package change

import (
	"time"

	"kairos/shared/dates"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// Shown is an entry as kairos_activity and `kairos activity --json` give it.
type Shown struct {
	ID         string `json:"id"`
	PlanID     string `json:"plan_id,omitempty"`
	Time       string `json:"time"`
	Connection string `json:"connection"`
	App        string `json:"app"`
	Action     string `json:"action"`
	Summary    string `json:"summary"`
	Status     Status `json:"status"`
	Reason     string `json:"reason,omitempty"`
	CanUndo    bool   `json:"can_undo"`
	WhyNot     string `json:"why_not,omitempty"`
	UndoneBy   string `json:"undone_by,omitempty"`
	tool.Origin
}

// Shown gives the entry's time in zone.
func (e Entry) Shown(zone *time.Location) Shown {
	return Shown{
		ID: e.ID, PlanID: e.PlanID, Time: dates.Time(e.Time.In(zone)), Connection: e.Connection, App: e.App,
		Action: e.Outline.Action, Summary: safetext.Visible(e.Outline.Summary), Status: e.Status, Reason: e.Reason,
		CanUndo: e.WhyNot == "", WhyNot: e.WhyNot, UndoneBy: e.UndoneBy, Origin: tool.Others(e.Outline.FromOthers, "summary"),
	}
}
