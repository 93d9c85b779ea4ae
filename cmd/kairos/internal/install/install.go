// Package install puts Kairos on a Mac, upgrades it and removes it.
package install

import (
	"context"
	"os"
	"slices"
	"syscall"

	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/cmd/kairos/internal/connect"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
	"kairos/shared/storage/signs"
	"kairos/shared/version"
)

// Options are the installer's flags. An empty one keeps the earlier answer.
type Options struct {
	Write, Apps, Confirm, MusicLog, Config, Sign string
	Background, Index, Menu, ReminderExtras      string
	// ByExtension adds no entry to a client, since the extension serves Claude.
	ByExtension bool
	DryRun      bool
	// Force switches an app off although a change in it is unsettled.
	Force bool
}

type installer struct {
	Options
	home paths.Home
	// source is the folder of the programs to install.
	source   string
	person   ask.Person
	settings config.Settings
	claude   *clientconfig.Config
	legacy   legacy
	// first is true without a settings file. Otherwise before holds the earlier answers.
	first  bool
	before []choice
	// withMenu and withClaude are answers that the settings do not hold.
	withMenu, withClaude bool
	// triesExtras says that Reminders' extras are to be switched on, if this Mac passes their test.
	triesExtras bool
	// clients are the others that the person wants connected.
	clients []connect.Setup
}

// Run installs the programs in source, or brings an installation in line with them and the options.
func Run(ctx context.Context, home paths.Home, source string, options Options, person ask.Person) error {
	in := &installer{Options: options, home: home, source: source, person: person}
	if err := in.prepare(ctx); err != nil {
		return err
	}
	work, err := in.plan(ctx)
	if err != nil {
		return err
	}
	steps := in.steps(work)
	in.printChangedSettings()
	if in.DryRun {
		screen.Println("A dry run: nothing is changed. The installer would:")
		for _, s := range steps {
			screen.Println("  -", s.title)
		}
		for _, setup := range in.clients {
			screen.Println("  - Connect", setup.Client.Title)
		}
		if in.triesExtras {
			screen.Println("  - Try Reminders' extras in a test list, and switch them on if they work")
		}
		screen.Println("  - Ask macOS for the permissions that are missing, add missing shortcuts, and check the result")
		return nil
	}
	if work.rebuild {
		screen.Printf("%s", in.promptNotice())
		if err := person.Proceed("Install now?", true); err != nil {
			return err
		}
	}
	if len(steps) == 0 {
		screen.Printf("Kairos %s is installed and current.\n", version.Number)
	}
	release, err := awaitSettled(ctx, home, in.leaving(), in.Force)
	if err != nil {
		return err
	}
	err = runSteps(ctx, home, steps)
	release()
	if err != nil {
		return err
	}
	if err := in.removeUnwantedIndexes(); err != nil {
		return err
	}
	if !in.withMenu {
		_ = os.RemoveAll(signs.Folder(home)) // if it stays, it costs a few small writes
	}
	in.connectClients()
	if err := clientconfig.GatherCopies(home); err != nil {
		screen.Println("Warning: an old copy of a client's file is left, and may hold tokens:", err)
	}
	in.finish(ctx, work)
	err = in.tryReminderExtras(ctx)
	in.printLastLines(work)
	return err
}

// prepare finds everything that would stop the installation before anything is changed.
func (in *installer) prepare(ctx context.Context) (err error) {
	if _, _, err := checkup.MacOS(ctx); err != nil {
		return err
	}
	if in.home == "" {
		return fault.New(fault.InvalidInput, "HOME is not set.").WithFix("Run the installer in Terminal, as yourself.")
	}
	// What root made in the home folder, the user could neither use nor install over.
	if folder, err := os.Stat(string(in.home)); err == nil && os.Geteuid() == 0 && folder.Sys().(*syscall.Stat_t).Uid != 0 {
		return fault.New(fault.NotAllowed, "Kairos is installed for one user, not for root.").WithFix("Run the installer again without sudo.")
	}
	if err := paths.CheckSocket(in.home.Socket()); err != nil {
		return fault.New(fault.Unsupported, "The home folder's path is too long: %v.", err).WithFix("Install from an account with a shorter name.")
	}
	if _, err := connections.Load(in.home); err != nil {
		return err
	}
	claude := clientconfig.Claude(in.home)
	if in.Config != "" {
		claude.File = in.Config
	}
	if in.claude, err = claude.Read(in.home); err != nil {
		return err
	}
	in.legacy = findLegacy(in.home, in.claude.Entry)
	return in.chooseSettings()
}

func (in *installer) promptNotice() string {
	text := "\nWhat macOS will do:\n" +
		"  - It shows \"Background Items Added\" for kairos. Leave it switched on: those are Kairos' agents.\n" +
		"  - It asks, once for each app, whether Kairos may use it. Choose Allow, or Allow Full Access.\n"
	if slices.Contains(in.settings.Apps, "notes") {
		text += "  - Shortcuts may offer three shortcuts for Notes. Click Add Shortcut for each.\n"
	}
	if _, err := os.Stat(in.home.Bundle()); err == nil && in.identity() == adHoc {
		text += "  - It takes an upgraded Kairos for a new app and asks again, unless you sign with --sign.\n"
	}
	return text + "Kairos never needs Full Disk Access.\n\n"
}

// finish cannot fail the installation. The health check at its end names whatever is left to do.
func (in *installer) finish(ctx context.Context, w work) {
	terminal := client.New(in.home, connections.Terminal)
	defer terminal.Close()
	in.askPermissions(ctx, terminal, in.appsToPermit(w))
	if slices.Contains(in.settings.Apps, "notes") {
		setUpShortcuts(ctx, in.home)
	}
	screen.Println("\nHealth check:")
	checkup.PrintTrouble(checkup.Run(ctx, terminal, nil))
	screen.Printf("%s", in.legacy.leftoversNotice())
}
