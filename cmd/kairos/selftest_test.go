package main

import (
	"encoding/json"
	"fmt"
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

func TestTheSelfTestReportsTheDoubtsThatWereChosen(t *testing.T) {
	t.Parallel()
	for seed, macOS := range map[int]int{1: 27, 2: 15} {
		t.Run(fmt.Sprintf("seed %d on macOS %d", seed, macOS), func(t *testing.T) {
			t.Parallel()
			mac := simtest.Start(t, simtest.Setup{Generate: "demo", Doubts: seed, MacOS: macOS})
			mac.Add(simtest.Files{
				"notes/iCloud/Outer/Inner/a.md": "Locked\ntext",
				"world.json":                    `{"notes":{"notes":{"iCloud/Outer/Inner/a.md":{"locked":true}}}}`,
			})
			mac.Set("zone", "Asia/Tokyo")
			mac.Set("running.contacts", "false")
			mac.Set("running.notes", "false")
			report := runSelfTest(t, mac)
			if !report.OK {
				t.Errorf("it fails:\n%s", &report)
			}
			var chosen map[string]string
			if err := json.Unmarshal(mac.Dump().Get("doubts").Raw, &chosen); err != nil {
				t.Fatal(err)
			}
			for name, value := range chosen {
				if seen, tried := report.Behaviour.Switches[name]; tried && seen != value {
					t.Errorf("%s is %s, and was reported as %s", name, value, seen)
				} else if !tried && report.Behaviour.NotTried[name] == "" {
					t.Errorf("the self-test does not know the doubt %s", name)
				}
			}
			if len(report.Behaviour.NotTried) > 13 {
				t.Errorf("too much was not tried:%s", report.Behaviour)
			}
		})
	}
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
