package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

var record = flag.Bool("record", false, "at a release: add what is new to testdata/released")

// The files of a released format are never edited: every later Kairos must open them whole.
func TestFilesOfFormat1OpenWhole(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(simtest.Root(), "testdata/released/format1")
	names := []string{"config.toml", "connections.json", "journal.db", "music/playlog.db"}
	world := func(title, plays string) simtest.Files {
		return simtest.Files{
			"calendars/iCloud/Home.ics":  simtest.Events("choir|"+title+"|20270309T180000", "swim|Swim|20270310T070000"),
			"calendars/iCloud/Work.ics":  simtest.Events(),
			"reminders/iCloud/Tasks.ics": simtest.Reminders("milk|Milk|20270309T090000"),
			"music/library.json":         `[{"id":"A","name":"Tide","artist":"Low Sun","plays":` + plays + `,"last_played":"2027-03-0` + plays + `T10:00:00Z"}]`,
		}
	}
	dentist := args{"title": "Dentist", "start": "2027-03-12 09:00", "key": "visit"}
	if _, missing := os.Stat(folder); missing != nil && *record {
		mac := simtest.Start(t, simtest.Setup{Now: "2027-03-02T12:00:00Z", Files: world("Choir", "1"), Flags: []string{"--write", "calendar,reminders"}})
		claude := mac.Client()
		mac.Kairos("connection", "add", "work", "--confirm", "dialog")
		mac.Kairos("connection", "grant", "work", "calendar", "all", "read,create")
		mac.Kairos("connection", "revoke", "work", "calendar", "Home", "all")
		mac.Kairos("music-log", "snapshot", "--force")
		claude.Do("calendar_update", args{"id": claude.Call("calendar_read", args{"date": "2027-03-09"}).Text("events.0.id"), "title": "Chorus"})
		claude.Do("reminders_delete", args{"id": claude.Call("reminders_read", nil).Text("reminders.0.id")})
		claude.Undo(claude.Call("calendar_create", args{"title": "Mistake", "start": "2027-03-11"}))
		claude.Call("calendar_create", dentist)
		claude.Fail(fault.NotAllowed, "notes_create", args{"title": "No"})
		mac.Set("clock", "+24h")
		mac.Add(simtest.Files{"music/library.json": world("", "3")["music/library.json"]})
		mac.Kairos("music-log", "snapshot", "--force")
		mac.Stop("journal")
		mac.Stop("music-log")
		for _, name := range names {
			mac.WriteFile(filepath.Join(folder, name), mac.ReadFile(mac.Home.Data(name)))
		}
	}

	mac := simtest.Boot(t, simtest.Setup{Now: "2027-03-04T12:00:00Z", Files: world("Chorus", "3")})
	for _, name := range names {
		mac.WriteFile(mac.Home.Data(name), mac.ReadFile(filepath.Join(folder, name)))
	}
	mac.Kairos("install")
	claude := mac.Client()
	changes := claude.Call("kairos_activity", nil).Want("changes.*.action", "create|undo|create|delete|update", "changes.*.can_undo", "true|false|false|true|true").Items("changes")
	simtest.Parse(t, mac.Kairos("activity", "--json")).Want("total", 6, "changes.0.status", "refused")
	claude.Call("calendar_create", dentist).Want("repeated", true, "created.title", "Dentist")
	claude.Do("kairos_undo", args{"id": changes[4].Text("id")}).Want("result.updated.title", "Choir")
	claude.Do("kairos_undo", args{"id": changes[3].Text("id")}).Want("result.created.title", "Milk")
	claude.Fail(fault.NotAllowed, "notes_create", args{"title": "No"})
	claude.Call("music_history_top", nil).Want("items.0.name", "Tide", "total_plays", 2, "items.0.uncertain_day_plays", 1)
	work := mac.Connect("work")
	work.Call("calendar_calendars", nil).Want("calendars.*.name", "Work")
	work.Call("kairos_help", nil).Mentions("changes", "dialog")
}

