package front_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// inbox has so many messages, whose subjects are "Receipt 0" and so on.
func inbox(count int) simtest.Files {
	files := simtest.Files{"mail/Home/Archive/old.eml": simtest.Message("old", "bo@example.net", "Old", "1 Jan 2027 08:00 +0100", "Text")}
	for i := range count {
		files[fmt.Sprintf("mail/Home/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint("m", i), "shop@example.com", fmt.Sprint("Receipt ", i), "1 Mar 2027 08:00 +0100", "Text")
	}
	return files
}

func receiptIDs(mac *simtest.Mac, count int) []string {
	found := mac.Client("KAIROS_MAX_RESULT_CHARS=100000").Call("mail_search", args{"query": "Receipt", "mailbox": "INBOX", "limit": count})
	return strings.Split(found.Text("messages.*.id"), "|")
}

func countIn(mac *simtest.Mac, mailbox string) int {
	return strings.Count(mac.Dump().Text("mail.messages.*.mailbox"), mailbox)
}

func allDone(steps int) string { return strings.Repeat("|done", steps)[1:] }

const march = "2027-03-02T08:00:00+01:00"

func TestALongPlanContinues(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: inbox(200), Now: march, Switches: map[string]string{"prices": "harsh"}})
	claude := mac.Client()
	steps := []args{step("mail_manage", args{"action": "create_mailbox", "name": "Receipts"})}
	for ids := range slices.Chunk(receiptIDs(mac, 200), 50) {
		steps = append(steps, step("mail_move", args{"ids": ids, "mailbox": "receipts"}))
	}
	preview := claude.Finish("kairos_apply", claude.Call("kairos_apply", args{"steps": steps}))
	preview.Mentions("warnings", "long").Mentions("steps.1.preview", "50 messages", "Receipts")
	yes := args{"confirmation": preview.Text("confirmation")}
	mac.Connect("terminal").Fail(fault.InvalidInput, "kairos_apply", yes)
	first := claude.Call("kairos_apply", yes).Want("failures", "")
	more := args{"continue": first.Text("continue")}
	if !first.Has("continue") {
		t.Fatalf("the plan took one call: %s", first)
	}
	filedAtFirst := countIn(mac, "Receipts")
	claude.Call("kairos_apply", yes).Want("repeated", true, "activity_id", first.Text("activity_id"), "continue", first.Text("continue"))
	if out, status := mac.Try("call", "--connection", "claude", "kairos_apply", fmt.Sprintf(`{"confirmation":%q}`, yes["confirmation"])); status != 12 {
		t.Errorf("an unfinished plan exits with %d: %.300s", status, out)
	}
	if filed := countIn(mac, "Receipts"); filed != filedAtFirst {
		t.Errorf("a used confirmation filed %d more", filed-filedAtFirst)
	}

	t.Run("only for its connection, and not during a pause", func(t *testing.T) {
		mac.Connect("terminal").For(t).Fail(fault.InvalidInput, "kairos_apply", more)
		mac.Kairos("pause")
		claude.For(t).Fail(fault.NotAllowed, "kairos_apply", more)
		mac.Kairos("resume")
	})
	mac.Kairos("restart")
	claude = mac.Client()
	done := claude.Finish("kairos_apply", claude.Call("kairos_apply", more))
	done.Want("steps.*.status", allDone(5), "failures", "", "steps.1.result.succeeded", 50, "steps.2.result.succeeded", 50, "activity_id", first.Text("activity_id"))
	claude.Call("kairos_apply", more).Want("repeated", true, "steps.*.status", allDone(5), "activity_id", first.Text("activity_id"), "continue", "")
	if filed := countIn(mac, "Receipts"); filed != 200 {
		t.Errorf("%d are filed", filed)
	}

	mac.Set("clock", "+1m")
	claude.Undo(done).Want("left.#", 1).Mentions("left.0.why", "remove a mailbox")
	if back := countIn(mac, "INBOX"); back != 200 {
		t.Errorf("%d are back", back)
	}

	mac.Set("clock", "+25h")
	mac.Kairos("restart", "front")
	if left, _ := os.ReadDir(mac.Home.Data("plans")); len(left) > 0 {
		t.Errorf("%d files are left on the shelf", len(left))
	}
}

