package install

import (
	"cmp"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/version"
)

// askQuestions asks about all that no flag has settled.
func (in *installer) askQuestions() error {
	screen.Println(screen.Bold.Of("Kairos " + version.Number))
	screen.Println("Return takes the answer in brackets. `kairos install` changes any of them later.")
	for _, question := range []func() error{
		in.askAboutReading, in.askAboutWriting, in.askAboutDialog, in.askAboutPlayLog, in.askAboutIndex, in.askAboutMenu, in.offerClients,
	} {
		if err := question(); err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) askAboutReading() error {
	if in.Apps != "" {
		return nil
	}
	return in.askForApps("\nWhich apps may Kairos read?", &in.settings.Apps, access.Apps)
}

func (in *installer) askAboutWriting() error {
	writable := list.Common(access.WritableApps, in.settings.Apps)
	if in.Write != "" || len(writable) == 0 {
		return nil
	}
	screen.Println("\nKairos only reads, unless you let it change an app. It logs every change, and previews and can undo nearly all edits and deletions.")
	return in.askForApps("Which apps may it change?", &in.settings.Write, writable)
}

func (in *installer) askForApps(question string, apps *[]string, valid []string) error {
	chosen := list.Common(*apps, valid)
	usual := cmp.Or(strings.Join(chosen, ","), "none")
	if slices.Equal(chosen, valid) {
		usual = access.All
	}
	return in.person.Text(question+" ("+strings.Join(valid, ", ")+", all or none)", usual, func(list string) (err error) {
		*apps, err = config.ParseApps(list, valid)
		return err
	})
}

func (in *installer) askAboutDialog() error {
	if in.Confirm != "" || len(in.settings.Write) == 0 {
		return nil
	}
	screen.Println("\nA preview relies on the AI to ask you. A dialog on this Mac does not: no change is made until you click Allow.")
	hadDialog := in.settings.Confirm == config.ConfirmDialog
	wanted, err := in.person.YesNo("Confirm every change in a dialog?", hadDialog)
	if wanted {
		in.settings.Confirm = config.ConfirmDialog
	} else if hadDialog {
		in.settings.Confirm = config.ConfirmOn
	}
	return err
}

func (in *installer) askAboutPlayLog() (err error) {
	if in.MusicLog != "" || !slices.Contains(in.settings.Apps, "music") {
		return nil
	}
	screen.Println("\nMusic keeps only total play counts. Kairos can note them every hour, on this Mac, to build a listening history.")
	in.settings.MusicLog, err = in.person.YesNo("Keep the play log?", in.settings.MusicLog)
	return err
}

func (in *installer) askAboutMenu() (err error) {
	if in.Menu != "" {
		return nil
	}
	screen.Println("\nA menu bar item shows what Kairos has changed, undoes it, and pauses it with one click.")
	in.withMenu, err = in.person.YesNo("Show Kairos in the menu bar?", in.withMenu || in.first)
	return err
}
