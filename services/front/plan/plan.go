// Package plan takes every write from its call to its result: it checks the steps, gets the
// user's yes, runs them, and goes on in later calls.
//
// A Plan is the writes of one call, also if that is only one. A Step is one of them. A Part is one
// entry of the journal: a whole step, or some units of a large one.
package plan

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
)

// State is how far a plan has come.
type State string

// A plan starts as checking. Without a preview it goes from there to running.
const (
	// checking: its steps are being checked for the first time.
	checking State = "checking"
	// previewed: it waits for its confirmation.
	previewed State = "previewed"
	// confirmed: its steps are being checked against the preview.
	confirmed State = "confirmed"
	// renewing: it had expired, and what is left of it is being checked for a new preview.
	renewing State = "renewing"
	running  State = "running"
	// ended: it is kept only to tell again what it did.
	ended State = "ended"
)

// Plan lies on the shelf between calls.
type Plan struct {
	// ID is its activity id, and what continue takes.
	ID    string  `json:"id"`
	Tool  string  `json:"tool"`
	State State   `json:"state"`
	Steps []*Step `json:"steps"`
	// Single says that it is one write, which answers as its tool does and is never divided.
	Single bool `json:"single,omitempty"`
	// Divided says that it is one write of so many items that it is made in parts, and can outlast its call.
	Divided bool `json:"divided,omitempty"`
	// AsksOverLimit is the call's over_limit, and OverLimit says that the user has allowed that with a click.
	AsksOverLimit bool `json:"asks_over_limit,omitempty"`
	OverLimit     bool `json:"over_limit,omitempty"`
	// Undoes holds the ids that an undo was given.
	Undoes []string `json:"undoes,omitempty"`

	// Owner is the public key of its connection, and Call a hash that is the same for every spelling of its call.
	Owner string `json:"owner"`
	Call  string `json:"call"`
	// AskedAt is the moment from which its relative dates count.
	AskedAt time.Time `json:"asked_at"`
	// ShelvedAt is zero while it has never been on the shelf.
	ShelvedAt time.Time `json:"shelved_at,omitzero"`

	// Confirmations are those of its previews. Only the last can hold.
	Confirmations []string `json:"confirmations,omitempty"`
	// Shown is a hash of what the last preview showed, and of the items as they were then.
	Shown string `json:"shown,omitempty"`
	// Preview holds a preview that takes several results, until it is confirmed.
	Preview []result.Preview `json:"preview,omitempty"`
	// AllowedOnce holds the rights that the user gave in a dialog for this plan alone.
	AllowedOnce []missingRight `json:"allowed_once,omitempty"`
}

// status is how a step stands.
type status string

const (
	unchecked status = ""
	checked   status = "checked"
	// provisional is checked, but on what earlier steps have yet to do.
	provisional status = "provisional"
	// left is a step of an undo that cannot be made. The others go on.
	left status = "left"

	// Results name these.
	done       status = "done"
	failed     status = "failed"
	unknown    status = "unknown"
	notStarted status = "not_started"
	inProgress status = "in_progress"
)

// Step is one write of a plan.
type Step struct {
	change.Step
	// Arguments are normalised. The step of an undo has the Original that it takes back instead.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Original  *change.Entry   `json:"original,omitempty"`
	// Selection is the argument of that name, and Selected its ids, which outlast it.
	Selection string   `json:"selection,omitempty"`
	Selected  []string `json:"selected,omitempty"`
	// Needs are the rights to check. They are the write's own, except that a connection may undo its
	// own change with the rights that it took to make it.
	Needs []access.Need `json:"needs"`

	Status status `json:"status,omitempty"`
	// Made holds the parts that have ended, and Running the one whose end is not known yet.
	Made    []Part          `json:"made,omitempty"`
	Running *Part           `json:"running,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *fault.Error    `json:"error,omitempty"`
}

// Part is one entry of the journal.
type Part struct {
	ID    string `json:"id"`
	Units int    `json:"units"`
	// Ignored says that the app changed none of its units.
	Ignored bool `json:"ignored,omitempty"`
}

// newID makes an activity id. The prefix is c for a change, and p for a plan of several.
func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// hasExpired reports that the confirmation or the continue that the plan was shelved with no longer holds.
func (p *Plan) hasExpired() bool {
	age := clock.Now().Sub(p.ShelvedAt)
	return age > change.ConfirmationLife || age < -time.Minute
}

// pending lists the steps that are still to be made.
func (p *Plan) pending() []*Step {
	return list.Keep(p.Steps, (*Step).isPending)
}

func (p *Plan) hasStopped() bool {
	return slices.ContainsFunc(p.Steps, func(s *Step) bool { return !s.isPending() && s.Status != done && s.Status != left })
}

func (s *Step) isPending() bool {
	return s.Status == unchecked || s.Status == checked || s.Status == provisional
}

// hadNothingToDo reports that its key was known, or that all was as asked.
func (s *Step) hadNothingToDo() bool { return s.Status == done && s.Made == nil }

func (s *Step) hasChanged() bool {
	return slices.ContainsFunc(s.Made, func(part Part) bool { return !part.Ignored })
}

// unitsLeft are those that no part has covered yet.
func (s *Step) unitsLeft() []string {
	units := s.Intent.Units
	for _, part := range s.Made {
		units = units[part.Units:]
	}
	return units
}

// forgetCheck drops what the worker made of a step that has not begun, which can hold the text of its item.
func (s *Step) forgetCheck() {
	if s.Made == nil && (s.Arguments != nil || s.Original != nil) {
		s.Intent = change.Intent{Outline: change.Outline{Needs: s.Intent.Needs}}
		s.Status, s.Result, s.Error = unchecked, nil, nil
	}
}
