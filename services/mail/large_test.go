package mail_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kairos/shared/simtest"
)

func startLarge(tb testing.TB) (*simtest.Mac, *simtest.Client) {
	mac := simtest.Start(tb, simtest.Setup{Apps: "mail", Generate: "large"})
	return mac, mac.Client()
}

// bySender has 20 hits for each of the generated world's regulars.
func bySender(name string) args { return args{"from": name, "since": "2000-01-01"} }

func searchCost(mac *simtest.Mac, claude *simtest.Client, search args, want ...any) simtest.Stats {
	mac.Helper()
	return mac.Cost(func() { claude.Call("mail_search", search).Want(append(want, "incomplete", "")...) })
}

func atMost(t *testing.T, what string, cost simtest.Stats, seconds int) {
	t.Helper()
	t.Logf("%s: %d ms simulated, %d scripts, %d Apple Events", what, cost.SimulatedMS, cost.Processes, cost.AppleEvents)
	if cost.SimulatedMS > seconds*1000 {
		t.Errorf("%s takes more than %d s", what, seconds)
	}
}

func TestLargeWorldTargets(t *testing.T) {
	t.Parallel()
	mac, claude := startLarge(t)
	atMost(t, "the newest message", searchCost(mac, claude, args{"mailbox": "INBOX", "limit": 1}, "messages.#", 1, "has_more", true), 3)
	mac.Kairos("restart", "mail")
	atMost(t, "the newest 20", searchCost(mac, claude, args{"mailbox": "INBOX"}, "messages.#", 20, "has_more", true), 15)

	mac.Kairos("restart", "mail")
	atMost(t, "a cold search", searchCost(mac, claude, bySender("ines"), "total", 20, "searched.messages", 60000), 45)
	if len(claude.Progress) == 0 {
		t.Error("no progress was sent")
	}
	if again := searchCost(mac, claude, bySender("ines"), "total", 20); again.AppleEvents > 0 {
		t.Errorf("the same search sends %d Apple Events", again.AppleEvents)
	}
	mac.Set("clock", "+1m")
	atMost(t, "a warm search", searchCost(mac, claude, bySender("søren"), "total", 20), 8)

	arrivals := files{}
	for i := range 5 {
		arrivals[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = fmt.Sprintf("From: amara@example.com\nSubject: New\nMessage-ID: <new%d@example.com>\n\nHello\n", i)
	}
	mac.Add(arrivals)
	mac.Set("clock", "+11s")
	atMost(t, "a search after five arrivals", searchCost(mac, claude, bySender("amara"), "total", 25, "messages.4.subject", "New"), 10)

	atMost(t, "a search of sent mail by recipient", searchCost(mac, claude, args{"to": "news@", "mailbox": "sent", "since": "2000-01-01"}, "messages.#", 20), 5)

	// One message without a date fails that column, which must not have 50,000 read one by one.
	mac.Add(files{"mail/iCloud/INBOX/undated.eml": eml("undated", -900, "Undated", "Hello", "From: desk@example.org", "X-Sim-Broken: dateReceived")})
	mac.Kairos("restart", "mail")
	mac.Set("mail.columns", "slow")
	claude.Call("mail_search", bySender("ines")).Mentions("incomplete.0.what", "iCloud/INBOX")
	mac.Eventually("asking again completes the search", func() bool { return claude.Call("mail_search", bySender("ines")).Text("total") == "20" })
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
	began := time.Now()
	for b.Loop() {
		claude.Call("mail_search", bySender("søren"))
	}
	b.ReportMetric(time.Since(began).Seconds()*1000/float64(b.N), "repeat-ms")
	for unit, cost := range map[string]simtest.Stats{"baseline-sim-s": base, "cold-sim-s": cold, "warm-sim-s": warm} {
		b.ReportMetric(float64(cost.SimulatedMS)/1000, unit)
	}
	b.ReportMetric(float64(base.SimulatedMS)/float64(cold.SimulatedMS), "cold-times")
	b.ReportMetric(float64(base.SimulatedMS)/float64(warm.SimulatedMS), "warm-times")
	b.ReportMetric(float64(mac.Memory("mail", "VmHWM"))/(1<<20), "peak-MB")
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
