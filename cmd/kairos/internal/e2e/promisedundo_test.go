package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

var undoRounds = flag.Int("undo-rounds", 2, "how many writes of each tool are made and undone")

// undoBench makes random arguments from what the Mac holds now.
type undoBench struct {
	*simtest.Client
	random *rand.Rand
}

func (b undoBench) pick(from ...string) string { return from[b.random.IntN(len(from))] }

func (b undoBench) any(tool string, arguments args, path string) string {
	return b.pick(strings.Split(b.Call(tool, arguments).Text(path), "|")...)
}

func (b undoBench) event() string {
	return b.any("calendar_read", args{"since": "2027-03-01", "until": "2027-05-01"}, "events.*.id")
}

func (b undoBench) reminder() string { return b.any("reminders_read", nil, "reminders.*.id") }

func (b undoBench) message() string {
	return b.any("mail_search", args{"since": "2027-01-01", "include_trash": true}, "messages.*.id")
}

// reminders names one, several, or a selection.
func (b undoBench) reminders() args {
	selection := b.Call("reminders_read", args{"search": b.any("reminders_read", nil, "reminders.*.title")}).Text("selection")
	return []args{{"id": b.reminder()}, {"ids": []string{b.reminder(), b.reminder()}}, {"selection": selection}}[b.random.IntN(3)]
}

func (b undoBench) messages() args {
	selection := b.Call("mail_search", args{"subject": b.any("mail_search", args{"since": "2027-01-01"}, "messages.*.subject")}).Text("selection")
	return []args{{"ids": b.message()}, {"selection": selection}}[b.random.IntN(2)]
}

func (b undoBench) manage(noun string) args {
	name := fmt.Sprint("New ", b.random.IntN(1000))
	return []args{
		{"action": "create", "name": name},
		{"action": "rename", noun: b.pick("Spare", "Cafe", "Café"), "name": name},
		{"action": "delete", noun: b.pick("Spare", "Cafe", "Café")},
	}[b.random.IntN(3)]
}

func (b undoBench) playlist() args {
	name := fmt.Sprint("New ", b.random.IntN(1000))
	return []args{
		{"action": "create", "name": name, "tracks": "A"},
		{"action": "rename", "name": "Road", "new_name": name},
		{"action": "add", "name": "Spare", "tracks": "A"},
		{"action": "remove", "name": "Road", "tracks": "A"},
	}[b.random.IntN(4)]
}

func (b undoBench) writes() map[string]func() args {
	day := func() string { return fmt.Sprintf("2027-03-%d%s", 10+b.random.IntN(20), b.pick("", " 09:00")) }
	span := func() string { return b.pick("this", "future", "all") }
	return map[string]func() args{
		"calendar_create": func() args { return args{"title": "New", "start": day(), "repeat": b.pick("", "FREQ=DAILY;COUNT=3")} },
		"calendar_update": func() args {
			return args{"id": b.event(), "title": "Other", "start": b.pick("", day()), "span": span(), "keep_time": b.pick("true", "false"), "duration": b.pick("", "2 days")}
		},
		"calendar_delete": func() args { return args{"id": b.event(), "span": span()} },
		"calendar_manage": func() args { return b.manage("calendar") },
		"reminders_create": func() args {
			return args{"title": "New", "due": b.pick("", day()), "tags": b.pick("", "home"), "parent": b.pick("", b.reminder())}
		},
		"reminders_update": func() args {
			return args{"id": b.reminder(), "due": day(), "keep_time": b.pick("true", "false"), "list": b.pick("", "Spare"), "flagged": b.pick("true", "false"), "tags": b.pick("", "work")}
		},
		"reminders_complete": b.reminders,
		"reminders_delete":   b.reminders,
		"reminders_manage":   func() args { return b.manage("list") },
		"contacts_create":    func() args { return args{"first_name": "Ada", "add_phone": b.pick("", "work: +49 30 5550100")} },
		"contacts_update": func() args {
			field := b.pick("last_name", "note", "add_address", "organization")
			return args{"id": b.any("contacts_search", nil, "contacts.*.id"), field: fmt.Sprint("New ", b.random.IntN(1000)), "remove_phone": b.pick("", "+49 30 5550100")}
		},
		"music_control":  func() args { return args{"action": b.pick("", "play", "pause"), "volume": b.random.IntN(101)} },
		"music_playlist": b.playlist,
		"mail_mark":      func() args { return args{"ids": b.message(), "flagged": true, "read": b.pick("true", "false")} },
		"mail_archive":   b.messages,
		"mail_trash":     func() args { return args{"ids": b.message()} },
		"mail_move": func() args {
			return args{"ids": b.message(), "mailbox": b.pick("Home/Kept", "Home/Deleted Messages", "Gmail/Travel", "Gmail/INBOX"), "copy": b.pick("true", "false")}
		},
		"mail_create_draft": func() args { return args{"to": "bo@example.net", "subject": "Keys", "body": "Tomorrow?"} },
		"mail_manage": func() args {
			name := fmt.Sprint("New ", b.random.IntN(1000))
			return []args{{"action": "create_mailbox", "account": "Home", "name": name}, {"action": "create_signature", "name": name, "content": "Bo"}}[b.random.IntN(2)]
		},
	}
}

