package mail_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

const (
	eightBit  = "Content-Transfer-Encoding: 8bit"
	multipart = "Content-Type: multipart/mixed; boundary=b"
)

// withParts is a message with a short text and files, each given as headers, an empty line and content.
func withParts(name, subject string, parts ...string) string {
	return eml(name, 8, subject, "--b\n\nSee the files.\n--b\n"+strings.Join(parts, "\n--b\n")+"\n--b--", multipart)
}

func filePart(mediaType, name, encoding, data string) string {
	if encoding == "base64" {
		data = base64.StdEncoding.EncodeToString([]byte(data))
	}
	return fmt.Sprintf("Content-Type: %s\nContent-Disposition: attachment; filename=%q\nContent-Transfer-Encoding: %s\n\n%s", mediaType, name, encoding, data)
}

func wantSaved(mac *simtest.Mac, claude *simtest.Client, id, name, want string) {
	claude.Helper()
	path := claude.Call("mail_save_attachment", args{"id": id, "attachment": name}).Text("path")
	if got := mac.ReadFile(path); got != want {
		claude.Errorf("%s holds %.80q, want %.80q", name, got, want)
	}
}

func TestASourceIsBytes(t *testing.T) {
	const binary = "\x00\x80\r\n\xff"
	mac, claude := start(t, files{
		"mail/iCloud/INBOX/a.eml": eml("a", 9, "Grüße", "Grüße aus Köln", eightBit, "From: Jürgen <j@example.net>"),
		"mail/iCloud/INBOX/b.eml": eml("b", 9, "Tokyo", "東京 – 5 €", eightBit),
		"mail/iCloud/INBOX/c.eml": eml("c", 9, "Old", "Gr\xfcn \x80", eightBit, "Content-Type: text/plain; charset=windows-1252"),
		"mail/iCloud/INBOX/d.eml": withParts("d", "Files", filePart("text/plain; charset=utf-8", "a.txt", "8bit", "Köln"),
			filePart("text/csv; charset=latin1", "b.csv", "base64", "Gr\xfcn"), filePart("application/pdf", "c.pdf", "binary", binary)),
	})
	for _, form := range []string{"bytes", "text"} {
		t.Run(form, func(t *testing.T) {
			claude := claude.For(t)
			mac.Set("mail.source", form)
			mac.Set("mail.headers", form)
			id := func(name string) string { return "message://%3C" + name + "@example.com%3E" }
			claude.Call("mail_read", args{"id": id("a")}).Want("body", "Grüße aus Köln", "subject", "Grüße", "from", "Jürgen <j@example.net>", "note", "", "incomplete", "")
			claude.Call("mail_read", args{"id": id("a"), "format": "source"}).Mentions("body", "Grüße aus Köln")
			claude.Call("mail_read", args{"id": id("a"), "format": "headers"}).Mentions("body", "Subject: Grüße")
			claude.Call("mail_read", args{"id": id("b")}).Want("body", "東京 – 5 €", "note", "")
			claude.Call("mail_read", args{"id": id("c")}).Want("body", "Grün €")
			reply := claude.Call("mail_create_draft", args{"reply_to_id": id("a"), "body": "Danke schön"}).Want("missing", "")
			claude.Call("mail_read", args{"id": reply.Text("draft.id"), "include_quoted": true}).Mentions("body", "Danke schön", "> Grüße aus Köln")

			mac.Set("mail.attachment-save", "works")
			wantSaved(mac, claude, id("d"), "c.pdf", binary)
			mac.Set("mail.attachment-save", "fails")
			claude.Fail(fault.NotApplied, "mail_save_attachment", args{"id": id("d"), "attachment": "c.pdf"})
			wantSaved(mac, claude, id("d"), "b.csv", "Gr\xfcn")
			if form == "bytes" {
				wantSaved(mac, claude, id("d"), "a.txt", "Köln")
			}
		})
	}
}

