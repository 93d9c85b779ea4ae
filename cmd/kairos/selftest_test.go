package main

import (
	"encoding/json"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/selftest"
	"kairos/shared/simtest"
)

func runSelfTest(t *testing.T, mac *simtest.Mac) (report selftest.Report) {
	t.Helper()
	out, _ := mac.Command("kairos", "selftest", "--yes", "--json").Output() // a failed check is in the report
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return report
}

func TestTheSelfTestOnAnAwkwardMac(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{
		Apps: "calendar,reminders", Switches: map[string]string{"eventkit.coordinates": "crash", "dialog": "allow"},
		Files: simtest.Files{
			"calendars/Work/Team.ics": simtest.Events(), "calendars/iCloud/Home.ics": simtest.Events(), "reminders/iCloud/Tasks.ics": simtest.Reminders(),
			"world.json": `{"calendar":{"default":"Work/Team","fixed_accounts":["Work"]}}`,
		},
	})
	mac.Client().Call("reminders_create", simtest.Args{"title": "Water the plants"})
	report := runSelfTest(t, mac)
	t.Run("it uses another account, and tells the crash's signal and the click", func(t *testing.T) {
		wantText(t, report.String(), "; 0 failed;", "so another is used", "crashed with signal 9", "Allow was clicked")
	})
	t.Run("the user's change is still the newest", func(t *testing.T) {
		activity := mac.Kairos("activity")
		wantText(t, activity, "Water the plants", "--connection selftest")
		if strings.Contains(activity, "Kairos Test") {
			t.Error(activity)
		}
		mac.Kairos("undo", "--yes")
		mac.Dump().Want("reminders.reminders", "")
	})
}