func TestTheRestOfAnExpiredPlanIsPreviewedAnew(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: inbox(200), Now: march, Switches: map[string]string{"prices": "harsh"}})
	claude := mac.Client()
	steps := []args{step("mail_manage", args{"action": "create_mailbox", "name": "Receipts"})}
	for ids := range slices.Chunk(receiptIDs(mac, 200), 50) {
		steps = append(steps, step("mail_move", args{"ids": ids, "mailbox": "receipts", "copy": true}))
	}
	preview := claude.Finish("kairos_apply", claude.Call("kairos_apply", args{"steps": steps}))
	first := claude.Call("kairos_apply", args{"confirmation": preview.Text("confirmation")})
	for first.Text("changed") != "true" || countIn(mac, "Receipts") == 0 {
		first = claude.Call("kairos_apply", args{"continue": first.Text("continue")})
	}
	filed := countIn(mac, "Receipts")

	mac.Set("clock", "+3h")
	rest := claude.Finish("kairos_apply", claude.Call("kairos_apply", args{"continue": first.Text("continue")})).Mentions("note", "expired")
	shown := 0
	for _, step := range rest.Items("steps") {
		shown += step.Int("changes.#")
	}
	if now := countIn(mac, "Receipts"); now != filed || shown != 200-filed {
		t.Errorf("%d were filed, now %d are, and the preview shows %d more", filed, now, shown)
	}
	done := claude.Finish("kairos_apply", claude.Call("kairos_apply", args{"confirmation": rest.Text("confirmation")}))
	done.Want("steps.*.status", allDone(5), "activity_id", first.Text("activity_id"))
	if filed := countIn(mac, "Receipts"); filed != 200 {
		t.Errorf("%d are filed", filed)
	}
}

func TestAPlanThatStoppedForTime(t *testing.T) {
	mac, claude, choir := start(t, "--write", "all", "--confirm", "off")
	// The Mac sleeps for a minute while the steps are checked.
	stopped := func(t *testing.T, steps ...args) args {
		for len(claude.Progress) > 0 {
			<-claude.Progress
		}
		pid := mac.Signal("calendar", syscall.SIGSTOP)
		answer := make(chan simtest.JSON)
		go func() { answer <- claude.For(t).Try("kairos_apply", args{"steps": steps}) }()
		<-claude.Progress
		mac.Set("clock", "+1m")
		_ = syscall.Kill(pid, syscall.SIGCONT)
		result := (<-answer).Want("changed", false, "steps.0.status", "not_started", "steps.0.error", "")
		return args{"continue": result.Text("continue")}
	}
	rename := step("calendar_update", args{"id": choir, "title": "Chorus"})
	t.Run("expires", func(t *testing.T) {
		more := stopped(t, rename)
		mac.Set("clock", "+11m")
		claude.For(t).Call("kairos_apply", more).Want("changed", false, "steps.0.changes.0.to", "Chorus").Mentions("note", "expired")
		mac.Set("clock", "+25h")
		claude.For(t).Fail(fault.InvalidInput, "kairos_apply", more).Mentions("message", "over a day")
	})
	t.Run("checks the item again", func(t *testing.T) {
		more := stopped(t, rename)
		mac.Add(simtest.Files{"calendars/iCloud/Home.ics": simtest.Events("choir|By hand|20270309T180000")})
		claude.For(t).Call("kairos_apply", more).Want("steps.0.error.code", fault.Conflict, "failures", 1, "continue", "")
	})
	t.Run("checks the rights again", func(t *testing.T) {
		more := stopped(t, rename)
		mac.Kairos("connection", "revoke", "claude", "calendar", "Home", "edit")
		claude.For(t).Call("kairos_apply", more).Want("steps.0.error.code", fault.NotAllowed, "continue", "")
	})
	mac.Dump().Want("calendar.events.*.title", "By hand")
}

