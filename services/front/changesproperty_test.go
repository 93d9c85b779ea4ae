package front_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"kairos/shared/simtest"
)

// routine asks what changed, and holds each answer against what others really did.
type routine struct {
	*testing.T
	mac    *simtest.Mac
	claude *simtest.Client
	random *rand.Rand
	next   string
	// untold counts others' changes by "app title". excused are those that an answer named as a gap.
	untold, excused map[string]int
	told, serial    int
	story           []string
}

const itemsOfApp = 3

func (r *routine) pick(choices ...string) string { return choices[r.random.IntN(len(choices))] }

// userChanges changes an item outside Kairos.
func (r *routine) userChanges(app, title string) {
	const eventKit = `ObjC.import("EventKit"); const store = $.EKEventStore.alloc.init, item = store.calendarItemWithIdentifier(%q); item.notes = "User %d"; `
	switch app {
	case "calendar":
		r.mac.Script(fmt.Sprintf(strings.Replace(eventKit, "calendarItem", "event", 1)+`store.saveEventSpanCommitError(item, 0, true, null)`, r.idOf(app, title), r.serial))
	case "reminders":
		r.mac.Script(fmt.Sprintf(eventKit+`store.saveReminderCommitError(item, true, null)`, r.idOf(app, title), r.serial))
	case "notes":
		r.mac.Script(fmt.Sprintf(`Application("Notes").notes.byName(%q).body = "<div>%[1]s</div><div>User %d</div>"`, title, r.serial))
	case "mail":
		title = fmt.Sprint("Letter ", r.serial)
		now, _ := time.Parse(time.RFC3339, r.mac.Script(`new Date().toISOString()`))
		date := now.Add(-time.Duration(r.random.IntN(2)) * 20 * time.Minute).Format(time.RFC1123Z)
		r.mac.Add(simtest.Files{fmt.Sprintf("mail/%s/%d.eml", r.pick("iCloud/INBOX", "iCloud/Archive", "Work/INBOX"), r.serial): simtest.Message(fmt.Sprint("m", r.serial), "bo@example.net", title, date, "Hello")})
	}
	r.untold[app+" "+title]++
}

func (r *routine) idOf(app, title string) string {
	switch app {
	case "calendar":
		return r.claude.Call("calendar_read", simtest.Args{"search": title, "date": "2027-06-10"}).Text("events.0.id")
	case "reminders":
		return r.claude.Call("reminders_read", nil).Get("reminders").Where("title", title).Text("id")
	}
	return r.claude.Call("notes_search", simtest.Args{"query": title}).Text("notes.0.id")
}

// writes makes a change of the routine's own, and perhaps takes it back.
func (r *routine) writes(app, title string) {
	var done simtest.JSON
	text := fmt.Sprint("Own ", r.serial)
	switch app {
	case "calendar", "reminders":
		done = r.claude.Do(app+"_update", simtest.Args{"id": r.idOf(app, title), "notes": text})
	case "notes":
		r.claude.Do("notes_append", simtest.Args{"id": r.idOf(app, title), "markdown": text})
		return
	case "mail":
		if found := r.claude.Call("mail_search", simtest.Args{"account": "iCloud", "mailbox": "inbox"}); found.Has("messages.0.id") {
			r.claude.Do("mail_archive", simtest.Args{"ids": found.Text("messages.0.id")})
		}
		return
	}
	if r.random.IntN(2) == 0 {
		r.claude.Undo(done)
	}
}

func (r *routine) asks() {
	found := r.claude.Call("kairos_changes", simtest.Args{"since": r.next, "fresh": true})
	r.next = found.Text("next")
	rows := map[string]int{}
	for _, row := range found.Items("changes") {
		rows[row.Text("app")+" "+row.Text("title")]++
		r.told++
	}
	for item, count := range rows {
		if count > r.untold[item]+r.excused[item] {
			r.Fatalf("%s is told %d times for %d changes: %s\n%s", item, count, r.untold[item], found, strings.Join(r.story, "\n"))
		}
		delete(r.untold, item)
		delete(r.excused, item)
	}
	for item, count := range r.untold {
		app, _, _ := strings.Cut(item, " ")
		if !strings.Contains(found.Text("incomplete.*.what"), app) {
			r.Fatalf("%s is neither told nor named: %s\n%s", item, found, strings.Join(r.story, "\n"))
		}
		r.excused[item] += count
	}
	clear(r.untold)
}

func (r *routine) step() {
	r.serial++
	r.mac.Set("clock", "+2s") // apps keep whole seconds
	app := r.pick("calendar", "reminders", "notes", "mail")
	title := fmt.Sprint("Item", r.random.IntN(itemsOfApp))
	action := r.pick("user", "user", "user, own", "user, own", "own, user", "own", "ask", "ask", "ask", "sleep", "wait", "restart")
	r.story = append(r.story, fmt.Sprint(r.serial, " ", action, " ", app, " ", title))
	for one := range strings.SplitSeq(action, ", ") {
		switch one {
		case "user":
			r.userChanges(app, title)
		case "own":
			r.writes(app, title)
		case "ask":
			r.asks()
		case "sleep":
			r.mac.Set("clock", "+3h")
		case "wait":
			r.mac.Wait("6m")
		case "restart":
			r.mac.Kairos("restart", app)
		}
		if app == "notes" {
			r.mac.Set("clock", "+15s") // Notes hangs if a script writes to a note that was just written
		}
	}
}

func TestEveryChangeOfOthersIsToldOnceOrNamed(t *testing.T) {
	t.Parallel()
	for seed, setup := range []simtest.Setup{{NoBackground: true}, {}, {Flags: []string{"--write", "all", "--index", "disk"}}} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			const longAgo = "|CREATED:20270101T090000Z|LAST-MODIFIED:20270101T090000Z"
			setup.Apps = "calendar,reminders,notes,mail"
			setup.Now = "2027-03-09T09:00:00+01:00"
			setup.Files = simtest.Files{
				"mail/iCloud/INBOX/a.eml": simtest.Message("a", "bo@example.net", "Old", "8 Mar 2027 08:00 +0100", "Hello"),
				"mail/Work/INBOX/b.eml":   simtest.Message("b", "bo@example.net", "Older", "7 Mar 2027 08:00 +0100", "Hello"),
			}
			var items []string
			for i := range itemsOfApp {
				items = append(items, fmt.Sprintf("item%d|Item%[1]d|20270610T1%[1]d0000%s", i, longAgo))
				setup.Files[fmt.Sprintf("notes/iCloud/Notes/Item%d.md", i)] = fmt.Sprintf("Item%d\n\nText", i)
			}
			setup.Files["calendars/iCloud/Work.ics"] = simtest.Events(items...)
			setup.Files["reminders/iCloud/Home.ics"] = simtest.Reminders(items...)
			mac := simtest.Start(t, setup)
			r := routine{T: t, mac: mac, claude: mac.Client(), random: rand.New(rand.NewPCG(uint64(seed), 26)), untold: map[string]int{}, excused: map[string]int{}}
			r.next = r.claude.Call("kairos_changes", simtest.Args{"since": "today"}).Text("next")
			for range 45 {
				r.step()
			}
			r.asks()
			if r.told < 8 {
				t.Errorf("only %d changes were told", r.told)
			}
		})
	}
}