func TestMailThatHasNotArrived(t *testing.T) {
	pdf := strings.Repeat("%PDF-", 60000)
	mac, claude := start(t, files{
		"mail/iCloud/INBOX/a.eml": withFile("a", 9, "Third", "plan.pdf", pdf, "X-Sim-Arrived: 133000"),
		"mail/iCloud/INBOX/b.eml": eml("b", 8, "Nothing", "A heron.", "X-Sim-Arrived: 0"),
		"mail/iCloud/INBOX/c.eml": withParts("c", "Hollow", "X-Apple-Content-Length: 400000\n"+filePart("application/pdf", "plan.pdf", "base64", "")),
		"mail/iCloud/INBOX/d.eml": eml("d", 7, "Blank", ""),
	})
	for _, subject := range []string{"Third", "Nothing"} {
		t.Run(subject, func(t *testing.T) {
			claude := claude.For(t)
			id := idOf(claude, subject)
			claude.Fail(fault.Unavailable, "mail_save_attachment", args{"id": id, "attachment": "plan.pdf"}).Mentions("message", "not arrived")
			for _, draft := range []args{{"forward_id": id}, {"forward_id": id, "body": "For you"}, {"reply_to_id": id, "body": "Thanks"}} {
				claude.Fail(fault.Unavailable, "mail_create_draft", draft).Mentions("message", "not arrived")
			}
			for _, how := range []args{{"id": id}, {"id": id, "thread": true}, {"id": id, "format": "source"}} {
				claude.Call("mail_read", how).Want("attachments", "").Mentions("incomplete.0.why", "not arrived")
			}
		})
	}
	hollow := idOf(claude, "Hollow")
	claude.Call("mail_read", args{"id": hollow}).Want("body", "See the files.", "attachments.0.not_arrived", true).Mentions("incomplete.0.why", "not arrived")
	claude.Fail(fault.Unavailable, "mail_save_attachment", args{"id": hollow, "attachment": "plan.pdf"})
	claude.Fail(fault.Unavailable, "mail_create_draft", args{"forward_id": hollow})
	if saved, _ := os.ReadDir(mac.Home.Join("Kairos Files", "claude")); len(saved) > 0 {
		t.Errorf("%v was saved", saved)
	}
	mac.Dump().Want("mail.messages.#", 4, "mail.windows", "")
	third := idOf(claude, "Third")
	claude.Call("mail_read", args{"id": third}).Want("body", "See the file.")
	claude.Call("mail_read", args{"id": idOf(claude, "Blank")}).Want("body", "", "incomplete", "")
	claude.Call("mail_search", args{"body": "heron"}).Want("messages.#", 0, "incomplete.0.what", "the text of 2 messages")
	claude.Call("mail_create_draft", args{"reply_to_id": third, "body": "Thanks", "quote": false}).Want("missing", "")

	mac.Add(files{"mail/iCloud/INBOX/a.eml": withFile("a", 9, "Third", "plan.pdf", pdf), "mail/iCloud/INBOX/b.eml": eml("b", 8, "Nothing", "A heron.")})
	wantSaved(mac, claude, third, "plan.pdf", pdf)
	claude.Call("mail_search", args{"body": "heron"}).Want("messages.*.subject", "Nothing", "incomplete", "")
}

