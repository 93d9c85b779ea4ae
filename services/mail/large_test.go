package mail_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func startLarge(tb testing.TB) (*simtest.Mac, *simtest.Client) {
	mac := simtest.Start(tb, simtest.Setup{NoBackground: true, Apps: "mail", Generate: "large", SlowClock: true})
	return mac, mac.Client()
}

// bySender has 20 hits for each of the generated world's regulars.
func bySender(name string) args { return args{"from": name, "since": "2000-01-01"} }

func searchCost(mac *simtest.Mac, claude *simtest.Client, search args, want ...any) simtest.Stats {
	mac.Helper()
	return mac.Cost(func() { claude.Call("mail_search", search).Want(append(want, "incomplete", "")...) })
}

func TestLargeWorldTargets(t *testing.T) {
	t.Parallel()
	mac, claude := startLarge(t)
	within := func(what string, seconds int, search args, want ...any) {
		mac.Within("mail: "+what, time.Duration(seconds)*time.Second, func() { claude.Call("mail_search", search).Want(append(want, "incomplete", "")...) })
	}
	within("the newest message", 3, args{"mailbox": "INBOX", "limit": 1}, "messages.#", 1, "has_more", true)
	mac.Kairos("restart", "mail")
	within("the newest 20", 15, args{"mailbox": "INBOX"}, "messages.#", 20, "has_more", true)

	mac.Kairos("restart", "mail")
	within("a cold search of 30 days", 17, args{"from": "ines", "since": "30 days ago"}, "total", 1)

	mac.Kairos("restart", "mail")
	within("a cold search", 45, bySender("ines"), "total", 20, "searched.messages", 60000)
	if len(claude.Progress) == 0 {
		t.Error("no progress was sent")
	}
	// The search took so long that the inbox is due for a check.
	claude.Call("mail_search", bySender("ines"))
	if again := searchCost(mac, claude, bySender("ines"), "total", 20); again.AppleEvents > 0 {
		t.Errorf("the same search sends %d Apple Events", again.AppleEvents)
	}
	mac.Set("clock", "+1m")
	within("a warm search", 8, bySender("søren"), "total", 20)

	arrivals := files{}
	for i := range 5 {
		arrivals[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = fmt.Sprintf("From: amara@example.com\nSubject: New\nMessage-ID: <new%d@example.com>\n\nHello\n", i)
	}
	mac.Add(arrivals)
	mac.Set("clock", "+11s")
	within("a search after five arrivals", 10, bySender("amara"), "total", 25, "messages.4.subject", "New")

	// Counting this inbox would take half a second more.
	deliver(mac, "INBOX", "Sixth")
	mac.Set("clock", "+11s")
	within("the inbox after one arrival", 1, args{"mailbox": "INBOX", "from": "bo@example.net"}, "messages.*.subject", "Sixth")

	within("a search of sent mail by recipient", 5, args{"to": "news@", "mailbox": "sent", "since": "2000-01-01"}, "messages.#", 20)

	// One message without a date fails that column, which must not have 50,000 read one by one.
	mac.Add(files{"mail/iCloud/INBOX/undated.eml": eml("undated", -900, "Undated", "Hello", "From: desk@example.org", "X-Sim-Broken: dateReceived")})
	mac.Kairos("restart", "mail")
	mac.Set("mail.columns", "slow")
	claude.Call("mail_search", bySender("ines"))
	mac.Eventually("asking again completes the search", func() bool { return claude.Call("mail_search", bySender("ines")).Text("total") == "20" })
}

func TestTheFirstSearchByANameWaitsForALargeAddressBook(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{NoBackground: true, Apps: "mail,contacts", Generate: "large", SlowClock: true, Switches: map[string]string{"running.contacts": "false"}})
	mac.Client().Call("mail_search", args{"from": "Ines Carvalho"}).Want("people.*.name", "Ines Carvalho", "total", 20, "incomplete", "")
}

