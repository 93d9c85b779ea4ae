package install

import (
	"context"
	"time"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/screen"
	"kairos/services/notes/shortcuts"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
)

const (
	signAttempts = 6
	// addPatience is how long a person gets to add the shortcuts.
	addPatience = 2 * time.Minute
)

// setUpShortcuts only warns of a failure, since Notes works without them.
func setUpShortcuts(ctx context.Context, home paths.Home) {
	if err := addShortcuts(ctx, home); err != nil {
		screen.Printf("Warning: the shortcuts for Notes are not set up: %v\n", err)
		screen.Println("Until they are, notes get no real headings or checklists. Signing them needs iCloud and the internet; run `kairos install` again.")
	}
}

func addShortcuts(ctx context.Context, home paths.Home) error {
	_, macOS, err := checkup.MacOS(ctx)
	if err != nil || macOS < shortcuts.OldestMacOS {
		return err
	}
	installed, err := shortcuts.ReadLibrary(ctx, home, macOS)
	if err != nil {
		return err
	}
	// Opening these again would only add another copy.
	for _, name := range installed.Duplicated {
		screen.Printf("The shortcut “%s” is there more than once. Delete every copy in the Shortcuts app, then run `kairos install` again.\n", name)
	}
	for _, name := range installed.Outdated {
		screen.Printf("The shortcut “%s” was made for another macOS. Delete it in the Shortcuts app, then run `kairos install` again.\n", name)
	}
	if len(installed.Missing) == 0 {
		return nil
	}
	screen.Println("\nClick Add Shortcut in the Shortcuts app, once for each of these:")
	for _, name := range installed.Missing {
		screen.Println("  " + name)
		if err := offerShortcut(ctx, home, name, macOS); err != nil {
			return err
		}
	}
	screen.Println("When one first asks whether it may use Notes, choose Always Allow.")
	// Also with --yes, someone at the terminal has to click.
	if ask.Present(false).Here() {
		return awaitShortcuts(ctx, home, macOS)
	}
	return nil
}

// offerShortcut signs several times if need be, since that fails at random.
func offerShortcut(ctx context.Context, home paths.Home, name string, macOS int) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	err := shortcuts.Sign(ctx, home, name, macOS)
	for attempt := 1; err != nil && attempt < signAttempts && ctx.Err() == nil; attempt++ {
		time.Sleep(time.Duration(attempt) * 300 * time.Millisecond)
		err = shortcuts.Sign(ctx, home, name, macOS)
	}
	if err == nil {
		_, err = program.Open.Output(ctx, nil, shortcuts.Path(home, name))
	}
	return err
}

func awaitShortcuts(ctx context.Context, home paths.Home, macOS int) error {
	screen.Println("Waiting up to two minutes for them…")
	for deadline := time.Now().Add(addPatience); time.Now().Before(deadline); time.Sleep(time.Second) {
		if installed, err := shortcuts.ReadLibrary(ctx, home, macOS); err != nil || len(installed.Missing) == 0 {
			return err
		}
	}
	screen.Println("They are not all there yet. You can still add them, or run `kairos install` again later.")
	return nil
}
