package reminders

import (
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Doubts: map[string]string{"reminderkit": "Reminders' extras are switched off, or their check gave no answer."}}

// ExtrasTest is the part that decides whether the extras may be switched on.
var ExtrasTest = probe.Suite{Run: func(t *probe.Test) {
	if testList(t) != "" {
		checkExtras(t)
	}
}}

// testList prefers iCloud, since other accounts have no flags, tags or subtasks.
func testList(t *probe.Test) (id string) {
	return eventkit.TestCollection(t, "reminders_lists", "reminders_manage", "iCloud")
}

func checkExtras(t *probe.Test) {
	t.Check("a flag, tags and a subtask are written, and come back after a deletion", func() string {
		raw, err := t.Try("reminders_create", `{"list":%q,"title":"Parent","flagged":true,"tags":["KairosTest"]}`, access.TestName)
		switch {
		case fault.Is(err, fault.Unsupported):
			t.Behaviour.Set("reminderkit", "missing")
		case fault.Is(err, fault.Unavailable):
			t.Behaviour.Set("reminderkit", "crash")
		}
		made := probe.As[result.ReminderWrite](t.Record("reminders_create", raw, err)).Created
		probe.Want("the flag", made.Flagged, true)
		probe.Want("the tags", strings.Join(made.Tags, ","), "KairosTest")
		t.Behaviour.Set("reminderkit", "present")
		subtask := probe.As[result.ReminderWrite](t.Call("reminders_create", `{"parent":%q,"title":"Subtask","flagged":true}`, made.ID)).Created
		probe.Want("the subtask's parent", subtask.Parent, made.ID)
		bare := probe.As[result.ReminderWrite](t.Call("reminders_update", `{"id":%q,"clear":["tags"]}`, made.ID)).Updated
		probe.Want("the tags that are left", len(bare.Tags), 0)
		beforeDeleting := t.Made()
		probe.Want("the subtasks that go along", len(probe.As[result.ReminderWrite](t.Call("reminders_delete", `{"id":%q}`, made.ID)).Subtasks), 1)
		t.TakeBack(beforeDeleting)
		flagged := probe.As[result.Reminders](t.Call("reminders_read", `{"list":%q,"flagged":true}`, access.TestName)).Reminders
		probe.Want("the flagged reminders that came back", len(flagged), 2)
		return ""
	})
}

func selfTest(t *probe.Test) {
	id := testList(t)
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
	if extrasAreOn() {
		checkExtras(t)
	}
	t.Check("a selection of reminders is changed at once", func() string {
		for _, title := range []string{"Many 1", "Many 2"} {
			t.Call("reminders_create", `{"list":%q,"title":%q}`, access.TestName, title)
		}
		found := probe.As[result.Reminders](t.Call("reminders_read", `{"list":%q,"search":"Many"}`, access.TestName))
		changed := probe.As[result.Tally](t.Call("reminders_update", `{"selection":%q,"priority":"high"}`, found.Handle))
		probe.Want("the number that changed", changed.Succeeded, 2)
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