func TestOutgoingMailIsNeverMoved(t *testing.T) {
	world := inbox("Lease")
	world["world.json"] = `{"mail": {"accounts": {"Work": {"type": "unknown", "mailboxes": ["Boîte d’envoi", "Scheduled"]}, "iCloud": {"mailboxes": ["Scheduled"]}}}}`
	world["mail/On My Mac/Outbox/a.eml"] = eml("a", 9, "Queued", "Hello")
	world["mail/On My Mac/SendLater/b.eml"] = eml("b", 9, "Timed", "Hello")
	mac, claude := start(t, world)
	lease := idOf(claude, "Lease")
	for _, name := range []string{"path", "translated"} {
		t.Run(name, func(t *testing.T) {
			claude := claude.For(t)
			mac.Set("mail.outbox-name", name)
			for _, to := range []string{"Outbox", "SendLater", "Work/Boîte d’envoi", "Work/Scheduled"} {
				claude.Fail(fault.NotAllowed, "mail_move", args{"ids": lease, "mailbox": to})
				claude.Fail(fault.NotAllowed, "mail_move", args{"ids": lease, "mailbox": to, "copy": true})
			}
			for _, subject := range []string{"Queued", "Timed"} {
				id := idOf(claude, subject)
				claude.Fail(fault.NotAllowed, "mail_move", args{"ids": id, "mailbox": "iCloud/INBOX"})
				// Mail finds a row through any mailbox, so the mailbox in an id proves nothing.
				row, _, _ := strings.Cut(id, "-")
				claude.Fail(fault.NotFound, "mail_trash", args{"ids": row + lease[len(lease)-18:len(lease)-8] + id[len(id)-8:]})
			}
		})
	}
	claude.Do("mail_move", args{"ids": lease, "mailbox": "iCloud/Scheduled"})
}

func TestADraftIsWrittenIntoItsOwnWindow(t *testing.T) {
	mac, claude := start(t, correspondence())
	mac.Set("mail.outgoing", "other")
	mac.Script(`const mail = Application("Mail");
		mail.outgoingMessages.push(mail.OutgoingMessage({subject: "Friday", content: "The user's own", visible: true}));
		mail.outgoingMessages[0].ccRecipients.push(mail.Recipient({address: "boss@example.com"}))`)
	for _, to := range []string{"ines@example.com", "amara@example.com"} {
		claude.Call("mail_create_draft", args{"to": to, "subject": "Friday", "body": "Hello"}).Want("missing", "", "draft.to", to, "draft.cc", "", "draft.body", "Hello")
	}
	mac.Set("mail.reply-body", "throws")
	claude.Call("mail_create_draft", args{"reply_to_id": idOf(claude, "Offer"), "body": "Friday works"}).Want("missing", "body")
	mac.Dump().Want("mail.windows", "Friday")

	for _, crash := range []string{"fault.mail", "mail.save-fault"} {
		mac.Set(crash, "die-after")
		settled(mac, claude, claude.Try("mail_create_draft", args{"subject": "Friday", "body": crash}))
		mac.Dump().Want("mail.windows", "Friday")
	}
	got := mac.Script(`const own = Application("Mail").outgoingMessages[0]; [own.visible(), own.ccRecipients.address(), own.recipients.length].join()`)
	if strings.TrimSpace(got) != "true,boss@example.com,1" {
		t.Errorf("the user's window is %s", got)
	}
}

func TestAForwardHasEachFileOnce(t *testing.T) {
	mac, claude := start(t, files{"mail/iCloud/INBOX/a.eml": withParts("a", "Scans",
		filePart("application/pdf", "Ü.pdf", "base64", "one"), filePart("application/pdf", "Ü.pdf", "base64", "two"), "Content-Type: image/png; name=code.png\n\nPNG")})
	scans := idOf(claude, "Scans")
	drafts := 0
	for body, missing := range map[string]string{"late": "", "at-once": "", "never": "body", "throws": "body"} {
		for _, written := range []string{"drops", "keeps"} {
			for _, shown := range []string{"visible", "hidden"} {
				t.Run(body+" "+written+" "+shown, func(t *testing.T) {
					mac.Set("mail.reply-body", body)
					mac.Set("mail.forward-body", written)
					mac.Set("mail.forward-files", shown)
					drafts++
					claude.For(t).Call("mail_create_draft", args{"forward_id": scans, "to": "amara@example.com", "body": "For you"}).
						Want("missing", missing, "draft.attachments.*.name", "Ü.pdf|Ü.pdf|code.png")
				})
			}
		}
	}
	mac.Dump().Want("mail.windows", "", "mail.messages.#", 1+drafts)
}

