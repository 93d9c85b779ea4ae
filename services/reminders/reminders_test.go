package reminders_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

const tasks = `BEGIN:VCALENDAR
BEGIN:VTODO
UID:tax
SUMMARY:Tax
PRIORITY:3
DUE;X-WEEK=2;TZID=America/Toronto:20270610T080000
BEGIN:VALARM
TRIGGER:20270610T120000Z
END:VALARM
END:VTODO
BEGIN:VTODO
UID:plants
SUMMARY:Plants
DUE;VALUE=DATE:20270327
RRULE:FREQ=WEEKLY;COUNT=9
END:VTODO
END:VCALENDAR`

func start(t *testing.T) (*simtest.Mac, *simtest.Client) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "reminders", Zone: "America/Toronto", Now: "2027-08-01T23:00:00-04:00", Files: simtest.Files{
		"calendars/iCloud/Home.ics": "", "reminders/iCloud/Tasks.ics": tasks, "reminders/Work/Jobs.ics": "",
	}})
	return mac, mac.Client()
}

func TestDaysTimesAndLists(t *testing.T) {
	mac, claude := start(t)
	day := claude.Call("reminders_create", args{"title": "Rent", "due": "2027-08-01"}).Want("created.due", "Sun 2027-08-01", "created.alerts", "", "created.overdue", "")
	mac.Set("clock", "+2h")
	claude.Call("reminders_read", args{"due": "overdue", "search": "rent"}).Want("reminders.0.days_overdue", 1)
	id := claude.Call("reminders_create", args{"title": "Call Ines", "due": "2027-08-05 09:00"}).Want("created.alerts", "0m").Text("created.id")
	stored := mac.Dump().Get("reminders.reminders")
	stored.Where("id", id).Want("due.zone", "America/Toronto")
	stored.Where("id", day.Text("created.id")).Want("due.zone", "", "due.has_time", false)
	claude.Do("reminders_update", args{"id": id, "due": "2027-08-06 15:00"}).Want("updated.alerts", "0m")
	claude.Do("reminders_update", args{"id": id, "due": nil}).Want("updated.alerts", "", "updated.due", "")
	claude.Fail(fault.InvalidInput, "reminders_update", args{"id": id, "repeat": "FREQ=DAILY"})
	claude.Fail(fault.NotFound, "reminders_delete", args{"id": "gone"})
	tax := claude.Call("reminders_read", args{"search": "tax"}).Want("reminders.0.due", "Thu 2027-06-10 08:00").Text("reminders.0.id")
	// Due on the 3rd at 01:00 in Kiritimati, which is still the 2nd here.
	claude.Call("reminders_create", args{"title": "Far", "due": "2027-08-03 01:00", "time_zone": "Pacific/Kiritimati", "alerts": "arrive", "geo": "1,2", "location": "Bäckerei"})
	for _, read := range []args{{"due": "today"}, {"since": "today", "until": "today"}, {"since": "today", "search": "backerei"}} {
		claude.Call("reminders_read", read).Want("reminders.*.title", "Far")
	}
	claude.Do("reminders_update", args{"id": tax, "due": "2027-09-01 10:00"}).Want("updated.alerts", "Wed 2027-09-01 10:00")

	made := claude.Do("reminders_manage", args{"action": "create", "name": "Trip", "account": "iCloud"}).Want("path", "iCloud/Trip")
	renamed := claude.Do("reminders_manage", args{"action": "rename", "list": "trip", "name": "Tour"})
	deleted := claude.Do("reminders_manage", args{"action": "delete", "list": "Tour"})
	claude.Fail(fault.NotAllowed, "reminders_manage", args{"action": "delete", "list": "Tasks"})
	for _, done := range []simtest.JSON{deleted, renamed, made} {
		claude.Undo(done)
	}
	claude.Call("reminders_lists", nil).Want("lists.*.name", "Jobs|Tasks")
}

