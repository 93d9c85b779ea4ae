package result

import (
	"cmp"
	"encoding/json"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/tool"
)

// Receipt is what the front adds to the result of every write.
type Receipt struct {
	Changed    bool   `json:"changed"`
	ActivityID string `json:"activity_id,omitempty"`
	Repeated   bool   `json:"repeated,omitempty"`
	Warning    string `json:"warning,omitempty"`
	Note       string `json:"note,omitempty"`
}

// Preview is what a write returns in place of its result, until it is confirmed.
type Preview struct {
	Changed bool `json:"changed"`
	StepPreview
	Steps   []StepPreview `json:"steps,omitempty"`
	Left    []LeftChange  `json:"left,omitempty"`
	Removes int           `json:"removes,omitempty"`
	// EstimatedSeconds is given for a plan that may need more than one call.
	EstimatedSeconds int `json:"estimated_seconds,omitempty"`
	// Part and Parts are set for a preview that comes in parts. Continue then asks for the next, and FirstPart for the first.
	Part      int    `json:"part,omitempty"`
	Parts     int    `json:"parts,omitempty"`
	Continue  string `json:"continue,omitempty"`
	FirstPart string `json:"first_part,omitempty"`
	Note      string `json:"note,omitempty"`
	// Confirmation comes only with the last part of a plan's preview.
	Confirmation     string `json:"confirmation,omitempty"`
	ExpiresInMinutes int    `json:"expires_in_minutes"`
	Next             string `json:"next"`
}

// After is this part of a preview with what the earlier parts held.
func (p Preview) After(earlier Preview) Preview {
	p.Changes = slices.Concat(earlier.Changes, p.Changes)
	p.Warnings = slices.Concat(earlier.Warnings, p.Warnings)
	p.Steps = slices.Concat(earlier.Steps, p.Steps)
	p.Left = slices.Concat(earlier.Left, p.Left)
	return p
}

// NothingToDo is the preview of a step whose key is known, or whose item is as asked.
const NothingToDo = "Nothing to do: this is done already."

// StepPreview describes one change.
type StepPreview struct {
	// Step is its number in a plan, from 1. A step that is larger than a part comes in several.
	Step     int            `json:"step,omitempty"`
	Tool     string         `json:"tool,omitempty"`
	App      string         `json:"-"`
	Preview  string         `json:"preview"`
	Changes  []change.Field `json:"changes"`
	Warnings []string       `json:"warnings,omitempty"`
	tool.Origin
}

// Applied is the result of kairos_apply.
type Applied struct {
	Steps []StepOutcome `json:"steps"`
	Standing
	PlanState
	Receipt
}

// PlanState is given only to a continue that asks for it.
type PlanState struct {
	// State is checking, previewed, confirmed, renewing, running, ended or forgotten.
	State   string `json:"state,omitempty"`
	Expired bool   `json:"expired,omitempty"`
	// Undone says that some of it has been taken back since.
	Undone bool `json:"was_undone,omitempty"`
}

// Tallied is the result of a write that has units, as far as the front joins those of its parts.
type Tallied struct {
	tool.Clock
	Messages []json.RawMessage `json:"messages,omitzero"`
	Adjusted []Adjustment      `json:"adjusted,omitempty"`
	Tally
	// Changed is all that it has of a receipt: no one entry stands for all the parts, which are undone with their plan.
	Changed bool `json:"changed,omitempty"`
}

// Plus adds a later part's result.
func (t Tallied) Plus(more Tallied) Tallied {
	t.Clock = cmp.Or(more.Clock, t.Clock)
	t.Messages = append(t.Messages, more.Messages...)
	t.Adjusted = append(t.Adjusted, more.Adjusted...)
	t.Succeeded += more.Succeeded
	t.Fail(more.Failed...)
	t.Changed = t.Changed || more.Changed
	return t
}

// Standing is how a plan as a whole stands.
type Standing struct {
	// Failures counts the steps, and the items within steps, that failed or whose outcome is unknown.
	Failures int `json:"failures,omitempty"`
	// Continue is given while there is more to do, and Next says how to pass it.
	Continue string `json:"continue,omitempty"`
	Next     string `json:"next,omitempty"`
}

// StepOutcome is how one step of kairos_apply ended.
type StepOutcome struct {
	Tool   string `json:"tool"`
	Status string `json:"status"`
	// Summary says what the step does, if the result has room for that.
	Summary string `json:"summary,omitempty"`
	tool.Origin
	// Result is that of the step's tool.
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Error          `json:"error,omitempty"`
}

// Undone is the result of kairos_undo.
type Undone struct {
	Undone string `json:"undone"`
	// Result is that of the change that took it back.
	Result json.RawMessage `json:"result"`
	Left   []LeftChange    `json:"left,omitempty"`
	Standing
	Receipt
}

// LeftChange is a step of a plan that stands after the plan's undo.
type LeftChange struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Why     string `json:"why"`
	tool.Origin
}

// Failure is what every call that fails returns.
type Failure struct {
	Error Error `json:"error"`
}

// Error is a fault.Error without what only the logs need.
type Error struct {
	Code       fault.Code     `json:"code"`
	Message    string         `json:"message"`
	Fix        string         `json:"fix"`
	Candidates []string       `json:"candidates,omitempty"`
	ActivityID string         `json:"activity_id,omitempty"`
	Steps      []fault.AtStep `json:"steps,omitempty"`
}

// ErrorOf shows err, which must not be nil.
func ErrorOf(err error) Error {
	cause := fault.From(err)
	return Error{Code: cause.Code, Message: cause.Message, Fix: cause.Fix, Candidates: cause.Candidates, ActivityID: cause.ActivityID, Steps: cause.Steps}
}
