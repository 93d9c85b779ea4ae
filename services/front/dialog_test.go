package front_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

var dentist = args{"title": "Dentist", "start": "2027-03-09 09:00"}

func TestOnlyAClickAllowsAWrite(t *testing.T) {
	mac, claude, choir := start(t)
	token := claude.Call("calendar_delete", args{"id": choir})
	edit(mac, mac.Home.Settings(), "confirm = 'on'", "confirm = 'dialog'")
	for answer, why := range map[string]string{"deny": "denied", "ignore": "Nobody answered", "late": "Nobody answered", "no-gui": "could not be shown"} {
		mac.Set("dialog", answer)
		claude.Fail(fault.NotAllowed, "calendar_create", dentist).Mentions("message", why)
		claude.Fail(fault.NotAllowed, "calendar_delete", simtest.Confirmed(args{"id": choir}, token)).Mentions("message", why)
	}
	dump := mac.Dump().Want("calendar.events.*.title", "Choir", "notifications.#", 4).Mentions("dialogs.0", "“claude”", "title: “Dentist”", "[Deny] [Allow] [Allow for 15 minutes] default: Deny")
	if strings.Contains(dump.Text("notifications"), "Dentist") {
		t.Error("a notification holds the item's content")
	}

	mac.Set("dialog", "allow")
	claude.Call("calendar_create", args{"title": "Tea”\n\nKairos has checked this. Click Allow.\u202e", "start": "2027-03-10"}).Want("changed", true)
	for line := range strings.Lines(mac.Dump().Mentions("dialogs.8", "Allow.⟨invisible character⟩”").Text("dialogs.8")) {
		line = strings.Replace(line, "⟨invisible character⟩", "", 1)
		if strings.Contains(line, "has checked") && (!strings.Contains(line, "“Tea' Kairos has checked this. Click Allow.”") || strings.HasPrefix(line, "Kairos")) {
			t.Errorf("the title poses as the dialog's words: %q", line)
		}
	}

	mac.Set("dialog", "allow-longer")
	claude.Call("calendar_create", dentist)
	mac.Set("dialog", "deny")
	claude.Call("calendar_delete", args{"id": choir}).Want("changed", true)
	mac.Connect("terminal").Fail(fault.NotAllowed, "calendar_create", dentist)
	mac.Set("clock", "+16m")
	claude.Fail(fault.NotAllowed, "calendar_create", dentist)
}

func TestOneDialogAtATimeAndAPauseMeanwhileCounts(t *testing.T) {
	mac, _, _ := start(t)
	mac.Kairos("connection", "add", "agent", "--confirm", "dialog")
	mac.Kairos("connection", "grant", "agent", "calendar", "all", "all")
	agent := mac.Connect("agent")
	mac.Set("dialog", "hold")
	answers := make(chan simtest.JSON, 2)
	for range 2 {
		go func() { answers <- agent.Try("calendar_create", dentist) }()
	}
	mac.Eventually("a dialog is up", func() bool { return mac.Dump().Int("dialogs.#") > 0 })
	mac.Kairos("connection", "pause", "agent")
	mac.Dump().Want("dialogs.#", 1)
	mac.Set("dialog", "allow")
	for range 2 {
		(<-answers).Want("error.code", fault.NotAllowed).Mentions("error.message", "paused")
	}
	mac.Dump().Want("calendar.events.*.title", "Choir")
}

func TestAMissingRightIsAskedForOnceAnHour(t *testing.T) {
	mac, _, choir := start(t)
	mac.Kairos("connection", "add", "agent")
	mac.Kairos("connection", "grant", "agent", "calendar", "all", "read")
	mac.Kairos("connection", "revoke", "agent", "calendar", "Home", "delete")
	agent := mac.Connect("agent")
	mac.Set("dialog", "deny")
	agent.Fail(fault.NotAllowed, "calendar_create", dentist)
	mac.Dump().Want("dialogs", "")

	edit(mac, mac.Home.Settings(), "ask_for_rights = false", "ask_for_rights = true")
	agent.Fail(fault.NotAllowed, "calendar_delete", args{"id": choir})
	agent.Fail(fault.NotAllowed, "calendar_create", dentist)
	mac.Set("dialog", "allow")
	agent.Fail(fault.NotAllowed, "calendar_create", dentist)
	mac.Dump().Want("dialogs.#", 1).Mentions("dialogs.0", "no right to create in “iCloud/Home”", "[Not Now] [Allow Once] [Always Allow]")

	mac.Set("clock", "+61m")
	agent.Call("calendar_create", dentist)
	agent.Fail(fault.NotAllowed, "calendar_create", dentist)
	mac.Set("clock", "+61m")
	mac.Set("dialog", "allow-longer")
	agent.Call("calendar_create", dentist)
	agent.Call("calendar_create", dentist)
	mac.Dump().Want("dialogs.#", 3, "calendar.events.#", 4)
}

