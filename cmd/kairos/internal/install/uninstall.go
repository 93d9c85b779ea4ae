package install

import (
	"context"
	"errors"
	"fmt"
	"os"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/launchd"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/macos/program"
)

// Uninstall removes all that it can and reports the rest. Attachments are the user's files
// and stay, also with purge.
func Uninstall(ctx context.Context, home paths.Home, purge bool) error {
	jobs := launchd.Jobs(launchd.All())
	if err := launchd.Unload(ctx, jobs...); err != nil {
		return fault.New(fault.Unavailable, "The agents could not be stopped: %v. Nothing was removed.", err)
	}
	var left error
	for _, job := range jobs {
		left = errors.Join(left, os.RemoveAll(job.PlistPath(home)))
	}
	fmt.Println("Stopped and removed the agents.")
	left = errors.Join(left, removeEntries(home))
	// tccutil needs the bundle to be there still. Without the id it would reset every app.
	if launchd.Bundle(home.Bundle()).Version() != "" {
		_, err := program.Tccutil.Output(ctx, nil, "reset", "All", launchd.BundleID)
		left = errors.Join(left, err)
	}
	if target, _ := os.Readlink(home.Link()); target == home.Binary(launchd.MainProgram) {
		left = errors.Join(left, os.Remove(home.Link()))
	}
	fresh, former := temporaryBundles(home)
	left = errors.Join(left, os.RemoveAll(home.Bundle()), os.RemoveAll(fresh), os.RemoveAll(former))
	fmt.Println("Removed Kairos.app, its permissions and the command.")
	left = errors.Join(left, os.RemoveAll(home.Caches()))
	if purge {
		left = errors.Join(left, os.RemoveAll(home.Data()), os.RemoveAll(home.Logs()))
		fmt.Println("Deleted the settings, the journal, the play log, note backups and logs. Saved attachments stay.")
	} else {
		fmt.Printf("Your settings, journal and play log stay in %s.\n", home.Data())
	}
	fmt.Println("Shortcuts can be deleted only by hand: in the Shortcuts app, delete those that start with “Kairos:”.")
	if left != nil {
		return fault.New(fault.NotApplied, "Some of Kairos is left:\n%v", left).WithFix("Remove that by hand.")
	}
	return nil
}

func removeEntries(home paths.Home) (left error) {
	for _, known := range append([]clientconfig.Client{clientconfig.Claude(home)}, clientconfig.Known...) {
		config, err := known.Read(home)
		if err != nil {
			fmt.Println("Warning:", fault.From(err).Message, "If it has a kairos entry, remove that by hand.")
		} else if config.Entry.Starts(home) {
			_, err = config.Write(nil)
			if err == nil {
				fmt.Println("Removed the entry from", config.Path)
			}
			left = errors.Join(left, err)
		}
	}
	return left
}
