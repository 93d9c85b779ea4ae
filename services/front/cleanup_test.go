package front_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

// job counts what a model pays for a job: its calls apart from continue, and the bytes of all results.
type job struct {
	*simtest.Client
	calls, bytes int
}

func (j *job) do(tool string, arguments args) simtest.JSON {
	j.calls++
	result := j.Try(tool, arguments)
	j.bytes += len(result.Raw)
	for result.Has("continue") && !result.Has("confirmation") {
		result = j.Call("kairos_apply", args{"continue": result.Text("continue")})
		j.bytes += len(result.Raw)
	}
	return result
}

func (j *job) wantSmall() {
	j.Helper()
	if j.Logf("%d calls, %d bytes", j.calls, j.bytes); j.calls > 4 || j.bytes >= 10_000 {
		j.Error("the job is too large")
	}
}

func TestTrashEverythingFromThreeShops(t *testing.T) {
	t.Parallel()
	files := simtest.Files{"mail/Home/Deleted Messages/old.eml": simtest.Message("old", "bo@example.net", "Old", "1 Jan 2027 08:00 +0100", "Text")}
	for i := range 330 {
		from := fmt.Sprintf("Shop %d <news@shop%d.example>", i%3, i%3)
		switch {
		case i == 7:
			from = "Ines <ines@shop1.example>"
		case i >= 300:
			from = "bo@example.net"
		}
		files[fmt.Sprintf("mail/Home/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint("m", i), from, fmt.Sprint("Offer ", i), "1 Mar 2027 08:00 +0100", "Text")
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: files, Now: march})
	claude := &job{Client: mac.Client()}
	found := claude.do("mail_search", args{"from": "shop0.example OR shop1.example OR shop2.example", "limit": 10}).Want("total", 300)
	trash := args{"selection": found.Text("selection")}
	claude.do("mail_trash", trash).Want("error.code", fault.LimitReached).Mentions("error.fix", `over_limit: "ask"`)
	trash["over_limit"] = "ask"
	preview := claude.do("mail_trash", trash).Want("removes", 300, "changes.#", 4)
	preview.Mentions("changes.*.field", "100 from Shop 0", "99 from Shop 1", "“Offer 7” from Ines")
	mac.Connect("terminal").Fail(fault.InvalidInput, "mail_trash", trash)

	t.Run("only a click lets it through, and a Deny holds for an hour", func(t *testing.T) {
		claude := claude.For(t)
		mac.Set("dialog", "ignore")
		claude.Fail(fault.NotAllowed, "mail_trash", simtest.Confirmed(trash, preview))
		mac.Set("dialog", "deny")
		claude.Fail(fault.NotAllowed, "mail_trash", simtest.Confirmed(trash, preview))
		mac.Set("dialog", "allow")
		claude.Fail(fault.LimitReached, "mail_trash", simtest.Confirmed(trash, preview)).Mentions("message", "denied")
		mac.Dump().Want("dialogs.#", 2).Mentions("dialogs.1", "100 from Shop 2", "Offer 7", "removes 300 items", "[Deny] [Allow] default: Deny")
		mac.Set("clock", "+61m")
		claude.Fail(fault.InvalidInput, "mail_trash", trash).Mentions("message", "over an hour old")
		preview = claude.Call("mail_trash", simtest.Confirmed(trash, preview)).Want("removes", 300)
	})
	if left := countIn(mac, "INBOX"); left != 330 {
		t.Fatalf("%d are left before the click", left)
	}
	done := claude.do("mail_trash", simtest.Confirmed(trash, preview)).Want("changed", true, "failures", "")
	claude.wantSmall()
	if left := countIn(mac, "INBOX"); left != 30 {
		t.Errorf("%d are left", left)
	}
	claude.Fail(fault.LimitReached, "mail_trash", args{"ids": claude.Call("mail_search", args{"from": "bo@", "limit": 1}).Text("messages.0.id")})
	if rows := mac.Kairos("activity"); strings.Count(rows, "steps: Move 300 messages") != 1 || !strings.Contains(rows, done.Text("activity_id")) || !strings.Contains(rows, "invalid") {
		t.Errorf("the activity is:\n%s", rows)
	}

	mac.Set("clock", "+2m")
	undo := claude.Finish("kairos_undo", claude.Call("kairos_undo", nil))
	claude.Finish("kairos_undo", claude.Call("kairos_undo", args{"confirmation": undo.Text("confirmation")})).Want("undone", done.Text("activity_id"), "left", "", "failures", "")
	if back := countIn(mac, "INBOX"); back != 330 {
		t.Errorf("%d are back", back)
	}
	claude.Fail(fault.NotFound, "kairos_undo", nil)

	t.Run("in a plan, without a message that has gone since the search", func(t *testing.T) {
		claude := claude.For(t)
		found := claude.Call("mail_search", args{"from": "bo@", "mailbox": "INBOX"})
		claude.Do("mail_trash", args{"ids": found.Text("messages.0.id"), "over_limit": "ask"})
		claude.Do("kairos_apply", args{"steps": []args{
			step("mail_manage", args{"action": "create_mailbox", "name": "Bo"}),
			step("mail_move", args{"selection": found.Text("selection"), "mailbox": "Bo", "read": true}),
		}}).Want("steps.1.result.succeeded", 29, "steps.1.result.failed_count", 1)
		claude.Call("mail_search", args{"mailbox": "Bo", "since": "2027-01-01"}).Want("total", 29, "messages.0.unread", false)
	})
}

func TestPushOverdueRemindersToMonday(t *testing.T) {
	t.Parallel()
	var tasks, many []string
	for i := range 23 {
		tasks = append(tasks, fmt.Sprintf("r%d|Task number %d|202702%02dT090000", i, i, 1+i))
	}
	for i := range 130 {
		many = append(many, fmt.Sprintf("m%d|Item %d|20270401T090000", i, i))
	}
	tasks[22] += "|RRULE:FREQ=WEEKLY"
	mac := simtest.Start(t, simtest.Setup{Apps: "reminders", Now: march, Files: simtest.Files{
		"reminders/iCloud/Tasks.ics": simtest.Reminders(append(tasks, "later|Later|20270501T090000")...), "reminders/iCloud/Shop.ics": simtest.Reminders(many...),
	}})
	dues := func() string { return mac.Dump().Text("reminders.reminders.*.due.wall") }
	before := dues()
	claude := &job{Client: mac.Client()}
	found := claude.do("reminders_read", args{"due": "overdue"}).Want("total", 23)
	push := args{"selection": found.Text("selection"), "due": "Monday", "keep_time": true}
	preview := claude.do("reminders_update", push).Mentions("changes.0.field", "23 in iCloud/Tasks", "Task number 22").Want("changes.0.to", "Mon 2027-03-08 09:00")
	preview.Mentions("warnings", "1 reminder (“Task number 22”): It repeats")
	done := claude.do("reminders_update", simtest.Confirmed(push, preview)).Want("succeeded", 23, "failed", "")
	claude.wantSmall()
	claude.Call("reminders_read", args{"since": "Monday", "until": "Monday"}).Want("total", 23)
	claude.Undo(done)
	if after := dues(); after != before {
		t.Errorf("the dues are %s", after)
	}

	t.Run("ids: a reason is given once, and an undo leaves out what changed since", func(t *testing.T) {
		claude := claude.For(t)
		ids := append(strings.Split(found.Text("reminders.*.id"), "|")[20:], "gone1", "gone2")
		claude.Call("reminders_complete", args{"ids": ids}).Mentions("warnings", "gone1, gone2 are left out")
		done := claude.Do("reminders_complete", args{"ids": ids}).Want("succeeded", 3, "failed.*.id", "gone1|gone2", "failed.0.same_for_next", 1, "failed.1.reason", "")
		mac.Add(simtest.Files{"reminders/iCloud/Tasks.ics": simtest.Reminders("r20|By hand|20270221T090000")})
		claude.Undo(done).Want("result.succeeded", 2, "result.failed.*.id", ids[0])
		mac.Dump().Want("reminders.reminders.#", 154)
		claude.Fail(fault.InvalidInput, "reminders_delete", args{"id": ids[0], "ids": ids[1]})
	})
	t.Run("a long one is made in parts, also past the limit, and undone whole", func(t *testing.T) {
		claude := claude.For(t)
		shop := func() string {
			return claude.Call("reminders_read", args{"list": "Shop", "limit": 1}).Text("selection")
		}
		moved := claude.Do("reminders_update", args{"selection": shop(), "list": "Tasks"}).Want("succeeded", 130)
		claude.Undo(moved).Want("result.steps.*.status", allDone(2))
		mac.Set("dialog", "allow-longer")
		deleted := claude.Do("reminders_delete", args{"selection": shop(), "over_limit": "ask"}).Want("succeeded", 130)
		mac.Dump().Want("reminders.reminders.#", 24, "dialogs.#", 1).Mentions("dialogs.0", "130 in iCloud/Shop", "[Deny] [Allow] default")
		claude.Undo(deleted)
		claude.Call("reminders_read", args{"list": "Shop"}).Want("total", 130)
	})
	t.Run("a selection holds the matches of all pages, and nothing that only comes near", func(t *testing.T) {
		claude := claude.For(t)
		found := claude.Call("reminders_read", args{"search": "task number 21", "limit": 1})
		claude.Call("reminders_delete", args{"selection": found.Text("selection"), "over_limit": "ask"}).Want("removes", found.Text("total"))
		claude.Call("reminders_read", args{"search": "task zebra"}).Want("selection", "")
	})
	t.Run("a write that is interrupted is settled, and can be undone", func(t *testing.T) {
		claude := claude.For(t)
		mac.Set("fault.reminders", "die-after")
		ids := strings.Split(found.Text("reminders.*.id"), "|")[:3]
		id := claude.TryDo("reminders_update", args{"ids": ids, "priority": "high"}).Want("error.code", fault.OutcomeUnknown).Text("error.activity_id")
		mac.Eventually("it is settled", func() bool {
			mac.Set("clock", "+30s")
			return claude.Status(id) != "unknown"
		})
		claude.Do("kairos_undo", args{"id": id}).Want("result.succeeded", 1)
		claude.Call("reminders_read", args{"id": ids[0]}).Want("reminders.0.priority", "")
	})
}

func TestAReasonIsGivenOnce(t *testing.T) {
	t.Parallel()
	files := simtest.Files{"world.json": `{"mail":{"accounts":{"Gmail":{"gmail":true}}}}`}
	for i := range 33 {
		files[fmt.Sprintf("mail/Gmail/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint("g", i), "shop@example.com", fmt.Sprint("Receipt ", i), "1 Mar 2027 08:00 +0100", "Text")
	}
	for path, message := range inbox(1) {
		files[path] = message
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: files, Now: march})
	claude := mac.Client()
	gmail := strings.Split(claude.Call("mail_search", args{"account": "Gmail", "limit": 50}).Text("messages.*.id"), "|")
	var steps []args
	for _, id := range gmail {
		steps = append(steps, step("mail_archive", args{"ids": id}))
	}
	mixed := args{"ids": append(gmail, claude.Call("mail_search", args{"account": "Home", "mailbox": "INBOX"}).Text("messages.0.id"))}
	for name, result := range map[string]simtest.JSON{
		"one call": claude.Try("mail_archive", args{"ids": gmail}), "a plan": claude.Try("kairos_apply", args{"steps": steps}).Want("error.steps.#", 33).Mentions("error.message", "Steps 1–33"),
		"a preview": claude.Call("mail_archive", mixed), "a result": claude.Do("mail_archive", mixed).Want("failed.#", 33),
	} {
		if count := strings.Count(result.String(), "Gmail has no Archive"); count != 1 {
			t.Errorf("33 Gmail messages cannot be archived: %s gives the reason %d times", name, count)
		}
	}
}
