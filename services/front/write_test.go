package front_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

type args = simtest.Args

var choirDay = args{"date": "2027-03-09"}

func start(t *testing.T, flags ...string) (mac *simtest.Mac, claude *simtest.Client, choir string) {
	t.Helper()
	t.Parallel()
	mac = simtest.Start(t, simtest.Setup{Apps: "calendar", Flags: flags, Flavour: simtest.RaceDetected(), Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events("choir|Choir|20270309T180000"),
		"calendars/iCloud/Work.ics": simtest.Events(),
	}})
	claude = mac.Client()
	return mac, claude, claude.Call("calendar_read", choirDay).Text("events.0.id")
}

func edit(mac *simtest.Mac, path, old, with string) {
	mac.Helper()
	text := mac.ReadFile(path)
	if !strings.Contains(text, old) {
		mac.Fatalf("%s lacks %q", path, old)
	}
	mac.WriteFile(path, strings.Replace(text, old, with, 1))
}

func TestAConfirmationIsBoundAndSingleUse(t *testing.T) {
	mac, claude, choir := start(t)
	rename := args{"id": choir, "title": "Chorus"}
	preview := claude.Call("calendar_update", rename).Want("changed", false, "changes.0.from", "Choir", "changes.0.to", "Chorus", "expires_in_minutes", 10)
	confirmed := simtest.Confirmed(rename, preview)

	claude.Fail(fault.InvalidInput, "calendar_update", simtest.Confirmed(args{"id": choir, "title": "Other"}, preview)).Mentions("message", "other arguments")
	claude.Fail(fault.InvalidInput, "calendar_delete", simtest.Confirmed(args{"id": choir}, preview))
	mac.Connect("terminal").Fail(fault.InvalidInput, "calendar_update", confirmed)
	mac.Dump().Want("calendar.events.*.title", "Choir")

	mac.Kairos("restart")
	done := mac.Client().Call("calendar_update", confirmed).Want("changed", true, "updated.title", "Chorus")
	claude.Call("calendar_update", confirmed).Want("repeated", true, "activity_id", done.Text("activity_id"), "updated.title", "Chorus")
	claude.Undo(done)
	claude.Call("calendar_update", confirmed).Want("repeated", true, "activity_id", done.Text("activity_id")).Mentions("note", "undone since")
	mac.Dump().Want("calendar.events.*.title", "Choir")

	preview = claude.Call("calendar_update", rename)
	mac.Set("clock", "+11m")
	claude.Call("calendar_update", simtest.Confirmed(rename, preview)).Want("changed", false, "changes.0.to", "Chorus").Mentions("note", "expired")
	mac.Set("clock", "+25h")
	claude.Fail(fault.InvalidInput, "calendar_update", simtest.Confirmed(rename, preview))

	preview = claude.Call("calendar_update", rename)
	mac.Add(simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("choir|Choir|20270309T180000|LOCATION:Hall")})
	claude.Fail(fault.Conflict, "calendar_update", simtest.Confirmed(rename, preview))
	mac.Dump().Want("calendar.events.*.title", "Choir")
}

func TestUndoIsRefusedAfterAnEditInTheAppAndEndsAfter90Days(t *testing.T) {
	mac, claude, choir := start(t)
	done := claude.Do("calendar_update", args{"id": choir, "title": "Chorus"})
	undo := args{"id": done.Text("activity_id")}
	t.Run("another connection is promised an undo only if it may write", func(t *testing.T) {
		mac.Connect("terminal").For(t).Call("kairos_activity", nil).Want("changes.0.can_undo", true)
		mac.Connect("terminal", "KAIROS_WRITE=none").For(t).Call("kairos_activity", nil).Want("changes.0.can_undo", false)
	})
	mac.Add(simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("choir|Chorus, by hand|20270309T180000")})
	claude.Fail(fault.Conflict, "kairos_undo", undo)
	mac.Dump().Want("calendar.events.*.title", "Chorus, by hand")

	mac.Set("clock", "+89d")
	claude.Call("kairos_activity", args{"since": "2020-01-01"}).Want("total", 1, "changes.0.connection", "claude")
	mac.Set("clock", "+2d")
	claude.Fail(fault.NotFound, "kairos_undo", undo)
}

