package front_test

import (
	"testing"

	"kairos/shared/simtest"
)

func TestEverydayRequests(t *testing.T) {
	t.Parallel()
	const invited = "|ORGANIZER;CN=Ines:mailto:ines@example.com|ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:me@example.com"
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders,notes", Now: "2027-03-09T08:00:00+01:00", Files: simtest.Files{
		"calendars/Acme/Work.ics": simtest.Events("s|Standup|20270310T090000", "c|Call|20270310T150000", "i|Offsite|20270311T100000"+invited),
		"calendars/Acme/Home.ics": simtest.Events("d|Dinner|20270311T190000"),
		"reminders/Acme/Todo.ics": simtest.Reminders(),
		"notes/iCloud/Notes/a.md": "Lease\ntext",
		"world.json":              `{"calendar":{"me":["me@example.com"]}}`,
	}})
	claude := mac.Client()
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) { test(claude.For(t)) })
	}
	call := claude.Call("calendar_read", args{"query": "call"}).Text("events.0.id")
	run("kairos_day gives hours by calendar, and invitations", func(claude *simtest.Client) {
		claude.Call("kairos_day", args{"date": "this week"}).
			Want("range.since", "Mon 2027-03-08", "hours.*.calendar", "Acme/Work|Acme/Home", "hours.*.hours", "3|1", "invitations.*.title", "Offsite")
		claude.Call("kairos_day", args{"date": "Wednesday"}).Want("hours", "", "invitations", "", "events.#", 2)
	})
	run("minutes may be given as hours", func(claude *simtest.Client) {
		claude.Call("calendar_free", args{"since": "Wednesday", "until": "Wednesday", "minutes": "4h30"}).Want("free.#", 1)
		claude.Fail("invalid_input", "calendar_free", args{"minutes": "90s"})
	})
	run("busy rows name their events", func(claude *simtest.Client) {
		claude.Call("calendar_free", args{"since": "now", "until": "tomorrow"}).Want("busy.#", 2, "busy.1.events.*.id", call)
	})
	run("a call that is moved onto the standup", func(claude *simtest.Client) {
		asked := args{"id": call, "start": "tomorrow 09:30"}
		preview := claude.Call("calendar_update", asked).Mentions("warnings", "clashes with “Standup”")
		claude.Undo(claude.Call("calendar_update", simtest.Confirmed(asked, preview)).Want("conflicts.*.title", "Standup"))
		claude.Call("calendar_update", args{"id": call, "start": "tomorrow 15:30"}).Want("warnings", "")
	})
	run("a preview across zones labels each time", func(claude *simtest.Client) {
		claude.Call("calendar_update", args{"id": call, "start": "2027-03-11 10:00", "time_zone": "asia/tokyo"}).Mentions("preview", "15:00 Europe/Berlin").
			Get("changes").Where("field", "start").Want("from", "Wed 2027-03-10 15:00 Europe/Berlin", "to", "Thu 2027-03-11 10:00 Asia/Tokyo")
	})
	run("EST in July is the clock of New York", func(claude *simtest.Client) {
		claude.Call("calendar_create", args{"title": "Talk", "start": "9 July 15:00", "time_zone": "EST", "alerts": "1h30"}).
			Want("created.start", "Fri 2027-07-09 15:00", "created.time_zone", "America/New_York", "created.alerts", "90m")
	})
	run("a new all-day event leaves the day free", func(claude *simtest.Client) {
		id := claude.Call("calendar_create", args{"title": "Book day", "start": "Monday"}).Want("created.availability", "free").Text("created.id")
		claude.Call("calendar_update", args{"id": id, "start": "Monday 9am", "end": "Monday 10am"}).Mentions("warnings", "stays marked free")
		claude.Call("calendar_free", args{"since": "Monday", "until": "Monday"}).Want("free.0.minutes", 540)
		claude.Call("calendar_create", args{"title": "Away", "start": "Monday", "availability": "busy"}).Want("created.availability", "busy")
	})
	run("url takes a link to a message", func(claude *simtest.Client) {
		const link = "message://%3Ca%2Fb@example.com%3E"
		claude.Call("reminders_create", args{"title": "Answer", "due": "9 March 2027", "url": link}).Want("created.url", link, "created.due", "Tue 2027-03-09")
		claude.Call("calendar_create", args{"title": "Answer", "start": "in 2 hours", "url": link}).Want("created.url", link)
	})
	run("keep_time moves a reminder with its time and alerts", func(claude *simtest.Client) {
		id := claude.Call("reminders_create", args{"title": "Pills", "due": "Friday 09:00", "alerts": []string{"0m", "2027-03-11 20:00"}}).Text("created.id")
		claude.Call("reminders_update", args{"id": id, "due": "2027-03-29"}).Mentions("warnings", "time of day goes", "keep_time")
		moved := claude.Do("reminders_update", args{"id": id, "due": "2027-03-29", "keep_time": true})
		claude.Undo(moved.Want("updated.due", "Mon 2027-03-29 09:00", "updated.alerts", "0m|Sun 2027-03-28 20:00"))
	})
	run("a preview says that a series shifts", func(claude *simtest.Client) {
		id := claude.Call("reminders_create", args{"title": "Bins", "due": "Friday", "repeat": "FREQ=WEEKLY"}).Want("possible_duplicate", "").Text("created.id")
		claude.Call("reminders_update", args{"id": id, "due": "Saturday"}).Mentions("warnings", "whole series")
		claude.Call("reminders_create", args{"title": "bins"}).Want("possible_duplicate.id", id)
	})
	run("put this in a new folder takes two calls and a yes", func(claude *simtest.Client) {
		state := func() string { return mac.Dump().Text("notes.folders") + mac.Dump().Text("notes.notes.*.folder") }
		before := state()
		note := claude.Call("notes_list", nil).Text("notes.0.id")
		folder := claude.Call("notes_manage", args{"action": "create_folder", "name": "Flat"}).Want("changed", true)
		claude.Undo(claude.Do("notes_move", args{"id": note, "folder": "Flat"}))
		claude.Undo(folder)
		if after := state(); after != before {
			t.Errorf("Notes had %s, and has %s", before, after)
		}
	})
	run("in New York, an all-day series ends on the day that UNTIL names", func(claude *simtest.Client) {
		mac.Set("zone", "America/New_York")
		claude.Call("calendar_create", args{"title": "Fair", "start": "2027-03-09", "repeat": "FREQ=DAILY;UNTIL=20270311T000000Z"}).
			Want("created.next_dates", "Wed 2027-03-10|Thu 2027-03-11")
	})
}
