package calendar_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestAReadBackGoesByMeaning(t *testing.T) {
	t.Parallel()
	mac := simtest.StartFromDownload(t, simtest.Setup{Apps: "calendar,reminders", Flags: []string{"--write", "all"}, Now: "2027-03-09T10:00:00+01:00", Switches: map[string]string{"eventkit.booleans": "number"}, Files: simtest.Files{
		"calendars/iCloud/Home.ics":  simtest.Events("gig|Gig|20270601T180000|DESCRIPTION:Bring a stand|URL:https://example.com/a%20b?c[]=1"),
		"reminders/iCloud/Tasks.ics": "",
	}})
	client := mac.Client()
	run := func(name string, test func(claude *simtest.Client)) {
		t.Run(name, func(t *testing.T) { test(client.For(t)) })
	}
	gig := client.Call("calendar_read", args{"date": "2027-06-01"}).Text("events.0.id")

	run("a reminder due tomorrow at 15:00 is created, moved and undone", func(claude *simtest.Client) {
		created := claude.Call("reminders_create", args{"title": "Call Ines", "due": "tomorrow 15:00"}).Want("created.due", "Wed 2027-03-10 15:00", "adjusted", "")
		id := created.Text("created.id")
		moved := claude.Do("reminders_update", args{"id": id, "due": "2027-03-12 09:00", "time_zone": "Asia/Tokyo"}).Want("updated.time_zone", "Asia/Tokyo")
		claude.Undo(moved)
		claude.Call("reminders_read", args{"id": id}).Want("reminders.0.due", "Wed 2027-03-10 15:00", "reminders.0.start", "", "reminders.0.time_zone", "Europe/Berlin")
		claude.Undo(created)
		claude.Call("reminders_read", nil).Want("count", 0)
	})
	run("a start takes the form of the due date, which stays as asked", func(claude *simtest.Client) {
		claude.Call("reminders_create", args{"title": "Tax", "due": "2027-03-20 15:00", "start": "2027-03-15"}).
			Want("created.due", "Sat 2027-03-20 15:00", "adjusted.*.field", "start", "adjusted.0.stored", "Mon 2027-03-15 00:00")
		claude.Call("reminders_create", args{"title": "Tax", "due": "2027-03-20", "start": "2027-03-15 08:00"}).
			Want("created.due", "Sat 2027-03-20", "created.start", "Mon 2027-03-15 08:00")
	})
	run("UTC is called GMT", func(claude *simtest.Client) {
		created := claude.Call("calendar_create", args{"title": "Call", "start": "2027-03-10 12:00", "time_zone": "UTC", "repeat": "FREQ=DAILY;COUNT=2"}).
			Want("adjusted", `{"field":"time_zone","asked":"UTC","stored":"GMT"}`)
		claude.Call("calendar_read", args{"date": "2027-03-10"}).Want("events.*.start", "Wed 2027-03-10 13:00")
		claude.Call("calendar_update", args{"id": created.Text("created.id"), "span": "all", "time_zone": "UTC"}).Want("changed", false, "confirmation", "")
		claude.Undo(created)
		claude.Call("reminders_create", args{"title": "Call", "due": "2027-03-10 12:00", "time_zone": "UTC"}).Want("created.due", "Wed 2027-03-10 12:00")
	})
	run("an event with an alert becomes all-day", func(claude *simtest.Client) {
		id := claude.Call("calendar_create", args{"title": "Fair", "start": "2027-04-01 10:00", "alerts": "15m"}).Text("created.id")
		claude.Undo(claude.Do("calendar_update", args{"id": id, "start": "2027-04-01"}).Want("updated.all_day", true, "updated.alerts", "15m"))
		claude.Call("calendar_read", args{"id": id}).Want("events.0.start", "Thu 2027-04-01 10:00", "events.0.alerts", "15m")
	})
	run("brackets in an address are escaped once", func(claude *simtest.Client) {
		claude.Undo(claude.Do("calendar_update", args{"id": gig, "url": "https://example.com/ä?q[a]=5%#x#y"}).
			Want("updated.url", "https://example.com/%C3%A4?q%5Ba%5D=5%25#x%23y", "adjusted.*.field", "url"))
		claude.Call("calendar_read", args{"id": gig}).Want("events.0.url", "https://example.com/a%20b?c%5B%5D=1")
	})
	run("an edit of white space that the Mac ignores is not called done", func(claude *simtest.Client) {
		const twoLines = "Bring\na stand"
		reminder := claude.Call("reminders_create", args{"title": "Pack", "notes": "Bring a stand"}).Text("created.id")
		for app, id := range map[string]string{"calendar": gig, "reminders": reminder} {
			mac.Set("fault."+app, "ignore")
			claude.TryDo(app+"_update", args{"id": id, "notes": twoLines}).Want("error.code", fault.NotApplied)
			claude.Undo(claude.Do(app+"_update", args{"id": id, "notes": twoLines}).Want("updated.notes", twoLines))
		}
	})
	run("what an account respells or adds stands", func(claude *simtest.Client) {
		mac.Set("eventkit.account", "respelling")
		for tool, date := range map[string]string{"calendar_create": "start", "reminders_create": "due"} {
			claude.Undo(claude.Call(tool, args{"title": "Café", date: "2027-05-01", "notes": "a\nb\n", "url": "https://example.com"}).
				Want("adjusted.*.field", "title|notes|url|alerts"))
		}
	})
	run("what an account drops is rolled back", func(claude *simtest.Client) {
		mac.Set("eventkit.account", "lossy")
		claude.Fail(fault.NotApplied, "calendar_create", args{"title": "Lost", "start": "2027-05-02", "notes": "a"}).Mentions("message", "notes")
		claude.Fail(fault.NotApplied, "reminders_create", args{"title": "Lost", "notes": "a"})
		claude.Call("calendar_read", args{"date": "2027-05-02"}).Want("count", 0)
		mac.Set("eventkit.account", "faithful")
	})
	run("a selector that throws costs only its part", func(claude *simtest.Client) {
		day := args{"date": "2027-06-01"}
		mac.Set("eventkit.throws", "attendees")
		claude.Call("calendar_read", args{"date": "2027-06-01", "search": "gig"}).Want("events.*.title", "Gig").Mentions("incomplete.0.what", "attendees")
		claude.Fail(fault.Unsupported, "calendar_delete", args{"id": gig})
		mac.Set("eventkit.throws", "startDate")
		claude.Call("calendar_read", day).Want("count", 0, "incomplete.0.what", "1 event")
		claude.Call("calendar_free", args{"since": "2027-06-01"}).Want("incomplete.0.what", "1 event")
		mac.Set("eventkit.throws", "alarms")
		claude.Call("reminders_read", args{"search": "call"}).Want("count", 1).Mentions("incomplete.0.what", "alerts")
		mac.Set("eventkit.throws", "priority")
		claude.Call("reminders_read", args{"search": "call"}).Want("count", 0, "incomplete.0.what", "4 reminders") // any might be near
		mac.Set("eventkit.throws", "isAllDay")
		claude.Call("calendar_read", day).Want("events.*.title", "Gig", "incomplete", "")
		mac.Set("eventkit.throws", "setRecurrenceRules")
		claude.Call("calendar_create", args{"title": "Swim", "start": "2027-07-01", "repeat": "FREQ=DAILY;COUNT=2"}).Want("created.next_dates", "Fri 2027-07-02")
	})
}