// 2.1 added settings, tables and kinds of change to format 1.
func TestFilesOfRelease21OpenWhole(t *testing.T) {
	t.Parallel()
	setup := simtest.Setup{Apps: "contacts,notes,music", Now: "2027-03-02T12:00:00Z", Flags: []string{"--write", "all", "--index", "disk"}, Files: simtest.Files{
		"contacts/all.vcf":        simtest.Card("Bo", "Lind"),
		"notes/iCloud/Trips/a.md": "Packing\nTent",
		"music/library.json":      `[{"id":"A","name":"Tide","artist":"Low Sun"}]`,
		"world.json":              `{"music":{"playlists":[{"name":"Calm","tracks":["A"]}]}}`,
	}}
	mac := simtest.Start(t, setup)
	claude := mac.Client()
	// The same changes bring the apps to where the recorded journal left them.
	claude.Do("contacts_update", args{"id": claude.Call("contacts_search", args{"query": "lind"}).Text("contacts.0.id"), "add_phone": "mobile: +1 555 0100"})
	claude.Do("kairos_apply", args{"steps": []args{
		{"tool": "notes_manage", "arguments": args{"action": "rename_folder", "folder": "Trips", "name": "Travel"}},
		{"tool": "music_playlist", "arguments": args{"action": "rename", "name": "Calm", "new_name": "Evening"}},
	}})
	putRecordedFiles(mac, "format1-2.1")

	claude = mac.Client()
	changes := claude.Call("kairos_activity", nil).Want("changes.*.app", "music|notes|contacts", "changes.*.can_undo", "true|true|true")
	claude.Do("kairos_undo", args{"ids": []string{changes.Text("changes.0.plan_id"), changes.Text("changes.2.id")}})
	claude.Call("contacts_search", args{"query": "lind"}).Want("contacts.0.phones", "")
	claude.Call("notes_search", args{"query": "tent"}).Want("notes.0.folder", "iCloud/Trips")
	claude.Call("music_playlists", nil).Mentions("playlists.*.name", "Calm")
	if _, err := os.Stat(mac.Home.Index("notes")); err != nil {
		t.Errorf("the setting index was lost: %v", err)
	}
}

// putRecordedFiles replaces what a Mac has stored by a release's files. With -record, it first makes those that are missing.
func putRecordedFiles(mac *simtest.Mac, release string) {
	folder := filepath.Join(simtest.Root(), "testdata/released", release)
	start := mac.Stop("journal")
	_, missing := os.Stat(folder)
	for _, name := range []string{"config.toml", "connections.json", "journal.db"} {
		if missing != nil && *record {
			mac.WriteFile(filepath.Join(folder, name), mac.ReadFile(mac.Home.Data(name)))
		}
		mac.WriteFile(mac.Home.Data(name), mac.ReadFile(filepath.Join(folder, name)))
	}
	start()
	mac.Kairos("install")
}

func TestFilesOfFormat2OpenWhole(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{
		Apps: "calendar,reminders,notes,mail", Now: "2027-03-02T12:00:00Z", Settings: "reminder_extras = true\nothers_calendars = ['Sam']",
		Files: simtest.Files{
			"calendars/iCloud/Sam.ics": simtest.Events("shift|Shift|20270303T090000"),
			"reminders/iCloud/Tasks.ics": simtest.Reminders("milk|Milk|20270301T090000", "bins|Bins|20270301T100000",
				"trip|Trip|20270310T090000|CATEGORIES:far", "visa|Visa|20270309T090000|RELATED-TO:trip|X-FLAGGED:1"),
			"notes/iCloud/Notes/a.md": "Packing\nTent",
			"mail/Home/INBOX/a.eml":   simtest.Message("a", "shop@example.com", "Sale", "1 Mar 2027 08:00 +0100", "Text"),
			"mail/Home/INBOX/b.eml":   simtest.Message("b", "shop@example.com", "Last day", "1 Mar 2027 09:00 +0100", "Text"),
		},
	})
	claude := mac.Client()
	mac.Kairos("connection", "add", "reader")
	mac.Kairos("connection", "grant", "reader", "notes", "iCloud", "read")
	// The same changes bring the apps to where the recorded journal left them.
	claude.Do("reminders_update", args{"selection": claude.Call("reminders_read", args{"due": "overdue"}).Text("selection"), "due": "Monday"})
	claude.Do("reminders_delete", args{"id": claude.Call("reminders_read", args{"tag": "far"}).Text("reminders.0.id")})
	claude.Do("mail_mark", args{"selection": claude.Call("mail_search", args{"from": "shop"}).Text("selection"), "flagged": true})
	claude.Fail(fault.NotFound, "notes_read", args{"id": "x-coredata://none/ICNote/p1"})
	putRecordedFiles(mac, "format2")

	claude = mac.Client()
	for _, change := range claude.Call("kairos_activity", nil).Want("changes.*.app", "mail|reminders|reminders").Items("changes") {
		claude.Do("kairos_undo", args{"id": change.Text("id")})
	}
	claude.Call("mail_search", args{"flagged_only": true}).Want("total", 0)
	claude.Call("reminders_read", args{"due": "overdue"}).Want("reminders.*.title", "Milk|Bins")
	claude.Call("reminders_read", args{"flagged": true}).Want("reminders.*.title", "Visa", "reminders.0.parent_title", "Trip")
	claude.Call("calendar_read", nil).Want("events.0.others_calendar", true)
	mac.Connect("reader").Call("notes_list", nil).Want("notes.*.title", "Packing")
}