func TestARepeatingReminderIsCompletedOnce(t *testing.T) {
	mac, claude := start(t)
	plants := args{"search": "plants", "completed": true}
	id := claude.Call("reminders_read", plants).Text("reminders.0.id")
	for _, keeper := range []string{"copy", "original"} {
		mac.Set("eventkit.completed_instance", keeper)
		done := claude.Do("reminders_complete", args{"id": id}).Want("reminder.completed", true, "reminder.due", "Sat 2027-03-27", "next_due", "Sat 2027-04-03")
		claude.Undo(done)
		claude.Call("reminders_read", plants).Want("reminders.*.due", "Sat 2027-03-27", "reminders.0.repeat", "FREQ=WEEKLY;COUNT=9")
	}
	mac.Set("fault.reminders", "die-after")
	lost := claude.TryDo("reminders_complete", args{"id": id, "key": "k"}).Want("error.code", fault.OutcomeUnknown).Text("error.activity_id")
	mac.Eventually("it is done", func() bool { return claude.Status(lost) == "done" })
	claude.Call("reminders_complete", args{"id": id, "key": "k"}).Want("repeated", true)
	claude.Call("reminders_read", plants).Want("reminders.*.completed", "false|true")
}

var idsAndStamps = regexp.MustCompile(`"(id|uid|created|modified)": ?"[^"]*",|,\s*"week": ?\d+|\s`)

func TestRandomWritesAreUndoneExactly(t *testing.T) {
	mac, claude := start(t)
	stored := func() (all []string) {
		for _, r := range mac.Dump().Items("reminders.reminders") {
			all = append(all, idsAndStamps.ReplaceAllString(r.String(), ""))
		}
		return slices.Sorted(slices.Values(all))
	}
	mac.Set("eventkit.booleans", "number")
	dice, began := rand.New(rand.NewPCG(5, 6)), stored()
	pick := func(words ...string) string { return words[dice.IntN(len(words))] }
	for _, zone := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago", "Australia/Lord_Howe"} {
		mac.Set("zone", zone)
		var done []simtest.JSON
		for len(done) < 15 {
			due := pick("2027-04-03", "2027-04-04", "2027-10-02", "2027-10-03") + pick("", " 00:00", " 09:00")
			edits := []args{
				{"due": due}, {"due": due, "repeat": "FREQ=DAILY;UNTIL=20271231", "start": "2027-04-01" + pick("", " 07:00")}, {"list": pick("Jobs", "Tasks"), "priority": pick("low", "none")},
				{"alerts": "arrive", "geo": "1,2,50", "location": "Shop", "notes": "Milk"},
				{"due": due, "time_zone": pick("UTC", "Asia/Calcutta")},
			}
			name, call := pick("create", "update", "update", "complete", "delete"), edits[dice.IntN(len(edits))]
			if name == "complete" || name == "delete" {
				call = args{}
			}
			if all := claude.Call("reminders_read", args{"completed": true}).Items("reminders"); name == "create" || len(all) == 0 {
				name, call["title"] = "create", pick("Milk", "Post")
			} else {
				call["id"] = all[dice.IntN(len(all))].Text("id")
			}
			if result := claude.Do("reminders_"+name, call); result.Has("activity_id") {
				done = append(done, result)
			}
		}
		for _, result := range slices.Backward(done) {
			claude.Undo(result)
		}
		if ended := stored(); !slices.Equal(began, ended) {
			t.Fatalf("in %s it began as\n%s\nand ended as\n%s", zone, began, ended)
		}
	}
}

func TestLongNotesAreNeverLost(t *testing.T) {
	_, claude := start(t)
	notes := strings.Repeat("Oat milk, ", 30) + "and stamps."
	id := claude.Call("reminders_create", args{"title": "Shop", "notes": notes}).Text("created.id")
	listed := claude.Call("reminders_read", args{"search": "shop"}).Want("reminders.0.notes_cut", true).Text("reminders.0.notes")
	claude.Fail(fault.InvalidInput, "reminders_update", args{"id": id, "notes": "Rice, " + listed})
	claude.Do("reminders_update", args{"id": id, "append_notes": "Rice"}).Want("updated.notes", notes+"\nRice")
}
