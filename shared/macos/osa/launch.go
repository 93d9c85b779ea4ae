package osa

import (
	"context"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/program"
)

// NewOpenableApp is NewApp for an app that Kairos may open unasked. On some Macs no event
// launches a closed app; a script that only reads is then run again, once the app is open.
func NewOpenableApp(name, bundleID string) *App {
	app := NewApp(name, bundleID)
	app.openable = true
	return app
}

// tryAgainIfGone runs a read once more if its app was quitting, and once more if it has to be opened.
func (s script) tryAgainIfGone(ctx context.Context, app *App, asked request, out any, first answer, err error) (answer, error) {
	last := first
	needsOpening := func() bool { return app.openable && last.lost(errNotRunning) }
	isOpened := needsOpening() && app.open(ctx) == nil
	// An app that is still quitting cannot be opened.
	mayBeQuitting := last.lost(errQuit) || (needsOpening() && !isOpened)
	if mayBeQuitting {
		again := asked
		again.AfterQuit = true
		last, err = s.exec(ctx, max(Remaining(ctx), leastTime), again, out)
		isOpened = needsOpening() && app.open(ctx) == nil
	}
	if isOpened {
		asked.Opened = true
		last, err = s.exec(ctx, max(Remaining(ctx), leastTime), asked, out)
	}
	return last, err
}

// open launches the app hidden and in the background.
func (a *App) open(ctx context.Context) error {
	began := time.Now()
	beganOnMac := clock.Now()
	_, err := program.Open.Output(ctx, nil, "-g", "-j", "-b", a.bundleID)
	SpendBudget(ctx, clock.Now().Sub(beganOnMac)-time.Since(began))
	return err
}
