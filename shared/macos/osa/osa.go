// Package osa runs Kairos' fixed JXA scripts. Data reaches them as JSON on stdin and never
// becomes code.
package osa

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/program"
	"kairos/shared/text/rawjson"
	"kairos/shared/turn"
)

//go:embed prelude.js
var prelude string

// Script is embedded source that defines main(input), with the types of its input and result.
type Script[In, Out any] struct{ script }

// script is what a Script and a Stream have in common.
type script struct {
	name    string
	sources []Source
	writes  bool
	// stoppable scripts are killed when their call is cancelled.
	stoppable bool
	// takePart is set for one run of a Stream.
	takePart func(line []byte) error
}

// Read declares a script that changes nothing. The sources follow prelude.js in order.
func Read[In, Out any](name string, sources ...Source) Script[In, Out] {
	return Script[In, Out]{script{name: name, sources: sources}}
}

// Write declares a script that can change the app. Once it has started, only its own refuse
// or a denied permission proves that it did not.
func Write[In, Out any](name string, sources ...Source) Script[In, Out] {
	return Script[In, Out]{script{name: name, sources: sources, writes: true}}
}

// StoppedOnCancel is for a script that leaves nothing at work when it is killed, such as a dialog.
func (s Script[In, Out]) StoppedOnCancel() Script[In, Out] {
	s.stoppable = true
	return s
}

// App is the queue of scripts for one app.
type App struct {
	name      string
	bundleID  string
	openable  bool
	turns     turn.Queue
	rest      time.Duration
	restUntil atomic.Int64
	writes    atomic.Int64
	// isFramework says that its scripts send the app no events.
	isFramework bool
	loan        loan
}

// Writes changes whenever a write script starts or ends.
func (a *App) Writes() int64 { return a.writes.Load() }

// NewApp makes the queue for an app that is scripted with Apple Events. Such an app serves
// one at a time and stays busy after a script was killed, so it is left alone for a while then.
func NewApp(name, bundleID string) *App {
	return &App{name: name, bundleID: bundleID, turns: turn.NewQueue(1), rest: 30 * time.Second}
}

// NewFramework makes the queue for scripts that send no Apple Events, and can overlap.
func NewFramework(name string) *App {
	return &App{name: name, isFramework: true, turns: turn.NewQueue(4)}
}

// NewFrameworkOf is NewFramework for one that holds an app's data. Background work gives way to that app.
func NewFrameworkOf(name, bundleID string) *App {
	app := NewFramework(name)
	app.bundleID = bundleID
	return app
}

// Run waits for the app's turn and runs the script in the time that ctx leaves.
func (s Script[In, Out]) Run(ctx context.Context, app *App, in In) (Out, error) {
	var out Out
	err := s.run(ctx, app, in, &out)
	return out, err
}

