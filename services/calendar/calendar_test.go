package calendar_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

func ics(events ...string) string {
	return "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\n" + strings.Join(events, "\nEND:VEVENT\nBEGIN:VEVENT\n") + "\nEND:VEVENT\nEND:VCALENDAR\n"
}

const choir = "UID:choir\nSUMMARY:Choir\nDTSTART;TZID=Europe/Berlin:20270309T180000\nDURATION:PT2H"

func start(t *testing.T) (*simtest.Mac, *simtest.Client) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: simtest.Files{"calendars/iCloud/Home.ics": ics(choir)}})
	return mac, mac.Client()
}

func TestChangesArePreviewedAndUndoneInReverse(t *testing.T) {
	_, claude := start(t)
	week := args{"since": "2027-03-08"}
	created := claude.Call("calendar_create", args{"title": "Dentist", "start": "2027-03-10 09:00"}).Want("created.end", "Wed 2027-03-10 10:00")
	move := args{"id": created.Text("created.id"), "start": "2027-03-11"}
	preview := claude.Call("calendar_update", move).Want("changed", false, "changes.*.field", "start|end|time_zone")
	moved := claude.Call("calendar_update", simtest.Confirmed(move, preview)).Want("updated.all_day", true)
	deleted := claude.Do("calendar_delete", args{"id": created.Text("created.id")})

	claude.Fail(fault.Conflict, "kairos_undo", args{"id": moved.Text("activity_id")})
	claude.Undo(deleted)
	claude.Undo(moved)
	claude.Call("calendar_read", week).Want("events.*.start", "Tue 2027-03-09 18:00|Wed 2027-03-10 09:00")
	claude.Undo(created)
	claude.Call("calendar_read", week).Want("events.*.title", "Choir")
}

func TestAScriptThatDiesIsSettled(t *testing.T) {
	mac, claude := start(t)
	create := args{"title": "Dentist", "start": "2027-03-10 09:00", "key": "k"}

	mac.Set("fault.calendar", "die-before")
	lost := claude.Fail(fault.OutcomeUnknown, "calendar_create", create).Text("activity_id")
	claude.Fail(fault.OutcomeUnknown, "calendar_create", create)
	mac.Eventually("it has failed", func() bool {
		mac.Set("clock", "+1m")
		return claude.Status(lost) == "failed"
	})

	mac.Set("fault.calendar", "die-after")
	landed := claude.Fail(fault.OutcomeUnknown, "calendar_create", create).Text("activity_id")
	mac.Eventually("it is done", func() bool { return claude.Status(landed) == "done" })
	claude.Call("calendar_create", create).Want("repeated", true, "created.title", "Dentist")
	mac.Dump().Want("calendar.events.*.title", "Choir|Dentist")
}
