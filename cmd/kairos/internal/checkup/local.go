package checkup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/launchd"
	"kairos/shared/api/health"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
	"kairos/shared/policy/connections"
	"kairos/shared/version"
)

// MacOS returns the system's version, and an error if Kairos cannot run on it.
func MacOS(ctx context.Context) (number string, major int, err error) {
	out, err := program.SwVers.Output(ctx, nil, "-productVersion")
	if err != nil {
		return "", 0, fault.New(fault.Unsupported, "This is not a Mac: sw_vers gave no version.").
			WithFix("Kairos needs macOS 14 or later. Elsewhere, `make demo` in a clone of its source shows it in a simulated Mac.")
	}
	number = strings.TrimSpace(string(out))
	first, _, _ := strings.Cut(number, ".")
	major, _ = strconv.Atoi(first)
	if major < 14 {
		return number, major, fault.New(fault.Unsupported, "This is macOS %s, and Kairos needs 14 or later.", number).
			WithFix("Update macOS in System Settings > General > Software Update.")
	}
	return number, major, nil
}

func checkMacOS(ctx context.Context) health.Check {
	number, _, err := MacOS(ctx)
	return ownCheck("macos", "macOS "+number+".", err)
}

// checkBundle also returns the installed version, which is empty without a bundle.
func checkBundle(ctx context.Context, home paths.Home) (health.Check, string) {
	const reinstall = "Download Kairos again, and run the install.sh that comes with it."
	app := launchd.Bundle(home.Bundle())
	installed := app.Version()
	if installed == "" {
		return ownCheck("bundle", "", fault.New(fault.Unavailable, "%s is missing.", app).WithFix(reinstall)), ""
	}
	if err := app.Verify(ctx); err != nil {
		return ownCheck("bundle", "", fault.New(fault.Unavailable, "The signature of %s is broken, so macOS will withhold its permissions.", app).WithFix(reinstall)), installed
	}
	finding := ownCheck("bundle", "Kairos "+installed+" is installed and signed.", nil)
	if installed != version.Number {
		finding.Status = health.Warning
		finding.Detail = fmt.Sprintf("Kairos %s is installed, but this client still runs %s.", installed, version.Number)
		finding.Fix = "Quit the client and reopen it."
	}
	return finding, installed
}

// Exposed lists what others than the user could open among Kairos' own files.
func Exposed(home paths.Home) (exposed []string) {
	roots := []string{home.Data("keys"), home.Data("run"), home.Data("backups", "notes"), clientconfig.CopiesFolder(home), home.Logs()}
	singles := []string{home.Data(), home.Settings(), home.Connections(), home.RemoteAccess()}
	for _, database := range []string{home.Journal(), home.Data("music", "playlog.db")} {
		singles = append(singles, database, database+"-wal")
	}
	note := func(path string) {
		// Finder leaves its own file in any folder that is opened.
		if file, err := os.Stat(path); err == nil && file.Mode()&0o077 != 0 && file.Name() != ".DS_Store" {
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

func checkFileModes(home paths.Home) health.Check {
	var err error
	if exposed := Exposed(home); exposed != nil {
		err = fault.New(fault.NotAllowed, "Other users of this Mac may be able to read %s (%d in all).", exposed[0], len(exposed)).
			WithFix("Run `kairos install`, which makes them private again.")
	}
	return ownCheck("file modes", "Kairos' files are private.", err)
}

// checkKeys checks the caller's key, and from the terminal that of every connection.
func checkKeys(c *client.Client) health.Check {
	file, err := connections.Load(c.Home)
	if err != nil {
		return skipped("key")
	}
	for _, one := range file.Connections {
		if (one.Name == c.Name || c.Name == connections.Terminal) && !one.HasKey(c.Home) {
			return ownCheck("key", "", fault.New(fault.NotAllowed, "The key of the connection %s is missing, or is not the one that it is known by.", one.Name).
				WithFix("Run `kairos install`, which mends that, and reopen the client."))
		}
	}
	return ownCheck("key", "The keys are in place.", nil)
}
