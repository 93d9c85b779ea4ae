package calendar_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestInterruptedChangesToASeriesAreSettled(t *testing.T) {
	mac, claude := start(t)
	mac.Add(simtest.Files{"calendars/Acme/Work.ics": ics(pottery + "\nEXDATE;TZID=Europe/Berlin:20270403T100000")})
	began := strings.Join(everything(claude), "\n")
	for _, c := range []struct {
		tool string
		args args
	}{
		{"calendar_update", args{"span": "future", "title": "Clay"}},
		{"calendar_update", args{"span": "all", "calendar": "Home"}},
		{"calendar_delete", args{"span": "future"}},
		{"calendar_delete", args{"span": "all"}},
		{"calendar_update", args{"span": "this", "start": "2027-03-21"}},
	} {
		c.args["id"] = claude.Call("calendar_read", args{"date": "2027-03-20"}).Text("events.0.id")
		mac.Set("fault.calendar", "ignore")
		claude.TryDo(c.tool, c.args).Want("error.code", fault.NotApplied)
		mac.Set("fault.calendar", "die-after")
		lost := claude.TryDo(c.tool, c.args).Want("error.code", fault.OutcomeUnknown).Get("error")
		mac.Eventually("it is done", func() bool { return claude.Status(lost.Text("activity_id")) == "done" })
		claude.Undo(lost)
		if ended := strings.Join(everything(claude), "\n"); ended != began {
			t.Fatalf("after %v it is\n%s", c, ended)
		}
	}
}

func TestACutThatCannotBeUndoneSaysSo(t *testing.T) {
	mac, claude := start(t)
	mac.Set("eventkit.first_changed", "visible")
	created := claude.Call("calendar_create", args{"title": "Swim", "start": "2027-03-22", "repeat": "FREQ=DAILY;COUNT=5"})
	claude.Do("calendar_update", args{"id": created.Text("created.id"), "title": "Dive"})
	later := claude.Call("calendar_read", args{"date": "2027-03-24"}).Text("events.0.id")
	claude.Call("calendar_delete", args{"id": later, "span": "future"}).Mentions("warnings", "cannot be undone")
}

func TestAHiddenCalendarDoesNotExist(t *testing.T) {
	mac, claude := start(t)
	mac.Add(simtest.Files{"calendars/Acme/Work.ics": "", "calendars/Other/Birthdays.ics": ics("UID:b\nSUMMARY:Ines\nDTSTART;VALUE=DATE:19900309\nRRULE:FREQ=YEARLY")})
	id := claude.Call("calendar_read", args{"date": "2027-03-09"}).Want("events.*.title", "Choir").Text("events.0.id")
	mac.Kairos("connection", "revoke", "claude", "calendar", "iCloud/Home", "all")
	claude.Call("calendar_calendars", nil).Want("calendars.*.name", "Work", "accounts", "Acme")
	claude.Fail(fault.NotFound, "calendar_read", args{"id": id})
	claude.Call("calendar_free", args{"since": "2027-03-09"}).Want("busy", "")
	claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "Choir", "start": "2027-03-09 18:00"})
	claude.Call("calendar_create", args{"title": "Choir", "start": "2027-03-09 18:00", "calendar": "Work"}).Want("conflicts", "", "possible_duplicate", "")
	claude.Fail(fault.NotAllowed, "calendar_manage", args{"action": "create", "name": "Home"})
}

func TestUndoingACreationWarnsOfUnseenChanges(t *testing.T) {
	mac, claude := start(t)
	created := claude.Call("calendar_create", args{"title": "Swim", "start": "2027-03-22"})
	undo := args{"id": created.Text("activity_id")}
	claude.Call("kairos_undo", undo).Want("warnings", "", "removes", "")
	mac.Set("clock", "+1m")
	claude.Undo(claude.Do("calendar_update", args{"id": created.Text("created.id"), "title": "Dive"}))
	claude.Call("kairos_undo", undo).Mentions("warnings", "modified since")
}
