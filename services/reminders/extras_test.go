package reminders_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

var trip = simtest.Reminders(
	"trip|Trip|20270310T090000|CATEGORIES:Travel,family|X-FLAGGED:1",
	"visa|Visa|20270305T090000|RELATED-TO:trip|CATEGORIES:urgent|X-FLAGGED:1|DESCRIPTION:Two photos",
	"bags|Bags|20270309T090000|RELATED-TO:trip|STATUS:COMPLETED",
	"milk|Milk|20270311T090000")

func startWithTrip(t *testing.T, settings string) (*simtest.Mac, *simtest.Client) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "reminders", Settings: settings, Now: "2027-03-01T09:00:00Z", Files: simtest.Files{
		"reminders/iCloud/Tasks.ics": trip, "reminders/Work/Jobs.ics": simtest.Reminders("report|Report|20270312T090000"),
	}})
	return mac, mac.Client()
}

func startWithExtras(t *testing.T) (*simtest.Mac, *simtest.Client) {
	return startWithTrip(t, "reminder_extras = true")
}

func idOf(claude *simtest.Client, title string) string {
	return claude.Call("reminders_read", args{"search": title}).Text("reminders.0.id")
}

func TestExtrasAreOffUntilAMacPassesTheirTest(t *testing.T) {
	mac, claude := startWithTrip(t, "")
	wantOff := func() {
		t.Helper()
		claude.Call("reminders_read", args{"search": "trip"}).Want("reminders.0.tags", "", "incomplete", "")
		claude.Fail(fault.NotAllowed, "reminders_read", args{"flagged": true}).Mentions("fix", "--reminder-extras on")
		claude.Fail(fault.NotAllowed, "reminders_create", args{"title": "New", "tags": []string{"a"}})
		mac.Dump().Want("reminders.lists.#", 2, "reminders.reminders.#", 5)
	}
	wantOff()
	for _, behaviour := range []string{"missing", "crash"} {
		mac.Set("reminderkit", behaviour)
		if said, status := mac.Try("install", "--yes", "--reminder-extras", "on"); status == 0 || !strings.Contains(said, "stay off") {
			t.Errorf("with ReminderKit %s, the status is %d after: %s", behaviour, status, said)
		}
		wantOff()
	}
	mac.Set("reminderkit", "present")
	mac.Kairos("install", "--yes", "--reminder-extras", "on")
	claude.Call("reminders_read", args{"flagged": true}).Want("reminders.*.title", "Visa|Trip")
	mac.Kairos("install", "--yes", "--reminder-extras", "off")
	wantOff()
}

func TestFlagsAndTags(t *testing.T) {
	mac, claude := startWithExtras(t)
	tripID := idOf(claude, "trip")
	t.Run("are read and filtered by", func(*testing.T) {
		claude.Call("reminders_read", args{"tag": "#travel"}).Want("total", 1, "reminders.0.tags", "Travel|family", "reminders.0.flagged", true)
		claude.Call("reminders_read", args{"flagged": false}).Want("reminders.*.title", "Milk|Report")
		claude.Call("reminders_read", args{"search": "visa"}).Want("reminders.0.parent", tripID, "reminders.0.parent_title", "Trip")
	})
	t.Run("are previewed as they will be stored, and undone", func(*testing.T) {
		change := args{"id": tripID, "tags": []string{"travel", "#summer 27"}, "flagged": false}
		claude.Call("reminders_update", change).Want("changes.*.field", "flagged|tags", "changes.1.to", "Travel, summer27")
		done := claude.Do("reminders_update", change).Want("updated.tags", "Travel|summer27", "updated.flagged", "", "adjusted", "")
		claude.Do("kairos_undo", args{"id": done.Text("activity_id")})
		mac.Dump().Get("reminders.reminders").Where("uid", "trip").Want("tags", "Travel|family", "flagged", true)
	})
	t.Run("reach a reminder that is just made", func(*testing.T) {
		made := claude.Call("reminders_create", args{"title": "Map", "tags": []string{"Köln"}}).Want("created.tags", "Köln", "adjusted", "")
		claude.Do("reminders_update", args{"id": made.Text("created.id"), "title": "Maps"}).Want("updated.tags", "Köln")
	})
	t.Run("are not undone over a later change", func(*testing.T) {
		done := claude.Do("reminders_update", args{"id": tripID, "clear": []string{"tags"}})
		mac.Add(simtest.Files{"reminders/iCloud/Tasks.ics": simtest.Reminders("trip|Trip|20270310T090000|CATEGORIES:mine|X-FLAGGED:1")})
		claude.Fail(fault.Conflict, "kairos_undo", args{"id": done.Text("activity_id")})
	})
}

