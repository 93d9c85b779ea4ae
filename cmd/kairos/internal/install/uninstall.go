package install

import (
	"context"
	"errors"
	"os"
	"slices"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/screen"
	"kairos/launchd"
	"kairos/services/journal"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
)

// Uninstall removes all that it can and reports the rest. Attachments are the user's files
// and stay, also with purge.
func Uninstall(ctx context.Context, home paths.Home, purge, force bool) error {
	release, err := awaitSettled(ctx, home, launchd.Installed(home), force)
	if err != nil {
		return err
	}
	defer release()
	if err := launchd.Unload(ctx, launchd.All()...); err != nil {
		return fault.New(fault.Unavailable, "The agents could not be stopped: %v. Nothing was removed.", err)
	}
	var left error
	for _, agent := range launchd.All() {
		left = errors.Join(left, os.RemoveAll(agent.PlistPath(home)))
	}
	screen.Println("Stopped and removed the agents.")
	left = errors.Join(left, removeEntries(home), clientconfig.GatherCopies(home))
	if bundle := launchd.Bundle(home.Bundle()); bundle.Version() != "" {
		left = errors.Join(left, bundle.ResetPermissions(ctx))
	}
	osa.ForgetPermissions(home)
	if target, _ := os.Readlink(home.Link()); target == home.Binary(launchd.MainProgram) {
		left = errors.Join(left, os.Remove(home.Link()))
	}
	fresh, former := temporaryBundles(home)
	left = errors.Join(left, os.RemoveAll(home.Bundle()), os.RemoveAll(fresh), os.RemoveAll(former))
	screen.Println("Removed Kairos.app, its permissions and the command.")
	hadExtension := clientconfig.ExtensionWasUsed(home)
	left = errors.Join(left, os.RemoveAll(home.Caches()), os.RemoveAll(home.ExtensionMark()))
	if purge {
		left = errors.Join(left, purgeData(home), os.RemoveAll(home.Logs()))
	} else {
		screen.Printf("Your settings, journal and play log stay in %s.\n", home.Data())
	}
	screen.Println("Shortcuts can be deleted only by hand: in the Shortcuts app, delete those that start with “Kairos:”.")
	if hadExtension {
		screen.Println("If Claude still has the extension Kairos, remove it in Claude's settings: it would install Kairos again at its next start.")
	}
	if left != nil {
		return fault.New(fault.NotApplied, "Some of Kairos is left:\n%v", left).WithFix("Remove that by hand.")
	}
	return nil
}

// purgeData keeps the note backups if one of them may be all that is left of a text.
func purgeData(home paths.Home) error {
	unsettled, undecided, unknown := journal.Unfinished(home)
	needed := slices.DeleteFunc(slices.Concat(unsettled, undecided), func(e change.Entry) bool { return e.Backup == "" })
	_, noBackups := os.Stat(home.Data("backups"))
	if noBackups != nil || (unknown == nil && len(needed) == 0) {
		screen.Println("Deleted the settings, the journal, the play log, note backups, the copies of clients' files and logs. Saved attachments stay.")
		return os.RemoveAll(home.Data())
	}
	files, left := os.ReadDir(home.Data())
	for _, file := range files {
		if file.Name() != "backups" {
			left = errors.Join(left, os.RemoveAll(home.Data(file.Name())))
		}
	}
	screen.Println("Deleted the settings, the journal, the play log, the copies of clients' files and logs. Saved attachments stay.")
	screen.Printf("The note backups stay in %s, since a note's text may exist nowhere else.\n", home.Data("backups"))
	for _, entry := range needed {
		screen.Println("  Look at", entry.Backup)
	}
	return left
}

func removeEntries(home paths.Home) (left error) {
	for _, known := range clientconfig.Everywhere(home) {
		config, err := known.Read(home)
		if err != nil {
			screen.Println("Warning:", fault.From(err).Message, "If it has a kairos entry, remove that by hand.")
		} else if config.Entry.Starts(home) {
			_, err = config.Write(nil)
			if err == nil {
				screen.Println("Removed the entry from", config.Path)
			}
			left = errors.Join(left, err)
		}
	}
	return left
}
