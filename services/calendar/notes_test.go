package calendar_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestLongNotesAreNeverLost(t *testing.T) {
	t.Parallel()
	notes := strings.Repeat("Agenda item. ", 40) + "Dial 555 0100."
	var events []string
	for i := range 40 {
		events = append(events, fmt.Sprintf("e%d|Visit %d|20270309T0900%02d|DESCRIPTION:%s", i, i, i, notes))
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: simtest.Files{"calendars/iCloud/Home.ics": simtest.Events(events...)}})
	claude := mac.Client()
	listed := claude.Call("calendar_read", args{"date": "2027-03-09"}).Want("total", 40, "events.0.notes_cut", true).Items("events")
	id := listed[0].Text("id")

	t.Run("a plan that writes the listed texts back is refused", func(t *testing.T) {
		var steps []args
		for _, e := range listed {
			steps = append(steps, args{"tool": "calendar_update", "arguments": args{"id": e.Text("id"), "notes": e.Text("notes") + "\nRoom 4"}})
		}
		claude.For(t).TryDo("kairos_apply", args{"steps": steps}).Want("error.code", fault.InvalidInput).Mentions("error.fix", "append_notes", "by its id")
		claude.For(t).Call("calendar_read", args{"id": id}).Want("events.0.notes", notes, "events.0.notes_cut", "")
	})
	t.Run("so is a new event with one", func(t *testing.T) {
		claude.For(t).Fail(fault.InvalidInput, "calendar_create", args{"title": "Copy", "start": "2027-03-10", "notes": listed[0].Text("notes")})
	})
	t.Run("append_notes keeps all of it", func(t *testing.T) {
		done := claude.For(t).Do("calendar_update", args{"id": id, "append_notes": "Room 4"}).Want("updated.notes", notes+"\nRoom 4")
		claude.For(t).Undo(done)
		claude.For(t).Call("calendar_read", args{"id": id}).Want("events.0.notes", notes)
	})
}

func TestSeriesWithOneTitleAreFoundApart(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Now: "2027-03-08T08:00:00+01:00", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("a|Yoga|20270302T180000|RRULE:FREQ=WEEKLY", "b|Yoga|20270305T070000|RRULE:FREQ=WEEKLY"),
	}})
	mac.Client().Call("kairos_search", args{"query": "yoga"}).Want("results.*.date", "Tue 2027-03-09 18:00|Fri 2027-03-12 07:00")
}
