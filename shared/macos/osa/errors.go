package osa

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// Apple Event errors are told apart by number, since their words follow the system's language.
const (
	errGaveWay      = -128
	errNotRunning   = -600
	errQuit         = -609
	errTimedOut     = -1712
	errNoGUI        = -1713
	errBadIndex     = -1719
	errNoSuchObject = -1728
	errNotPermitted = -1743
	errNotAsked     = -1744
	errUnreachable  = -10810
)

type scriptError struct {
	Number  int    `json:"number"`
	Message string `json:"message"`
}

// closed reports that the script found the app closed, before sending it anything.
func (a answer) closed() bool {
	return a.Error != nil && a.Error.Number == errNotRunning && a.Error.Message == "closed"
}

// gaveWay reports that background work stopped, since the app is in use.
func (a answer) gaveWay() bool {
	return a.Error != nil && a.Error.Number == errGaveWay && a.Error.Message == "in use"
}

// lost reports that the app was not there for an event. It is false for a script that chose to leave it closed.
func (a answer) lost(number int) bool {
	return a.Error != nil && a.Error.Number == number && !a.closed()
}

var errorNumber = lazy.Regexp(`\((-\d+)\)$`)

func parseStderr(failure *program.Failure) *scriptError {
	if match := errorNumber().FindStringSubmatch(failure.Stderr); match != nil {
		number, _ := strconv.Atoi(match[1])
		return &scriptError{number, failure.Stderr}
	}
	const signalled = 128 // a wrapper, such as the simulator's, gives a signal as a status above this
	how := "status " + strconv.Itoa(failure.Status)
	signal := failure.Signal
	if failure.Status > signalled {
		signal = syscall.Signal(failure.Status - signalled)
	}
	if signal != 0 {
		how = fmt.Sprintf("signal %d (%v)", int(signal), signal)
	}
	return &scriptError{Message: strings.TrimSuffix("osascript crashed with "+how+": "+failure.Stderr, ": ")}
}

func (a *App) timedOut() *fault.Error {
	return fault.New(fault.Timeout, "%s did not answer in time.", fault.Term(a.name))
}

func (a *App) explain(script string, result answer, err error) *fault.Error {
	if err != nil {
		return fault.New(fault.Internal, "The script "+script+" gave no answer: %v.", err)
	}
	if refused := result.Refused; refused != nil {
		refusal := fault.New(refused.Code, "%s", refused.Message)
		refusal.Reason = refused.Message
		if refused.Fix != "" {
			refusal.Fix = refused.Fix
		}
		return refusal
	}
	if result.gaveWay() {
		return fault.New(fault.Unavailable, "%s is in use, so background work waits.", fault.Term(a.name))
	}
	switch number := result.Error.Number; number {
	case errNotPermitted:
		return fault.New(fault.PermissionNeeded, "macOS denies Kairos control of %s.", fault.Term(a.name)).
			WithFix("Switch on %s under Kairos in System Settings > Privacy & Security > Automation.", a.name)
	case errNotAsked:
		return fault.New(fault.PermissionNeeded, NotAskedWords+" whether Kairos may control %s.", fault.Term(a.name)).
			WithFix("Open %s, run `kairos install`, and answer the prompt.", a.name)
	case errNotRunning, errQuit, errUnreachable:
		return fault.New(fault.AppNotRunning, "%s is not running, and Kairos does not open it unasked.", fault.Term(a.name)).
			WithFix("Open %s and call again.", a.name)
	case errTimedOut:
		return a.timedOut().WithFix("If macOS shows a permission prompt, answer it. Otherwise try again in half a minute.")
	case errNoGUI:
		return fault.New(fault.Unavailable, "Nobody is logged in at the Mac's screen.")
	case errNoSuchObject, errBadIndex:
		return fault.New(fault.NotFound, "%s does not have that item, or no longer.", fault.Term(a.name))
	default:
		return fault.New(fault.Internal, a.name+" failed in the script "+script+" with error "+strconv.Itoa(number)+": %s", safetext.Line(result.Error.Message, 200))
	}
}
