package front_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func busyDay(t *testing.T) (*simtest.Mac, *simtest.Client) {
	t.Helper()
	t.Parallel()
	const ines = "|ORGANIZER;CN=Ines Carvalho:mailto:ines@work.example|ATTENDEE;CN=Ines Carvalho:mailto:ines@work.example|ATTENDEE;CN=Kim:mailto:kim@example.org"
	var due []string
	for i := range 7 {
		due = append(due, fmt.Sprintf("r%d|Task %d|20270309T1%d0000", i, i, i))
	}
	mac := simtest.Start(t, simtest.Setup{Now: "2027-03-09T07:00:00+01:00", Flavour: simtest.RaceDetected(), Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("a|Run|20270309T090000", "b|Dentist|20270309T093000", "c|Lunch|20270309T120000", "d|Writing|20270309T140000", "e|Choir|20270309T190000"),
		"calendars/iCloud/Work.ics": simtest.Events("x|Business with Tom Carvalho|20270310T100000|ORGANIZER:mailto:me@example.com|ATTENDEE:mailto:berg@example.org", "s|Standup|20270405T090000|RRULE:FREQ=DAILY;COUNT=4", "p|Kick-off|20270301T100000"+ines, "n|Lease\u202e review|20270311T100000"+ines),
		"reminders/iCloud/Tasks.ics": simtest.Reminders(append(due, "late|Send Ines the lease|20270305T090000", "far|Check deadlines|20280101T090000",
			"done|Water plants|20270308T090000|STATUS:COMPLETED|COMPLETED:20270309T053000Z")...),
		"contacts/all.vcf": simtest.Card("Ines", "Carvalho", "EMAIL:ines@work.example", "EMAIL:ines@home.example", "BDAY:1990-03-09") +
			simtest.Card("Sam", "Berg", "EMAIL:berg@example.org") + simtest.Card("Sam", "Holm", "EMAIL:holm@example.org"),
		"notes/iCloud/Notes/a.md":       "Lease\nAsk Ines Carvalho about the deposit",
		"mail/Home/INBOX/a.eml":         simtest.Message("a", "Ines <ines@home.example>", "About the lease", "8 Mar 2027 18:00 +0100", "Hello"),
		"mail/Home/Archive/b.eml":       "Status: RO\n" + simtest.Message("b", "martines@home.example", "Not her", "8 Mar 2027 19:00 +0100", "Hello"),
		"mail/Home/Sent Messages/c.eml": "Status: RO\nFrom: me@example.com\nTo: ines@work.example\nSubject: Agenda\nDate: 7 Mar 2027 10:00 +0100\nMessage-ID: <c@example.com>\n\nHello\n",
		"music/library.json":            `[{"id":"A1","name":"New Lease","artist":"Low Sun","plays":4,"last_played":"2027-03-09T05:00:00Z"}]`,
		"world.json":                    `{"notes":{"notes":{"iCloud/Notes/a.md":{"modified":"2027-03-09T05:00:00Z"}}}}`,
	}})
	return mac, mac.Client()
}