func TestSubtasks(t *testing.T) {
	mac, claude := startWithExtras(t)
	tripID := idOf(claude, "trip")
	stored := func(title string) simtest.JSON { return mac.Dump().Get("reminders.reminders").Where("title", title) }
	t.Run("one is made with all its fields", func(*testing.T) {
		claude.Call("reminders_create", args{"title": "Tickets", "parent": tripID, "due": "2027-03-04 10:00", "notes": "Window", "flagged": true}).
			Want("created.parent", tripID, "created.due", "Thu 2027-03-04 10:00", "created.notes", "Window", "created.flagged", true, "adjusted", "")
	})
	t.Run("what Reminders cannot do is refused", func(*testing.T) {
		claude.Fail(fault.InvalidInput, "reminders_create", args{"title": "Photo", "parent": idOf(claude, "visa")}).Mentions("fix", tripID)
		claude.Fail(fault.InvalidInput, "reminders_create", args{"title": "Photo", "parent": tripID, "list": "Jobs"})
		claude.Fail(fault.NotApplied, "reminders_create", args{"title": "Photo", "parent": idOf(claude, "report")})
	})
	t.Run("a deleted one comes back under its parent", func(*testing.T) {
		done := claude.Do("reminders_delete", args{"id": idOf(claude, "visa")})
		claude.Do("kairos_undo", args{"id": done.Text("activity_id")})
		stored("Visa").Want("parent", "trip", "tags", "urgent", "flagged", true)
	})
	t.Run("a parent's deletion names them, and its undo restores them", func(*testing.T) {
		claude.Call("reminders_delete", args{"id": tripID}).Mentions("preview", "subtasks (3)").Mentions("changes.*.from", "Bags (completed)", "Visa, due", "Tickets")
		done := claude.Do("reminders_delete", args{"id": tripID}).Want("subtasks.#", 3)
		mac.Dump().Want("reminders.reminders.#", 2)
		claude.Do("kairos_undo", args{"id": done.Text("activity_id")})
		uid := stored("Trip").Want("tags", "Travel|family", "flagged", true).Text("uid")
		stored("Visa").Want("parent", uid, "tags", "urgent", "flagged", true, "notes", "Two photos")
		stored("Bags").Want("parent", uid, "completed", true)
	})
	t.Run("a plan makes a parent with one, and is undone whole", func(*testing.T) {
		done := claude.Do("kairos_apply", args{"steps": []args{
			{"tool": "reminders_create", "arguments": args{"title": "Move"}},
			{"tool": "reminders_create", "arguments": args{"title": "Lamps", "parent": idOf(claude, "milk")}},
		}})
		claude.Do("kairos_undo", args{"id": done.Text("activity_id")})
		mac.Dump().Want("reminders.reminders.#", 6)
	})
}

func TestAFailingReminderKitCostsOnlyItsFields(t *testing.T) {
	mac, claude := startWithExtras(t)
	milk := idOf(claude, "milk")
	for behaviour, code := range map[string]fault.Code{"missing": fault.Unsupported, "crash": fault.Unavailable} {
		t.Run(behaviour, func(*testing.T) {
			mac.Set("reminderkit", behaviour)
			claude.Call("reminders_read", nil).Want("total", 4).Mentions("incomplete.0.what", "flags, tags and parents of 4")
			claude.Fail(code, "reminders_read", args{"tag": "travel"})
			claude.Fail(code, "reminders_update", args{"id": milk, "flagged": true})
			claude.Do("reminders_update", args{"id": milk, "notes": behaviour}).Want("updated.notes", behaviour)
			claude.Call("reminders_delete", args{"id": milk}).Mentions("warnings", "subtasks")
		})
	}
}

func TestASubtaskWhoseScriptDiesIsFinished(t *testing.T) {
	mac, claude := startWithExtras(t)
	tripID := idOf(claude, "trip")
	mac.Set("fault.reminders", "die-after")
	lost := claude.Fail(fault.OutcomeUnknown, "reminders_create", args{"title": "Tickets", "parent": tripID, "notes": "Window", "tags": []string{"rail"}})
	mac.Eventually("it is done", func() bool { return claude.Status(lost.Text("activity_id")) == "done" })
	mac.Dump().Want("reminders.reminders.#", 6).Get("reminders.reminders").Where("title", "Tickets").Want("parent", "trip", "notes", "Window", "tags", "rail")
}

func TestSubtasksComeBackWithoutTheExtras(t *testing.T) {
	mac, claude := startWithTrip(t, "")
	wantAllBack := func() {
		t.Helper()
		all := mac.Dump().Want("reminders.reminders.#", 5).Get("reminders.reminders")
		all.Where("title", "Visa").Want("notes", "Two photos", "parent", "")
		all.Where("title", "Bags").Want("completed", true)
	}
	t.Run("of one reminder", func(*testing.T) {
		claude.Call("reminders_delete", args{"id": idOf(claude, "trip")}).Mentions("warnings", "subtasks, they go too")
		done := claude.Do("reminders_delete", args{"id": idOf(claude, "trip")}).Want("subtasks.#", 2).Mentions("subtasks.*.title", "Visa", "Bags")
		mac.Dump().Want("reminders.reminders.#", 2)
		claude.Undo(done)
		wantAllBack()
	})
	t.Run("but a reminder without any takes nothing", func(*testing.T) {
		claude.Undo(claude.Do("reminders_delete", args{"id": idOf(claude, "milk")}).Want("subtasks", "", "adjusted", ""))
		wantAllBack()
	})
}

func TestSubtasksOfManyComeBackWithoutTheExtras(t *testing.T) {
	mac, claude := startWithTrip(t, "")
	ids := []string{idOf(claude, "milk"), idOf(claude, "trip"), idOf(claude, "visa"), idOf(claude, "report")}
	done := claude.Do("reminders_delete", args{"ids": ids}).Want("succeeded", 4, "failed", "").Mentions("adjusted.*.stored", "Bags")
	mac.Dump().Want("reminders.reminders.#", 0)
	claude.Undo(done)
	mac.Dump().Want("reminders.reminders.#", 5).Get("reminders.reminders").Where("title", "Visa").Want("notes", "Two photos")
}