func TestAMoveIntoALargeMailboxIsReadBackWithoutListingIt(t *testing.T) {
	t.Parallel()
	mac, claude := startLarge(t)
	archive := func() string {
		id := claude.Call("mail_search", args{"mailbox": "iCloud/INBOX", "limit": 1}).Text("messages.0.id")
		return claude.Do("mail_archive", args{"ids": id}).Text("messages.0.id")
	}
	back := args{"ids": archive(), "mailbox": "iCloud/INBOX"}
	mac.Set("clock", "+2m")

	// A twin that the index has not seen yet is not taken for the moved message.
	mac.Add(files{"mail/iCloud/INBOX/twin.eml": "From: bo@example.net\nSubject: Twin\nMessage-ID: <inbox-0@example.com>\n\nHello\n"})
	mac.Set("mail.move", "ignored")
	claude.Fail(fault.NotApplied, "mail_move", simtest.Confirmed(back, claude.Call("mail_move", back)))

	mac.Set("mail.move", "leftover")
	mac.Within("mail: a move into the inbox", 2500*time.Millisecond, func() { claude.Do("mail_move", back).Want("succeeded", 1, "messages.0.mailbox", "INBOX") })
}

// baseline searches as other servers do: a whose for each mailbox, then a read for each property of each hit.
const baseline = `const hits = [];
for (const account of Application("Mail").accounts())
	for (const mailbox of account.mailboxes())
		for (const found of mailbox.messages.whose({sender: {_contains: "ines"}})()) {
			const m = mailbox.messages.byId(found.id());
			hits.push([m.messageId(), m.dateReceived(), m.sender(), m.subject(), m.toRecipients.address(), m.readStatus(), m.flaggedStatus()]);
		}
hits.length`

func BenchmarkSearchBySender(b *testing.B) {
	mac, claude := startLarge(b)
	base := mac.Cost(func() {
		script := mac.Command("osascript", "-l", "JavaScript", "-e", baseline)
		script.Env = append(script.Env, "SIM_TIME_LIMIT_MS=3600000")
		if out, err := script.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != "20" {
			b.Fatalf("the baseline finds %s: %v", out, err)
		}
	})
	cold := searchCost(mac, claude, bySender("ines"), "total", 20)
	mac.Set("clock", "+1m")
	warm := searchCost(mac, claude, bySender("søren"), "total", 20)
	for b.Loop() {
		claude.Call("mail_search", bySender("søren"))
	}
	simtest.Figure(b, "mail: by sender, against the baseline", "12 times cold, 90 times warm", "baseline %d s simulated; %.0f times cold, %.0f times warm",
		base.SimulatedMS/1000, float64(base.SimulatedMS)/float64(cold.SimulatedMS), float64(base.SimulatedMS)/float64(warm.SimulatedMS))
	simtest.Figure(b, "mail: a repeated search", "30 ms", "%.0f ms", simtest.LoopMS(b))
	simtest.Figure(b, "mail: the worker's peak memory", "100 MB", "%d MB", mac.Memory("mail", "VmHWM")>>20)
}

// BenchmarkEveryColumn loads all that the index can hold, for the worker's peak memory.
func BenchmarkEveryColumn(b *testing.B) {
	mac, claude := startLarge(b)
	for b.Loop() {
		first := searchCost(mac, claude, args{"query": "ines", "since": "2000-01-01"}, "messages.#", 20)
		b.ReportMetric(float64(first.SimulatedMS)/1000, "cold-query-sim-s")
		everything := args{"to": "me", "unread_only": true, "flagged_only": true, "since": "2000-01-01"}
		mac.Eventually("all is loaded", func() bool { return !claude.Call("mail_search", everything).Has("incomplete") })
		claude.Call("mail_read", args{"id": "message://%3Cinbox-49999@example.com%3E", "thread": true})
	}
	b.ReportMetric(float64(mac.Memory("mail", "VmHWM"))/(1<<20), "peak-MB")
}