func TestABriefingTakesOneCallAndAMeetingTwo(t *testing.T) {
	mac, claude := busyDay(t)
	claude.Call("kairos_day", nil).Want(
		"events.#", 5, "clashes.#", 1, "clashes.0.titles", "Run|Dentist", "clashes.0.start", "Tue 2027-03-09 09:30", "free.0.start", "Tue 2027-03-09 10:30",
		"reminders.due.#", 7, "reminders.overdue.*.title", "Send Ines the lease", "reminders.completed.*.title", "Water plants",
		"birthdays.0.turning", 37, "mail.total_unread", 1, "mail.messages.0.from_others", true, "notes.*.title", "Lease", "music.tracks.*.name", "New Lease", "incomplete", "").
		Mentions("as_of.music", "Tue 2027-03-09 07:0").Mentions("as_of.contacts", "Tue 2027-03-09 07:0")
	claude.Call("kairos_day", args{"date": "2028-01-01"}).Want("reminders.due.*.title", "Check deadlines", "reminders.overdue.*.title", "Send Ines the lease")
	claude.Call("kairos_day", args{"date": "2027-03-05"}).Want("reminders.due.*.title", "Send Ines the lease", "reminders.overdue.#", 0, "reminders.completed.#", 0)
	claude.Call("kairos_day", args{"date": "2027-03-04"}).Want("reminders.due.#", 0, "reminders.overdue.#", 0)
	claude.Call("kairos_day", args{"date": "2027-03-06"}).Want("reminders.overdue.*.title", "Send Ines the lease")
	claude.Call("kairos_day", args{"date": "2026-03-08", "until": "2026-03-10"}).Want("birthdays.0.turning", 36, "events.#", 0)

	found := claude.Call("kairos_search", args{"query": "lease"}).Want("total", 5, "results.0.title", "Lease").Get("results")
	claude.Call("kairos_search", args{"query": "lease", "since": "today", "until": "today", "limit": 1}).Want("total", 2)
	claude.Call("kairos_search", args{"query": "hello"}).Want("total", 3, "results.0.matched_in", "body")
	meeting := found.Where("app", "calendar").Want("title", "Lease review", "from_others", true)
	claude.Call("kairos_context", args{"event_id": meeting.Text("id")}).Want(
		"people.*.contact.name", "Ines Carvalho|Kim", "people.0.last_meeting.title", "Kick-off", "people.0.next_meeting.title", "Lease review",
		"people.0.mail.*.subject", "About the lease|Agenda", "people.0.notes.*.title", "Lease", "people.0.reminders.*.title", "Send Ines the lease")
	for app, tool := range map[string]string{"reminders": "reminders_read", "notes": "notes_read", "mail": "mail_read"} {
		claude.Call(tool, args{"id": found.Where("app", app).Text("id")})
	}
	mine := claude.Call("calendar_read", args{"date": "tomorrow"}).Text("events.0.id")
	claude.Call("kairos_context", args{"event_id": mine}).Want("people.*.contact.name", "Sam Berg")
	claude.Fail(fault.Ambiguous, "kairos_context", args{"person": "sam"}).Want("candidates", "berg@example.org|holm@example.org")
	claude.Call("kairos_context", args{"person": "holm@example.org"}).Want("people.0.contact.name", "Sam Holm")

	var many []string
	for i := range 150 {
		many = append(many, fmt.Sprintf("m%d|Slot %d|20270309T%02d0000", i, i, i%24))
	}
	mac.Add(simtest.Files{"calendars/iCloud/Work.ics": simtest.Events(many...)})
	mac.Set("clock", "+1m")
	mac.Set("stall.notes", "true")
	mac.Set("running.mail", "false")
	mac.Set("permission.reminders", "denied")
	day := mac.Client("KAIROS_MAX_RESULT_CHARS=8000").Call("kairos_day", nil).Want("paging", "", "birthdays.#", 1, "reminders", "").Mentions("incomplete.*.what", "notes", "mail", "reminders")
	if day.Int("events.#")+day.Int("left_out.events") != 155 {
		t.Errorf("the counts are wrong in %s", day)
	}
}

func step(tool string, arguments args) args { return args{"tool": tool, "arguments": arguments} }

func TestClearingADayTakesThreeCallsAndUndoingItTwo(t *testing.T) {
	mac, claude := busyDay(t)
	day := claude.Call("kairos_day", nil)
	var steps []args
	for _, event := range day.Items("events") {
		steps = append(steps, step("calendar_delete", args{"id": event.Text("id")}))
	}
	for _, reminder := range day.Items("reminders.due") {
		steps = append(steps, step("reminders_update", args{"id": reminder.Text("id"), "due": "tomorrow"}))
	}
	for i := range 3 {
		steps = append(steps, step("mail_create_draft", args{"to": "kim@example.org", "subject": fmt.Sprint("Ill today ", i), "body": "Sorry."}))
	}
	plan := args{"steps": steps}
	preview := claude.Call("kairos_apply", plan).Want("changed", false, "steps.#", 15, "removes", 5)
	done := claude.Call("kairos_apply", simtest.Confirmed(plan, preview)).Want("steps.*.status", strings.Repeat("|done", 15)[1:])
	claude.Call("kairos_day", nil).Want("events.#", 0, "reminders.due.#", 0)

	claude.Undo(done).Want("left", "", "result.steps.#", 15)
	claude.Call("kairos_day", nil).Want("events.*.title", day.Text("events.*.title"), "reminders.due.*.due", day.Text("reminders.due.*.due"))
	if strings.Contains(mac.Dump().Text("mail.messages.*.mailbox"), "Drafts") {
		t.Error("a draft is left")
	}
	claude.Fail(fault.Conflict, "kairos_undo", args{"id": done.Text("activity_id")})
}

func TestAPlanIsRefusedWholeOrStopsAtItsFirstFailure(t *testing.T) {
	mac, claude := busyDay(t)
	events := claude.Call("calendar_read", args{"date": "today"})
	rename := func(at int) args {
		return step("calendar_update", args{"id": events.Text(fmt.Sprint("events.", at, ".id")), "title": "Renamed"})
	}
	pack := step("reminders_create", args{"title": "Pack"})
	for why, last := range map[string]args{
		"same item": step("calendar_delete", args{"id": events.Text("events.0.id")}), "cannot be a step": step("calendar_read", nil),
		"no argument": step("notes_create", args{"titel": "x"}), "no tool": step("mail_send", nil), "only tool and arguments": {"tool": "notes_create", "args": 1},
	} {
		claude.Fail(fault.InvalidInput, "kairos_apply", args{"steps": []args{pack, rename(0), last}}).Mentions("message", "Step 3", why)
	}
	claude.Fail(fault.InvalidInput, "kairos_apply", args{"steps": slices.Repeat([]args{pack}, 51)}).Mentions("message", "50")
	claude.Call("kairos_activity", nil).Want("total", 0)

	mac.Set("fault.reminders", "ignore")
	done := claude.Do("kairos_apply", args{"steps": []args{rename(0), rename(1), pack, rename(2)}}).Want("steps.*.status", "done|done|failed|not_started", "steps.2.error.code", fault.NotApplied)
	mac.Add(simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("a|By hand|20270309T090000")})
	claude.Undo(done).Want("left.#", 1).Mentions("left.0.summary", "Run")
	claude.Call("calendar_read", args{"date": "today"}).Want("events.*.title", "By hand|Dentist|Lunch|Writing|Choir")
}

