package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"kairos/cmd/kairos/internal/selftest"
	"kairos/shared/fault"
	"kairos/shared/simtest"
)

var (
	firstDoubts = flag.Int("first-doubts", 1, "the first seed of the simulator's doubts")
	doubtSeeds  = flag.Int("doubts", 4, "how many seeds of the simulator's doubts to try")
)

const invoice = `Message-ID: <invoice@example.net>
From: Cy Moss <cy@example.net>
To: me@example.com
Subject: Invoice
Date: 8 Mar 2027 10:00 +0100
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain

The invoice is attached.
--b
Content-Type: text/csv; name=march.csv
Content-Disposition: attachment; filename=march.csv

item,price
oak,40
--b--
`

var everydayWorld = simtest.Files{
	"calendars/iCloud/Home.ics": simtest.Events("swim|Swim|20270310T070000|BEGIN:VALARM|ACTION:DISPLAY|TRIGGER:-PT15M|END:VALARM",
		"choir|Choir|20270311T180000|RRULE:FREQ=WEEKLY;COUNT=4"),
	"reminders/iCloud/Tasks.ics":   simtest.Reminders("milk|Milk|20270309T170000", "bins|Bins|20270310T200000|RRULE:FREQ=WEEKLY"),
	"contacts/bo.vcf":              simtest.Card("Bo", "Lind", "EMAIL:bo@example.net", "TEL:+49 30 5550100", "BDAY:1980-03-09"),
	"notes/iCloud/Notes/Garden.md": "# Garden\n\nPaint the fence.\n\n- [ ] Buy paint\n- [x] Sand it\n",
	"notes/iCloud/Home/Lease.md":   "# Lease\n\nRent is due on the 3rd.\n",
	"notes/iCloud/Home/Safe.md":    "# Safe\n\nA secret.\n",
	"mail/Home/INBOX/1.eml":        simtest.Message("lease", "Bo Lind <bo@example.net>", "Lease", "8 Mar 2027 08:00 +0100", "Grüße aus Köln"),
	"mail/Home/INBOX/2.eml":        invoice,
	"music/library.json":           `[{"id":"A","name":"Tide","artist":"Low Sun","plays":3,"last_played":"2027-03-09T07:00:00Z"}]`,
	"world.json":                   `{"notes":{"notes":{"iCloud/Home/Safe.md":{"locked":true}}}}`,
}

// Whichever way a Mac settles what the sources leave open, a day's work comes out right.
func TestAnEverydayScenarioUnderDoubts(t *testing.T) {
	t.Parallel()
	versions := []int{14, 15, 26, 27}
	for seed := *firstDoubts; seed < *firstDoubts+*doubtSeeds; seed++ {
		macOS := versions[seed%len(versions)]
		t.Run(fmt.Sprintf("seed %d on macOS %d", seed, macOS), func(t *testing.T) {
			t.Parallel()
			mac := simtest.Start(t, simtest.Setup{
				Doubts: seed, MacOS: macOS, Now: "2027-03-09T09:00:00Z", Files: everydayWorld,
				Switches: map[string]string{"permission.calendar": "unasked", "dialog": "allow"},
			})
			doubts := mac.Dump().Get("doubts")
			t.Log(doubts)
			mac.Set("running.contacts", "false")
			mac.Set("running.notes", "false")
			claude := mac.Client()
			t.Run("reads", func(t *testing.T) { everydayReads(claude.For(t)) })
			t.Run("calendar", func(t *testing.T) { everydayCalendar(claude.For(t)) })
			t.Run("reminders", func(t *testing.T) { everydayReminders(claude.For(t), doubts) })
			t.Run("contacts", func(t *testing.T) { everydayContacts(claude.For(t)) })
			t.Run("music", func(t *testing.T) { everydayMusic(claude.For(t)) })
			t.Run("notes", func(t *testing.T) { everydayNotes(claude.For(t), doubts, macOS) })
			t.Run("mail", func(t *testing.T) { everydayMail(mac, claude.For(t), doubts) })
			t.Run("self-test", func(t *testing.T) { selfTestReportsTheDoubts(t, mac, doubts, macOS) })
			if statuses := claude.Call("kairos_activity", args{"limit": 200}).Text("changes.*.status"); strings.Contains(statuses, "unknown") {
				t.Errorf("an outcome is unknown: %s", statuses)
			}
		})
	}
}

