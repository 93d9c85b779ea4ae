package install

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"kairos/launchd"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
)

// chooseSettings takes, in rising order: the defaults, Kairos 1.0's settings, the earlier
// answers, and the flags or the person's answers.
func (in *installer) chooseSettings() (err error) {
	in.settings, err = config.Load(in.home)
	in.first = errors.Is(err, config.ErrNotInstalled)
	if in.first {
		in.settings = config.Default()
		err = in.legacy.carryOver(&in.settings)
	}
	if err != nil {
		return err
	}
	in.withMenu = slices.Contains(launchd.Installed(in.home), wire.Menu)
	in.withClaude = in.first || in.hasClaude()
	in.before = choicesOf(in.settings, in.withMenu)
	if err := in.applyFlags(); err != nil {
		return err
	}
	// Someone who changes a setting by flag is not asked about the others again.
	if !in.person.Here() || in.changesByFlag() {
		return nil
	}
	return in.askQuestions()
}

// changesByFlag reports that an existing installation is given any flag but --dry-run.
func (in *installer) changesByFlag() bool {
	return !in.first && in.Options != (Options{DryRun: in.DryRun})
}

func (in *installer) applyFlags() (err error) {
	s := &in.settings
	if in.Apps != "" {
		if s.Apps, err = config.ParseApps(in.Apps, access.Apps); err != nil {
			return badFlag("--apps", err)
		}
	}
	if in.Write != "" {
		if s.Write, err = config.ParseApps(in.Write, access.WritableApps); err != nil {
			return badFlag("--write", err)
		}
	}
	s.Confirm = cmp.Or(config.Confirm(strings.ToLower(in.Confirm)), s.Confirm)
	if !s.Confirm.Valid() {
		return badFlag("--confirm", "must be on, off or dialog")
	}
	s.Index = cmp.Or(config.Index(strings.ToLower(in.Index)), s.Index)
	if s.Index != config.IndexMemory && s.Index != config.IndexDisk {
		return badFlag("--index", "must be memory or disk")
	}
	return cmp.Or(
		setSwitch(&s.MusicLog, "--music-log", in.MusicLog),
		setSwitch(&s.Background, "--background", in.Background),
		in.applyExtrasFlag(),
		setSwitch(&in.withMenu, "--menu", in.Menu))
}

// setSwitch leaves the setting alone if its flag is empty.
func setSwitch(setting *bool, flag, value string) error {
	switch strings.ToLower(value) {
	case "on", "off":
		*setting = strings.EqualFold(value, "on")
	case "":
	default:
		return badFlag(flag, "must be on or off")
	}
	return nil
}

func badFlag(flag string, problem any) error {
	return fault.New(fault.InvalidInput, "%s %v.", flag, problem).WithFix("See `kairos install --help`. Nothing was changed.")
}
