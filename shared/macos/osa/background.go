package osa

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

type backgroundKey struct{}

// InBackground marks work that nobody is waiting for. Its scripts fail with app_not_running rather
// than open their app, and with permission_needed where they might raise a prompt.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsInBackground reports whether the context is that of such work.
func IsInBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

type givesWayKey struct{}

// GivingWay has scripts stop, also between their events, while the user is working in their app
// or the Mac is in Low Power Mode. Each may first run for the time of grace.
func GivingWay(ctx context.Context, grace time.Duration) context.Context {
	return context.WithValue(ctx, givesWayKey{}, grace)
}

// GaveWay reports that a script has stopped for that reason, since WithScriptTracking.
func GaveWay(ctx context.Context) bool { return meterOf(ctx).gaveWay.Load() }

var countScript = Read[[]any, int]("count", From(&scripts, "count"))

// Counter counts the elements at a path of names and positions, with one event. It opens no app.
func (a *App) Counter(path ...any) func(context.Context) (int, error) {
	return func(ctx context.Context) (int, error) { return countScript.Run(ctx, a, path) }
}

var errNotKnownToBePermitted = fault.New(fault.PermissionNeeded, "No call has reached the app yet, so macOS might ask for permission.")

// A script cannot learn whether an Apple Event would raise a prompt. So background work waits
// until a call's script has got through, and a file keeps that fact over restarts.
func (a *App) permittedFile() string {
	return paths.Current().Data("run", strings.ToLower(a.name)+".permitted")
}

// ForgetPermissions is for a bundle that was built anew, which macOS may take for another app.
func ForgetPermissions(home paths.Home) {
	marks, _ := fs.Glob(os.DirFS(home.Data("run")), "*.permitted")
	for _, mark := range marks {
		_ = os.Remove(home.Data("run", mark)) // one that stays costs a prompt that nobody asked for
	}
}

// mightPrompt is false for a framework, whose scripts read its status first.
func (a *App) mightPrompt() bool {
	if a.isFramework {
		return false
	}
	_, err := os.Stat(a.permittedFile())
	return err != nil
}

// notePermitted does without the file if it cannot be written: there is then no background work.
func (a *App) notePermitted() {
	if a.mightPrompt() {
		_ = os.WriteFile(a.permittedFile(), nil, 0o600)
	}
}

// noteFailure takes a timeout for a prompt that nobody answered, since the two look the same.
func (a *App) noteFailure(code fault.Code) {
	if code == fault.PermissionNeeded || code == fault.Timeout {
		_ = os.Remove(a.permittedFile())
	}
}