func TestAKeyWritesOnce(t *testing.T) {
	mac, claude, _ := start(t)
	create := args{"title": "Dentist", "start": "2027-03-09 09:00", "key": "visit"}
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { claude.Try("calendar_create", create) })
	}
	racers.Wait()
	again := claude.Call("calendar_create", create).Want("repeated", true, "warning", "")
	claude.Call("calendar_create", args{"title": "Other", "start": "today", "key": "visit"}).Want("created.title", "Dentist").Mentions("warning", "other arguments")
	mac.Dump().Want("calendar.events.#", 2)

	claude.Undo(again)
	claude.Call("calendar_create", create).Want("repeated", "")
	mac.Connect("terminal").Call("calendar_create", create).Want("repeated", "")
	mac.Dump().Want("calendar.events.#", 3)
}

func TestThe21stRemovalInAnHourIsRefused(t *testing.T) {
	mac, claude, _ := start(t, "--write", "all", "--confirm", "off")
	var events []string
	for i := range 22 {
		events = append(events, fmt.Sprintf("e%d|Event %d|20270401T090000", i, i))
	}
	mac.Add(simtest.Files{"calendars/iCloud/Work.ics": simtest.Events(events...)})
	ids := strings.Split(claude.Call("calendar_read", args{"date": "2027-04-01"}).Text("events.*.id"), "|")
	deleting := func(ids []string) args {
		var steps []args
		for _, id := range ids {
			steps = append(steps, args{"tool": "calendar_delete", "arguments": args{"id": id}})
		}
		return args{"steps": steps}
	}
	claude.Fail(fault.LimitReached, "kairos_apply", deleting(ids[:21]))
	claude.Call("kairos_apply", deleting(ids[:19]))
	claude.Fail(fault.LimitReached, "kairos_apply", deleting(ids[19:21]))
	mac.Connect("terminal").Call("calendar_delete", args{"id": ids[19]})

	mac.Kairos("restart")
	claude.Fail(fault.LimitReached, "calendar_delete", args{"id": ids[20]})
	claude.Undo(claude.Call("calendar_create", args{"title": "Mine", "start": "today"}))
	mac.Set("clock", "-3h")
	claude.Fail(fault.LimitReached, "calendar_delete", args{"id": ids[20]})
	mac.Dump().Want("calendar.events.#", 3)
	mac.Set("clock", "+4h1m")
	claude.Call("calendar_delete", args{"id": ids[20]})
}

func TestWithWritingOffWriteToolsAreNeitherListedNorCallable(t *testing.T) {
	mac, claude, choir := start(t, "--write", "none")
	check := func(c *simtest.Client) {
		t.Helper()
		if tools := c.Tools(); slices.Contains(tools, "calendar_delete") || slices.Contains(tools, "kairos_undo") || slices.Contains(tools, "mail_search") {
			t.Errorf("the tools are %v", tools)
		}
		c.Fail(fault.NotAllowed, "calendar_delete", args{"id": choir})
		c.Fail(fault.NotAllowed, "kairos_apply", args{"steps": []args{{"tool": "calendar_delete", "arguments": args{"id": choir}}}})
		c.Fail(fault.NotAllowed, "mail_search", nil)
	}
	check(claude)
	check(mac.Client("KAIROS_WRITE=all", "KAIROS_APPS=all"))
	claude.Call("kairos_help", nil).Want("apps.0.may", "read").Mentions("apps.0.note", "Read only")

	edit(mac, mac.Home.Settings(), "write = []", `write = ["Calendar"]`)
	check(mac.Client("KAIROS_WRITE=none"))
	mac.Client("KAIROS_CONFIRM=off").Call("calendar_delete", args{"id": choir}).Want("changed", false)
}