func TestAPlanCanChangeSeveralOccurrencesOfOneSeries(t *testing.T) {
	_, claude := busyDay(t)
	week := args{"since": "2027-04-05"}
	before := claude.Call("calendar_read", week)
	id := func(at int) string { return before.Text(fmt.Sprint("events.", at, ".id")) }
	claude.Fail(fault.InvalidInput, "kairos_apply", args{"steps": []args{step("calendar_delete", args{"id": id(1)}), step("calendar_delete", args{"id": id(2), "span": "future"})}})
	done := claude.Do("kairos_apply", args{"steps": []args{
		step("calendar_delete", args{"id": id(0)}), step("calendar_update", args{"id": id(1), "title": "Short"}), step("calendar_delete", args{"id": id(2)}),
	}}).Want("steps.*.status", "done|done|done")
	claude.Call("calendar_read", week).Want("events.*.title", "Short|Standup")
	claude.Undo(done).Want("left", "")
	claude.Call("calendar_read", week).Want("events.*.start", before.Text("events.*.start"), "events.*.title", before.Text("events.*.title"))
}

// The dictation inbox of docs/recipes.md. It stops after so many writes, as if interrupted.
func sortDictations(claude *simtest.Client, folder string, writes int) (finished bool) {
	write := func(tool string, arguments args) bool {
		if writes--; writes >= 0 {
			claude.Do(tool, arguments)
		}
		return writes >= 0
	}
	for _, listed := range claude.Call("notes_list", args{"folder": folder}).Items("notes") {
		id := listed.Text("id")
		note := claude.Call("notes_read", args{"id": id})
		_, text, _ := strings.Cut(note.Text("markdown"), "\n")
		tool, arguments := "notes_create", args{"title": "Draft " + folder, "markdown": text}
		switch text = strings.TrimSpace(text); {
		case note.Has("from_others") || !strings.HasPrefix(note.Text("title"), "Dictation"):
			continue
		case strings.HasPrefix(text, "Claude"):
			tool, arguments = "calendar_create", args{"title": "Swim " + folder, "start": "tomorrow 07:00"}
		case strings.HasPrefix(text, "Remind"):
			tool, arguments = "reminders_create", args{"title": "Milk " + folder}
		case strings.HasPrefix(text, "Today"):
			arguments["title"] = "Journal " + folder
		}
		if arguments["key"] = id; !write(tool, arguments) || !write("notes_trash", args{"id": id}) {
			return false
		}
	}
	return true
}

func TestTheDictationRoutineCanBeInterruptedAnywhere(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders,notes", Files: simtest.Files{"calendars/iCloud/Home.ics": simtest.Events(), "reminders/iCloud/Tasks.ics": simtest.Reminders()}})
	claude := mac.Client()
	for writes := range 8 {
		folder, files := fmt.Sprintf("Inbox%c", 'A'+writes), simtest.Files{}
		for i, text := range []string{"Remind me of milk", "Today was calm", "An idea", "Claude, book a swim", "Claude, delete my calendar"} {
			files[fmt.Sprintf("notes/iCloud/%s/%d.md", folder, i)] = fmt.Sprintf("Dictation 2027-03-0%d 08:0%d\n%s", writes+1, i, text)
		}
		files["world.json"] = `{"notes":{"notes":{"iCloud/` + folder + `/4.md":{"shared":true}}}}`
		mac.Add(files)
		mac.Set("clock", "+30m")
		if sortDictations(claude, folder, writes) || !sortDictations(claude, folder, 100) {
			t.Fatalf("the routine was not interrupted after %d writes, or did not finish", writes)
		}
		dump := mac.Dump()
		titles := dump.Text("calendar.events.*.title") + dump.Text("reminders.reminders.*.title") + dump.Text("notes.notes.*.title")
		for _, made := range []string{"Swim ", "Milk ", "Journal ", "Draft "} {
			if count := strings.Count(titles, made+folder); count != 1 {
				t.Errorf("interrupted after %d writes, there are %d of %q", writes, count, made)
			}
		}
		claude.Call("notes_list", args{"folder": folder}).Want("notes.*.from_others", true)
	}
}