func selfTestReportsTheDoubts(t *testing.T, mac *simtest.Mac, doubts simtest.JSON, macOS int) {
	mac.Add(simtest.Files{
		"notes/iCloud/Outer/Inner/a.md": "Locked\ntext",
		"world.json": `{"notes":{"notes":{"iCloud/Outer/Inner/a.md":{"locked":true}}},
			"mail":{"accounts":{"Gmail":{"gmail":true,"addresses":["me@gmail.example"],"mailboxes":["[Gmail]/All Mail","Travel"]}}}}`,
	})
	mac.Set("clock", "+2h") // a new hour of removals
	mac.Set("zone", "Asia/Tokyo")
	mac.Set("running.contacts", "false")
	mac.Set("running.notes", "false")
	out, failed := mac.Command("kairos", "selftest", "--yes", "--json").Output()
	var report selftest.Report
	var chosen map[string]string
	if err := errors.Join(json.Unmarshal(out, &report), json.Unmarshal(doubts.Raw, &chosen)); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	if failed != nil || !report.OK {
		t.Errorf("it fails:\n%s", &report)
	}
	for name, value := range chosen {
		if seen, tried := report.Behaviour.Switches[name]; tried && seen != value {
			t.Errorf("%s is %s, and was reported as %s", name, value, seen)
		} else if !tried && report.Behaviour.NotTried[name] == "" {
			t.Errorf("the self-test does not know the doubt %s", name)
		}
	}
	mostNotTried := 14
	if macOS < 26 {
		mostNotTried++ // no link can be written there
	}
	if len(report.Behaviour.NotTried) > mostNotTried {
		t.Errorf("too much was not tried: %q", report.Behaviour.NotTried)
	}
}

func everydayReads(claude *simtest.Client) {
	claude.Call("contacts_search", args{"query": "lind"}).Want("contacts.*.name", "Bo Lind")
	claude.Call("contacts_birthdays", args{"days": 1}).Want("birthdays.*.name", "Bo Lind")
	claude.Call("music_top", nil).Want("tracks.*.name", "Tide")
	claude.Call("notes_search", args{"query": "rent"}).Want("notes.*.title", "Lease")
	claude.Call("kairos_search", args{"query": "lease"}).Want("total", 2)
	claude.Call("kairos_day", nil).Mentions("", "Milk", "Bo Lind", "Invoice")
}

func everydayCalendar(claude *simtest.Client) {
	month := func() simtest.JSON {
		return claude.Call("calendar_read", args{"since": "2027-03-09", "until": "2027-04-30", "calendar": "Home"})
	}
	before := month().Want("events.*.title", "Swim|Choir|Choir|Choir|Choir")
	call := claude.Do("calendar_create", args{"title": "Call", "start": "2027-03-09 14:00", "time_zone": "UTC", "url": "https://example.net/a[1]"})
	allDay := claude.Do("calendar_update", args{"id": before.Text("events.0.id"), "start": "2027-03-10", "end": "2027-03-10"})
	moved := claude.Do("calendar_update", args{"id": before.Text("events.2.id"), "start": "2027-03-19 18:00", "span": "this"})
	renamed := claude.Do("calendar_update", args{"id": before.Text("events.1.id"), "title": "Chorus", "span": "all"})
	month().Want("events.*.start", "Tue 2027-03-09 15:00|Wed 2027-03-10|Thu 2027-03-11 18:00|Fri 2027-03-19 18:00|Thu 2027-03-25 18:00|Thu 2027-04-01 18:00",
		"events.2.title", "Chorus", "events.5.title", "Chorus")
	for _, change := range []simtest.JSON{renamed, moved, allDay, call} {
		claude.Undo(change)
	}
	for _, field := range []string{"title", "start", "end", "alerts"} {
		month().Want("events.*."+field, before.Text("events.*."+field))
	}
}

