package menu_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

// shows waits until the menu holds all the parts.
func shows(mac *simtest.Mac, parts ...string) {
	mac.Helper()
	giveUp := time.Now().Add(time.Minute)
	for _, part := range parts {
		for !strings.Contains(mac.Menu(), part) {
			if time.Now().After(giveUp) {
				mac.Fatalf("%q is missing from:\n%s", part, mac.Menu())
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
}

func TestTheMenu(t *testing.T) {
	shared := simtest.Start(t, simtest.Setup{
		Apps: "calendar", Now: "2027-03-09T10:00:00+01:00", Flags: []string{"--write", "all", "--menu", "on"},
		Files: simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("choir|Choir|20270309T180000")},
	})
	session := shared.Client()
	step := func(name string, test func(*testing.T, *simtest.Mac, *simtest.Client)) {
		t.Run(name, func(t *testing.T) {
			mac := *shared
			mac.TB = t
			test(t, &mac, session.For(t))
		})
	}
	today := args{"date": "today"}
	create := func(claude *simtest.Client, title string) simtest.JSON {
		return claude.Do("calendar_create", args{"title": title, "start": "today 12:00"})
	}

	step("a change appears, and is undone by a click", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		id := create(claude, "Dentist").Text("created.id")
		shows(mac, "[hourglass] Kairos is working\n", "Today: 1 changed, 0 undone", "“Dentist”", "By claude", "* Show in Calendar", "claude: last seen 10:0")
		mac.Click("Dentist", "Show in Calendar")
		mac.Eventually("Calendar shows it", func() bool { return mac.Dump().Text("shown") == "calendar "+id })
		mac.Click("Dentist", "Undo")
		shows(mac, "(undone)", "Today: 1 changed, 1 undone")
		claude.Call("calendar_read", today).Want("events.*.title", "Choir")
	})
	step("Pause All refuses the next call, but not an undo", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		create(claude, "Mistake")
		mac.Click("Pause All")
		shows(mac, "[pause.circle] Kairos is paused")
		claude.Fail(fault.NotAllowed, "calendar_read", today)
		shows(mac, "1 refused")
		mac.Click("Mistake", "Undo")
		shows(mac, "2 undone")
		mac.Kairos("resume")
		shows(mac, "Kairos is working")
	})
	step("one connection is paused", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		mac.Click("claude:", "Pause")
		shows(mac, "(paused)")
		claude.Fail(fault.NotAllowed, "calendar_read", today)
		mac.Kairos("day")
		mac.Click("claude:", "Resume")
		mac.Eventually("claude may call", func() bool { return claude.Try("calendar_read", today).Has("events") })
	})
	step("a title stays text", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		create(claude, "\"});x()\n---\n会議 🎉\u202e\\u0041")
		shows(mac, `“"});x() --- 会議 🎉\u0041”`)
	})
	step("a click does not stand in for the dialog", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		create(claude, "Oboe")
		mac.Kairos("install", "--confirm", "dialog")
		mac.Set("dialog", "deny")
		mac.Click("Oboe", "Undo")
		shows(mac, "[exclamationmark.bubble]", "Not undone.")
		claude.Call("calendar_read", args{"date": "today", "query": "oboe"}).Want("count", 1)
		mac.Click("Dismiss")
		shows(mac, "[hourglass]")
	})
	step("a dialog that nobody answered is told of", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		mac.Set("dialog", "ignore")
		claude.Fail(fault.NotAllowed, "calendar_delete", args{"id": claude.Call("calendar_read", today).Text("events.0.id")})
		shows(mac, "[exclamationmark.bubble]", "nobody answered a dialog")
		mac.Click("Dismiss")
		shows(mac, "[hourglass]")
	})
	step("a problem comes with its fix, and goes with it", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		mac.Set("permission.calendar", "denied")
		claude.Fail(fault.PermissionNeeded, "calendar_read", today)
		shows(mac, "Kairos has a problem", "Settings")
		mac.Set("permission.calendar", "granted")
		mac.Click("Check Again")
		shows(mac, "Kairos is working")
	})
	step("an agent that is down is a problem", func(_ *testing.T, mac *simtest.Mac, _ *simtest.Client) {
		start := mac.Stop("front")
		shows(mac, "kairos.front is not loaded.", "* Pause All")
		start()
		shows(mac, "Kairos is working", "Oboe")
	})
	step("remote access is shown", func(_ *testing.T, mac *simtest.Mac, _ *simtest.Client) {
		mac.Kairos("remote", "on", "--url", "https://kairos.example.com")
		shows(mac, "Remote access is on: https://kairos.example.com")
		mac.Click("Switch Remote Access Off")
		mac.Eventually("its agent is gone", func() bool { return mac.PID("remote") == 0 })
		mac.Eventually("it is no longer shown", func() bool { return !strings.Contains(mac.Menu(), "Remote") })
	})
	step("the counts start anew at midnight, and nothing runs until then", func(t *testing.T, mac *simtest.Mac, _ *simtest.Client) {
		if cost := mac.Cost(func() { mac.Wait("15h") }); cost.Processes != 0 {
			t.Errorf("it started %d scripts", cost.Processes)
		}
		shows(mac, "Today: 0 changed", "> Tue 2027-03-09 10:0")
	})
	step("it restarts alone, and without symbols shows words", func(t *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		front := mac.PID("front")
		mac.Set("menu.symbols", "false")
		mac.Signal("menu", syscall.SIGKILL)
		claude.Call("calendar_read", today)
		shows(mac, "[Kairos is working]", "Oboe")
		if menu := mac.Menu(); mac.PID("front") != front || strings.Count(menu, "Pause All") != 1 {
			t.Errorf("the front restarted, or there is a second item:\n%s", menu)
		}
	})
	step("it is switched off", func(_ *testing.T, mac *simtest.Mac, claude *simtest.Client) {
		mac.Kairos("install", "--menu", "off")
		mac.Eventually("the item is gone", func() bool { return mac.Menu() == "" })
		claude.Call("calendar_read", today)
	})
}