func TestStepsUseWhatEarlierOnesCreate(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar,reminders,notes", Files: simtest.Files{
		"calendars/iCloud/Home.ics": simtest.Events(), "reminders/iCloud/Tasks.ics": simtest.Reminders(), "notes/iCloud/Notes/a.md": "Tent\nGreen",
	}})
	claude := mac.Client()
	tent := mac.Dump().Text("notes.notes.0.id")
	t.Run("by name, and one undo takes all back", func(t *testing.T) {
		claude := claude.For(t)
		done := claude.Do("kairos_apply", args{"steps": []args{
			step("calendar_manage", args{"action": "create", "name": "Trip"}),
			step("calendar_create", args{"title": "Ferry", "start": "tomorrow 09:00", "calendar": "trip"}),
			step("reminders_manage", args{"action": "create", "name": "Packing"}),
			step("reminders_create", args{"title": "Stove", "list": "iCloud/Packing"}),
			step("notes_manage", args{"action": "create_folder", "name": "Trips"}),
			step("notes_manage", args{"action": "create_folder", "name": "Norway", "folder": "Trips"}),
			step("notes_create", args{"title": "Route", "markdown": "North", "folder": "Trips/Norway"}),
			step("notes_move", args{"id": tent, "folder": "Norway"}),
		}}).Want("steps.*.status", allDone(8))
		mac.Dump().Mentions("notes.notes.0.folder", "Norway").Mentions("notes.notes.1.folder", "Norway")
		claude.Call("calendar_read", args{"calendar": "Trip", "date": "tomorrow"}).Want("count", 1)
		claude.Undo(done).Want("left", "", "result.steps.*.status", allDone(8))
		claude.Fail(fault.NotFound, "calendar_read", args{"calendar": "Trip"})
		claude.Fail(fault.NotFound, "reminders_read", args{"list": "Packing"})
		claude.Fail(fault.NotFound, "notes_list", args{"folder": "Trips"})
	})
	t.Run("every invalid step is named at once", func(t *testing.T) {
		list := step("reminders_manage", args{"action": "create", "name": "Later"})
		claude.For(t).Fail(fault.NotFound, "kairos_apply", args{"steps": []args{
			step("reminders_create", args{"title": "Too early", "list": "Later"}), list,
			step("reminders_create", args{"title": "Pack", "list": "Later", "due": "the day of wrath"}),
			step("calendar_create", args{"titel": "Typo"}), list,
		}}).Want("steps.*.step", "1|3|4|5", "steps.*.code", "not_found|invalid_input|invalid_input|conflict").Mentions("message", "1, 3, 4, 5", "titel")
	})
	t.Run("ids are undone with one preview, newest first", func(t *testing.T) {
		claude := claude.For(t)
		made := claude.Call("reminders_create", args{"title": "Call"})
		changed := claude.Do("reminders_update", args{"id": made.Text("created.id"), "title": "Ring"})
		other := claude.Call("calendar_create", args{"title": "Lunch", "start": "today"})
		ids := []string{made.Text("activity_id"), other.Text("activity_id"), changed.Text("activity_id")}
		claude.Fail(fault.NotFound, "kairos_undo", args{"ids": append(ids[:3:3], "c-none")}).Mentions("message", "c-none")
		preview := claude.Call("kairos_undo", args{"ids": ids}).Want("steps.#", 3, "left", "")
		claude.Call("kairos_undo", args{"confirmation": preview.Text("confirmation")}).Want("result.steps.*.status", allDone(3), "left", "")
		mac.Dump().Want("reminders.reminders.#", 0, "calendar.events.#", 0)
	})
}

func TestFailuresSurviveShortening(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: inbox(38), Now: march})
	claude := mac.Client("KAIROS_MAX_RESULT_CHARS=5000")
	ids := receiptIDs(mac, 38)
	gone := ids[20:30]
	claude.Do("mail_archive", args{"ids": gone})
	t.Run("one of nine steps archives 30 mails, of which 10 do not move", func(t *testing.T) {
		steps := []args{step("mail_archive", args{"ids": ids[:30]})}
		for _, id := range ids[30:] {
			steps = append(steps, step("mail_mark", args{"ids": id, "flagged": true}))
		}
		plan := args{"steps": steps}
		preview := mac.Client().Call("kairos_apply", plan)
		done := claude.Finish("kairos_apply", claude.For(t).Call("kairos_apply", simtest.Confirmed(plan, preview)))
		done.Want("steps.#", 9, "steps.0.result.succeeded", 20, "steps.0.result.failed_count", 10, "failures", 10)
		done.Want("steps.0.result.failed.*.id", strings.Join(gone, "|"), "steps.0.result.shortened", true).Mentions("warning", "step 1")
		if size := len([]rune(done.String())); size > 5000 {
			t.Errorf("the result has %d characters", size)
		}
	})
}
