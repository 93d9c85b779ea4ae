package reminders

import (
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest}

func selfTest(t *probe.Test) {
	id := eventkit.TestCollection(t, "reminders_lists", "reminders_manage")
	if id == "" {
		return
	}
	t.Check("whether a search by date gives undated reminders", func() string {
		t.Call("reminders_create", `{"list":%q,"title":"Undated"}`, access.TestName)
		return t.Observe("undated", id)
	})
	t.Check("a day stays a day, and a time has its alert", func() string {
		made := probe.As[result.ReminderWrite](t.Call("reminders_create", `{"list":%q,"title":%q,"due":%q}`, access.TestName, access.TestName, eventkit.TestDay(0))).Created
		probe.Want("the due day", made.Due, eventkit.TestDay(0))
		probe.Want("the alerts of a day", len(made.Alerts), 0)
		timed := probe.As[result.ReminderWrite](t.Call("reminders_update", `{"id":%q,"due":%q}`, made.ID, eventkit.TestDay(1)+" 15:00")).Updated
		probe.Want("the due time", timed.Due, eventkit.TestDay(1)+" 15:00")
		probe.Want("the alerts of a time", len(timed.Alerts), 1)
		kept := probe.As[result.ReminderWrite](t.Call("reminders_update", `{"id":%q,"due":%q,"keep_time":true}`, made.ID, eventkit.TestDay(2))).Updated
		probe.Want("the time that was kept", kept.Due, eventkit.TestDay(2)+" 15:00")
		probe.Want("the alerts that were kept", len(kept.Alerts), 1)
		t.Call("reminders_complete", `{"id":%q}`, made.ID)
		return ""
	})
	t.Shows("a reminder", func() string {
		return probe.As[result.ReminderWrite](t.Call("reminders_create", `{"list":%q,"title":"Shown"}`, access.TestName)).Created.ID
	})
	t.Check("completing a weekly reminder with an alert moves it on once", func() string {
		const title = "Weekly"
		made := probe.As[result.ReminderWrite](t.Call("reminders_create", `{"list":%q,"title":%q,"due":%q,"repeat":"FREQ=WEEKLY"}`, access.TestName, title, eventkit.TestDay(0)+" 12:00")).Created
		probe.Want("the next due date", probe.As[result.ReminderWrite](t.Call("reminders_complete", `{"id":%q}`, made.ID)).NextDue, eventkit.TestDay(7)+" 12:00")
		completed := probe.As[result.Reminders](t.Call("reminders_read", `{"list":%q,"completed":"only"}`, access.TestName)).Reminders
		probe.Want("the number of completed copies", len(slices.DeleteFunc(completed, func(r result.Reminder) bool { return r.Title != title })), 1)
		return t.Observe("completed", made.ID)
	})
}
