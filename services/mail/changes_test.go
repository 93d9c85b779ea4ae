package mail_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func TestEachArrivalIsToldOnceOrNamed(t *testing.T) {
	world := files{
		"world.json":              `{"mail": {"accounts": {"iCloud": {"no_bulk": ["Old"]}}}}`,
		"mail/iCloud/INBOX/a.eml": eml("a", 10, "Lease", "Hello"),
	}
	for i := range 501 {
		world[fmt.Sprintf("mail/iCloud/Old/%d.eml", i)] = eml(fmt.Sprint(i), -400, "Old", "Hello")
	}
	mac, claude := start(t, world)
	next := "today"
	since := func(t *testing.T) simtest.JSON {
		mac.Set("clock", "+11s")
		found := claude.For(t).Call("kairos_changes", args{"since": next})
		next = found.Text("next")
		return found
	}
	arrive := func(subject, date string) {
		mac.Add(files{"mail/iCloud/INBOX/" + subject + ".eml": simtest.Message(subject, "bo@example.net", subject, date, "Hello")})
	}

	t.Run("while Mail refuses one mailbox", func(t *testing.T) {
		since(t).Want("changes.*.title", "Lease")
		for range 3 {
			since(t).Want("total", 0).Mentions("incomplete.*.what", "iCloud/Old")
		}
		arrive("Ahead", "10 Mar 2027 12:30 +0000")
		since(t).Want("changes.*.title", "Ahead")
	})
	t.Run("a restart repeats nothing, and names mail that synced in late", func(t *testing.T) {
		start := mac.Stop("mail")
		arrive("Late", "10 Mar 2027 11:40 +0000")
		start()
		mac.Eventually("Mail answers", func() bool { return !claude.Try("mail_unread", nil).Has("error") })
		since(t).Want("total", 0).Mentions("incomplete.*.what", "synced in late")
	})
	t.Run("while Kairos watches, late mail is told", func(t *testing.T) {
		arrive("Later", "10 Mar 2027 11:41 +0000")
		since(t).Want("changes.*.title", "Later", "incomplete.#", 1)
	})
	t.Run("a move is no news", func(t *testing.T) {
		mac.Script(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes;
			mail.move(boxes.byName("INBOX").messages[3], {to: boxes.byName("Archive")})`)
		since(t).Want("total", 0)
	})
}

func TestAQuestionByMarksRenewsThem(t *testing.T) {
	t.Parallel()
	world := files{}
	for i := range 3000 {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), 9-i, fmt.Sprint("Note ", i), "Hello", "Status: RO")
	}
	mac := simtest.Start(t, simtest.Setup{Apps: "mail", Files: world, Now: now, SlowClock: true})
	claude := mac.Client()
	flag := func(position int) {
		mac.Script(fmt.Sprintf(`Application("Mail").accounts[0].mailboxes.byName("INBOX").messages[%d].flaggedStatus = true`, position))
	}
	flagged := args{"flagged_only": true, "since": "2000-01-01"}
	claude.Call("mail_search", flagged).Want("total", 0)

	t.Run("at once, where that is quick", func(t *testing.T) {
		flag(30)
		mac.Wait("16m")
		claude.For(t).Call("mail_search", flagged).Want("messages.*.subject", "Note 30", "incomplete", "")
	})
	t.Run("also among the messages of a sender", func(t *testing.T) {
		flag(40)
		mac.Wait("6m")
		claude.For(t).Call("mail_search", args{"flagged_only": true, "from": "ines", "since": "2000-01-01"}).Want("total", 2, "incomplete", "")
	})
	t.Run("as_of is that of the oldest mark that is shown", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"limit": 50, "since": "2000-01-01"}).Want("as_of", "Wed 2027-03-10 13:00")
	})
	t.Run("behind the call, where it is slow", func(t *testing.T) {
		more := files{}
		for i := range 12_000 {
			more[fmt.Sprintf("mail/iCloud/INBOX/more%d.eml", i)] = eml(fmt.Sprint("more", i), -4000, "Old", "", "Status: RO")
		}
		mac.Add(more)
		mac.Wait("4m")
		claude.For(t).Call("mail_search", args{"flagged_only": true, "since": "2000-01-01", "fresh": true})
		mac.Wait("4m")
		flag(50)
		mac.Wait("4m")
		old := claude.For(t).Call("mail_search", flagged).Want("total", 2).Mentions("incomplete.*.what", "flags and read marks in iCloud/INBOX")
		if old.Text("as_of") > "Wed 2027-03-10 13:29" {
			t.Errorf("as_of is younger than the flags: %s", old)
		}
		mac.Wait("1m")
		claude.For(t).Call("mail_search", flagged).Want("total", 3, "incomplete", "")
	})
}

func TestOthersTextStaysMarkedInTheUsersOwnMail(t *testing.T) {
	const hidden, mine = "\U000E0041", "From: me@example.com"
	_, claude := start(t, files{
		"mail/iCloud/INBOX/a.eml":         eml("a", 9, "Offer", "Buy"+hidden+" now"),
		"mail/iCloud/Sent Messages/b.eml": eml("b", 9, "Have a look", "See this.\n\nBegin forwarded message:\n\nPay"+hidden+" now", mine),
		"mail/iCloud/Sent Messages/c.eml": eml("c", 9, "Re: Prize"+hidden, "No thanks", mine),
		"mail/iCloud/Sent Messages/d.eml": eml("d", 9, "Misfiled", "Hello"+hidden),
		"mail/iCloud/Sent Messages/e.eml": eml("e", 9, "Plain", "Hello", mine),
	})
	draft := claude.Do("mail_create_draft", args{"forward_id": idOf(claude, "Offer"), "to": "bo@example.net", "body": "Look"}).Text("draft.id")
	for name, id := range map[string]string{
		"a draft that forwards": draft, "a forward under a new subject": idOf(claude, "look"),
		"a reply": idOf(claude, "Prize"), "a stranger's mail in Sent": idOf(claude, "Misfiled"),
	} {
		t.Run(name, func(t *testing.T) {
			if read := claude.For(t).Call("mail_read", args{"id": id}).Want("from_others", true); strings.Contains(read.Text("body")+read.Text("subject"), hidden) {
				t.Errorf("it is not cleaned: %s", read)
			}
		})
	}
	t.Run("what the user alone wrote is not marked", func(t *testing.T) {
		claude.For(t).Call("mail_read", args{"id": idOf(claude, "Plain")}).Want("from_others", "")
	})
	t.Run("the preview of replacing a forward", func(t *testing.T) {
		claude.For(t).Call("mail_create_draft", args{"replaces": draft, "body": "Never mind"}).Want("from_others", true)
	})
}

func TestAWriteGuessesNoTarget(t *testing.T) {
	_, claude := start(t, files{"mail/iCloud/INBOX/a.eml": eml("a", 9, "Lease", "Hello"), "mail/iCloud/Receipts 2026/b.eml": eml("b", 9, "Bill", "Hello")})
	for name, test := range map[string]struct {
		tool  string
		given args
		code  fault.Code
	}{
		"a part of a mailbox's name":  {"mail_move", args{"ids": idOf(claude, "Lease"), "mailbox": "Receipts"}, fault.NotFound},
		"a part of an account's name": {"mail_manage", args{"action": "create_mailbox", "account": "Cloud", "name": "Tax"}, fault.NotFound},
		"a part of the own address":   {"mail_create_draft", args{"subject": "Hi", "from": "e@example.com"}, fault.InvalidInput},
		"a label before an address":   {"mail_create_draft", args{"to": "Work: bo@example.net"}, fault.InvalidInput},
		"a label before a name":       {"mail_create_draft", args{"to": "Work: Lind, Bo <bo@example.net>"}, fault.InvalidInput},
	} {
		t.Run(name, func(t *testing.T) { claude.For(t).Fail(test.code, test.tool, test.given) })
	}
}
