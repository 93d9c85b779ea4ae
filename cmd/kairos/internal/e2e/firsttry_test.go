package e2e

import (
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// It is Tuesday, 9 March 2027, at noon.
func TestTheCalendarAndTheDayAtTheFirstTry(t *testing.T) {
	t.Parallel()
	const invited = "|ORGANIZER;CN=Bo:mailto:bo@example.com|ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:me@example.com"
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders,contacts", Now: "2027-03-09T12:00:00+01:00", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("a|Early|20270202T090000", "b|Late|20270226T090000", "l|Lunch|20270310T130000", "d|Dentist|20270322T180000",
			"y|Yoga|20270406T070000|RRULE:FREQ=WEEKLY;COUNT=6", "i|Review|20270311T100000"+invited,
			"z|Call|20270309T150000|DESCRIPTION:Agenda at https://zoom.us.example.com/j/1. Join: https://acme.zoom.us/j/555?pwd=x."),
		"calendars/iCloud/Sam.ics":   simtest.Events("s|Sam's shift|20270309T150000"),
		"reminders/iCloud/Tasks.ics": simtest.Reminders("a|Soon|20270312T090000", "b|Later|20270316T090000"),
		"contacts/all.vcf":           simtest.Card("Ada", "Berg", "BDAY:1990-03-10"),
	}})
	claude := mac.Client()
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) { test(claude.For(t)) })
	}
	idOf := func(title string) string {
		return claude.Call("calendar_read", args{"search": title}).Text("events.0.id")
	}
	run("since a period runs to today", func(claude *simtest.Client) {
		claude.Call("calendar_read", args{"since": "last month"}).Want("range.until", "Tue 2027-03-09", "events.1.title", "Late")
	})
	run("free time on a Saturday, or in an evening", func(claude *simtest.Client) {
		claude.Call("calendar_free", args{"date": "Saturday", "duration": "1h"}).Want("free.*.start", "Sat 2027-03-13 09:00")
		claude.Call("calendar_free", args{"since": "Friday 19:00", "until": "Friday 22:00"}).Want("free.*.minutes", 180, "not_searched", "")
		claude.Call("calendar_free", args{"date": "next week"}).Want("not_searched", "outside 09:00-18:00: give hours|weekends: give weekends")
		for hours, start := range map[string]string{"afternoon": "12:00", "1-5pm": "13:00", "9am to 1pm": "09:00", "10-4": "10:00"} {
			claude.Call("calendar_free", args{"date": "Friday", "hours": hours}).Want("free.*.start", "Fri 2027-03-12 "+start)
		}
	})
	run("every weekday, as invitations write it", func(claude *simtest.Client) {
		claude.Undo(claude.Call("calendar_create", args{"title": "Standup", "start": "Friday 08:00", "repeat": "FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR"}).
			Want("created.repeat", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "created.next_dates.0", "Mon 2027-03-15 08:00"))
	})
	run("a day as the start", func(claude *simtest.Client) {
		claude.Call("calendar_update", args{"id": idOf("Lunch"), "start": "Thursday"}).Mentions("warnings", "all-day", "keep_time")
		claude.Undo(claude.Do("calendar_update", args{"id": idOf("Lunch"), "start": "Thursday", "keep_time": true}).Want("updated.start", "Thu 2027-03-11 13:00"))
	})
	run("a bare time and a duration", func(claude *simtest.Client) {
		claude.Undo(claude.Do("calendar_update", args{"id": idOf("Lunch"), "start": "12:30", "duration": 45}).Want("updated.start", "Wed 2027-03-10 12:30", "updated.end", "Wed 2027-03-10 13:15"))
		claude.Undo(claude.Do("calendar_create", args{"title": "Party", "start": "Friday 22:00", "end": "1am"}).Want("created.end", "Sat 2027-03-13 01:00"))
		claude.Undo(claude.Do("calendar_create", args{"title": "Trip", "start": "the 20th", "duration": "3 days"}).Want("created.end", "Mon 2027-03-22"))
		claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "Tea", "start": "today 4:00"}).Want("candidates", "Tue 2027-03-09 04:00|Tue 2027-03-09 16:00")
	})
	run("a new series names the clash of a later date", func(claude *simtest.Client) {
		claude.Undo(claude.Do("calendar_create", args{"title": "Choir", "start": "2027-03-15 18:00", "repeat": "FREQ=WEEKLY"}).Want("conflicts.*.title", "Dentist"))
	})
	run("dates that were changed alone are undone independently", func(claude *simtest.Client) {
		series := claude.Call("calendar_read", args{"since": "2027-04-01", "until": "2027-05-31"})
		first := claude.Do("calendar_delete", args{"id": series.Text("events.1.id")})
		second := claude.Do("calendar_delete", args{"id": series.Text("events.2.id")})
		third := claude.Do("calendar_update", args{"id": series.Text("events.3.id"), "start": "08:00"})
		claude.Undo(first)
		claude.Undo(second)
		claude.Undo(third)
		claude.Call("calendar_read", args{"since": "2027-04-01", "until": "2027-05-31"}).Want("events.*.start", series.Text("events.*.start"))
	})
	run("an event with attendees offers what works", func(claude *simtest.Client) {
		claude.Fail(fault.NotAllowed, "calendar_update", args{"id": idOf("Review"), "start": "11:00"}).Mentions("fix", "reminders_create", "mail_create_draft", "kairos_open")
	})
	run("reminders", func(claude *simtest.Client) {
		claude.Call("reminders_read", args{"due": "This week"}).Want("reminders.*.title", "Soon")
		made := claude.Call("reminders_create", args{"title": "Bins", "due": "tonight at 9pm"}).Want("created.due", "Tue 2027-03-09 21:00")
		claude.Do("reminders_update", args{"id": made.Text("created.id"), "due": "22:00"}).Want("updated.due", "Tue 2027-03-09 22:00")
	})
	run("the day looks ahead, and has the link to join", func(claude *simtest.Client) {
		claude.Call("kairos_day", nil).Want("ahead.birthdays.*.name", "Ada Berg", "ahead.invitations.*.title", "Review", "events.0.join_url", "https://acme.zoom.us/j/555?pwd=x")
		claude.Call("kairos_day", args{"date": "yesterday"}).Want("ahead", "")
	})
	run("the day in some calendars, and in another zone", func(claude *simtest.Client) {
		claude.Call("kairos_day", args{"calendars": "Sam", "time_zone": "America/New_York"}).
			Want("time_zone", "America/New_York", "events.*.start", "Tue 2027-03-09 09:00", "left_out.events_in_other_calendars", 1, "reminders.due.0.due", "Tue 2027-03-09 16:00")
		claude.Fail(fault.NotFound, "kairos_day", args{"calendars": "Nobody"})
	})
	run("others' calendars are shown, and block nothing", func(claude *simtest.Client) {
		claude.Call("kairos_day", nil).Want("clashes.#", 1)
		mac.WriteFile(mac.Home.Settings(), mac.ReadFile(mac.Home.Settings())+"\nothers_calendars = [\"sam\", \"Gone\"]\n")
		claude.Call("kairos_day", nil).Want("clashes.#", 0, "events.1.others_calendar", true)
		claude.Call("calendar_free", args{"until": "today", "calendars": "Sam"}).Want("busy.#", 1)
		claude.Call("kairos_health", nil).Mentions("checks", "others_calendars")
	})
}