func TestRenamingASeriesKeepsAMovedOccurrence(t *testing.T) {
	t.Parallel()
	const series = "UID:%[1]s\nSUMMARY:%[1]s\nDTSTART;TZID=Europe/Berlin:20270304T180000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;COUNT=4"
	const moved = "UID:%[1]s\nSUMMARY:%[1]s\nRECURRENCE-ID;TZID=Europe/Berlin:20270311T180000\nDTSTART;TZID=Europe/Berlin:%s\nDURATION:PT1H"
	for _, version := range []int{15, 27} {
		mac := simtest.Start(t, simtest.Setup{Apps: "calendar", MacOS: version, Files: simtest.Files{"calendars/iCloud/Home.ics": ""}})
		client := mac.Client()
		for i, doubts := range [][3]string{
			{"readable", "suffixed", "kept"}, {"readable", "same", "dropped"}, {"missing", "suffixed", "dropped"}, {"missing", "same", "kept"}, {"missing", "same", "dropped"},
		} {
			mac.Set("eventkit.original_start", doubts[0])
			mac.Set("eventkit.detached_id", doubts[1])
			mac.Set("eventkit.exceptions", doubts[2])
			for to, shown := range map[string]string{"20270312T180000": "Fri 2027-03-12 18:00", "20270318T090000": "Thu 2027-03-18 09:00"} {
				name := fmt.Sprint("Band", i, to)
				mac.Add(simtest.Files{"calendars/iCloud/" + name + ".ics": ics(fmt.Sprintf(series, name), fmt.Sprintf(moved, name, to))})
				t.Run(fmt.Sprint("macOS ", version, doubts, shown), func(t *testing.T) {
					claude := client.For(t)
					read := func(title string) simtest.JSON {
						return claude.Call("calendar_read", args{"calendar": name, "since": "2027-03-01", "until": "2027-04-30"}).Want(
							"events.*.start", "Thu 2027-03-04 18:00|"+shown+"|Thu 2027-03-18 18:00|Thu 2027-03-25 18:00",
							"events.*.title", strings.Repeat(title+"|", 3)+title)
					}
					renamed := claude.Do("calendar_update", args{"id": read(name).Text("events.0.id"), "span": "all", "title": "Choir"}).Want("incomplete", "")
					read("Choir")
					claude.Undo(renamed)
					claude.Undo(claude.Do("calendar_update", args{"id": read(name).Text("events.1.id"), "start": "2027-03-25 07:00"}).Want("updated.start", "Thu 2027-03-25 07:00"))
					read(name)
				})
			}
		}
	}
}

