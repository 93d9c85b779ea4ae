package mail_test

import (
	"fmt"
	"testing"

	"kairos/shared/simtest"
)

func deliver(mac *simtest.Mac, mailbox, subject string) {
	mac.Add(files{fmt.Sprintf("mail/iCloud/%s/%s.eml", mailbox, subject): fmt.Sprintf("From: bo@example.net\nSubject: %s\nMessage-ID: <%[1]s@example.net>\n\nHello\n", subject)})
}

// busyInAnHour is the seconds for which Mail is held in an hour with 20 arrivals.
func busyInAnHour(mac *simtest.Mac, name string) int {
	cost := mac.Cost(func() {
		for i := range 20 {
			deliver(mac, "INBOX", fmt.Sprint(name, i))
			mac.Wait("3m")
		}
	})
	return cost.BusyMS["mail"] / 1000
}

func TestTheBackgroundLeavesALargeMailAlone(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Generate: "large", SlowClock: true, Switches: map[string]string{"prices": "harsh", "frontmost.mail": "true"}})
	claude := mac.Client()
	wantQuiet := func(when string, mostSeconds int) {
		t.Helper()
		busy := busyInAnHour(mac, when)
		longest := mac.Stats().LongestEventMS
		simtest.Figure(t, "mail: a harsh hour, "+when, fmt.Sprint(mostSeconds, " s, 1 s"), "%d s simulated, longest event %d ms", busy, longest)
		if busy > mostSeconds || longest > 1000 {
			t.Errorf("%s, Mail is held for %d s, and at most for %d ms", when, busy, longest)
		}
	}
	wantQuiet("in front", 30)
	mac.Set("frontmost.mail", "false")
	wantQuiet("unasked", 120)
	mac.Set("frontmost.mail", "true")
	claude.Call("mail_unread", nil)
	wantQuiet("in front, once asked", 30)
	mac.Set("frontmost.mail", "false")
	mac.Set("power", "low")
	wantQuiet("in Low Power Mode", 30)
	claude.Call("mail_search", args{"from": "bo@example.net", "mailbox": "inbox", "limit": 1}).Want("messages.0.subject", "in Low Power Mode19")
}

func TestALongReadStopsWhenMailComesToTheFront(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: fiveYears(), Now: now, Switches: map[string]string{"frontmost.mail": "true", "mail.columns": "slow"}})
	claude := mac.Client()
	claude.Call("mail_unread", nil)
	mac.Wait("10s")
	mac.Set("sleep", "true")
	mac.Set("frontmost.mail", "false")
	mac.Set("clock", "+3m")
	claude.Call("mail_unread", nil)
	before := mac.Stats().BusyMS["mail"]
	mac.Eventually("a column is being read", func() bool { return mac.Stats().BusyMS["mail"] > before+900 })
	mac.Set("frontmost.mail", "true")
	const oneColumn = 700
	if cost := mac.Cost(func() { mac.Wait("1m") }); cost.BusyMS["mail"] > oneColumn {
		t.Errorf("Mail is held for %d ms more", cost.BusyMS["mail"])
	}
}

func TestTheBackgroundNeverReopensMail(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: files{"mail/iCloud/INBOX/a.eml": eml("a", 9, "Offer", "Hello")}, Now: now})
	mac.Client().Call("mail_search", nil)
	mac.Set("quit-during-read.mail", "true")
	mac.Wait("20m")
	if isRunning := mac.Script(`Application("Mail").running()`); isRunning != "false" || mac.Stats().AppsOpened != 0 {
		t.Errorf("Mail runs: %s", isRunning)
	}
}

func TestAThousandIdleMailboxes(t *testing.T) {
	t.Parallel()
	world := files{}
	for i := range 1000 {
		world[fmt.Sprintf("mail/iCloud/Clients/Client %d/a.eml", i)] = eml(fmt.Sprint(i), -400, "Contract", "Hello", "Status: RO")
	}
	world["mail/iCloud/INBOX/a.eml"] = eml("a", 9, "Offer", "Hello", "Status: RO")
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, SlowClock: true})
	claude := mac.Client()
	claude.Call("mail_unread", nil)
	mac.Kairos("index")
	mac.Wait("1h")

	busy := busyInAnHour(mac, "new")
	simtest.Figure(t, "mail: busy in an hour with 1,000 idle mailboxes", "72 s", "%d s simulated", busy)
	if busy >= 72 {
		t.Errorf("an hour holds Mail for %d s", busy)
	}
	for tool, arguments := range map[string]args{"mail_unread": nil, "mail_search": {"mailbox": "inbox"}} {
		mac.Set("clock", "+11s")
		if cost := mac.Cost(func() { claude.Call(tool, arguments).Want("incomplete", "") }); cost.SimulatedMS > 1000 {
			t.Errorf("%s takes %d ms", tool, cost.SimulatedMS)
		}
	}

	deliver(mac, "Clients/Client 500", "Ruled")
	mac.Wait("5m")
	claude.Call("mail_search", args{"subject": "ruled"}).Want("messages.*.mailbox", "Clients/Client 500", "incomplete", "")
	mac.Script(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes;
		mail.move(boxes.byName("INBOX").messages.whose({subject: "Offer"})[0], {to: boxes.byName("Clients/Client 700")})`)
	mac.Set("clock", "+11s")
	claude.Call("mail_search", args{"subject": "offer"}).Want("messages.*.mailbox", "Clients/Client 700", "incomplete", "")
}
