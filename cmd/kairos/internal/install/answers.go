package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
)

// chooseSettings takes, in rising order: the defaults, Kairos 1.0's settings, the earlier
// answers, and the flags or the person's answers.
func (in *installer) chooseSettings() (err error) {
	in.settings, err = config.Load(in.home)
	first := errors.Is(err, config.ErrNotInstalled)
	if first {
		in.settings = config.Default()
		err = in.legacy.carryOver(&in.settings)
	}
	if err != nil {
		return err
	}
	s := &in.settings
	setWrite := func(list string) (err error) {
		s.Write, err = config.ParseApps(list, access.WritableApps)
		return err
	}
	if in.Apps != "" {
		if s.Apps, err = config.ParseApps(in.Apps, access.Apps); err != nil {
			return badFlag("--apps", err)
		}
	}
	if in.Write != "" {
		if err := setWrite(in.Write); err != nil {
			return badFlag("--write", err)
		}
	}
	s.Confirm = cmp.Or(config.Confirm(strings.ToLower(in.Confirm)), s.Confirm)
	if !s.Confirm.Valid() {
		return badFlag("--confirm", "must be on, off or dialog")
	}
	switch strings.ToLower(in.MusicLog) {
	case "on", "off":
		s.MusicLog = strings.EqualFold(in.MusicLog, "on")
	case "":
	default:
		return badFlag("--music-log", "must be on or off")
	}

	if err := in.applyIndexFlags(); err != nil {
		return err
	}

	// Someone who changes a setting by flag is not asked about the others again.
	changesByFlag := !first && in.Options != (Options{DryRun: in.DryRun})
	if !in.person.Here() || changesByFlag {
		return nil
	}
	if in.Write == "" {
		fmt.Println("Kairos only reads, unless you let it change an app. It logs every change, and previews and can undo nearly all edits and deletions.")
		question := "Which apps may it change? (" + strings.Join(access.WritableApps, ", ") + ", all or none)"
		if err := in.person.Text(question, cmp.Or(strings.Join(s.Write, ","), "none"), setWrite); err != nil {
			return err
		}
	}
	if in.MusicLog == "" && slices.Contains(s.Apps, "music") {
		fmt.Println("Music keeps only total play counts. Kairos can note them every hour, on this Mac, to build a listening history.")
		s.MusicLog, err = in.person.YesNo("Keep the play log?", s.MusicLog)
	}
	if err != nil {
		return err
	}
	return in.askAboutIndex()
}

func badFlag(flag string, problem any) error {
	return fault.New(fault.InvalidInput, "%s %v.", flag, problem).WithFix("See `kairos install --help`. Nothing was changed.")
}
