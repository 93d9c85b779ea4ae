package mail_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/fault"
)

const accounts = `{"mail": {"accounts": {
	"Acme": {"name": "Work", "type": "unknown", "addresses": ["me@acme.example", "sales@example.com"], "roles": {"inbox": "Boîte de réception"}, "mailboxes": ["Archive", "Archives"]},
	"Bolt": {"name": "Work", "addresses": ["me@bolt.example"]},
	"Gmail": {"gmail": true, "addresses": ["me@gmail.example"]},
	"Old": {"enabled": false, "addresses": []}
}}}`

func manyAccounts() files {
	labelled := eml("g", 7, "Tickets", "Row F")
	world := files{
		"world.json":                          accounts,
		"mail/Bolt/INBOX/a.eml":               eml("a", 9, "Café Straße", "The slipway opens at nine.", "From: =?utf-8?q?S=C3=B8ren?= <soren@example.org>", "Cc: Amara Okafor <amara@example.com>"),
		"mail/Bolt/INBOX/left.eml":            eml("left", 9, "Leftover", "Moved away", "X-Status: D"),
		"mail/Bolt/Projects/2027/Plans/b.eml": eml("b", 8, "Roadmap", "Slipway and crane", "Status: RO", "X-Status: F"),
		"mail/Bolt/Home/Plans/c.eml":          eml("c", -90, "Old lease", "Signed", "Status: RO"),
		"mail/Bolt/Deleted Messages/d.eml":    eml("d", 6, "Binned", "Gone"),
		"mail/Bolt/Sent Messages/e.eml":       eml("e", 5, "Invoice", "Attached", "From: me@bolt.example", "To: Haruto Mori <haruto@example.net>", "Bcc: books@example.org", "Status: RO"),
		"mail/Gmail/INBOX/g.eml":              labelled,
		"mail/Gmail/Travel/g.eml":             labelled,
		"mail/On My Mac/Receipts/receipt.eml": eml("receipt", 4, "Receipt 4711", "Paid", "Status: RO"),
	}
	for i := range 4 {
		world[fmt.Sprintf("mail/Acme/Boîte de réception/%d.eml", i)] = eml(fmt.Sprint("acme", i), -i, fmt.Sprint("Budget ", i), "Figures")
	}
	return world
}

func TestMailboxesAreKnownByRoleAndPath(t *testing.T) {
	mac, claude := start(t, manyAccounts())
	for _, paths := range []string{"shown", "hidden"} {
		mac.Set("mail.paths", paths)
		listed := claude.Call("mail_mailboxes", nil).Want("accounts.#", 5, "accounts.3.enabled", false, "accounts.4.name", "On My Mac")
		acme, bolt := listed.Get("accounts.0"), listed.Get("accounts.1")
		acme.Want("mailboxes.0.name", "Boîte de réception", "mailboxes.0.role", "inbox", "mailboxes.0.unread", 4)
		bolt.Want("mailboxes.0.messages", 1)
		listed.Get("accounts.2.mailboxes").Where("role", "trash").Want("path", "Gmail/[Gmail]/Trash")

		claude.Call("mail_unread", nil).Want("total_unread", 6)
		claude.Fail(fault.Ambiguous, "mail_unread", args{"account": "Work"}).Want("candidates", acme.Text("name")+"|"+bolt.Text("name"))
		claude.Call("mail_unread", args{"account": acme.Text("name")}).Want("total_unread", 4)
		claude.Call("mail_unread", args{"account": "me@bolt.example"}).Want("total_unread", 1)
		plans := claude.Fail(fault.Ambiguous, "mail_search", args{"mailbox": "plans"})
		claude.Call("mail_search", args{"mailbox": plans.Text("candidates.1")}).Want("messages.*.subject", "Roadmap")
	}
	claude.Fail(fault.NotFound, "mail_search", args{"mailbox": "Plan"})
	claude.Fail(fault.Unsupported, "mail_search", args{"account": "Old"})
}

