package mail

import (
	"embed"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/worker/probe"
)

//go:embed scripts/*.js
var scripts embed.FS

// SelfTest is what `kairos selftest` tries in this app.
var SelfTest = probe.Suite{Run: selfTest, Doubts: map[string]string{
	"mail.attachment-save": probe.Unanswered,
	"mail.by-id":           probe.Unanswered,
	"mail.columns":         "It needs an inbox of 2,000 messages.",
	"mail.forward-body":    "It needs a forward whose files show and whose text can be set.",
	"mail.forward-files":   probe.Unanswered,
	"mail.gmail-move":      "It would move your own messages.",
	"mail.headers":         "It needs received mail with 8-bit headers, which a script cannot make.",
	"mail.labels":          "It needs a Gmail account with a label.",
	"mail.move":            probe.Unanswered,
	"mail.new-mailbox":     "A mailbox cannot be removed by script.",
	"mail.outbox-name":     probe.Unanswered,
	"mail.outgoing":        probe.Unanswered,
	"mail.paths":           probe.Unanswered,
	"mail.reply-body":      probe.Unanswered,
	"mail.taken-name":      "A mailbox cannot be removed by script.",
}}

func selfTest(t *probe.Test) {
	t.Check("its prices, and how it names mailboxes", func() string { return t.Observe("app", "") })
	if t.Findings[len(t.Findings)-1].Status == probe.Skipped {
		return
	}
	t.Check("whether Gmail's labels answer to their names", func() string { return t.Observe("labels", "") })
	t.Reads("read mailboxes, counts, rules and header columns", probe.Read{Tool: "mail_mailboxes", Arguments: `{}`}, probe.Read{Tool: "mail_unread", Arguments: `{}`},
		probe.Read{Tool: "mail_settings", Arguments: `{}`}, probe.Read{Tool: "mail_search", Arguments: `{"since":"yesterday","limit":1}`})
	t.Reads("read the recipients of sent mail as a column", probe.Read{Tool: "mail_search", Arguments: `{"to":"@","mailbox":"sent","limit":1}`})
	t.Trial("which window a pushed message stands for", "outgoing", "")
	mailTrials(t)
	t.Check("a draft keeps its text and its id", func() string {
		const body = "Grüße from the self-test."
		draft := probe.As[result.DraftSaved](t.Call("mail_create_draft", `{"subject":%q,"body":%q}`, access.TestName, body)).Draft
		if t.Found("mail.move", "ignored") {
			t.Forget() // its undo is a move
		}
		probe.Want("whether the draft holds its text", strings.Contains(*probe.As[result.MailRead](t.Call("mail_read", `{"id":%q}`, draft.ID)).Body, body), true)
		if strings.Contains(*probe.As[result.MailRead](t.Call("mail_read", `{"id":%q,"format":"source"}`, draft.ID)).Body, "<blockquote") {
			return "Mail wraps the text as a quotation."
		}
		return "Mail does not wrap the text as a quotation."
	})
	t.Skip("creating a mailbox, and signatures", "A mailbox cannot be removed by script, and your signatures are left alone.")
	t.Skip("filing received mail", "It would touch your own messages.")
}

// mailTrials uses a draft of its own in place of a received message. The last moves it to the Trash.
func mailTrials(t *probe.Test) {
	hasDraft := t.SetUp("a draft takes a file", func() string {
		defer t.PutFile()()
		_, err := t.Try("mail_create_draft", `{"subject":%q,"body":"For the trials.","attachments":[%q]}`, access.TestName, probe.File)
		probe.Must("mail_create_draft", err)
		return ""
	})
	if !hasDraft {
		t.Skip("the trials on that draft", "There is no draft.")
	} else {
		t.Check("where an id is looked for", func() string { return t.Observe("by-id", "") })
		t.Trial("when a reply takes its text", "reply", "")
		t.Trial("what becomes of a forward's files", "forward", "")
		t.Trial("whether a script can save an attachment", "save", "")
		t.Trial("what a move leaves behind", "move", "")
	}
	t.Leave("Mail: the drafts “" + access.TestName + "”, in the Trash or else in Drafts")
}