func everydayReminders(claude *simtest.Client, doubts simtest.JSON) {
	open := func() simtest.JSON { return claude.Call("reminders_read", nil) }
	before := open().Want("reminders.*.title", "Milk|Bins")
	created := claude.Do("reminders_create", args{"title": "Call Bo", "due": "tomorrow 15:00"}).Want("created.due", "Wed 2027-03-10 15:00")
	moved := claude.Do("reminders_update", args{"id": created.Text("created.id"), "due": "2027-03-11 16:00"})
	ticked := claude.Do("reminders_complete", args{"id": before.Text("reminders.0.id")})
	open().Want("reminders.*.title", "Bins|Call Bo", "reminders.1.due", "Thu 2027-03-11 16:00")
	claude.Undo(moved)
	open().Get("reminders").Where("title", "Call Bo").Want("due", "Wed 2027-03-10 15:00")
	claude.Undo(created)
	claude.Undo(ticked)
	claude.Undo(claude.Do("reminders_delete", args{"id": before.Text("reminders.1.id")}))
	fields := []string{"title", "due", "next_dates"}
	if !chosen(doubts, "eventkit.rules", "rewritten") { // such a Mac respells each rule that it saves
		fields = append(fields, "repeat")
	}
	for _, field := range fields {
		open().Want("reminders.*."+field, before.Text("reminders.*."+field))
	}
}

func everydayContacts(claude *simtest.Client) {
	cards := func() simtest.JSON { return claude.Call("contacts_search", nil) }
	before := cards()
	changed := claude.Do("contacts_update", args{"id": before.Text("contacts.0.id"), "add_phone": "mobile: +49 171 5550101", "job_title": "Baker", "birthday": "1 January"})
	claude.Undo(changed.Want("adjusted", "", "updated.birthday.day", 1))
	cards().Want("contacts", before.Text("contacts"))
}

func everydayMusic(claude *simtest.Client) {
	made := claude.Do("music_playlist", args{"action": "create", "name": "Best", "tracks": "Tide"})
	claude.Call("music_control", args{"playlist": "Best"}).Want("track.name", "Tide")
	claude.Call("music_control", args{"action": "pause"}).Want("state", "paused")
	claude.Undo(made)
	claude.Call("music_playlists", nil).Want("total", 0)
}

func chosen(doubts simtest.JSON, doubt, value string) bool {
	var values map[string]string
	return json.Unmarshal(doubts.Raw, &values) == nil && values[doubt] == value
}

// impossibleUnder makes a write that must succeed, unless the doubt has this value. Then it
// may be refused, and the result is empty.
func impossibleUnder(claude *simtest.Client, doubts simtest.JSON, doubt, value, tool string, arguments args) (result simtest.JSON, done bool) {
	claude.Helper()
	if !chosen(doubts, doubt, value) {
		return claude.Do(tool, arguments), true
	}
	result = claude.TryDo(tool, arguments)
	if code := fault.Code(result.Text("error.code")); code == fault.OutcomeUnknown || code == fault.Internal {
		claude.Errorf("%s: %s", tool, result)
	}
	return result, !result.Has("error")
}