func TestSearchFilters(t *testing.T) {
	mac, claude := start(t, manyAccounts())
	for _, c := range []struct {
		args args
		want string
	}{
		{args{"since": "2027-03-01"}, "Café Straße|Roadmap|Tickets|Invoice|Receipt 4711"},
		{args{"query": "strasse soren CAFE"}, "Café Straße"},
		{args{"from": "Søren <soren@example.org>"}, "Café Straße"},
		{args{"to": "Amara Okafor <amara@example.com>"}, "Café Straße"},
		{args{"to": "books@example.org", "mailbox": "sent"}, "Invoice"},
		{args{"query": "haruto"}, "Invoice"},
		{args{"subject": "lease"}, "Old lease"},
		{args{"subject": "lease", "since": "2027-01-01"}, ""},
		{args{"subject": "lease", "since": "2026-01-01"}, "Old lease"},
		{args{"until": "2026-12-15"}, "Old lease"},
		{args{"subject": "binned"}, ""},
		{args{"subject": "binned", "include_trash": true}, "Binned"},
		{args{"mailbox": "trash"}, "Binned"},
		{args{"mailbox": "inbox", "since": "2027-03-01"}, "Café Straße|Tickets"},
		{args{"mailbox": "Travel"}, "Tickets"},
		{args{"flagged_only": true}, "Roadmap"},
		{args{"unread_only": true, "since": "2027-03-01"}, "Café Straße|Tickets"},
		{args{"body": "SLIPWAY"}, "Café Straße|Roadmap"},
		{args{"query": "budget", "limit": 2, "offset": 1}, "Budget 1|Budget 2"},
	} {
		if got := claude.Call("mail_search", c.args).Text("messages.*.subject"); got != c.want {
			t.Errorf("%v finds %q, want %q", c.args, got, c.want)
		}
	}
	claude.Call("mail_search", args{"subject": "tickets", "snippets": true}).
		Want("total", 1, "messages.0.mailbox", "INBOX", "messages.0.snippet", "Row F", "messages.0.from_others", true, "messages.0.date", "Sun 2027-03-07 10:00")
	claude.Call("mail_search", args{"subject": "invoice"}).Want("messages.0.from_others", "", "messages.0.to", "Haruto Mori <haruto@example.net>")

	mac.Set("mail.gmail-move", "works")
	for _, c := range [][3]string{{"INBOX", "Travel", ""}, {"Travel", "INBOX", "Tickets"}} {
		mac.Script(fmt.Sprintf(`const mail = Application("Mail"), boxes = mail.accounts.byName("Gmail").mailboxes;
			mail.move(boxes.byName(%q).messages[0], {to: boxes.byName(%q)})`, c[0], c[1]))
		mac.Set("clock", "+11s")
		claude.Call("mail_search", args{"mailbox": "Gmail/INBOX"}).Want("messages.*.subject", c[2])
	}

	receipt := claude.Call("mail_search", args{"query": "4711"}).Get("messages.0").Want("account", "On My Mac")
	claude.Call("mail_read", args{"id": receipt.Text("id")}).Want("body", "Paid")
	mac.Kairos("restart", "mail")
	claude.Call("mail_read", args{"id": receipt.Text("link")}).Want("id", receipt.Text("id"))
}

func TestTheIndexFollowsMail(t *testing.T) {
	world := files{}
	for i := range 9 {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), i+1, fmt.Sprint("Note ", i), "Hello", fmt.Sprintf("From: sender%d@example.com", i))
	}
	mac, claude := start(t, world)
	mac.Set("mail.shift", "true")
	claude.Call("mail_search", args{"from": "sender4"}).Want("messages.*.subject", "Note 4")
	claude.Call("mail_search", args{"unread_only": true}).Want("total", 9, "messages.0.subject", "Just in")

	mac.Add(files{"mail/iCloud/INBOX/mid.eml": eml("mid", 3, "Filed late", "Hello", "From: sender4@example.com")})
	mac.Script(`const mail = Application("Mail"), account = mail.accounts[0], inbox = account.mailboxes.byName("INBOX");
		inbox.messages[1].readStatus = true; inbox.messages[2].flaggedStatus = true;
		mail.move(inbox.messages[3], {to: account.mailboxes.byName("Archive")})`)
	mac.Set("clock", "+11s")
	claude.Call("mail_search", args{"from": "sender4"}).Want("messages.*.subject", "Note 4|Filed late")
	claude.Call("mail_search", args{"unread_only": true, "mailbox": "INBOX"}).Want("total", 8)
	claude.Call("mail_search", args{"flagged_only": true}).Want("messages.*.subject", "Note 7")
	claude.Call("mail_search", args{"subject": "note 6"}).Want("total", 1, "messages.*.mailbox", "Archive")

	// An answer from an earlier check is repeated only for what is left of that check's 10 seconds.
	mac.Add(files{"mail/iCloud/INBOX/new.eml": eml("new", 10, "Postcard", "Hello")})
	mac.Set("clock", "+5s")
	claude.Call("mail_search", args{"subject": "postcard"})
	mac.Set("clock", "+6s")
	claude.Call("mail_search", args{"subject": "postcard"}).Want("total", 1)
}

func TestBadMessagesAndMailboxesAreNotHidden(t *testing.T) {
	world := files{
		"world.json":                 `{"mail": {"accounts": {"iCloud": {"no_bulk": ["Stubborn"]}}}}`,
		"mail/iCloud/Stubborn/a.eml": eml("a", 1, "Unlisted", "Hello", "X-Sim-Broken: id"),
		"mail/iCloud/INBOX/bad.eml":  eml("bad", 9, "Undated", "Hello", "X-Sim-Broken: dateReceived"),
	}
	for i := range 5 {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), i+1, "Fine", "Hello")
	}
	mac, claude := start(t, world)
	claude.Call("mail_search", nil).Want("total", 6, "messages.0.date", "Tue 2027-03-09 10:00", "incomplete.*.what", "iCloud/Stubborn")
	claude.Call("mail_search", args{"subject": "fine", "since": "2027-03-04"}).Want("total", 2)

	// A folder that was copied from Gmail does not turn the others into labels.
	mac.Add(files{"mail/iCloud/[Gmail]/All Mail/b.eml": eml("b", 1, "Imported", "Hello"), "mail/iCloud/Home/c.eml": eml("c", 1, "Filed", "Hello")})
	mac.Set("clock", "+11s")
	filed := idOf(claude, "Filed")

	mac.Add(files{"world.json": `{"mail": {"accounts": {"iCloud": {"no_bulk": ["Home"]}}}}`, "mail/iCloud/Home/d.eml": eml("d", 1, "Odd", "Hello", "X-Sim-Broken: id")})
	mac.Kairos("restart", "mail")
	claude.Call("mail_read", args{"id": filed, "thread": true}).Want("messages.*.subject", "Filed", "incomplete.*.what", "iCloud/Stubborn, iCloud/Home")
}

