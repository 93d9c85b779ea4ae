package install

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"kairos/services/notes/shortcuts"
	"kairos/shared/config"
	"kairos/shared/paths"
	"kairos/shared/program"
)

const (
	signAttempts = 6
	// addPatience is how long a person gets to add the shortcuts.
	addPatience = 2 * time.Minute
)

// setUpApps does what single apps need beyond their agent, once the agents answer. Notes works
// without its shortcuts, so a failure is a warning.
func setUpApps(ctx context.Context, home paths.Home, settings config.Settings, out io.Writer) error {
	if !slices.Contains(settings.Apps, "notes") {
		return nil
	}
	if err := setUpShortcuts(ctx, home, out); err != nil {
		fmt.Fprintf(out, "Warning: the shortcuts for Notes are not set up: %v\n", err)
		fmt.Fprintln(out, "Until they are, notes get no real headings or checklists. Signing them needs iCloud and the internet; run `kairos install` again.")
	}
	return nil
}

func setUpShortcuts(ctx context.Context, home paths.Home, out io.Writer) error {
	version, err := program.SwVers.Output(ctx, nil, "-productVersion")
	if err != nil {
		return err
	}
	major, _, _ := strings.Cut(strings.TrimSpace(string(version)), ".")
	macOS, err := strconv.Atoi(major)
	if err != nil || macOS < shortcuts.OldestMacOS {
		return err
	}
	survey, err := shortcuts.Look(ctx, home, macOS)
	if err != nil {
		return err
	}
	// Opening these again would only add another copy.
	for _, name := range survey.Duplicated {
		fmt.Fprintf(out, "The shortcut “%s” is there more than once. Delete every copy in the Shortcuts app, then run `kairos install` again.\n", name)
	}
	for _, name := range survey.Outdated {
		fmt.Fprintf(out, "The shortcut “%s” was made for another macOS. Delete it in the Shortcuts app, then run `kairos install` again.\n", name)
	}
	if len(survey.Missing) == 0 {
		return nil
	}
	fmt.Fprintln(out, "Click Add Shortcut in the Shortcuts app, once for each of these:")
	for _, name := range survey.Missing {
		fmt.Fprintln(out, "  "+name)
		if err := offerShortcut(ctx, home, name, macOS); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "When one first asks whether it may use Notes, choose Always Allow.")
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return awaitShortcuts(ctx, home, macOS, out)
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

func awaitShortcuts(ctx context.Context, home paths.Home, macOS int, out io.Writer) error {
	fmt.Fprintln(out, "Waiting up to two minutes for them…")
	for deadline := time.Now().Add(addPatience); time.Now().Before(deadline); time.Sleep(time.Second) {
		if survey, err := shortcuts.Look(ctx, home, macOS); err != nil || len(survey.Missing) == 0 {
			return err
		}
	}
	fmt.Fprintln(out, "They are not all there yet. You can still add them, or run `kairos install` again later.")
	return nil
}
