package front_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestWhatChangedInCalendarAndReminders(t *testing.T) {
	t.Parallel()
	const longAgo = "CREATED:20270101T090000Z|LAST-MODIFIED:20270101T090000Z"
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders", Now: "2027-03-09T09:00:00+01:00", Files: simtest.Files{
		"calendars/iCloud/Work.ics": simtest.Events(
			"review|Review|20270310T100000|"+longAgo, "retreat|Retreat|20270320T100000|"+longAgo, "lunch|Lunch|20270311T120000|"+longAgo,
			"standup|Standup|20270301T093000|RRULE:FREQ=DAILY|"+longAgo, "late|Late idea|20270312T100000|CREATED:20270308T200000Z|LAST-MODIFIED:20270308T200000Z"),
		"calendars/iCloud/Private.ics": simtest.Events("doctor|Doctor|20270315T100000|" + longAgo),
		"reminders/iCloud/Home.ics":    simtest.Reminders("milk|Milk|20270310T100000|"+longAgo, "bins|Bins|20270311T100000|"+longAgo),
	}})
	mac.Kairos("connection", "add", "routine")
	mac.Kairos("connection", "grant", "routine", "calendar", "Work", "read,create,edit,delete")
	mac.Kairos("connection", "grant", "routine", "reminders", "all", "read")
	claude := mac.Client()
	routine := mac.Connect("routine")
	eventID := func(title, day string) string {
		return claude.Call("calendar_read", simtest.Args{"search": title, "date": day}).Text("events.0.id")
	}
	next := "yesterday"
	// since asks from the last answer on, and checks the rows in any order.
	since := func(t *testing.T, want ...string) simtest.JSON {
		t.Helper()
		found := routine.For(t).Call("kairos_changes", simtest.Args{"since": next})
		next = found.Text("next")
		var rows []string
		for _, row := range found.Items("changes") {
			rows = append(rows, strings.Join([]string{row.Text("app"), row.Text("kind"), row.Text("title")}, " "))
		}
		slices.Sort(rows)
		if !slices.Equal(rows, want) {
			t.Errorf("the changes are %q, want %q", rows, want)
		}
		return found
	}

	t.Run("before Kairos watched, the items' dates tell", func(t *testing.T) {
		since(t, "calendar added Late idea").Mentions("incomplete.*.what", "events that were removed", "reminders that were removed")
		since(t).Want("incomplete", "")
	})
	t.Run("each kind, once, and nothing of a hidden calendar", func(t *testing.T) {
		claude.Do("calendar_update", simtest.Args{"id": eventID("Review", "2027-03-10"), "start": "2027-03-10 14:00"})
		claude.Do("calendar_update", simtest.Args{"id": eventID("Doctor", "2027-03-15"), "start": "2027-03-16 14:00"})
		claude.Do("calendar_delete", simtest.Args{"id": eventID("Lunch", "2027-03-11")})
		claude.Do("reminders_create", simtest.Args{"title": "Eggs", "list": "Home"})
		reminders := claude.Call("reminders_read", nil).Get("reminders")
		claude.Do("reminders_complete", simtest.Args{"id": reminders.Where("title", "Milk").Text("id")})
		claude.Do("reminders_update", simtest.Args{"id": reminders.Where("title", "Bins").Text("id"), "notes": "Paper too"})
		mac.Wait("1h")
		found := since(t, "calendar moved Review", "calendar removed Lunch", "reminders added Eggs", "reminders changed Bins", "reminders completed Milk")
		found.Get("changes").Where("kind", "moved").Want("old_start", "Wed 2027-03-10 10:00", "start", "Wed 2027-03-10 14:00")
		since(t)
	})
	t.Run("an event that moves years ahead is not removed", func(t *testing.T) {
		claude.Do("calendar_update", simtest.Args{"id": eventID("Retreat", "2027-03-20"), "start": "2030-03-20 10:00"})
		since(t, "calendar moved Retreat")
	})
	t.Run("a series is one row", func(t *testing.T) {
		claude.Do("calendar_update", simtest.Args{"id": eventID("Standup", "2027-03-10"), "start": "2027-03-10 08:45", "span": "all"})
		since(t, "calendar moved Standup").Want("changes.0.old_start", "Wed 2027-03-10 09:30", "changes.0.start", "Wed 2027-03-10 08:45")
	})
	t.Run("time that passes is no change", func(t *testing.T) {
		mac.Set("clock", "+9d")
		since(t)
	})
	t.Run("nor does it add to a series that was changed meanwhile", func(t *testing.T) {
		claude.Do("calendar_update", simtest.Args{"id": eventID("Standup", "2027-03-19"), "title": "Check-in", "span": "all"})
		mac.Set("clock", "+2d")
		since(t, "calendar changed Check-in")
	})
	t.Run("own writes are left out, but not what others make of them", func(t *testing.T) {
		own := func(title string) string {
			return routine.Do("calendar_create", simtest.Args{"title": title, "start": "2027-03-25 10:00", "calendar": "Work"}).Text("created.id")
		}
		first, second := own("First"), own("Second")
		since(t)
		routine.Do("calendar_delete", simtest.Args{"id": first})
		claude.Do("calendar_update", simtest.Args{"id": second, "title": "Second, renamed"})
		since(t, "calendar changed Second, renamed")
	})
	t.Run("an app that is down keeps its place", func(t *testing.T) {
		mac.Wait("1m")
		since(t)
		claude.Do("reminders_create", simtest.Args{"title": "Stamps", "list": "Home"})
		start := mac.Stop("reminders")
		since(t).Mentions("incomplete.*.what", "reminders")
		start()
		mac.Eventually("Reminders answers", func() bool { return !routine.Try("reminders_lists", nil).Has("error") })
		since(t, "reminders added Stamps").Mentions("incomplete.*.what", "reminders that were removed")
	})
	t.Run("a damaged next and a time to come are refused", func(t *testing.T) {
		routine.For(t).Fail(fault.InvalidInput, "kairos_changes", simtest.Args{"since": next + "!"})
		routine.For(t).Fail(fault.InvalidInput, "kairos_changes", simtest.Args{"since": "tomorrow"})
	})
}

