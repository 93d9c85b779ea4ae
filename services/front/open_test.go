package front_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestOpenShowsAnItemInItsApp(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T12:00:00+01:00", Files: simtest.Files{
		"calendars/Acme/Work.ics": simtest.Events("a|Review|20270309T130000|ATTENDEE;CN=Ines:mailto:ines@example.com", "b|Standup|20270308T090000|RRULE:FREQ=DAILY"),
		"reminders/Acme/Todo.ics": simtest.Reminders("r|Pack|20270309T090000"),
		"contacts/all.vcf":        simtest.Card("Ines", "Meyer"),
		"notes/iCloud/Notes/a.md": "Lease\ntext",
		"mail/Acme/INBOX/a.eml":   simtest.Message("a/b?c", "ines@example.com", "Hello", "9 Mar 2027 08:00 +0100", "Hi"),
		"music/library.json":      `[{"id":"00000000000000A1","name":"Harbour","plays":1}]`,
	}})
	claude := mac.Client()
	events := claude.Call("calendar_read", args{"date": "today"}).Get("events")
	review := events.Where("title", "Review").Text("id")
	standup := events.Where("title", "Standup").Text("id")
	series, _, _ := strings.Cut(standup, "~")
	reminder := claude.Call("reminders_read", nil).Text("reminders.0.id")
	card := claude.Call("contacts_search", nil).Text("contacts.0.id")
	note := claude.Call("notes_list", nil).Text("notes.0.id")
	message := claude.Call("mail_search", nil).Get("messages.0")
	mac.Set("running.contacts", "false")
	mac.Set("contacts.launch", "refused")

	var shown []string
	for _, item := range []struct{ name, id, app, title, shows string }{
		{"an event", review, "calendar", "Review", review},
		{"an occurrence", standup, "calendar", "Standup", "20270309T080000Z " + series},
		{"a reminder", reminder, "reminders", "Pack", reminder},
		{"a card, with Contacts closed", card, "contacts", "Ines Meyer", card},
		{"a note", note, "notes", "Lease", note},
		{"a message", message.Text("id"), "mail", "Hello", "a/b?c@example.com"},
		{"a message by its link", message.Text("link"), "mail", "Hello", "a/b?c@example.com"},
		{"a track", "00000000000000A1", "music", "Harbour", "00000000000000A1"},
	} {
		t.Run(item.name, func(t *testing.T) {
			claude.For(t).Call("kairos_open", args{"id": item.id}).Want("app", item.app, "title", item.title)
			shown = append(shown, item.app+" "+item.shows)
		})
	}
	t.Run("nothing else is opened", func(t *testing.T) {
		for _, id := range []string{"https://example.com", "/Applications/Mail.app", "-a", "ical://ekevent/x", "message://%3Cnobody%3E", "x:ABPerson", "x-coredata://x"} {
			claude.For(t).Fail(fault.NotFound, "kairos_open", args{"id": id})
		}
	})
	t.Run("an error that sends the user to the app names it", func(t *testing.T) {
		claude.For(t).Fail(fault.NotAllowed, "calendar_delete", args{"id": review}).Mentions("fix", "kairos_open")
	})
	mac.Dump().Want("shown", strings.Join(shown, "|"))
}
