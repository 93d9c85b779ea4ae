package cli

import (
	"context"
	"os"
	"path/filepath"

	"kairos/cmd/kairos/internal/agents"
	"kairos/cmd/kairos/internal/ask"
	"kairos/cmd/kairos/internal/install"
	"kairos/shared/fault"
)

type installCmd struct {
	Write          *string `placeholder:"LIST" help:"The apps that may be changed: ${writable_apps}, all or none."`
	Apps           string  `placeholder:"LIST" help:"The apps to switch on: ${apps} or all."`
	Confirm        string  `placeholder:"on|off|dialog" help:"Preview changes first, act at once, or ask in a macOS dialog."`
	MusicLog       string  `placeholder:"on|off" help:"Keep a listening history."`
	Background     string  `placeholder:"on|off" help:"Keep answers ready while a client is in use."`
	Index          string  `placeholder:"memory|disk" help:"Where the index of Mail and Notes is kept."`
	Menu           string  `placeholder:"on|off" help:"Show Kairos in the menu bar."`
	ReminderExtras string  `placeholder:"on|off" help:"Flags, tags and subtasks, through a private framework. They are tried in a test list first."`
	Config         string  `placeholder:"FILE" type:"path" help:"Claude's configuration, if it is not in its usual place."`
	Sign           string  `placeholder:"IDENTITY" help:"Sign with this certificate, so that permissions survive upgrades."`
	DryRun         bool    `help:"Say what would be done, and change nothing."`
	Force          bool    `help:"Switch an app off although a change in it is not settled."`
	Yes            bool    `short:"y" help:"Ask nothing: earlier answers stand, and the rest is read only."`
}

func (installCmd) Help() string {
	return `Examples:

	kairos install --write calendar,reminders
	kairos install --confirm dialog --music-log on`
}

func (c installCmd) Run(s session) error {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return err
	}
	options := install.Options{
		Apps: c.Apps, Confirm: c.Confirm, MusicLog: c.MusicLog, Background: c.Background, Index: c.Index, Menu: c.Menu, ReminderExtras: c.ReminderExtras,
		Config: c.Config, Sign: c.Sign, DryRun: c.DryRun, Force: c.Force,
	}
	if c.Write != nil {
		options.Write = "none," + *c.Write // an empty list means none, not "as before"
	}
	return install.Run(s, s.home, filepath.Dir(self), options, ask.Present(c.Yes))
}

type uninstallCmd struct {
	Purge bool `help:"Also delete the settings, the journal, the play log and note backups."`
	Force bool `help:"Go on although a change is not settled. Note backups are kept then."`
	Yes   bool `short:"y" help:"Do not ask."`
}

func (c uninstallCmd) Run(s session) error {
	person := ask.Present(c.Yes)
	question := "Remove Kairos? Its settings, journal and play log stay."
	if c.Purge {
		question = "Remove Kairos and delete its data? The play log exists nowhere else."
		if !person.Here() && !c.Yes {
			return fault.New(fault.NotAllowed, "--purge deletes the play log and the journal for good.").WithFix("Add --yes if you mean it.")
		}
	}
	if err := person.Proceed(question, false); err != nil {
		return err
	}
	return install.Uninstall(s, s.home, c.Purge, c.Force)
}

// permitCmd is what the installer has open run, when macOS does not prompt for an agent.
type permitCmd struct {
	App string `arg:""`
}

func (c permitCmd) Run(s session) error {
	ctx, cancel := context.WithTimeout(s, install.PromptTime)
	defer cancel()
	for _, service := range agents.Workers() {
		if service.Name == c.App && service.Permit != nil {
			return service.Permit(ctx)
		}
	}
	return fault.New(fault.InvalidInput, "There is no app called %q.", c.App)
}
