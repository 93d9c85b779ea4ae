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

// needsOpening is false for a script that chose to leave the app closed.
func (a *App) needsOpening(result answer) bool {
	return a.openable && result.Error != nil && result.Error.Number == errNotRunning && !result.closed()
}

// open launches the app hidden and in the background.
func (a *App) open(ctx context.Context) error {
	began := time.Now()
	beganOnMac := clock.Now()
	_, err := program.Open.Output(ctx, nil, "-g", "-j", "-b", a.bundleID)
	SpendBudget(ctx, clock.Now().Sub(beganOnMac)-time.Since(began))
	return err
}