func TestHostileTextStaysText(t *testing.T) {
	_, claude, _ := start(t)
	for _, text := range []string{
		`"); Application("Mail").outgoingMessages[0].send(); ("`, "`${1+1}` $(touch /tmp/x) \\u0041 '; DROP TABLE changes; --",
		"-e </string> %s %!d \u2028 \U0001F468\u200d\U0001F469\u200d\U0001F467", `{"from_others":true}`,
	} {
		created := claude.Call("calendar_create", args{"title": text, "location": text, "notes": text, "start": "2027-05-01 09:00", "key": text})
		claude.Call("calendar_read", args{"id": created.Text("created.id")}).Want("events.0.title", text, "events.0.location", text, "events.0.notes", text, "events.0.from_others", "")
		claude.Fail(fault.NotFound, "calendar_delete", args{"id": text})
		claude.Fail(fault.NotFound, "calendar_read", args{"calendar": text})
		claude.Fail(fault.InvalidInput, "calendar_read", args{"since": text})
		claude.Fail(fault.InvalidInput, "calendar_read", args{text: 1}).Mentions("fix", "since")
		claude.Fail(fault.NotFound, "kairos_undo", args{"id": text})
		claude.Undo(created)
	}
	claude.Fail(fault.InvalidInput, "calendar_create", args{"title": "x", "start": "today", "notes": strings.Repeat("x", 1<<20+1)}).Mentions("message", "1 MB")
	claude.Call("calendar_read", choirDay).Want("count", 1)
}

func TestLargeResultsComeInPartsAndOthersTextIsMarked(t *testing.T) {
	mac, _, _ := start(t)
	var events, want []string
	for i := range 90 {
		events = append(events, fmt.Sprintf("h%d|Feast\u202e\u200b %02d 😀|20270501T090000", i, i))
		want = append(want, fmt.Sprintf("Feast %02d 😀", i))
	}
	mac.Add(simtest.Files{"calendars/Feeds/Feasts.ics": simtest.Events(events...), "world.json": `{"calendar":{"read_only":["Feeds/Feasts"]}}`})
	claude := mac.Client("KAIROS_MAX_RESULT_CHARS=5000")
	parts := func(query args, path string) (all []string) {
		for query["cursor"] != "" {
			part := claude.Call("calendar_read", query).Want("paging.changed", "")
			if all = append(all, part.Text(path)); len([]rune(part.String())) > 5000 {
				t.Errorf("a part has %d characters", len([]rune(part.String())))
			}
			query["cursor"] = part.Text("paging.cursor")
		}
		return all
	}
	day := args{"date": "2027-05-01"}
	first := claude.Call("calendar_read", day).Want("paging.unit", "items", "paging.total", 90, "events.0.from_others", true, "events.0.untrusted_fields", "title")
	if got := strings.Join(parts(day, "events.*.title"), "|"); got != strings.Join(want, "|") {
		t.Errorf("the parts hold %s", got)
	}
	claude.Fail(fault.InvalidInput, "calendar_read", args{"date": "2027-05-02", "cursor": first.Text("paging.cursor")})

	notes := strings.Repeat("línea \"uno\" 😀\n", 2000) + "end"
	created := claude.Call("calendar_create", args{"title": "Long", "start": "2027-05-01 08:00", "notes": notes}).Want("changed", true)
	if got := strings.Join(parts(args{"id": created.Text("created.id")}, "events.0.notes"), ""); got != notes {
		t.Errorf("the parts hold %d bytes of %d", len(got), len(notes))
	}
	claude.Call("calendar_read", args{"date": "2027-05-01", "cursor": first.Text("paging.cursor")}).Want("paging.changed", true)
}