func TestWhatOtherProgramsExportIsLoaded(t *testing.T) {
	mac, claude := start(t)
	mac.Add(simtest.Files{"calendars/Acme/Work.ics": ics(
		"UID:a\nSUMMARY:Once\nRRULE:\nDTSTART;TZID=Pacific Standard Time:20270405T090000\nDURATION:PT1H",
		"UID:b\nSUMMARY:Course\nDTSTART:20270406T100000Z\nDURATION:PT1H\nRDATE;VALUE=PERIOD:20270408T100000Z/PT2H\nRDATE:20270409T100000Z")})
	week := args{"since": "2027-04-05"}
	read := claude.Call("calendar_read", week).Want("events.*.end", "Mon 2027-04-05 19:00|Tue 2027-04-06 13:00|Thu 2027-04-08 14:00|Fri 2027-04-09 13:00")
	claude.Do("calendar_update", args{"id": read.Text("events.1.id"), "span": "all", "title": "Class"})
	claude.Call("calendar_read", week).Want("events.*.title", "Once|Class|Class|Class")
	if printed := mac.Script(`String(new Date(Date.UTC(2027, 6, 1, 10)))`); !strings.HasPrefix(printed, "Thu Jul 01 2027 12:00:00 GMT+0200") {
		t.Errorf("a date prints as %s", printed)
	}
}

func TestAllowIsNoticedThoughTheAskingProcessNeverSeesIt(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: simtest.Files{"calendars/iCloud/Home.ics": ""}, Switches: map[string]string{"eventkit.status": "stale"}})
	mac.Set("permission.calendar", "unasked")
	if waited := mac.Cost(func() { mac.Kairos("permit", "calendar") }).SimulatedMS; waited > 60_000 {
		t.Errorf("it waited %d ms, as if for the deadline", waited)
	}
	for answer, words := range map[string]string{"deny": "is denied", "ignore": "macOS did not ask"} {
		mac.Set("permission.calendar", "unasked")
		mac.Set("prompt", answer)
		if output, status := mac.Try("permit", "calendar"); status != fault.PermissionNeeded.ExitStatus() || !strings.Contains(output, words) {
			t.Errorf("%s ends with %d: %s", answer, status, output)
		}
	}
}
