package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

// step is one part of an installation. undo must cope with a do that got only halfway;
// cleanUp runs once every step has succeeded. Both may be nil.
type step struct {
	title    string
	do, undo func(context.Context) error
	cleanUp  func() error
}

// temporaryBundles names the bundle that is being built, and the one that it replaced.
func temporaryBundles(home paths.Home) (fresh, former string) {
	return home.Join("Applications/.Kairos-new.app"), home.Join("Applications/.Kairos-old")
}

// runSteps does all the steps or, taking them back in reverse, none. Control-C counts as a failure.
func runSteps(ctx context.Context, home paths.Home, steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	if err := os.MkdirAll(home.Data("run"), 0o700); err != nil {
		return failed("Make the data folder", err, nil)
	}
	lock := flock.New(home.InstallLock())
	if mine, err := lock.TryLock(); err != nil || !mine {
		return fault.New(fault.Conflict, "Another installer is running.").WithFix("Wait until it has finished.")
	}
	defer lock.Close()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	for i, s := range steps {
		screen.PrintTable([][]string{{fmt.Sprintf("[%d/%d]", i+1, len(steps)), s.title}})
		if err := errors.Join(s.do(ctx), ctx.Err()); err != nil {
			var stuck error
			for _, done := range slices.Backward(steps[:i+1]) {
				if done.undo != nil {
					stuck = errors.Join(stuck, done.undo(context.WithoutCancel(ctx)))
				}
			}
			return failed(s.title, err, stuck)
		}
	}
	for _, s := range steps {
		if s.cleanUp != nil {
			if err := s.cleanUp(); err != nil {
				screen.Println("Warning:", err)
			}
		}
	}
	return nil
}

func failed(title string, cause, stuck error) error {
	why := cause.Error()
	fix := "Remove the cause and run the installer again."
	if known, ok := errors.AsType[*fault.Error](cause); ok {
		why = known.Message
		fix = known.Fix
	}
	state := "What was installed before is as it was."
	if stuck != nil {
		state = fmt.Sprintf("Going back failed too (%v); run the installer again.", stuck)
	}
	return fault.New(fault.NotApplied, "The step “%s” failed: %s\n%s", title, why, state).WithFix("%s", fix)
}
