package selftest

import (
	"encoding/json"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
)

// day lies far enough ahead that no alert goes off.
func day(offset int) string { return dates.Day(dates.DayStart(clock.Now(), 400+offset)) }

// collection makes the test's calendar or list, unless an earlier run left it, and gives its id.
// Without one, the checks that need it are skipped.
func (t *test) collection(list, manage string) (id string) {
	var existing []result.ListedCalendar
	find := func() {
		raw := t.call(list, `{}`)
		existing = append(as[result.Calendars](raw).Calendars, as[result.ReminderLists](raw).Lists...)
		at := slices.IndexFunc(existing, func(c result.ListedCalendar) bool { return c.Name == testName })
		if at >= 0 {
			id = existing[at].ID
		}
	}
	permitted := t.setUp("the agent has the permission", func() string {
		find()
		return ""
	})
	created := permitted && t.setUp("create “"+testName+"”", func() string {
		if id != "" {
			t.report.leave("The " + t.app + " collection “" + testName + "”, which was there before")
			return "It was there already."
		}
		defer find()
		return t.createCollection(manage, existing)
	})
	if !created {
		t.skip("the checks in “"+testName+"”", "It could not be made.")
		return ""
	}
	return id
}

// createCollection goes on to the other accounts if EventKit refuses the default one.
func (t *test) createCollection(manage string, existing []result.ListedCalendar) string {
	refused := func(err error) bool {
		return fault.Is(err, fault.NotApplied) && strings.Contains(err.Error(), "ErrorDomain")
	}
	made, err := t.try(manage, `{"action":"create","name":%q}`, testName)
	detail := ""
	tried := map[string]bool{}
	for _, other := range existing {
		if refused(err) && other.Writable && !tried[other.Account] {
			detail = "The default account forbids it, so another is used."
			tried[other.Account] = true
			made, err = t.try(manage, `{"action":"create","name":%q,"account":%q}`, testName, other.Account)
		}
	}
	t.record(manage, made, err)
	return detail
}

func (t *test) calendar() {
	t.check("whether a map pin's coordinates can be read", t.coordinates)
	id := t.collection("calendar_calendars", "calendar_manage")
	if id == "" {
		return
	}
	t.check("a failing save gives its error without a crash", func() string {
		failure, err := command(t, eventkit.OpFailingSave, wire.Nothing{})
		if err != nil {
			panic(stopFor("the save", err))
		}
		want("whether there is an error", failure != "", true)
		return failure
	})
	t.check("all-day events keep their days", func() string {
		for _, length := range []int{0, 2} {
			made := as[result.EventWrite](t.call("calendar_create", `{"calendar":%q,"title":%q,"start":%q,"end":%q}`, testName, testName, day(0), day(length))).Created
			want("the created span", made.Start+" to "+made.End, day(0)+" to "+day(length))
			moved := as[result.EventWrite](t.call("calendar_update", `{"id":%q,"start":%q}`, made.ID, day(7))).Updated
			want("the moved span", moved.Start+" to "+moved.End, day(7)+" to "+day(7+length))
		}
		return ""
	})
	t.check("text, alerts, a zone and a map pin are kept", func() string {
		const title = "Café \"Ü\" \\ 東京 👩\u200d💻"
		made := as[result.EventWrite](t.call("calendar_create", `{"calendar":%q,"title":%q,"start":%q,"time_zone":"Asia/Tokyo","alerts":["15m"],"location":"Pier","geo":"38.7,-9.1"}`,
			testName, title, day(0)+" 12:00")).Created
		kept := as[result.Events](t.call("calendar_read", `{"id":%q}`, made.ID)).Events[0]
		want("the title", kept.Title, title)
		want("the alerts", strings.Join(kept.Alerts, ","), "15m")
		t.call("calendar_update", `{"id":%q,"clear":["alerts"]}`, made.ID)
		// An undo cannot bring back a pin that it could not read, and the event would then be left behind.
		if !t.found("eventkit.coordinates", "crash") {
			t.call("calendar_update", `{"id":%q,"clear":["location"]}`, made.ID)
		}
		t.call("calendar_free", `{"since":%q,"until":%q,"calendars":%q}`, day(0), day(0), testName)
		return ""
	})
	t.shows("an event", func() string {
		return as[result.EventWrite](t.call("calendar_create", `{"calendar":%q,"title":%q,"start":%q}`, testName, testName, day(10))).Created.ID
	})
	t.spans()
	t.check("how a series and a moved occurrence are described", func() string {
		made := as[result.EventWrite](t.call("calendar_create", `{"calendar":%q,"title":"Probe","start":%q,"repeat":"FREQ=WEEKLY;COUNT=3"}`, testName, day(20)+" 12:00")).Created
		series := t.observe("series", id)
		t.call("calendar_update", `{"id":%q,"start":%q}`, made.ID, day(20)+" 13:00")
		return series + ", " + t.observe("moved", id)
	})
	t.trial("whether saving a series keeps its exceptions", "exceptions", id)
	t.trial("how a split series is counted", "split", id)
}