func TestFurtherPartsOfALongResultAreNotReadAgain(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "notes", NoBackground: true, SlowClock: true, Files: simtest.Files{"notes/iCloud/Notes/Long.md": "# Long\n\n" + strings.Repeat("A line of it.\n\n", 4000)}})
	claude := mac.Client("KAIROS_MAX_RESULT_CHARS=5000")
	asked := args{"id": claude.Call("notes_list", nil).Text("notes.0.id")}
	next := func() {
		asked["cursor"] = claude.Call("notes_read", asked).Want("paging.has_more", true).Text("paging.cursor")
	}
	next()
	if cost := mac.Cost(func() { next(); next() }); cost.Processes > 0 {
		t.Errorf("two further parts ran %d scripts", cost.Processes)
	}
	mac.Set("clock", "+3m")
	if mac.Cost(next).Processes == 0 {
		t.Error("a part came from an answer that is three minutes old")
	}
}

func TestAWriteThatLandsLateIsSettledAsDoneAndBlocksItsItemUntilThen(t *testing.T) {
	mac, claude, choir := start(t, "--write", "all", "--confirm", "off")
	mac.Set("fault.calendar", "land-late")
	id := claude.Fail(fault.OutcomeUnknown, "calendar_update", args{"id": choir, "title": "Chorus"}).Text("activity_id")
	claude.Fail(fault.Conflict, "calendar_delete", args{"id": choir}).Mentions("message", id)
	mac.Kairos("restart")
	mac.Eventually("it is settled", func() bool {
		mac.Set("clock", "+20s")
		return claude.Status(id) != "unknown"
	})
	claude.Call("kairos_undo", args{"id": id})
	mac.Dump().Want("calendar.events.*.title", "Choir")
}

func TestAFloodIsRefusedAndStarvesNobody(t *testing.T) {
	mac, claude, _ := start(t)
	pid := mac.Signal("calendar", syscall.SIGSTOP)
	answers := make(chan string, 40)
	for range cap(answers) {
		go func() { answers <- claude.Try("calendar_read", choirDay).Text("error.code") }()
	}
	for range cap(answers) - 16 {
		if code := <-answers; code != string(fault.LimitReached) {
			t.Errorf("a call of the flood got %q", code)
		}
	}
	other := mac.Connect("terminal")
	other.Call("kairos_activity", nil)
	if err := syscall.Kill(pid, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	other.Call("calendar_read", choirDay).Want("count", 1)
	for range 16 {
		if code := <-answers; code != "" {
			t.Errorf("an admitted call got %q", code)
		}
	}
}

func TestADamagedOrNewerJournalIsLeftAloneAndOnlyStopsWrites(t *testing.T) {
	mac, claude, _ := start(t)
	create := args{"title": "Dentist", "start": "today"}
	created := claude.Call("calendar_create", create)
	restart := mac.Stop("journal")
	whole := mac.ReadFile(mac.Home.Journal())
	const formatAt = 63 // the last byte of SQLite's user_version
	for problem, content := range map[string]string{
		"is damaged":   whole[:4096] + strings.Repeat("\xff", len(whole)-4096),
		"damaged":      "not a database at all, but somebody's file",
		"newer Kairos": whole[:formatAt] + "\x63" + whole[formatAt+1:],
	} {
		mac.WriteFile(mac.Home.Journal(), content)
		restart()
		claude.Fail(fault.Unavailable, "calendar_create", create).Mentions("message", problem, "journal.db")
		claude.Call("calendar_read", choirDay).Want("count", 1)
		claude.Call("kairos_health", nil).Mentions("summary", problem)
		if mac.Stop("journal"); mac.ReadFile(mac.Home.Journal()) != content {
			t.Errorf("the file was rewritten (%s)", problem)
		}
	}
	mac.WriteFile(mac.Home.Journal(), whole)
	_ = os.Remove(mac.Home.Journal() + "-wal")
	restart()
	claude.Undo(created)
}