// Notes has the same test beside its own code, for each macOS.
func TestAPromisedUndoWorksInEveryApp(t *testing.T) {
	t.Parallel()
	files := maps.Clone(everydayWorld)
	for _, name := range []string{"Spare", "Cafe", "Café"} {
		files["calendars/iCloud/"+name+".ics"] = simtest.Events()
		files["reminders/iCloud/"+name+".ics"] = simtest.Reminders()
	}
	for _, path := range []string{"Home/Kept", "Home/Archive", "Home/Deleted Messages", "Gmail/INBOX", "Gmail/Travel"} {
		files["mail/"+path+"/1.eml"] = simtest.Message(strings.ReplaceAll(path, " ", ""), "bo@example.net", path, "8 Mar 2027 08:00 +0100", "Text")
	}
	files["reminders/iCloud/Trip.ics"] = simtest.Reminders("trip|Trip|20270309T170000|CATEGORIES:far", "visa|Visa|20270309T170000|RELATED-TO:trip|X-FLAGGED:1")
	files["world.json"] = `{"mail":{"accounts":{"Gmail":{"gmail":true}}},"music":{"playing":"A","playlists":[{"name":"Road","tracks":["A"]},{"name":"Spare"}]}}`
	mac := simtest.Start(t, simtest.Setup{
		Settings: "reminder_extras = true",
		Files:    files, Now: "2027-03-09T09:00:00Z", Flags: []string{"--write", "all", "--confirm", "off"}, Switches: map[string]string{"mail.gmail-move": "labels"},
	})
	b := undoBench{mac.Client(), rand.New(rand.NewPCG(*seed, 18))}
	writes := b.writes()
	for _, def := range catalog.Tools() {
		if def.Writes() && def.App != tool.Own && def.App != "notes" && !def.SelfTest && writes[def.Name] == nil {
			t.Errorf("%s is not tried", def.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(writes)) {
		t.Run(name, func(t *testing.T) {
			claude := b.For(t)
			made := 0
			for try := 0; try < 6**undoRounds && made < *undoRounds; try++ {
				call := writes[name]()
				done := claude.Try(name, call)
				if !done.Has("activity_id") {
					continue
				}
				made++
				if claude.Call("kairos_activity", args{"limit": 1}).Text("changes.0.can_undo") != "true" {
					mac.Set("clock", "+15m")
				}
				if claude.Call("kairos_activity", args{"limit": 1}).Text("changes.0.can_undo") != "true" {
					continue
				}
				if undo := claude.Try("kairos_undo", args{"id": done.Text("activity_id")}); undo.Has("error") {
					t.Errorf("%v: %s", call, undo)
				}
			}
			if made == 0 {
				t.Error("no write was made")
			}
			mac.Set("clock", "+1h")
		})
	}
}