func TestAStalledAccountDoesNotHideTheOthers(t *testing.T) {
	world := files{}
	for i, account := range []string{"Acme", "Bolt", "Cove"} {
		world["mail/"+account+"/INBOX/a.eml"] = eml(account, 9-i, "From "+account, "Hello")
	}
	mac, claude := start(t, world)
	mac.Set("mail.stall", "Acme")
	go func() {
		for note := range claude.Progress {
			if strings.Contains(note, "Waiting") {
				mac.Set("clock", "+30s")
				return
			}
		}
	}()
	claude.Call("mail_search", nil).Want("messages.*.subject", "From Bolt|From Cove", "incomplete.#", 1).Mentions("incomplete.0.what", "Acme/INBOX")
	claude.Call("mail_unread", nil).Want("total_unread", 2, "incomplete.0.what", "Acme/INBOX")

	mac.Set("mail.stall", "")
	mac.Set("clock", "+3m")
	claude.Call("mail_search", nil).Want("total", 3, "incomplete", "")
}

func TestABodySearchContinues(t *testing.T) {
	world := files{"mail/iCloud/INBOX/last.eml": eml("last", -200, "Oldest", "The code word is heron.")}
	for i := range 35 {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), -60-i, "Filler", "Nothing here")
	}
	_, claude := start(t, world)
	search := args{"body": "heron", "since": "2026-01-01"}
	first := claude.Call("mail_search", search).Want("messages.#", 0, "searched.bodies.of", 36).Mentions("incomplete.0.what", "older messages")
	if done := first.Int("searched.bodies.searched"); done < 10 || done == 36 {
		t.Errorf("the first call read %d bodies", done)
	}
	claude.Call("mail_search", search).Want("incomplete", "", "total", 1, "messages.0.snippet", "The code word is heron.")
}

func TestABodyThatMailWithholdsIsNoMiss(t *testing.T) {
	_, claude := start(t, files{
		"mail/iCloud/INBOX/a.eml": eml("a", 9, "Withheld", "A heron.", "X-Sim-Arrived: 0"),
		"mail/iCloud/INBOX/b.eml": eml("b", 8, "Given", "A heron."),
		"mail/iCloud/INBOX/c.eml": eml("c", 7, "Blank", ""),
	})
	for range 2 {
		claude.Call("mail_search", args{"body": "heron"}).
			Want("messages.*.subject", "Given", "incomplete.*.what", "the text of 1 message", "searched.bodies.searched", 2)
	}
	claude.Call("mail_search", args{"snippets": true}).Want("messages.*.snippet", "|A heron.|", "incomplete.*.what", "the snippets of 1 message")
}

func TestAHiddenAccountDoesNotExist(t *testing.T) {
	mac, claude := start(t, manyAccounts())
	tickets := claude.Call("mail_search", args{"subject": "tickets"}).Get("messages.0")
	bolt := claude.Call("mail_mailboxes", nil).Text("accounts.1.id")
	mac.Kairos("connection", "add", "helper")
	mac.Kairos("connection", "grant", "helper", "mail", bolt, "read,create,edit")
	helper := mac.Connect("helper")

	helper.Call("mail_mailboxes", nil).Want("accounts.*.name", "Work")
	helper.Call("mail_unread", nil).Want("total_unread", 1)
	helper.Call("mail_search", args{"subject": "tickets"}).Want("total", 0, "searched.accounts", "Work")
	for _, id := range []string{tickets.Text("id"), tickets.Text("link")} {
		helper.Fail(fault.NotFound, "mail_read", args{"id": id})
		helper.Fail(fault.NotFound, "mail_mark", args{"ids": id, "read": true})
	}
	helper.Fail(fault.NotFound, "mail_search", args{"account": "Gmail"}).Want("candidates", "Work")
	helper.Fail(fault.NotFound, "mail_move", args{"ids": idOf(helper, "Roadmap"), "mailbox": "Receipts"})
	helper.Fail(fault.NotAllowed, "mail_move", args{"ids": idOf(helper, "Roadmap"), "mailbox": "trash"})
	helper.Fail(fault.NotAllowed, "mail_settings", nil)
	helper.Fail(fault.InvalidInput, "mail_create_draft", args{"subject": "Hi", "from": "me@gmail.example"}).Want("candidates", "me@bolt.example")
	helper.Call("mail_create_draft", args{"subject": "Hi"}).Want("draft.from", "Me at Bolt <me@bolt.example>")
}