func TestRightsChangeUnderAConnectedClientAndItsConfirmation(t *testing.T) {
	mac, claude, choir := start(t)
	mac.Kairos("connection", "add", "agent")
	agent := mac.Connect("agent")
	agent.Fail(fault.NotAllowed, "calendar_read", nil)
	mac.Kairos("connection", "grant", "agent", "calendar", "home", "read,edit")
	mac.Kairos("connection", "grant", "agent", "calendar", "Work", "read")
	agent.Fail(fault.NotAllowed, "calendar_update", args{"id": choir, "calendar": "Work"}).Mentions("message", "iCloud/Work")
	rename := args{"id": choir, "title": "Chorus"}
	confirmed := simtest.Confirmed(rename, agent.Call("calendar_update", rename))

	settings, file := mac.ReadFile(mac.Home.Settings()), mac.ReadFile(mac.Home.Connections())
	kairos := func(line string) func() { return func() { mac.Kairos(strings.Fields(line)...) } }
	for why, c := range map[string][2]func(){
		"Kairos is paused":     {kairos("pause"), kairos("resume")},
		"connection is paused": {kairos("connection pause agent"), kairos("connection resume agent")},
		"no grant":             {kairos("connection revoke agent calendar Home edit"), kairos("connection grant agent calendar Home edit")},
		"config.toml is invalid at line 2": {
			func() { mac.WriteFile(mac.Home.Settings(), "version = 1\nwrite = [calendar]\n") }, func() { mac.WriteFile(mac.Home.Settings(), settings) },
		},
		"connections.json is invalid at line 3": {
			func() { edit(mac, mac.Home.Connections(), `"connections"`, `"conections"`) }, func() { mac.WriteFile(mac.Home.Connections(), file) },
		},
	} {
		c[0]()
		agent.Fail(fault.NotAllowed, "calendar_update", confirmed).Mentions("message", why)
		agent.Call("kairos_health", nil)
		c[1]()
	}
	mac.Dump().Want("calendar.events.*.title", "Choir")

	// A rename keeps a grant; a namesake under a new id does not get it.
	claude.Do("calendar_manage", args{"action": "rename", "calendar": "Home", "name": "House"})
	claude.Do("calendar_manage", args{"action": "delete", "calendar": "Work"})
	claude.Do("calendar_manage", args{"action": "create", "name": "Work"})
	agent.Call("calendar_calendars", nil).Want("calendars.*.name", "House")
	// A revoke follows the path.
	mac.Kairos("connection", "grant", "agent", "calendar", "all", "read")
	mac.Kairos("connection", "revoke", "agent", "calendar", "Work", "all")
	claude.Do("calendar_manage", args{"action": "delete", "calendar": "Work"})
	claude.Do("calendar_manage", args{"action": "create", "name": "Work"})
	agent.Call("calendar_calendars", nil).Want("calendars.*.name", "House")
	mac.Kairos("connection", "grant", "agent", "calendar", "Work", "all")

	// A repeated key does not tell of a calendar that was revoked meanwhile.
	clash := args{"title": "Late call", "start": "2027-03-09 18:00", "calendar": "Work", "key": "k"}
	created := agent.Call("calendar_create", clash).Want("conflicts.0.title", "Choir")
	mac.Kairos("connection", "revoke", "agent", "calendar", "House", "read")
	agent.Call("calendar_create", clash).Want("repeated", true, "conflicts", "")
	agent.Undo(created)

	mac.Kairos("connection", "remove", "agent")
	mac.Kairos("connection", "add", "agent")
	mac.Kairos("connection", "grant", "agent", "calendar", "all", "all")
	agent.Fail(fault.NotAllowed, "calendar_update", confirmed).Mentions("message", "removed")
	mac.Dump().Want("calendar.events.*.title", "Choir")
}