func (s script) run(ctx context.Context, app *App, in, out any) error {
	if !IsInBackground(ctx) {
		app.loan.note(false) // or the minute could end under this script
	}
	if app.turns.Take(ctx) != nil {
		return app.timedOut()
	}
	defer app.turns.Release()
	if wait := app.Resting(); wait > 0 {
		return fault.New(fault.Timeout, "%s is still busy with an earlier request.", fault.Term(app.name)).
			WithFix("Try again in %d seconds.", max(2, int(wait.Seconds())+1))
	}
	limit := Remaining(ctx)
	if limit < leastTime || ctx.Err() != nil {
		return app.timedOut()
	}
	grace, givesWay := ctx.Value(givesWayKey{}).(time.Duration)
	asked := request{Input: in, App: app.bundleID, GivesWay: givesWay && app.bundleID != "", GraceMS: grace.Milliseconds()}
	if IsInBackground(ctx) {
		if app.mightPrompt() {
			return errNotKnownToBePermitted
		}
		asked.OnlyIfRunning = !app.isFramework
	}
	asked.MayLaunch = app.openable && !asked.OnlyIfRunning
	unmark := func() {}
	if s.writes {
		unmark = MarkWriteStarted(ctx)
		app.writes.Add(1)
		defer app.writes.Add(1)
	}
	answer, err := s.exec(ctx, limit, asked, out)
	if !s.writes && !IsInBackground(ctx) && !app.isFramework {
		answer, err = s.tryAgainIfGone(ctx, app, asked, out, answer, err)
		app.loan.note(answer.Launched)
	}
	if answer.gaveWay() {
		meterOf(ctx).gaveWay.Store(true)
	}
	if err == nil && answer.Refused == nil && answer.Error == nil {
		app.notePermitted()
		return nil
	}
	failure := app.explain(s.name, answer, err)
	if answer.Refused != nil || failure.Code == fault.PermissionNeeded || answer.closed() || errors.Is(err, errNotStarted) {
		unmark()
	}
	if answer.Refused == nil {
		app.noteFailure(failure.Code)
	}
	if failure.Code == fault.Timeout && answer.Refused == nil {
		app.restUntil.Store(clock.Now().Add(app.rest).UnixMilli())
	}
	if !IsInBackground(ctx) {
		slog.Info("script failed", "script", s.name, "code", failure.Code, "reason", failure.Reason)
	}
	return failure
}

// leastTime is too little for osascript to start and do anything.
const leastTime = 500 * time.Millisecond

type request struct {
	Input    any   `json:"input"`
	BudgetMS int64 `json:"budget_ms"`
	// App is the bundle id that the rest is about.
	App string `json:"app,omitempty"`
	// AfterQuit waits for the app's process to end, and Opened for the one that was just opened.
	AfterQuit bool `json:"after_quit,omitempty"`
	Opened    bool `json:"opened,omitempty"`
	// OnlyIfRunning forbids opening the app. MayLaunch asks whether the script did.
	OnlyIfRunning bool `json:"only_if_running,omitempty"`
	MayLaunch     bool `json:"may_launch,omitempty"`
	// GivesWay and GraceMS come from GivingWay.
	GivesWay bool  `json:"gives_way,omitempty"`
	GraceMS  int64 `json:"grace_ms"`
}

type answer struct {
	// Result points to the caller's value, so that megabytes are decoded once and not copied.
	Result    any          `json:"result"`
	Refused   *fault.Error `json:"refused"`
	Error     *scriptError `json:"error"`
	ElapsedMS int64        `json:"elapsed_ms"`
	// Launched says that the app was opened for this script.
	Launched bool `json:"launched"`
}

var errNotStarted = errors.New("osascript could not be started")

func (s script) exec(ctx context.Context, limit time.Duration, asked request, out any) (answer, error) {
	// As a rule a cancelled call does not kill its script: the app would go on working all the same.
	parent := context.WithoutCancel(ctx)
	if s.stoppable {
		parent = ctx
	}
	run, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	source, err := assemble(s.sources)
	if err != nil {
		return answer{}, errors.Join(errNotStarted, err)
	}
	asked.BudgetMS = (limit - min(limit/5, 4*time.Second)).Milliseconds()
	began := time.Now()
	result := answer{Result: out}
	err = s.output(run, rawjson.Of(asked), source, &result)
	failure, ran := errors.AsType[*program.Failure](err)
	switch {
	case err == nil || errors.Is(err, errUnreadableOutput):
	case run.Err() != nil:
		result.Error = &scriptError{Number: errTimedOut}
		err = nil
	case ran:
		result.Error = parseStderr(failure)
		err = nil
	default:
		err = errors.Join(errNotStarted, err)
	}
	took := time.Duration(result.ElapsedMS) * time.Millisecond
	if result.Error != nil && result.Error.Number == errTimedOut {
		took = limit
	}
	Record(s.name, max(took, time.Since(began)))
	if result.Error != nil && !result.closed() && !result.gaveWay() {
		recordError(s.name, result.Error)
	}
	SpendBudget(ctx, took-time.Since(began))
	return result, err
}
