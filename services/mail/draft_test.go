package mail_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func correspondence() files {
	return files{
		"world.json":              `{"mail": {"accounts": {"iCloud": {"full_name": "Me", "addresses": ["me@example.com", "sales@example.com"]}}, "signatures": [{"name": "Work", "content": "Me, Acme"}]}}`,
		"mail/iCloud/INBOX/a.eml": eml("a", 9, "Offer", "Which day?", "To: sales@example.com, amara@example.com"),
		"mail/iCloud/INBOX/b.eml": withFile("b", 8, "Scan", "Übersicht.pdf", "%PDF"),
		"mail/iCloud/INBOX/c.eml": eml("c", 7, "=?utf-8?q?Sly=0ABcc:_spy@example.com?=", "Hello"),
	}
}

func TestNewDrafts(t *testing.T) {
	mac, claude := start(t, correspondence())
	mac.WriteFile(mac.Home.Join("Kairos Files", "claude", "plan.txt"), "plan")
	mac.WriteFile(mac.Home.Join("secret.txt"), "secret")
	draft := args{
		"to": `"Weiß, Jürgen" <juergen@example.net>; ines@example.com`, "bcc": "amara@example.com", "subject": "Grüße \"${1}\"", "body": "Friday works.\r\n\r\nBye",
		"from": "SALES@example.com", "signature": "work", "attachments": "plan.txt", "key": "k",
	}
	saved := claude.Call("mail_create_draft", draft).Want("sent", false, "missing", "")
	saved.Get("draft").Want("from", "Me <sales@example.com>", "to", `"Weiß, Jürgen" <juergen@example.net>|ines@example.com`, "bcc", "amara@example.com",
		"subject", "Grüße \"${1}\"", "mailbox", "Drafts", "attachments.*.name", "plan.txt")
	claude.Call("mail_read", args{"id": saved.Text("draft.id")}).Want("body", "Friday works.\n\nBye\n\nMe, Acme")
	claude.Call("mail_create_draft", draft).Want("repeated", true)
	claude.Undo(saved)
	wantPlaces(mac, "Grüße \"${1}\"", "iCloud/Deleted Messages")

	for _, bad := range []args{
		{"subject": "Hi\nBcc: spy@example.com"}, {"to": "ines@example.com\r\nBcc: spy@example.com"}, {"to": "=?utf-8?q?a=0Ab?= <ines@example.com>"}, {"to": "Ines"},
		{"subject": "Hi", "from": "boss@example.com"}, {"subject": "Hi", "reply_all": true}, {},
	} {
		claude.Fail(fault.InvalidInput, "mail_create_draft", bad)
	}
	claude.Fail(fault.NotAllowed, "mail_create_draft", args{"attachments": "~/secret.txt"})
	mac.Dump().Want("mail.windows", "")
	claude.Call("mail_create_draft", args{"subject": "Ready", "open": true})
	mac.Dump().Want("mail.windows", "Ready")
}

func TestRepliesAndForwards(t *testing.T) {
	world := correspondence()
	// Mail passes over a file that has no disposition.
	world["mail/iCloud/INBOX/d.eml"] = eml("d", 6, "Ticket", "--b\n\nHere.\n--b\nContent-Type: image/png; name=code.png\n\nPNG\n--b--", "Content-Type: multipart/mixed; boundary=b")
	mac, claude := start(t, world)
	offer, scan := idOf(claude, "Offer"), idOf(claude, "Scan")
	reply := claude.Call("mail_create_draft", args{"reply_to_id": offer, "reply_all": true, "body": "Friday works"}).Want("missing", "").Get("draft")
	reply.Want("from", "Me <sales@example.com>", "to", "Ines Carvalho <ines@example.com>", "cc", "amara@example.com", "subject", "Re: Offer", "body", "Friday works")
	claude.Call("mail_read", args{"id": reply.Text("id"), "include_quoted": true}).Mentions("body", "wrote:\n\n> Which day?")
	claude.Call("mail_read", args{"id": offer, "thread": true}).Want("messages.*.body", "Which day?|Friday works")
	claude.Call("mail_create_draft", args{"reply_to_id": offer, "body": "Bare", "quote": false}).Want("draft.removed", "", "draft.cc", "")
	claude.Call("mail_create_draft", args{"reply_to_id": "message://%3Cc@example.com%3E", "body": "No"}).Want("draft.bcc", "", "draft.subject", "Re: Sly Bcc: spy@example.com")

	claude.Call("mail_create_draft", args{"forward_id": scan, "to": "amara@example.com"}).
		Want("draft.subject", "Fwd: Scan", "draft.attachments.*.name", "Übersicht.pdf").Mentions("draft.body", "See the file.")
	for _, behaviour := range []string{"drops", "keeps"} {
		mac.Set("mail.forward-body", behaviour)
		claude.Call("mail_create_draft", args{"forward_id": scan, "body": "For you"}).
			Want("missing", "", "draft.attachments.*.name", "Übersicht.pdf").Mentions("draft.body", "For you", "See the file.")
	}

	claude.Call("mail_create_draft", args{"forward_id": idOf(claude, "Ticket")}).Want("missing", "attachments")

	mac.Set("mail.reply-body", "never")
	claude.Call("mail_create_draft", args{"reply_to_id": offer}).Want("missing", "quotation")
	lost := claude.Call("mail_create_draft", args{"reply_to_id": offer, "body": "Friday works"}).Want("missing", "body").Mentions("warnings", "without")
	if strings.Contains(lost.String(), "Friday works") {
		t.Errorf("the result claims the text: %s", lost)
	}
	claude.Do("mail_create_draft", args{"replaces": reply.Text("id"), "reply_to_id": offer, "body": "Monday"}).Mentions("warnings", "not moved")
	claude.Call("mail_read", args{"id": reply.Text("id")}).Want("mailbox", "Drafts")
}

func TestReplacingADraft(t *testing.T) {
	world := correspondence()
	world["mail/iCloud/Drafts/d.eml"] = withFile("d", 9, "Quote", "quote.pdf", "%PDF", "From: sales@example.com", "To: ines@example.com")
	mac, claude := start(t, world)
	claude.Fail(fault.InvalidInput, "mail_create_draft", args{"replaces": idOf(claude, "Offer")})
	replace := args{"replaces": idOf(claude, "Quote"), "body": "Second try"}
	preview := claude.Call("mail_create_draft", replace).Want("removes", 1, "changes.*.field", "body")
	replaced := claude.Call("mail_create_draft", simtest.Confirmed(replace, preview)).Want("replaced.mailbox", "Deleted Messages")
	replaced.Get("draft").Want("from", "Me <sales@example.com>", "to", "ines@example.com", "subject", "Quote", "body", "Second try", "attachments.*.name", "quote.pdf")

	mac.Set("clock", "+1m")
	claude.Undo(replaced)
	claude.Call("mail_search", args{"mailbox": "drafts", "snippets": true}).Want("messages.*.snippet", "See the file.")
}

func TestInterruptedDraftsAreSettled(t *testing.T) {
	for fault, want := range map[string][2]string{"ignore": {"failed", ""}, "die-after": {"done", "iCloud/Drafts"}} {
		t.Run(fault, func(t *testing.T) {
			mac, claude := start(t, correspondence())
			mac.Set("mail.save-fault", fault)
			if status := settled(mac, claude, claude.Try("mail_create_draft", args{"subject": "Once", "body": "Hello"})); status != want[0] {
				t.Errorf("it is %s", status)
			}
			wantPlaces(mac, "Once", want[1])
		})
	}
}
