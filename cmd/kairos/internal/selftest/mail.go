package selftest

import (
	"strings"

	"kairos/shared/api/result"
)

func (t *test) mail() {
	t.check("its prices, and how it names mailboxes", func() string { return t.observe("app", "") })
	if t.report.last().Status == Skipped {
		return
	}
	t.reads("read mailboxes, counts, rules and header columns", read{"mail_mailboxes", `{}`}, read{"mail_unread", `{}`},
		read{"mail_settings", `{}`}, read{"mail_search", `{"since":"yesterday","limit":1}`})
	t.reads("read the recipients of sent mail as a column", read{"mail_search", `{"to":"@","mailbox":"sent","limit":1}`})
	t.trial("which window a pushed message stands for", "outgoing", "")
	t.mailTrials()
	t.check("a draft keeps its text and its id", func() string {
		const body = "Grüße from the self-test."
		draft := as[result.DraftSaved](t.call("mail_create_draft", `{"subject":%q,"body":%q}`, testName, body)).Draft
		if t.found("mail.move", "ignored") {
			t.made = nil // its undo is a move
		}
		want("whether the draft holds its text", strings.Contains(*as[result.MailRead](t.call("mail_read", `{"id":%q}`, draft.ID)).Body, body), true)
		if strings.Contains(*as[result.MailRead](t.call("mail_read", `{"id":%q,"format":"source"}`, draft.ID)).Body, "<blockquote") {
			return "Mail wraps the text as a quotation."
		}
		return "Mail does not wrap the text as a quotation."
	})
	t.skip("creating a mailbox, and signatures", "A mailbox cannot be removed by script, and your signatures are left alone.")
	t.skip("filing received mail", "It would touch your own messages.")
}

// mailTrials uses a draft of its own in place of a received message. The last moves it to the Trash.
func (t *test) mailTrials() {
	hasDraft := t.setUp("a draft takes a file", func() string {
		defer t.putFile()()
		if _, err := t.try("mail_create_draft", `{"subject":%q,"body":"For the trials.","attachments":[%q]}`, testName, testFile); err != nil {
			panic(stopFor("mail_create_draft", err))
		}
		return ""
	})
	if !hasDraft {
		t.skip("the trials on that draft", "There is no draft.")
	} else {
		t.check("where an id is looked for", func() string { return t.observe("by-id", "") })
		t.trial("when a reply takes its text", "reply", "")
		t.trial("what becomes of a forward's files", "forward", "")
		t.trial("whether a script can save an attachment", "save", "")
		t.trial("what a move leaves behind", "move", "")
	}
	t.report.leave("Mail: the drafts “" + testName + "”, in the Trash or else in Drafts")
}
