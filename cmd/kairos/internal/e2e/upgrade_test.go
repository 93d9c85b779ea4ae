package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// heldByApps is what the user would see in the four apps that a release can change.
func heldByApps(claude *simtest.Client) []string {
	claude.Helper()
	events := claude.Call("calendar_read", args{"since": "2027-03-08", "until": "2027-03-31"})
	return []string{
		events.Text("events.*.title"), events.Text("events.*.start"),
		claude.Call("reminders_read", nil).Text("reminders.*.title"),
		claude.Call("notes_read", args{"id": claude.Call("notes_search", args{"query": "garden"}).Text("notes.0.id")}).Text("markdown"),
		claude.Call("notes_list", nil).Text("total"),
		claude.Call("mail_search", args{"mailbox": "inbox", "unread_only": true}).Text("messages.*.subject"),
		claude.Call("mail_search", args{"mailbox": "drafts"}).Text("total"),
	}
}

func TestUpgradingFromEachReleaseUnderItsRunningClient(t *testing.T) {
	t.Parallel()
	for _, release := range simtest.Releases {
		t.Run(release.Commit, func(t *testing.T) { upgradeFrom(t, release) })
	}
}

func upgradeFrom(t *testing.T, release simtest.Flavour) {
	t.Parallel()
	number := strings.TrimPrefix(release.Name, "test-")
	library := func(plays string) string {
		return `[{"id":"A","name":"Tide","artist":"Low Sun","plays":` + plays + `,"last_played":"2027-03-09T0` + plays + `:00:00Z"}]`
	}
	mac := simtest.Start(t, simtest.Setup{Flavour: release, Flags: []string{"--write", "calendar,reminders,notes,mail"}, Now: "2027-03-09T02:00:00Z", Files: simtest.Files{
		"calendars/iCloud/Home.ics":    simtest.Events("choir|Choir|20270309T180000|RRULE:FREQ=WEEKLY;COUNT=3", "swim|Swim|20270310T070000"),
		"calendars/iCloud/Work.ics":    simtest.Events(),
		"reminders/iCloud/Tasks.ics":   simtest.Reminders("milk|Milk|20270309T090000"),
		"notes/iCloud/Notes/Garden.md": "# Garden\n\nPaint the fence.\n",
		"mail/Home/INBOX/1.eml":        simtest.Message("lease", "Bo Lind <bo@example.net>", "Lease", "8 Mar 2027 08:00 +0100", "Please sign."),
		"mail/Home/INBOX/2.eml":        simtest.Message("gate", "Cy Moss <cy@example.net>", "Gate", "8 Mar 2027 09:00 +0100", "It is open."),
		"music/library.json":           library("1"),
	}})
	old := mac.Client()
	old.Call("kairos_health", nil).Get("checks").Where("check", "bundle").Mentions("detail", number)
	mac.Kairos("connection", "add", "work", "--confirm", "off")
	mac.Kairos("connection", "grant", "work", "calendar", "all", "read,create")
	mac.Kairos("connection", "revoke", "work", "calendar", "Home", "all")
	mac.Kairos("connection", "grant", "work", "contacts", "all", "all")
	mac.WriteFile(mac.Home.Settings(), "# mine\nversion = 1\nwrite = ['all']\n")
	mac.Kairos("connection", "grant", "work", "music", "all", "all")
	mac.Kairos("music-log", "snapshot", "--force")
	mac.Set("clock", "+2h")
	mac.Add(simtest.Files{"music/library.json": library("3")})
	mac.Kairos("music-log", "snapshot", "--force")

	untouched := heldByApps(old)
	event := func(day string) string { return old.Call("calendar_read", args{"date": day}).Text("events.0.id") }
	message := func(subject string) string {
		return old.Call("mail_search", args{"subject": subject}).Text("messages.0.id")
	}
	dentist := args{"title": "Dentist", "start": "2027-03-12 09:00", "key": "visit"}
	changes := []simtest.JSON{
		old.Do("calendar_create", dentist),
		old.Do("calendar_update", args{"id": event("2027-03-16"), "start": "2027-03-16 19:00", "span": "this"}),
		old.Do("calendar_delete", args{"id": event("2027-03-10")}),
		old.Do("reminders_create", args{"title": "Bread"}),
		old.Do("reminders_delete", args{"id": old.Call("reminders_read", args{"search": "milk"}).Text("reminders.0.id")}),
		old.Do("notes_edit", args{"id": old.Call("notes_list", nil).Text("notes.0.id"), "old": "fence", "new": "shed"}),
		old.Do("notes_create", args{"title": "Packing", "markdown": "- [ ] Tent"}),
		old.Do("mail_archive", args{"ids": message("Lease")}),
		old.Do("mail_create_draft", args{"to": "bo@example.net", "subject": "Keys", "body": "Tomorrow?"}),
		old.Do("kairos_apply", args{"steps": []args{
			{"tool": "mail_mark", "arguments": args{"ids": message("Gate"), "read": true}},
			{"tool": "reminders_create", "arguments": args{"title": "Close the gate"}},
		}}),
	}
	activity := old.Call("kairos_activity", nil)
	settings := mac.ReadFile(mac.Home.Settings())
	connections := mac.ReadFile(mac.Home.Connections())
	offered := map[string][]string{"claude": old.Tools(), "work": mac.Connect("work").Tools()}

	mac.Bin = simtest.Plain.Build(t)
	t.Run("a failed upgrade leaves files that the release opens", func(t *testing.T) {
		// The last agent is refused, by when the new journal runs.
		mac.Set("launchd.refuse", "kairos.menu")
		out, status := mac.Try("install", "--yes", "--menu", "on")
		mac.Set("launchd.refuse", "none")
		if status == 0 || mac.ReadFile(mac.Home.Settings()) != settings || mac.ReadFile(mac.Home.Connections()) != connections {
			t.Fatalf("the settings or the connections are not as they were:\n%s", out)
		}
		mac.Eventually("the release answers", func() bool { return old.For(t).Try("kairos_activity", nil).Has("changes") })
		old.For(t).Call("kairos_activity", nil).Want("changes.*.id", activity.Text("changes.*.id"))
	})
	if out := mac.Kairos("install", "--yes"); !strings.Contains(out, "Kairos is working") {
		t.Fatalf("the upgrade says:\n%s", out)
	}
	if !strings.HasPrefix(mac.Kairos("version"), "kairos 2.") || strings.Contains(mac.Kairos("status", "--json"), number) {
		t.Fatalf("%s was not installed", filepath.Base(mac.Bin))
	}

	t.Run("the old client is told to quit and reopen", func(t *testing.T) {
		old.For(t).Fail(fault.Unsupported, "calendar_read", nil).Mentions("fix", "Quit the client and reopen it")
		old.For(t).Fail(fault.Unsupported, "reminders_create", args{"title": "Never"}).Mentions("fix", "Quit the client and reopen it")
	})
	t.Run("the files move to format 2 once", func(t *testing.T) {
		const want = "# mine\nversion = 2\nwrite = ['calendar', 'reminders', 'notes', 'mail']\n"
		if got := mac.ReadFile(mac.Home.Settings()); got != want {
			t.Errorf("the settings are %q", got)
		}
		simtest.Parse(t, mac.ReadFile(mac.Home.Connections())).Want("version", 2).Get("connections").Where("name", "work").Want("grants.*.actions.#", "2|1|1")
		if out := mac.Kairos("install", "--yes"); !strings.Contains(out, "installed and current") {
			t.Errorf("a second run says:\n%s", out)
		}
	})
	t.Run("no right has widened", func(t *testing.T) {
		work := mac.Connect("work").For(t)
		work.Call("calendar_calendars", nil).Want("calendars.*.name", "Work")
		work.Fail(fault.NotAllowed, "notes_list", nil)
		for name, before := range offered {
			for _, tool := range simtest.Parse(t, mac.Kairos("tools", "--json", "--connection", name)).Items("tools") {
				isNewWrite := tool.Text("annotations.readOnlyHint") != "true" && !slices.Contains(before, tool.Text("name"))
				app, _, _ := strings.Cut(tool.Text("name"), "_")
				if isNewWrite && (app == "contacts" || app == "music") {
					t.Errorf("%s has gained %s", name, tool.Text("name"))
				}
			}
		}
	})
	t.Run("the journal and the play log are whole", func(t *testing.T) {
		now := mac.Client().For(t)
		for _, field := range []string{"id", "plan_id", "time", "summary", "status", "can_undo"} {
			now.Call("kairos_activity", nil).Want("changes.*."+field, activity.Text("changes.*."+field))
		}
		now.Call("music_history_top", nil).Want("items.0.name", "Tide", "total_plays", 2)
		now.Call("calendar_create", dentist).Want("repeated", true, "activity_id", changes[0].Text("activity_id"))
	})
	t.Run("a new client undoes every earlier change", func(t *testing.T) {
		mac.Set("clock", "+2m") // mail is not moved back within a minute
		claude := mac.Client().For(t)
		for _, change := range slices.Backward(changes) {
			claude.Undo(change)
		}
		if now := heldByApps(claude); !slices.Equal(now, untouched) || slices.Contains(now, "") {
			t.Errorf("the apps hold %q, and held %q", now, untouched)
		}
	})
}
