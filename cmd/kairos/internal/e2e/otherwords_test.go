package e2e

import (
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// It is Tuesday, 9 March 2027, at noon.
func TestOtherWordsThanTheSchemasAreUnderstood(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T12:00:00+01:00", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("a|Mark the papers|20270310T090000", "b|Tea with Mark Holm|20270310T100000",
			"c|Lunch with Mark|20270311T130000"),
		"reminders/iCloud/Tasks.ics": simtest.Reminders("a|Urgent|20270312T090000|PRIORITY:1", "b|Later|20270316T090000"),
		"contacts/all.vcf": simtest.Card("Mark", "Berg", "EMAIL:mb@example.org", "TEL:+1 555 0100", "BDAY:1990-04-10") +
			simtest.Card("Ada", "Holm", "BDAY:1990-03-10"),
		"mail/Home/INBOX/a.eml":   simtest.Message("a", "mb@example.org", "New invoice", "8 Mar 2027 18:00 +0100", "Hello"),
		"mail/Home/Archive/b.eml": simtest.Message("b", "mb@example.org", "Old invoice", "7 Mar 2027 19:00 +0100", "Hello"),
		"music/library.json":      `[{"id":"A","name":"Low Tide","artist":"Maré","plays":1},{"id":"B","name":"Harbour","artist":"Low Sun"}]`,
	}})
	claude := mac.Client()
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) { test(claude.For(t)) })
	}
	run("operators for days and mailboxes", func(claude *simtest.Client) {
		claude.Call("mail_search", args{"query": "invoice after:2027/03/08"}).Want("messages.*.subject", "New invoice")
		claude.Call("mail_search", args{"query": "invoice before:2027/03/08"}).Want("messages.*.subject", "Old invoice")
		claude.Call("mail_search", args{"query": "invoice in:archive"}).Want("messages.*.subject", "Old invoice")
		claude.Call("mail_search", args{"has_attachment": true}).Want("messages.#", 0)
	})
	run("kairos_search says whom it took a name for", func(claude *simtest.Client) {
		claude.Call("kairos_search", args{"query": "from:mark after:yesterday"}).Want("results.*.title", "New invoice", "people.*.name", "Mark Berg")
		claude.Call("kairos_search", args{"query": "from:mark regatta"}).Want("total", 0, "people.*.name", "Mark Berg", "note", "")
		claude.Call("kairos_search", args{"query": "from:zed"}).Want("total", 0).Mentions("note", "no name, nickname or relation")
	})
	run("a card that is found shows its number", func(claude *simtest.Client) {
		claude.Call("kairos_search", args{"query": "Berg", "apps": "contacts"}).Mentions("results.0.snippet", "+1 555 0100")
	})
	run("a meeting by first name", func(claude *simtest.Client) {
		claude.Call("kairos_context", args{"person": "Mark Berg"}).Want("people.0.next_meeting.title", "Lunch with Mark")
	})
	run("a zone beside the start holds for the end and the series", func(claude *simtest.Client) {
		claude.Undo(claude.Call("calendar_create", args{"title": "Call", "start": "Friday 3pm EST", "end": "4pm", "repeat": "every Friday"}).
			Want("created.start", "Fri 2027-03-12 21:00", "created.end", "Fri 2027-03-12 22:00", "created.next_dates.0", "Fri 2027-03-19 20:00"))
	})
	run("two times or days as the start", func(claude *simtest.Client) {
		claude.Undo(claude.Call("calendar_create", args{"title": "Focus", "start": "Friday 09:00-10:30"}).
			Want("created.start", "Fri 2027-03-12 09:00", "created.end", "Fri 2027-03-12 10:30"))
		claude.Undo(claude.Call("calendar_create", args{"title": "Trip", "start": "March 20-22", "all_day": true, "description": "Tent", "alerts": "at start"}).
			Want("created.start", "Sat 2027-03-20", "created.end", "Mon 2027-03-22", "created.notes", "Tent", "created.alerts", "0m"))
		claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "Trip", "start": "Friday 00:00", "all_day": true})
	})
	run("a bare time is today's only where no other day is in play", func(claude *simtest.Client) {
		claude.Undo(claude.Call("calendar_create", args{"title": "Party", "start": "8pm", "end": "midnight"}).
			Want("created.start", "Tue 2027-03-09 20:00", "created.end", "Wed 2027-03-10 00:00"))
		claude.Undo(claude.Call("reminders_create", args{"title": "Tea", "due": "5pm", "repeat": "every day"}).Want("created.due", "Tue 2027-03-09 17:00"))
		claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "Party", "start": "8pm", "end": "Friday 11pm"})
		claude.Fail(fault.InvalidInput, "reminders_create", args{"title": "Tea", "due": "Friday 5pm", "alerts": "16:00"})
	})
	run("free time in a part of the day", func(claude *simtest.Client) {
		claude.Call("calendar_free", args{"date": "Friday evening"}).Want("free.*.start", "Fri 2027-03-12 18:00")
		claude.Call("calendar_free", args{"date": "Friday", "hours": "after 2pm"}).Want("free.*.start", "Fri 2027-03-12 14:00")
		claude.Call("calendar_free", args{"date": "Friday", "hours": "before noon"}).Want("free.*.end", "Fri 2027-03-12 12:00")
	})
	run("birthdays in a period", func(claude *simtest.Client) {
		claude.Call("contacts_birthdays", args{"since": "this month"}).Want("birthdays.*.name", "Ada Holm", "range.until", "Wed 2027-03-31")
		claude.Call("contacts_birthdays", args{"month": "April"}).Want("birthdays.*.name", "Mark Berg")
	})
	run("reminders by priority", func(claude *simtest.Client) {
		claude.Call("reminders_read", args{"priority": "high"}).Want("reminders.*.title", "Urgent")
		claude.Call("reminders_read", args{"priority": "none"}).Want("reminders.*.title", "Later")
	})
	run("music by artist, and of a period", func(claude *simtest.Client) {
		claude.Call("music_search", args{"artist": "low", "open_if_closed": true}).Want("tracks.*.name", "Harbour")
		claude.Fail(fault.InvalidInput, "music_top", args{"period": "last month"}).Mentions("fix", "music_history_top")
	})
}