// fiveYears is an inbox of 2,000, with a few regular senders and subjects.
func fiveYears() files {
	world := files{}
	for i := range 2000 {
		from := map[int]string{0: "ines@example.com", 3: "amara@example.com"}[i%100]
		subject := map[int]string{1: "Lease update"}[i%50]
		headers := []string{"From: " + cmp.Or(from, "desk@example.org")}
		daysAgo := i / 2
		if i >= 40 {
			headers = append(headers, "Status: RO")
			daysAgo = i * 9 / 10
		}
		name := fmt.Sprint("inbox-", i)
		world["mail/iCloud/INBOX/"+name+".eml"] = eml(name, 8-daysAgo, cmp.Or(subject, "Minutes"), "Hello", headers...)
	}
	return world
}

func TestAnswersAfterAPause(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: fiveYears(), Now: now, SlowClock: true, Flags: []string{"--index", "disk"}})
	claude := mac.Client()
	arrived := 0
	arrive := func(headers string) {
		arrived++
		mac.Add(files{fmt.Sprintf("mail/iCloud/INBOX/new%d.eml", arrived): fmt.Sprintf(
			"From: amara@example.com\nTo: me@example.com\nSubject: Re: Door\nMessage-ID: <new%d@example.com>\n%s\nThe door code is %d.\n", arrived, headers, arrived)})
	}
	within := func(what string, seconds float64, tool string, arguments args, want ...any) (found simtest.JSON) {
		t.Helper()
		cost := mac.Cost(func() { found = claude.Call(tool, arguments).Want(append(want, "incomplete", "")...) })
		if float64(cost.SimulatedMS) > 1000*seconds {
			t.Errorf("%s takes %d ms, want at most %v s", what, cost.SimulatedMS, seconds)
		}
		mac.Set("clock", "+11s")
		return found
	}
	claude.Call("mail_unread", nil)
	mac.Kairos("index")
	mac.Wait("15m")
	next := claude.Call("kairos_changes", args{"since": "today"}).Text("next")

	busy := mac.Stats().BusyMS["mail"]
	for i := range 20 {
		if i < 15 {
			arrive("")
		} else {
			arrive("References: <new16@example.com>\n")
		}
		mac.Wait("3m")
	}
	busy = mac.Stats().BusyMS["mail"] - busy
	if busy > 90_000 {
		t.Errorf("an hour keeps Mail busy for %d ms", busy)
	}
	mac.Script(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes;
		mail.move(boxes.byName("INBOX").messages[301], {to: boxes.byName("Archive")})`)
	mac.Wait("15m")

	latest := within("by sender", 1, "mail_search", bySender("amara"), "total", 40).Text("messages.0.id")
	within("by subject", 1, "mail_search", args{"subject": "lease update", "since": "2000-01-01"}, "messages.#", 20)
	within("by body", 1, "mail_search", args{"body": `"door code"`}, "messages.#", 20)
	// A question by marks says that they are old, and has them renewed behind it.
	claude.Call("kairos_day", nil)
	mac.Wait("1m")
	within("50 unread", 2, "mail_search", args{"unread_only": true, "limit": 50}, "messages.#", 50)
	within("who waits", 2, "mail_search", args{"waiting": "me"}, "messages.#", 20)
	within("the day", 2, "kairos_day", nil, "mail.total_unread", 60)
	within("all apps", 2, "kairos_search", args{"query": "lease"})
	within("a person", 2, "kairos_context", args{"person": "amara@example.com"})
	within("what came", 2, "kairos_changes", args{"since": next}, "total", 20)
	within("a thread", 2, "mail_read", args{"id": latest, "thread": true}, "messages.#", 5)
	arrive("")
	within("by sender, with mail that just came", 2, "mail_search", bySender("amara"), "total", 41)

	mac.Kairos("restart", "mail")
	mac.Set("clock", "+6m")
	within("after a restart", 8, "mail_search", bySender("ines"), "total", 20)
}
