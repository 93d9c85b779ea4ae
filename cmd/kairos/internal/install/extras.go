package install

import (
	"context"
	"errors"
	"os"
	"slices"

	"kairos/cmd/kairos/internal/screen"
	"kairos/cmd/kairos/internal/selftest"
	"kairos/services/reminders"
	"kairos/shared/fault"
	"kairos/shared/worker/probe"
)

// applyExtrasFlag switches Reminders' extras off at once. Switching them on waits for their test.
func (in *installer) applyExtrasFlag() error {
	wanted := in.settings.ReminderExtras
	if err := setSwitch(&wanted, "--reminder-extras", in.ReminderExtras); err != nil {
		return err
	}
	in.triesExtras = wanted && !in.settings.ReminderExtras
	if in.triesExtras && !slices.Contains(in.settings.Apps, "reminders") {
		return badFlag("--reminder-extras", "needs reminders among --apps")
	}
	in.settings.ReminderExtras = wanted && !in.triesExtras
	return nil
}

// tryReminderExtras leaves the extras on only if they work in a test list.
func (in *installer) tryReminderExtras(ctx context.Context) error {
	if !in.triesExtras {
		return nil
	}
	screen.Println("\nTrying flags, tags and subtasks in a test list.")
	if err := in.storeExtras(true); err != nil {
		return err
	}
	report, err := selftest.RunSuite(ctx, in.home, "reminders", reminders.ExtrasTest)
	if err != nil {
		return errors.Join(err, in.storeExtras(false))
	}
	for _, left := range report.Left {
		screen.Println("Left to remove by hand:", left)
	}
	if at := slices.IndexFunc(report.Findings, func(f probe.Finding) bool { return f.Status != probe.Passed }); at >= 0 {
		refusal := fault.New(fault.Unsupported, "Reminders' extras stay off, since they do not work on this Mac: %s", report.Findings[at].Detail)
		return errors.Join(refusal.WithFix("All else is installed. Try again after an update of macOS or Kairos."), in.storeExtras(false))
	}
	screen.Println("Reminders' extras are on.")
	return nil
}

func (in *installer) storeExtras(on bool) error {
	in.settings.ReminderExtras = on
	file, err := os.ReadFile(in.home.Settings())
	if err == nil {
		file, err = in.settings.Render(file)
	}
	if err != nil {
		return err
	}
	return replaceFile(in.home.Settings(), file)
}