func everydayNotes(claude *simtest.Client, doubts simtest.JSON, macOS int) {
	garden := args{"id": claude.Call("notes_search", args{"query": "fence"}).Text("notes.0.id")}
	before := claude.Call("notes_read", garden)
	created := claude.Do("notes_create", args{"title": "Packing", "markdown": "- [ ] Tent\n\n**Früh** los", "folder": "Notes"})
	packing := claude.Call("notes_read", args{"id": created.Text("id")}).Mentions("markdown", "Tent", "**Früh** los")
	if macOS >= 26 {
		before.Mentions("markdown", "- [ ] Buy paint", "- [x] Sand it")
		packing.Mentions("markdown", "- [ ] Tent")
		editNote(claude, doubts, before.Text("id"), "fence", "shed")
	} else { // only the shortcuts of macOS 26 see or make ticks, so Kairos has to say that it cannot
		before.Mentions("markdown", "Buy paint", "Sand it").Want("checklists", "unknown")
		created.Mentions("downgraded", "hecklist")
		claude.Fail(fault.Unsupported, "notes_edit", args{"id": garden["id"], "old": "fence", "new": "shed"})
	}
	claude.Undo(claude.Do("notes_move", args{"id": garden["id"], "folder": "Home"}))
	claude.Undo(claude.Do("notes_trash", garden))
	claude.Undo(created)
	claude.Call("notes_read", garden).Want("markdown", before.Text("markdown"), "folder", before.Text("folder"))
	claude.Call("notes_list", nil).Want("total", 3)
}

// editNote edits and undoes. A rebuild would lose attachments, so it is refused where Notes does not list them.
func editNote(claude *simtest.Client, doubts simtest.JSON, id, old, replacement string) {
	read := func() simtest.JSON { return claude.Call("notes_read", args{"id": id}) }
	before := read().Text("markdown")
	if edited, done := impossibleUnder(claude, doubts, "notes.attachments", "fail", "notes_edit", args{"id": id, "old": old, "new": replacement}); done {
		read().Want("markdown", strings.Replace(before, old, replacement, 1))
		claude.Undo(edited)
	}
	read().Want("markdown", before)
}

func everydayMail(mac *simtest.Mac, claude *simtest.Client, doubts simtest.JSON) {
	inbox := func() simtest.JSON { return claude.Call("mail_search", args{"mailbox": "inbox"}) }
	before := inbox().Want("messages.*.subject", "Invoice|Lease")
	lease := before.Text("messages.1.id")
	claude.Call("mail_read", args{"id": lease}).Want("body", "Grüße aus Köln")

	drafts := []simtest.JSON{
		claude.Do("mail_create_draft", args{"to": "bo@example.net", "subject": "Keys", "body": "Bis später"}),
		claude.Do("mail_create_draft", args{"reply_to_id": lease, "body": "Signed."}),
		claude.Do("mail_create_draft", args{"forward_id": before.Text("messages.0.id"), "to": "bo@example.net"}),
	}
	saved := claude.Call("mail_search", args{"mailbox": "drafts"}).Want("total", 3).Get("messages")
	claude.Call("mail_read", args{"id": saved.Where("subject", "Keys").Text("id")}).Mentions("body", "Bis später")
	claude.Call("mail_read", args{"id": saved.Where("subject", "Fwd: Invoice").Text("id")}).Want("attachments.*.name", "march.csv")
	reply := claude.Call("mail_read", args{"id": saved.Where("subject", "Re: Lease").Text("id")})
	if !strings.Contains(reply.Text("body"), "Signed.") && !strings.Contains(drafts[1].String(), `"missing":["body"`) {
		claude.Errorf("the reply lacks its text without a word: %s", drafts[1])
	}
	for _, draft := range drafts {
		impossibleUnder(claude, doubts, "mail.move", "ignored", "kairos_undo", args{"id": draft.Text("activity_id")})
	}

	flagged := claude.Do("mail_mark", args{"ids": lease, "flagged": true})
	claude.Call("mail_search", args{"flagged_only": true}).Want("messages.*.subject", "Lease")
	claude.Undo(flagged)
	for _, filing := range []string{"mail_archive", "mail_trash"} {
		if filed, done := impossibleUnder(claude, doubts, "mail.move", "ignored", filing, args{"ids": inbox().Text("messages.1.id")}); done {
			inbox().Want("messages.*.subject", "Invoice")
			mac.Set("clock", "+2m") // a move back within a minute can leave a duplicate on the server
			claude.Undo(filed)
		}
	}
	inbox().Want("messages.*.subject", "Invoice|Lease", "messages.*.flagged", before.Text("messages.*.flagged"))
}
