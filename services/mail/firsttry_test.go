package mail_test

import (
	"slices"
	"strings"
	"testing"

	"kairos/shared/fault"
)

func TestWhoHasTheLastWord(t *testing.T) {
	const fromBo = "From: Bo Ek <bo@example.net>"
	world := files{}
	for subject, answer := range map[string][]string{
		"Receipted": {"INBOX", "Read: Receipted", "Content-Type: multipart/report; report-type=disposition-notification; boundary=x"},
		"Invited":   {"INBOX", "Accepted: Invited", "Content-Type: text/calendar; method=REPLY"},
		"Away":      {"INBOX", "Re: Away", "Auto-Submitted: auto-replied"},
		"Grouped":   {"INBOX", "Re: [choir] Grouped", "List-Id: <choir.example>", "Precedence: list"},
		"Binned":    {"Deleted Messages", "Re: Binned"},
		"Junked":    {"Junk", "Re: Junked"},
	} {
		world["mail/iCloud/Sent Messages/"+subject+".eml"] = eml(subject, 2, subject, "Well?", "From: me@example.com", "To: bo@example.net")
		world["mail/iCloud/"+answer[0]+"/"+subject+".eml"] = eml("re"+subject, 3, answer[1], "So.", append(answer[2:], fromBo, "In-Reply-To: <"+subject+"@example.com>")...)
	}
	world["mail/iCloud/Sent Messages/yes.eml"] = eml("yes", 4, "Accepted: Lunch", "", "From: me@example.com", "To: bo@example.net", "Content-Type: text/calendar; method=REPLY")
	world["mail/iCloud/INBOX/news.eml"] = eml("news", 4, "News", "Hello", "From: news@club.example", "List-Id: <club.example>")
	world["mail/iCloud/INBOX/post.eml"] = eml("post", 5, "Who drives?", "Hello", fromBo, "List-Id: <choir.example>", "List-Post: <mailto:all@choir.example>")
	_, claude := start(t, world)

	t.Run("only a person's answer counts, wherever it lies", func(t *testing.T) {
		waiting := strings.Split(claude.For(t).Call("mail_search", args{"waiting": "them"}).Text("messages.*.subject"), "|")
		if slices.Sort(waiting); !slices.Equal(waiting, []string{"Away", "Invited", "Receipted"}) {
			t.Errorf("%q are waiting", waiting)
		}
	})
	t.Run("only a person awaits one, also through a group", func(t *testing.T) {
		claude.For(t).Call("mail_search", args{"waiting": "me"}).Want("messages.*.subject", "Who drives?|Re: [choir] Grouped")
	})
	t.Run("what changed can be narrowed to people, or to one", func(t *testing.T) {
		claude := claude.For(t)
		claude.Call("kairos_changes", args{"since": "2027-03-01", "bulk": false}).Want("changes.*.title", "Who drives?|Re: [choir] Grouped", "changes.0.bulk", false)
		claude.Call("kairos_changes", args{"since": "2027-03-01", "from": "club"}).Want("changes.*.from", "news@club.example", "changes.0.bulk", true)
	})
}

func TestAThreadHoldsAnswersUnderAnotherSubject(t *testing.T) {
	_, claude := start(t, files{
		"mail/iCloud/Sent Messages/roof.eml": eml("roof", 2, "Roof", "How much?", "From: me@example.com", "To: ines@example.com"),
		"mail/iCloud/INBOX/price.eml":        eml("price", 4, "Price for tiles", "900.", "In-Reply-To: <roof@example.com>"),
		"mail/iCloud/INBOX/other.eml":        eml("other", 3, "Choir", "Tuesday."),
	})
	claude.Call("mail_read", args{"id": idOf(claude, "Roof"), "thread": true}).Want("messages.*.subject", "Roof|Price for tiles")
}

func TestAReplacedDraftKeepsWhatItRestsOn(t *testing.T) {
	mac, claude := start(t, files{"mail/iCloud/INBOX/offer.eml": withFile("offer", 8, "Offer", "plan.pdf", "%PDF")})
	mac.WriteFile(mac.Home.Join("Kairos Files", "claude", "terms.txt"), "Terms")
	offer := idOf(claude, "Offer")

	t.Run("a reply its thread, quotation and files", func(t *testing.T) {
		claude := claude.For(t)
		old := claude.Do("mail_create_draft", args{"reply_to_id": offer, "body": "Friday", "attachments": "terms.txt"}).Mentions("note", "iPhone", "save")
		id := claude.Do("mail_create_draft", args{"replaces": old.Text("draft.id"), "body": "Monday"}).
			Want("missing", "", "warnings", "", "draft.to.#", 1, "draft.subject", "Re: Offer", "draft.attachments.*.name", "terms.txt").Text("draft.id")
		body := claude.Call("mail_read", args{"id": id, "include_quoted": true}).Mentions("body", "Monday\n\nOn ", "wrote:", "> See the file.").Text("body")
		if strings.Contains(body, "Friday") {
			t.Errorf("the old text stays: %s", body)
		}
		claude.Call("mail_read", args{"id": id, "format": "headers"}).Mentions("body", "In-Reply-To: <offer@example.com>")
	})
	t.Run("a forward its original and files", func(t *testing.T) {
		claude := claude.For(t)
		old := claude.Do("mail_create_draft", args{"forward_id": offer, "to": "bo@example.net", "body": "Look"})
		claude.Do("mail_create_draft", args{"replaces": old.Text("draft.id"), "body": "See"}).
			Want("draft.to", "bo@example.net", "draft.attachments.*.name", "plan.pdf").Mentions("draft.body", "See\n\nBegin forwarded message", "See the file.")
	})
	t.Run("without saving, Mail's own window opens", func(t *testing.T) {
		claude := claude.For(t)
		had := mac.Dump().Int("mail.messages.#")
		claude.Do("mail_create_draft", args{"to": "bo+x@example.net", "subject": "Tea & cake?", "body": "1+1=2\nGrüße &bcc=x@example.net", "save": false}).Want("unsaved", true)
		mac.Dump().Want("mail.messages.#", had, "mail.mailto_windows.0.to", "bo+x@example.net", "mail.mailto_windows.0.bcc", "",
			"mail.mailto_windows.0.subject", "Tea & cake?", "mail.mailto_windows.0.body", "1+1=2\nGrüße &bcc=x@example.net")
		claude.Do("mail_create_draft", args{"reply_to_id": offer, "body": "Yes", "save": false}).Mentions("warnings", "thread")
		mac.Dump().Want("mail.mailto_windows.1.to", "ines@example.com", "mail.mailto_windows.1.subject", "Re: Offer").Mentions("mail.mailto_windows.1.body", "> See the file.")
		claude.Fail(fault.InvalidInput, "mail_create_draft", args{"subject": "Hi", "attachments": "terms.txt", "save": false})
	})
}

func TestAMailboxIsMadeWithItsParents(t *testing.T) {
	_, claude := start(t, files{"mail/iCloud/INBOX/a.eml": eml("a", 9, "Lease", "Hello")})
	create := args{"action": "create_mailbox", "name": "Tax/2026/Receipts"}
	claude.Call("mail_manage", create).Want("changes.*.to", "iCloud/Tax|iCloud/Tax/2026|iCloud/Tax/2026/Receipts")
	claude.Do("mail_manage", create).Want("mailbox.path", "iCloud/Tax/2026/Receipts")
	claude.Do("mail_manage", args{"action": "create_mailbox", "name": "tax/2027/Receipts"}).Want("mailbox.path", "iCloud/Tax/2027/Receipts")
}