func TestAnOwnWriteCoversNoChangeOfOthers(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,notes", Now: "2027-03-09T09:00:00+01:00", Files: simtest.Files{
		"notes/iCloud/Notes/Plan.md": "Plan\n\nTent",
		"calendars/iCloud/Work.ics":  simtest.Events("standup|Standup|20270301T093000|RRULE:FREQ=DAILY|CREATED:20270101T090000Z|LAST-MODIFIED:20270101T090000Z"),
	}})
	mac.Kairos("connection", "add", "colleague")
	mac.Kairos("connection", "grant", "colleague", "calendar", "all", "read,edit,delete")
	claude := mac.Client()
	note := claude.Call("notes_search", simtest.Args{"query": "plan"}).Text("notes.0.id")
	next := claude.Call("kairos_changes", simtest.Args{"since": "today"}).Text("next")
	since := func(t *testing.T) simtest.JSON {
		found := claude.For(t).Call("kairos_changes", simtest.Args{"since": next})
		next = found.Text("next")
		mac.Set("clock", "+1m")
		return found
	}
	editThenAppend := func() {
		mac.Set("clock", "+1m")
		mac.Script(`Application("Notes").notes.byName("Plan").body = "<div>Plan</div><div>Pegs</div>"`)
		mac.Set("clock", "+30m")
		claude.Do("notes_append", simtest.Args{"id": note, "markdown": "Stove"})
	}
	standup := func(day string) string {
		return claude.Call("calendar_read", simtest.Args{"date": day}).Text("events.0.id")
	}

	t.Run("the user edits a note, and then this connection appends", func(t *testing.T) {
		editThenAppend()
		since(t).Want("changes.*.kind", "edited", "changes.0.time", "Tue 2027-03-09 09:01", "incomplete", "")
		since(t).Want("total", 0)
	})
	t.Run("after a restart that is named", func(t *testing.T) {
		editThenAppend()
		mac.Kairos("restart", "notes")
		since(t).Mentions("incomplete.*.what", "notes: what others changed")
		since(t).Want("total", 0, "incomplete", "")
	})
	t.Run("someone changes a series, and then this connection does", func(t *testing.T) {
		mac.Connect("colleague").Do("calendar_update", simtest.Args{"id": standup("2027-03-10"), "notes": "Room 4", "span": "all"})
		mac.Set("clock", "+30m")
		claude.Do("calendar_update", simtest.Args{"id": standup("2027-03-10"), "title": "Check-in", "span": "all"})
		since(t).Want("changes.*.kind", "changed")
		claude.Do("calendar_update", simtest.Args{"id": standup("2027-03-11"), "location": "Roof"})
		claude.Do("calendar_delete", simtest.Args{"id": standup("2027-03-12")})
		claude.Do("calendar_update", simtest.Args{"id": standup("2027-03-15"), "title": "Sync", "span": "future"})
		since(t).Want("total", 0)
	})
}

func TestThePartsOfWhatChangedAreOfOneAnswer(t *testing.T) {
	t.Parallel()
	const letters = 400
	world := simtest.Files{}
	for i := range letters {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint(i), "bo@example.net", fmt.Sprint("Letter ", i), "9 Mar 2027 08:00 +0100", "Hello")
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Now: "2027-03-09T09:00:00+01:00", Files: world})
	claude := mac.Client()
	mac.Eventually("Mail is read", func() bool { return !claude.Call("kairos_changes", simtest.Args{"since": "today"}).Has("incomplete") })
	told := map[string]int{}
	ask := func(asked simtest.Args) simtest.JSON {
		part := claude.Call("kairos_changes", asked).Want("incomplete", "")
		for _, row := range part.Items("changes") {
			told[row.Text("title")]++
		}
		return part
	}
	part := ask(simtest.Args{"since": "today"})
	cursor := part.Want("paging.has_more", true).Text("paging.cursor")
	mac.Add(simtest.Files{"mail/iCloud/INBOX/new.eml": simtest.Message("new", "bo@example.net", "Between", "9 Mar 2027 09:00 +0100", "Hello")})
	mac.Set("clock", "+1m")
	for part.Has("paging.cursor") {
		part = ask(simtest.Args{"since": "today", "cursor": part.Text("paging.cursor")})
	}
	ask(simtest.Args{"since": part.Text("next")})
	if counts := slices.Collect(maps.Values(told)); len(counts) != letters+1 || slices.Max(counts) != 1 {
		t.Errorf("%d messages were told, up to %d times", len(counts), slices.Max(counts))
	}
	mac.Kairos("restart", "front")
	claude.Call("kairos_changes", simtest.Args{"since": "today", "cursor": cursor}).Mentions("incomplete.*.what", "between the parts")
}
