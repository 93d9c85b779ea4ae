package mail_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

// shownOf is what two workers must agree on. What is given only where it is known is left out.
func shownOf(claude *simtest.Client) (all []string) {
	claude.Helper()
	for _, search := range []args{
		{}, {"unread_only": true}, {"flagged_only": true}, {"from": "sender3"}, {"mailbox": "Archive"}, {"waiting": "me", "subject": "new"},
	} {
		search["since"] = "2020-01-01"
		search["limit"] = 30
		search["query"] = "-nothing" // so that the total is given
		found := claude.Call("mail_search", search).Want("incomplete", "")
		shown := fmt.Sprint(search, found.Text("total"))
		for _, field := range []string{"id", "subject", "from", "to", "date", "mailbox", "unread", "flagged"} {
			shown += "\n" + found.Text("messages.*."+field)
		}
		all = append(all, shown)
	}
	return all
}

func TestRandomChangesLeaveTheAnswersOfAFreshWorker(t *testing.T) {
	t.Parallel()
	const inInbox = 1050 // enough for the ways of a large mailbox
	world := files{}
	for i := range inInbox {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), 9-i, fmt.Sprint("Note ", i), "Hello", fmt.Sprintf("From: sender%d@example.com", i%50), "Status: RO")
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, Flags: []string{"--index", "disk"}})
	claude := mac.Client()
	random := rand.New(rand.NewPCG(16, 17))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	shownOf(claude)
	for round := range 3 {
		for step := range 8 {
			target := fmt.Sprintf(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes, m = boxes.byName("INBOX").messages[%d];`,
				random.IntN([]int{4, 40, 1000}[random.IntN(3)]))
			name := fmt.Sprint("new", round, "-", step)
			mac.Set("mail.move", pick("leftover", "clean"))
			mac.Add(files{"mail/iCloud/" + pick("INBOX", "INBOX", "Archive") + "/" + name + ".eml": eml(name, 10-random.IntN(2)*random.IntN(900), name, "Hello")})
			mac.Script(target + pick(`m.readStatus = !m.readStatus()`, `m.flaggedStatus = !m.flaggedStatus()`, `mail.move(m, {to: boxes.byName("Archive")})`, `mail.delete(m)`))
			switch pick("ask", "wait", "sleep", "restart", "go on") {
			case "ask":
				mac.Set("clock", "+11s")
				claude.Call("mail_search", args{"unread_only": true})
			case "wait":
				mac.Wait("5m")
			case "sleep":
				mac.Set("clock", "+40m")
				claude.Call("mail_unread", nil)
			case "restart":
				mac.Kairos("restart", "mail")
			}
		}
		claude.Call("mail_unread", nil)
		mac.Wait("31m")
		kept := shownOf(claude)
		start := mac.Stop("mail")
		if err := os.Remove(mac.Home.Index("mail")); err != nil {
			t.Fatal(err)
		}
		start()
		for i, fresh := range shownOf(claude) {
			if kept[i] != fresh {
				t.Errorf("round %d: the worker that kept its index gives\n%s\na fresh one\n%s", round, kept[i], fresh)
			}
		}
	}
}

func TestAskingAgainCompletesASearchOfVeryMuchSlowMail(t *testing.T) {
	t.Parallel()
	world := files{"mail/Other/INBOX/a.eml": eml("other", 9, "Heron", "Hello", "From: rare@example.com")}
	for i := range 200_000 {
		from := "From: news@example.com"
		if i%20_000 == 0 {
			from = "From: rare@example.com"
		}
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), 9-i/100, "Note", "", from)
	}
	// The harder case: Mail finds an id only through its own mailbox, at the price of a position.
	switches := map[string]string{"prices": "harsh", "mail.by-id": "mailbox"}
	claude := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, Switches: switches}).Client()
	for _, test := range []struct {
		search args
		total  int
	}{
		{args{"from": "rare", "since": "2000-01-01"}, 11},
		{args{"query": "heron", "unread_only": true}, 1},
	} {
		const mostCalls = 30
		for calls := 1; ; calls++ {
			found := claude.Call("mail_search", test.search)
			gaps := found.Text("incomplete.*.why")
			if strings.Contains(gaps, "offline") || calls == mostCalls {
				t.Fatalf("call %d of %v: %s", calls, test.search, found)
			}
			if gaps == "" {
				found.Want("total", test.total, "messages.#", test.total)
				t.Logf("%v took %d calls", test.search, calls)
				break
			}
		}
	}
}
