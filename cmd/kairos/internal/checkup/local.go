package checkup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"kairos/cmd/kairos/internal/hosts"
	"kairos/launchd"
	"kairos/shared/fault"
	"kairos/shared/health"
	"kairos/shared/paths"
	"kairos/shared/program"
	"kairos/shared/version"
)

// MacOS returns the system's version, and an error if Kairos cannot run on it.
func MacOS(ctx context.Context) (string, error) {
	out, err := program.SwVers.Output(ctx, nil, "-productVersion")
	if err != nil {
		return "", fault.New(fault.Unsupported, "This is not a Mac: sw_vers gave no version.").
			WithFix("Kairos needs macOS 14 or later. Elsewhere, `make demo` shows it in a simulated Mac.")
	}
	number := strings.TrimSpace(string(out))
	major, _, _ := strings.Cut(number, ".")
	if n, _ := strconv.Atoi(major); n < 14 {
		return number, fault.New(fault.Unsupported, "This is macOS %s, and Kairos needs 14 or later.", number).
			WithFix("Update macOS in System Settings > General > Software Update.")
	}
	return number, nil
}

func macOS(ctx context.Context) health.Check {
	number, err := MacOS(ctx)
	return own("macos", "macOS "+number+".", err)
}

// bundle also returns the installed version, which is empty without a bundle.
func bundle(ctx context.Context, home paths.Home) (health.Check, string) {
	const reinstall = "Run ./install.sh again, from a download or a checkout of Kairos."
	app := launchd.Bundle(home.Bundle())
	installed := app.Version()
	if installed == "" {
		return own("bundle", "", fault.New(fault.Unavailable, "%s is missing.", app).WithFix(reinstall)), ""
	}
	if err := app.Verify(ctx); err != nil {
		return own("bundle", "", fault.New(fault.Unavailable, "The signature of %s is broken, so macOS will withhold its permissions.", app).WithFix(reinstall)), installed
	}
	finding := own("bundle", "Kairos "+installed+" is installed and signed.", nil)
	if installed != version.Number {
		finding.Status, finding.Detail = health.Warning, fmt.Sprintf("Kairos %s is installed, but this client still runs %s.", installed, version.Number)
		finding.Fix = "Quit the client and reopen it."
	}
	return finding, installed
}

// Exposed lists what others than the user could open among Kairos' own files.
func Exposed(home paths.Home) (exposed []string) {
	roots := []string{home.Data("keys"), home.Data("run"), home.Data("backups", "notes"), home.Logs()}
	singles, _ := filepath.Glob(strings.NewReplacer("[", `\[`, "*", `\*`, "?", `\?`).Replace(home.Data()) + "/*/playlog.db*")
	singles = append(singles, home.Data(), home.Settings(), home.Connections(), home.Journal(), home.Journal()+"-wal")
	note := func(path string) {
		if file, err := os.Stat(path); err == nil && file.Mode()&0o077 != 0 {
			exposed = append(exposed, path)
		}
	}
	for _, path := range singles {
		note(path)
	}
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			note(path)
			return nil
		})
	}
	return exposed
}

func fileModes(home paths.Home) health.Check {
	var err error
	if exposed := Exposed(home); exposed != nil {
		err = fault.New(fault.NotAllowed, "Other users of this Mac may be able to read %s (%d in all).", exposed[0], len(exposed)).
			WithFix("Run `kairos install`, which makes them private again.")
	}
	return own("file modes", "Kairos' files are private.", err)
}

func claudeEntry(home paths.Home) health.Check {
	config, err := hosts.Claude(home).Read(home)
	finding := own("claude entry", "Claude's configuration starts this Kairos.", err)
	if err == nil && !config.Entry.Starts(home) {
		// Someone who uses only other clients has no problem.
		finding.Status, finding.Detail = health.Warning, "Claude's configuration has no entry for Kairos."
		if config.Entry != nil {
			finding.Status, finding.Detail = health.Problem, "Claude's kairos entry starts another program."
		}
		finding.Fix = "Quit Claude, which can write its old copy back, and run `kairos connect claude`."
	}
	return finding
}