func TestAPropertyThatFailsCostsOnlyItsPart(t *testing.T) {
	world := files{"world.json": `{"mail": {"accounts": {"iCloud": {"no_bulk": ["Stubborn"]}}}}`}
	properties := []string{"subject", "sender", "messageId", "allHeaders", "messageSize", "source", "content", "deletedStatus", "flagIndex"}
	for _, property := range properties {
		world["mail/iCloud/INBOX/"+property+".eml"] = eml(property, 9, "Lost "+property, "Hello", "X-Sim-Broken: "+property)
	}
	world["mail/iCloud/Stubborn/a.eml"] = eml("a", 9, "One", "Hello")
	world["mail/iCloud/Stubborn/b.eml"] = eml("b", 8, "Two", "Hello")
	world["mail/iCloud/Archive/c.eml"] = eml("c", 9, "Unmarked", "Hello", "X-Sim-Broken: flaggedStatus")
	_, claude := start(t, world)
	claude.Call("mail_search", args{"subject": "lost", "from": "ines"}).Want("total", len(properties), "incomplete", "")
	claude.Call("mail_search", args{"mailbox": "Stubborn"}).Want("messages.*.subject", "One|Two", "incomplete", "")
	claude.Call("mail_search", args{"flagged_only": true}).Mentions("incomplete.0.what", "1 message")
	for _, property := range properties {
		t.Run(property, func(t *testing.T) {
			claude := claude.For(t)
			id := idOf(claude, "Lost "+property)
			claude.Call("mail_read", args{"id": id}).Want("subject", "Lost "+property, "from", "Ines Carvalho <ines@example.com>", "body", "Hello")
			claude.Do("mail_move", args{"ids": id, "mailbox": "Stubborn"}).Want("messages.*.mailbox", "Stubborn")
		})
	}
}

func TestALabelThatDoesNotAnswerToItsName(t *testing.T) {
	mac, claude := start(t, files{
		"world.json":                 `{"mail": {"accounts": {"Gmail": {"gmail": true, "mailboxes": ["[Gmail]/All Mail", "Travel", "Bills"]}}}}`,
		"mail/Gmail/Travel/seat.eml": eml("seat", 9, "Your seat", "Row F"),
	})
	mac.Set("mail.labels", "listed")
	mac.Set("mail.by-id", "mailbox")
	mac.Set("mail.gmail-move", "works")
	id := claude.Call("mail_search", args{"mailbox": "Travel"}).Want("messages.*.subject", "Your seat", "incomplete", "").Text("messages.0.id")
	claude.Call("mail_read", args{"id": id}).Want("body", "Row F")
	claude.Do("mail_move", args{"ids": id, "mailbox": "Bills"}).Want("messages.*.mailbox", "Bills", "failed", "")
}

func TestManyLabelsThatAreSlowToFindAreNotTakenForOffline(t *testing.T) {
	world := files{
		"world.json":                `{"mail": {"accounts": {"Gmail": {"gmail": true, "mailboxes": ["[Gmail]/All Mail"]}}}}`,
		"mail/Gmail/INBOX/seat.eml": eml("seat", 9, "Your seat", "Row F"),
		"mail/iCloud/INBOX/a.eml":   eml("a", 9, "Another seat", "Row G"),
	}
	for i := range 90 {
		world[fmt.Sprintf("mail/Gmail/Work/Label %d/a.eml", i)] = eml(fmt.Sprint("work", i), 9, "Work", "Hello")
	}
	mac, claude := start(t, world)
	mac.Set("mail.labels", "listed")
	mac.Set("mail.paths", "hidden")
	claude.Call("mail_search", args{"subject": "seat", "fresh": true}).Want("total", 2, "incomplete", "")
}
