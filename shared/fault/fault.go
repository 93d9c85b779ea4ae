// Package fault gives every error a code for programs and a next step for people.
package fault

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Code says what kind of thing went wrong. The values are a public interface.
type Code string

// The error codes.
const (
	InvalidInput     Code = "invalid_input"
	NotFound         Code = "not_found"
	Ambiguous        Code = "ambiguous"
	NotAllowed       Code = "not_allowed"
	PermissionNeeded Code = "permission_needed"
	AppNotRunning    Code = "app_not_running"
	Unavailable      Code = "unavailable"
	Conflict         Code = "conflict"
	LimitReached     Code = "limit_reached"
	Unsupported      Code = "unsupported"
	Timeout          Code = "timeout"
	NotApplied       Code = "not_applied"
	OutcomeUnknown   Code = "outcome_unknown"
	Cancelled        Code = "cancelled"
	Internal         Code = "internal"
)

var traits = map[Code]struct {
	exitStatus int
	usualFix   string
}{
	Internal:         {1, "Run `kairos health`. If it finds nothing, report this with the output of `kairos logs`."},
	InvalidInput:     {2, "Correct the arguments and call again."},
	NotFound:         {3, "List or search again, and use an id from that result."},
	Ambiguous:        {4, "Call again with one of the candidates."},
	NotAllowed:       {5, "Call kairos_help to see what this connection may do."},
	PermissionNeeded: {6, "Allow Kairos in System Settings > Privacy & Security."},
	AppNotRunning:    {7, "Open the app and call again."},
	Unavailable:      {8, "Try again in a few seconds. If it lasts, run `kairos health`."},
	Conflict:         {9, "Read the item again and decide anew."},
	LimitReached:     {10, "Wait, then call again."},
	Unsupported:      {11, "Do this in the app itself; kairos_open shows an item there."},
	Timeout:          {12, "Try again in a moment, or ask for less."},
	NotApplied:       {13, "Look at the item in the app before trying again; kairos_open shows it there."},
	OutcomeUnknown:   {14, "Do not repeat it yet. Kairos checks the app by itself; kairos_activity shows what it finds."},
	Cancelled:        {15, "Call again if it is still wanted."},
}

// ExitStatus is what a command exits with when it fails with this code.
func (c Code) ExitStatus() int { return max(1, traits[c].exitStatus) }

// Error is a failure as a client sees it.
type Error struct {
	Code       Code     `json:"code"`
	Message    string   `json:"message"`
	Fix        string   `json:"fix"`
	Candidates []string `json:"candidates,omitempty"`
	ActivityID string   `json:"activity_id,omitempty"`
	// Steps holds every step that is wrong, when a batch is refused.
	Steps []AtStep `json:"steps,omitempty"`
	// Reason is Message without the values put into it, and so safe for logs and the journal.
	Reason string `json:"reason,omitempty"`
}

// AtStep is what is wrong with one step of a batch. The first step is 1.
type AtStep struct {
	Step    int    `json:"step"`
	Code    Code   `json:"code"`
	Message string `json:"message,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// Term is one of Kairos' own words, such as the name of an agent or an argument. Unlike
// other text put into a message, it stays in the Reason.
type Term string

type withheld struct{}

func (withheld) Format(out fmt.State, _ rune) { _, _ = fmt.Fprint(out, "…") }

func withoutContent(args []any) []any {
	kept := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Term, int:
			kept[i] = arg
		default:
			kept[i] = withheld{}
		}
	}
	return kept
}

// New makes an error with the code's usual fix. Users' text belongs in args, never in format.
func New(code Code, format string, args ...any) *Error {
	return &Error{
		Code:    code,
		Message: fmt.Sprintf(format, args...),
		Fix:     traits[code].usualFix,
		Reason:  fmt.Sprintf(format, withoutContent(args)...),
	}
}

// WithFix returns a copy that names this next step.
func (e *Error) WithFix(format string, args ...any) *Error {
	fixed := *e
	fixed.Fix = fmt.Sprintf(format, args...)
	return &fixed
}

func (e *Error) Error() string { return e.Message }

// From finds the Error in err, which must not be nil. Anything without a code is internal.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return New(Timeout, "The call ran out of time.")
	}
	return New(Internal, "Kairos failed unexpectedly: %v.", err)
}

// Is reports whether err has one of the codes.
func Is(err error, codes ...Code) bool { return err != nil && slices.Contains(codes, From(err).Code) }
