package mail_test

import (
	"fmt"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func inbox(subjects ...string) files {
	world := files{}
	for i, subject := range subjects {
		world[fmt.Sprintf("mail/iCloud/INBOX/%d.eml", i)] = eml(fmt.Sprint(i), 9-i, subject, "Hello")
	}
	return world
}

func undo(done simtest.JSON) args { return args{"id": done.Text("activity_id")} }

func TestFilingIsPreviewedAndUndoneInReverse(t *testing.T) {
	mac, claude := start(t, inbox("Lease", "Choir", "Bystander"))
	lease, choir := idOf(claude, "Lease"), idOf(claude, "Choir")
	marked := claude.Do("mail_mark", args{"ids": lease, "color": "blue"}).Want("messages.0.flagged", true, "messages.0.color", "blue")
	claude.Call("mail_mark", args{"ids": lease, "flagged": true}).Want("changed", false, "confirmation", "")

	archive := args{"ids": []string{lease, choir, lease}, "read": true}
	preview := claude.Call("mail_archive", archive).Want("preview", "Move 2 messages to iCloud/Archive, as read", "from_others", true)
	wantPlaces(mac, "Lease", "iCloud/INBOX")
	archived := claude.Call("mail_archive", simtest.Confirmed(archive, preview)).Want("messages.*.mailbox", "Archive|Archive", "messages.*.unread", "false|false")
	claude.Call("mail_search", args{"mailbox": "INBOX"}).Want("total", 1)
	claude.Fail(fault.NotFound, "mail_read", args{"id": lease}).Mentions("message", "moves")
	claude.Fail(fault.Conflict, "kairos_undo", undo(archived)).Mentions("fix", "seconds, at Wed 2027-03-10 13:0")

	trashed := claude.Do("mail_trash", args{"ids": []string{archived.Text("messages.0.link"), choir}}).Want("messages.*.mailbox", "Deleted Messages", "failed.*.id", choir)
	mac.Set("clock", "+1m")
	claude.Fail(fault.Conflict, "kairos_undo", undo(archived))
	claude.Undo(trashed)
	claude.Undo(archived)
	claude.Undo(marked)
	mac.Dump().Want("mail.messages.*.mailbox", "INBOX|INBOX|INBOX", "mail.messages.*.read", "false|false|false", "mail.messages.*.flag", "-1|-1|-1")
}

func TestCopiesAndRemovals(t *testing.T) {
	world := inbox("Lease")
	world["world.json"] = `{"mail": {"accounts": {"On My Mac": {"roles": {"outbox": "Outbox"}, "mailboxes": ["Kept"]}, "Bolt": {"roles": {"junk": ""}, "mailboxes": ["Spam"]}}}}`
	world["mail/iCloud/Trash/a.eml"] = eml("a", 1, "No trash", "Hello")
	mac, claude := start(t, world)
	lease := idOf(claude, "Lease")
	claude.Call("mail_move", args{"ids": lease, "mailbox": "Junk", "copy": true}).Want("removes", 1)
	claude.Call("mail_move", args{"ids": lease, "mailbox": "Spam"}).Want("removes", 1)
	claude.Call("mail_move", args{"ids": lease, "mailbox": "Trash"}).Want("removes", "")
	claude.Fail(fault.NotAllowed, "mail_move", args{"ids": lease, "mailbox": "Outbox"})

	mac.Set("mail.move", "ignored")
	claude.TryDo("mail_archive", args{"ids": lease}).Want("error.code", fault.NotApplied)
	mac.Set("mail.move", "clean")

	copied := claude.Do("mail_move", args{"ids": lease, "mailbox": "Archive", "copy": true})
	wantPlaces(mac, "Lease", "iCloud/INBOX|iCloud/Archive")
	claude.Fail(fault.Ambiguous, "mail_trash", args{"ids": copied.Text("messages.0.link")}).Want("candidates.#", 2)
	claude.Call("kairos_undo", undo(copied)).Want("removes", "")
	claude.Undo(copied)
	wantPlaces(mac, "Lease", "iCloud/INBOX|iCloud/Deleted Messages")

	moved := claude.Do("mail_move", args{"ids": lease, "mailbox": "On My Mac/Kept"})
	claude.Fail(fault.NotFound, "mail_trash", args{"ids": moved.Text("messages.0.id")}).Mentions("message", "no Trash")
	mac.Script(`const mail = Application("Mail"); mail.move(mail.mailboxes.byName("Kept").messages[0], {to: mail.accounts.byName("iCloud").mailboxes.byName("Archive")})`)
	mac.Set("clock", "+1m")
	claude.Fail(fault.Conflict, "kairos_undo", undo(moved))
}

func TestUndoKeepsACopyWhoseOriginalIsGone(t *testing.T) {
	mac, claude := start(t, inbox("Lease"))
	original := func() string { return claude.Call("mail_search", args{"mailbox": "INBOX"}).Text("messages.0.id") }
	copyLease := func() simtest.JSON {
		return claude.Do("mail_move", args{"ids": original(), "mailbox": "Archive", "copy": true})
	}
	copied := copyLease()
	trashed := claude.Do("mail_trash", args{"ids": original()})
	mac.Set("clock", "+1m")
	claude.Undo(trashed)
	claude.Undo(copied) // the original is back, under another id

	mac.Set("clock", "+1m")
	copied = copyLease()
	mac.Script(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes;
		mail.move(boxes.byName("INBOX").messages().find((m) => !m.deletedStatus()), {to: boxes.byName("Deleted Messages")})`)
	claude.Fail(fault.Conflict, "kairos_undo", undo(copied)).Mentions("message", "only one left")
}

func TestGmailAndUnclearArchives(t *testing.T) {
	world := manyAccounts()
	world["mail/Gmail/INBOX/h.eml"] = eml("h", 6, "Hotel", "Hello")
	world["mail/Gmail/INBOX/i.eml"] = eml("i", 5, "Bystander", "Hello")
	mac, claude := start(t, world)
	tickets, hotel, cafe := idOf(claude, "Tickets"), idOf(claude, "Hotel"), idOf(claude, "Café")
	claude.Fail(fault.NotFound, "mail_archive", args{"ids": tickets}).Mentions("message", "no Archive")
	claude.Fail(fault.Ambiguous, "mail_archive", args{"ids": idOf(claude, "Budget 0")}).Want("candidates.#", 2)

	move := args{"ids": hotel, "mailbox": "Travel", "read": true}
	claude.TryDo("mail_move", move).Want("error.code", fault.NotApplied)
	claude.TryDo("mail_move", args{"ids": tickets, "mailbox": "Travel"}).Want("error.code", fault.NotApplied)
	claude.Do("mail_move", args{"ids": []string{hotel, cafe}, "mailbox": "Travel"}).Want("messages.*.subject", "Café Straße", "failed.*.id", hotel)
	mac.Set("mail.gmail-move", "labels")
	labelled := claude.Do("mail_move", move).Want("messages.#", 0).Mentions("failed.0.reason", "left it in this one")
	claude.Fail(fault.Unsupported, "kairos_undo", undo(labelled))
	mac.Set("mail.gmail-move", "works")
	hotel = claude.Do("mail_move", move).Want("messages.0.mailbox", "Travel").Text("messages.0.id")

	claude.Do("mail_trash", args{"ids": []string{tickets, hotel}}).Want("messages.*.mailbox", "[Gmail]/Trash|[Gmail]/Trash", "failed", "")
	wantPlaces(mac, "Tickets", "Gmail/[Gmail]/Trash")
	wantPlaces(mac, "Bystander", "Gmail/INBOX|Gmail/[Gmail]/All Mail")
}

func settled(mac *simtest.Mac, claude *simtest.Client, attempt simtest.JSON) string {
	mac.Helper()
	id := attempt.Want("error.code", fault.OutcomeUnknown).Text("error.activity_id")
	mac.Eventually("it is settled", func() bool {
		mac.Set("clock", "+1m")
		return claude.Status(id) != "unknown"
	})
	return claude.Status(id)
}

func TestInterruptedMovesAreSettled(t *testing.T) {
	for fault, want := range map[string][2]string{
		"die-before": {"failed", "INBOX|INBOX"}, "die-after": {"done", "INBOX|Deleted Messages"}, "land-late": {"done", "INBOX|Deleted Messages"},
	} {
		t.Run(fault, func(t *testing.T) {
			mac, claude := start(t, inbox("Lease", "Choir"))
			ids := claude.Call("mail_search", nil).Items("messages.*.id")
			mac.Set("fault.mail", fault)
			attempt := claude.TryDo("mail_trash", args{"ids": []string{ids[0].Text(""), ids[1].Text("")}})
			if status := settled(mac, claude, attempt); status != want[0] {
				t.Errorf("it is %s", status)
			}
			mac.Dump().Want("mail.messages.*.mailbox", want[1])
			if want[0] == "done" {
				mac.Set("clock", "+1m")
				claude.Undo(attempt.Get("error"))
				mac.Dump().Want("mail.messages.*.mailbox", "INBOX|INBOX")
			}
		})
	}
}

func TestSignaturesRulesAndNewMailboxes(t *testing.T) {
	world := inbox("Lease")
	world["world.json"] = `{"mail": {"signatures": [{"name": "Work", "content": "Me, Acme"}], "rules": [{"name": "Bills", "move_to": "iCloud/Home/Bills", "mark_read": true,
		"conditions": [{"type": "from header", "qualifier": "does contain value", "expression": "billing"}]}]}}`
	mac, claude := start(t, world)
	claude.Call("mail_settings", nil).Want("signatures.*.name", "Work", "rules.0.actions", "move to Home/Bills|mark as read", "rules.0.conditions.0.expression", "billing")

	created := claude.Do("mail_manage", args{"action": "create_signature", "name": "Short", "content": "Me"})
	updated := claude.Do("mail_manage", args{"action": "update_signature", "name": "work", "content": "Me\n\"Bolt\""}).Want("signature.content", "Me\n\"Bolt\"")
	deleted := claude.Do("mail_manage", args{"action": "delete_signature", "name": "Work"})
	claude.Fail(fault.Conflict, "mail_manage", args{"action": "create_signature", "name": "short", "content": ""})
	for _, done := range []simtest.JSON{deleted, updated, created} {
		claude.Undo(done)
	}
	mac.Dump().Want("mail.signatures.*.content", "Me, Acme")
	mac.Set("fault.mail", "ignore")
	claude.TryDo("mail_manage", args{"action": "delete_signature", "name": "Work"}).Want("error.code", fault.NotApplied)

	claude.Fail(fault.InvalidInput, "mail_manage", args{"action": "create_mailbox", "name": "Office//2027"})
	mailbox := args{"action": "create_mailbox", "name": "home/Tax 2027"}
	mac.Set("mail.new-mailbox", "refused")
	claude.TryDo("mail_manage", mailbox).Want("error.code", fault.NotApplied)
	mac.Set("mail.new-mailbox", "made")
	made := claude.Do("mail_manage", mailbox).Want("mailbox.path", "iCloud/Home/Tax 2027")
	claude.Fail(fault.Conflict, "mail_manage", mailbox)
	claude.Fail(fault.Unsupported, "kairos_undo", undo(made))
	claude.Do("mail_manage", args{"action": "create_mailbox", "account": "on my mac", "name": "Kept"}).Want("mailbox.path", "On My Mac/Kept")
}
