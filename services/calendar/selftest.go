package calendar

import (
	"encoding/json"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Doubts: map[string]string{
	"eventkit.booleans":           probe.Unanswered,
	"eventkit.boundary":           probe.Unanswered,
	"eventkit.completed_instance": probe.Unanswered,
	"eventkit.coordinates":        probe.Unanswered,
	"eventkit.detached_id":        probe.Unanswered,
	"eventkit.exceptions":         probe.Unanswered,
	"eventkit.first_changed":      probe.Unanswered,
	"eventkit.original_start":     probe.Unanswered,
	"eventkit.rules":              probe.Unanswered,
	"eventkit.split_count":        probe.Unanswered,
	"eventkit.status":             "It shows only while macOS asks for the permission.",
	"eventkit.undated":            probe.Unanswered,
}}

func selfTest(t *probe.Test) {
	t.Check("whether a map pin's coordinates can be read", func() string { return tryCoordinates(t) })
	id := eventkit.TestCollection(t, "calendar_calendars", "calendar_manage", "")
	if id == "" {
		return
	}
	t.Check("a failing save gives its error without a crash", func() string {
		failure, err := probe.Ask(t, eventkit.OpFailingSave, wire.Nothing{})
		probe.Must("the save", err)
		probe.Want("whether there is an error", failure != "", true)
		return failure
	})
	t.Check("all-day events keep their days", func() string {
		for _, length := range []int{0, 2} {
			made := probe.As[result.EventWrite](t.Call("calendar_create", `{"calendar":%q,"title":%q,"start":%q,"end":%q}`, access.TestName, access.TestName, eventkit.TestDay(0), eventkit.TestDay(length))).Created
			probe.Want("the created span", made.Start+" to "+made.End, eventkit.TestDay(0)+" to "+eventkit.TestDay(length))
			moved := probe.As[result.EventWrite](t.Call("calendar_update", `{"id":%q,"start":%q}`, made.ID, eventkit.TestDay(7))).Updated
			probe.Want("the moved span", moved.Start+" to "+moved.End, eventkit.TestDay(7)+" to "+eventkit.TestDay(7+length))
		}
		return ""
	})
	t.Check("text, alerts, a zone and a map pin are kept", func() string {
		const title = "Café \"Ü\" \\ 東京 👩\u200d💻"
		made := probe.As[result.EventWrite](t.Call("calendar_create", `{"calendar":%q,"title":%q,"start":%q,"time_zone":"Asia/Tokyo","alerts":["15m"],"location":"Pier","geo":"38.7,-9.1"}`,
			access.TestName, title, eventkit.TestDay(0)+" 12:00")).Created
		kept := probe.As[result.Events](t.Call("calendar_read", `{"id":%q}`, made.ID)).Events[0]
		probe.Want("the title", kept.Title, title)
		probe.Want("the alerts", strings.Join(kept.Alerts, ","), "15m")
		t.Call("calendar_update", `{"id":%q,"clear":["alerts"]}`, made.ID)
		// An undo cannot bring back a pin that it could not read, and the event would then be left behind.
		if !t.Found("eventkit.coordinates", "crash") {
			t.Call("calendar_update", `{"id":%q,"clear":["location"]}`, made.ID)
		}
		t.Call("calendar_free", `{"since":%q,"until":%q,"calendars":%q}`, eventkit.TestDay(0), eventkit.TestDay(0), access.TestName)
		return ""
	})
	t.Shows("an event", func() string {
		return probe.As[result.EventWrite](t.Call("calendar_create", `{"calendar":%q,"title":%q,"start":%q}`, access.TestName, access.TestName, eventkit.TestDay(10))).Created.ID
	})
	trySpans(t)
	t.Check("how a series and a moved occurrence are described", func() string {
		made := probe.As[result.EventWrite](t.Call("calendar_create", `{"calendar":%q,"title":"Probe","start":%q,"repeat":"FREQ=WEEKLY;COUNT=3"}`, access.TestName, eventkit.TestDay(20)+" 12:00")).Created
		series := t.Observe("series", id)
		t.Call("calendar_update", `{"id":%q,"start":%q}`, made.ID, eventkit.TestDay(20)+" 13:00")
		return series + ", " + t.Observe("moved", id)
	})
	t.Trial("whether saving a series keeps its exceptions", "exceptions", id)
	t.Trial("how a split series is counted", "split", id)
}

// trySpans tries each way to change a series of A, A, A, A on its third occurrence.
func trySpans(t *probe.Test) {
	// Each check has days of its own, so that what one leaves cannot fail the next.
	first := 0
	const days = 50
	read := func() (json.RawMessage, error) {
		return t.Try("calendar_read", `{"calendar":%q,"since":%q,"until":%q}`, access.TestName, eventkit.TestDay(first), eventkit.TestDay(first+days-1))
	}
	series := func() []result.Event {
		got, err := read()
		return probe.As[result.Events](t.Record("calendar_read", got, err)).Events
	}
	titles := func() (all string) {
		for _, event := range series() {
			all += event.Title
		}
		return all
	}
	for _, c := range []struct {
		name, tool, arguments, titles string
		afterMove                     bool
	}{
		{"change one occurrence", "calendar_update", `"title":"B"`, "AABA", false},
		{"change this and later ones", "calendar_update", `"title":"B","span":"future"`, "AABB", false},
		{"change all", "calendar_update", `"title":"B","span":"all"`, "BBBB", false},
		{"delete one occurrence", "calendar_delete", `"span":"this"`, "AAA", false},
		{"delete this and later ones", "calendar_delete", `"span":"future"`, "AA", false},
		{"delete all", "calendar_delete", `"span":"all"`, "", false},
		{"change one that was moved by a month", "calendar_update", `"title":"B"`, "AAAB", true},
	} {
		first += days
		t.Check("a series: "+c.name, func() string {
			t.Call("calendar_create", `{"calendar":%q,"title":"A","start":%q,"repeat":"FREQ=WEEKLY;COUNT=4"}`, access.TestName, eventkit.TestDay(first)+" 12:00")
			third := series()[2].ID
			if c.afterMove {
				t.Call("calendar_update", `{"id":%q,"start":%q}`, third, eventkit.TestDay(first+45)+" 12:00")
				third = series()[3].ID
			}
			t.Call(c.tool, `{"id":%q,`+c.arguments+`}`, third)
			probe.Want("the series", titles(), c.titles)
			return ""
		})
		// A deleted occurrence comes back as an event of its own.
		var left result.Events
		if raw, err := read(); err == nil {
			_ = json.Unmarshal(raw, &left) // outside a check, nothing may end the test
		}
		for _, event := range left.Events {
			if event.Title == "A" {
				_, _ = t.Try("calendar_delete", `{"id":%q}`, event.ID) // one that stays keeps the calendar, which is reported
			}
		}
	}
	t.Skip("Google and Exchange accounts", "Only one account is tested. Make another the default in Calendar and run the test again.")
}

// tryCoordinates reads a struct through the bridge. Kairos does without, where that crashes.
func tryCoordinates(t *probe.Test) string {
	seen, err := probe.Ask(t, probe.Op, probe.Request{Probe: "coordinates"})
	if err == nil {
		return t.Note(seen)
	}
	if !fault.Is(err, fault.Internal) {
		probe.Must("the probe", err)
	}
	t.Behaviour.Set("eventkit.coordinates", "crash")
	return "eventkit.coordinates crash." + t.NewErrors()
}