// spans tries each way to change a series of A, A, A, A on its third occurrence.
func (t *test) spans() {
	// Each check has days of its own, so that what one leaves cannot fail the next.
	first := 0
	const days = 50
	read := func() (json.RawMessage, error) {
		return t.try("calendar_read", `{"calendar":%q,"since":%q,"until":%q}`, testName, day(first), day(first+days-1))
	}
	series := func() []result.Event {
		got, err := read()
		return as[result.Events](t.record("calendar_read", got, err)).Events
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
		t.check("a series: "+c.name, func() string {
			t.call("calendar_create", `{"calendar":%q,"title":"A","start":%q,"repeat":"FREQ=WEEKLY;COUNT=4"}`, testName, day(first)+" 12:00")
			third := series()[2].ID
			if c.afterMove {
				t.call("calendar_update", `{"id":%q,"start":%q}`, third, day(first+45)+" 12:00")
				third = series()[3].ID
			}
			t.call(c.tool, `{"id":%q,`+c.arguments+`}`, third)
			want("the series", titles(), c.titles)
			return ""
		})
		// A deleted occurrence comes back as an event of its own.
		var left result.Events
		if raw, err := read(); err == nil {
			_ = json.Unmarshal(raw, &left) // outside a check, nothing may end the test
		}
		for _, event := range left.Events {
			if event.Title == "A" {
				_, _ = t.try("calendar_delete", `{"id":%q}`, event.ID) // one that stays keeps the calendar, which is reported
			}
		}
	}
	t.skip("Google and Exchange accounts", "Only one account is tested. Make another the default in Calendar and run the test again.")
}

func (t *test) reminders() {
	id := t.collection("reminders_lists", "reminders_manage")
	if id == "" {
		return
	}
	t.check("whether a search by date gives undated reminders", func() string {
		t.call("reminders_create", `{"list":%q,"title":"Undated"}`, testName)
		return t.observe("undated", id)
	})
	t.check("a day stays a day, and a time has its alert", func() string {
		made := as[result.ReminderWrite](t.call("reminders_create", `{"list":%q,"title":%q,"due":%q}`, testName, testName, day(0))).Created
		want("the due day", made.Due, day(0))
		want("the alerts of a day", len(made.Alerts), 0)
		timed := as[result.ReminderWrite](t.call("reminders_update", `{"id":%q,"due":%q}`, made.ID, day(1)+" 15:00")).Updated
		want("the due time", timed.Due, day(1)+" 15:00")
		want("the alerts of a time", len(timed.Alerts), 1)
		kept := as[result.ReminderWrite](t.call("reminders_update", `{"id":%q,"due":%q,"keep_time":true}`, made.ID, day(2))).Updated
		want("the time that was kept", kept.Due, day(2)+" 15:00")
		want("the alerts that were kept", len(kept.Alerts), 1)
		t.call("reminders_complete", `{"id":%q}`, made.ID)
		return ""
	})
	t.shows("a reminder", func() string {
		return as[result.ReminderWrite](t.call("reminders_create", `{"list":%q,"title":"Shown"}`, testName)).Created.ID
	})
	t.check("completing a weekly reminder with an alert moves it on once", func() string {
		const title = "Weekly"
		made := as[result.ReminderWrite](t.call("reminders_create", `{"list":%q,"title":%q,"due":%q,"repeat":"FREQ=WEEKLY"}`, testName, title, day(0)+" 12:00")).Created
		want("the next due date", as[result.ReminderWrite](t.call("reminders_complete", `{"id":%q}`, made.ID)).NextDue, day(7)+" 12:00")
		completed := as[result.Reminders](t.call("reminders_read", `{"list":%q,"completed":"only"}`, testName)).Reminders
		want("the number of completed copies", len(slices.DeleteFunc(completed, func(r result.Reminder) bool { return r.Title != title })), 1)
		return t.observe("completed", made.ID)
	})
}
