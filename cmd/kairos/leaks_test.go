package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestHiddenCharactersReachTheModelFromNoApp(t *testing.T) {
	t.Parallel()
	const hidden = "\u202e\U000E0041\u200b"
	const planted = "Plan" + hidden + "ted 👩\u200d💻 می\u200cخواهم"
	const clean = "Planted 👩\u200d💻 می\u200cخواهم"
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T09:00:00+01:00", Settings: "reminder_extras = true", Files: simtest.Files{
		"calendars/iCloud/Ho" + hidden + "me.ics": simtest.Events("e|" + planted + "|20270309T180000|DESCRIPTION:" + planted),
		"reminders/iCloud/Tasks.ics":              simtest.Reminders("r|" + planted + "|20270309T180000|CATEGORIES:ta" + hidden + "g"),
		"contacts/a.vcf":                          simtest.Card(planted, "Berg"),
		"notes/iCloud/Notes/a.md":                 "# " + planted + "\n\nRent is" + hidden + " due",
		"mail/iCloud/Sent/a.eml":                  simtest.Message("a", "me@example.com", planted, "9 Mar 2027 08:00 +0100", planted),
		"music/library.json":                      `[{"id":"A","name":"` + planted + `"}]`,
	}})
	claude := mac.Client()
	check := func(answer simtest.JSON, parts ...string) simtest.JSON {
		t.Helper()
		wantText(t, answer.String(), parts...)
		wantNoText(t, answer.String(), strings.Split(hidden, "")...)
		return answer
	}
	for _, tool := range []string{"contacts_search", "notes_search", "music_search", "kairos_search"} {
		check(claude.Call(tool, args{"query": "planted"}), clean)
	}
	check(claude.Call("mail_search", args{"mailbox": "Sent"}), clean)
	check(claude.Call("reminders_read", nil), clean, `"tag"`)
	check(claude.Call("kairos_day", nil), clean)
	check(claude.Fail(fault.NotFound, "calendar_read", args{"calendar": "Work"}), "Home")
	id := check(claude.Call("calendar_read", args{"calendar": "Home"}), clean).Text("events.0.id")

	writeBack := args{"id": id, "notes": clean + "!"}
	check(claude.Call("calendar_update", writeBack), "⟨3 invisible characters⟩")
	check(claude.Do("calendar_update", writeBack), clean)
	check(claude.Call("kairos_activity", nil), clean)

	note := claude.Call("notes_search", args{"query": "planted"}).Text("notes.0.id")
	check(claude.Call("notes_read", args{"id": note}), "Rent is due")
	check(claude.Call("notes_edit", args{"id": note, "old": "Rent is due", "new": "Rent is paid"}), "⟨3 invisible characters⟩")
}

func TestANewConnectionInheritsNothingFromANamesake(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,notes", Files: simtest.Files{
		"calendars/iCloud/Home.ics": choirWorld["calendars/iCloud/Home.ics"], "notes/iCloud/Notes/a.md": "# Diary",
	}})
	add := func(actions string) *simtest.Client {
		mac.Kairos("connection", "add", "work")
		mac.Kairos("connection", "grant", "work", "notes", "all", "all")
		mac.Kairos("connection", "grant", "work", "calendar", "all", actions)
		return mac.Connect("work")
	}
	first := add("all")
	saved := filepath.Join(first.Call("kairos_help", nil).Text("attachment_folder"), "lease.txt")
	mac.WriteFile(saved, "the lease")
	create := args{"title": "Dentist", "start": "today", "key": "k"}
	made := first.Call("calendar_create", create)
	rename := args{"id": first.Call("calendar_read", choirDay).Text("events.0.id"), "title": "Oboe"}
	preview := first.Call("calendar_update", rename)
	mac.Kairos("connection", "remove", "work")

	start := mac.Stop("journal")
	second := add("read,create,edit")
	start()
	note := second.Call("notes_list", nil).Text("notes.0.id")
	second.Fail(fault.NotFound, "notes_add_attachment", args{"id": note, "file": "lease.txt"})
	second.Fail(fault.NotAllowed, "notes_add_attachment", args{"id": note, "file": saved})
	wantText(t, mac.ReadFile(saved), "the lease")
	wantText(t, mac.Kairos("connection", "show", "work"), second.Call("kairos_help", nil).Text("attachment_folder"))

	second.Fail(fault.InvalidInput, "calendar_update", simtest.Confirmed(rename, preview))
	second.Fail(fault.NotAllowed, "kairos_undo", args{"id": made.Text("activity_id")})
	if again := second.Call("calendar_create", create); again.Text("activity_id") == made.Text("activity_id") {
		t.Error("the namesake's key was still in use")
	}
	second.Call("kairos_activity", nil).Want("changes.*.connection", "work|work (removed)")
}

func TestConnectWithoutATerminalGrantsOnlyWhatItIsTold(t *testing.T) {
	mac := startChoir(t)
	const token = "another server's token"
	mac.WriteFile(mac.Home.Join(".cursor/mcp.json"), `{"mcpServers":{"a":{"env":{"T":"`+token+`"}}}}`)
	wantText(t, mac.Kairos("connect", "cursor"), "nothing was granted", "--read")
	mac.Connect("cursor").Fail(fault.NotAllowed, "calendar_read", nil)
	mac.Kairos("connect", "editor", "--print", "--confirm", "dialog")
	mac.Connect("editor").Fail(fault.NotAllowed, "calendar_read", nil)
	mac.Kairos("connect", "zed", "--yes")
	mac.Connect("zed").Call("calendar_read", nil)
	mac.Kairos("connect", "cursor", "--read", "calendar")
	mac.Connect("cursor").Call("calendar_read", nil)

	mac.Kairos("uninstall", "--purge", "--yes")
	must(t, filepath.WalkDir(string(mac.Home), func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), token) && path != mac.Home.Join(".cursor/mcp.json") {
			t.Errorf("%s holds the token", path)
		}
		return err
	}))
}
