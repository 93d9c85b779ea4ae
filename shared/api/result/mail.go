package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// Message is a message as lists show it, without its body.
type Message struct {
	ID      string   `json:"id"`
	Date    string   `json:"date,omitempty"`
	From    string   `json:"from"`
	To      []string `json:"to,omitempty"`
	Subject string   `json:"subject"`
	Account string   `json:"account"`
	Mailbox string   `json:"mailbox"`
	Unread  bool     `json:"unread"`
	Flagged bool     `json:"flagged"`
	Color   string   `json:"color,omitempty"`
	// Bulk, Answered and AttachmentCount are given where they are known.
	Bulk            *bool  `json:"bulk,omitempty"`
	Answered        *bool  `json:"answered,omitempty"`
	AttachmentCount *int   `json:"attachment_count,omitempty"`
	Link            string `json:"link,omitempty"`
	rank.Place
	tool.Origin
}

// MessageWithBody is a message with its other headers, its text and its files.
type MessageWithBody struct {
	Message
	Cc      []string `json:"cc,omitempty"`
	Bcc     []string `json:"bcc,omitempty"`
	ReplyTo string   `json:"reply_to,omitempty"`
	Body    *string  `json:"body,omitempty"`
	// Removed names what was left out of Body, such as quoted history.
	Removed     []string            `json:"removed,omitempty"`
	TotalChars  int                 `json:"total_chars,omitempty"`
	HasMore     bool                `json:"has_more,omitempty"`
	NextOffset  int                 `json:"next_offset,omitempty"`
	Note        string              `json:"note,omitempty"`
	Attachments []MessageAttachment `json:"attachments,omitempty"`
}

// MessageAttachment is a file in a message.
type MessageAttachment struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	Type string `json:"type"`
	// NotArrived says that Mail has yet to download it.
	NotArrived bool `json:"not_arrived,omitempty"`
}

// MessageRead is a message with its text, or with that of one of its files.
type MessageRead struct {
	MessageWithBody
	AttachmentRead
}

// MailRead is the result of mail_read.
type MailRead struct {
	tool.Clock
	MessageRead
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
	// Messages is the thread, or the messages of ids. With attachment it has a row for each file.
	Messages []MessageRead `json:"messages,omitempty"`
}

// MailSearch is the result of mail_search.
type MailSearch struct {
	tool.Clock
	// Handle names all matches for a write.
	Handle string           `json:"selection,omitempty"`
	AsOf   string           `json:"as_of"`
	Range  dates.ShownRange `json:"range"`
	// Total is left out where only the newest messages were looked at.
	Total      *int         `json:"total,omitempty"`
	HasMore    bool         `json:"has_more,omitempty"`
	Searched   MailSearched `json:"searched"`
	Incomplete []tool.Gap   `json:"incomplete,omitempty"`
	Note       string       `json:"note,omitempty"`
	// NotSearched names what the search did not look at, and how to get it searched.
	NotSearched []string      `json:"not_searched,omitempty"`
	People      []PersonTaken `json:"people,omitempty"`
	Messages    []Message     `json:"messages"`
	// Near holds the best of the messages that do not match, while Messages leaves room.
	Near []Message `json:"near,omitempty"`
	// Senders takes the place of Messages with group_by. Total then counts them.
	Senders []MailSender `json:"senders,omitzero"`
}

// PersonTaken is the card that a name was taken to mean. The journal stores it with a draft.
type PersonTaken struct {
	// For is the name as it was given.
	For       string   `json:"for"`
	Name      string   `json:"name"`
	Addresses []string `json:"addresses"`
}

// MailSender counts the messages from one address. Bulk and Unsubscribe are those of the latest.
type MailSender struct {
	From        string `json:"from"`
	Count       int    `json:"count"`
	Unread      int    `json:"unread"`
	Latest      string `json:"latest"`
	Bulk        *bool  `json:"bulk,omitempty"`
	Unsubscribe string `json:"unsubscribe,omitempty"`
	tool.Origin
}

// MailSearched says how much mail a search covered.
type MailSearched struct {
	Accounts  []string            `json:"accounts"`
	Mailboxes int                 `json:"mailboxes"`
	Messages  int                 `json:"messages"`
	Bodies    *MailBodiesSearched `json:"bodies,omitempty"`
}

// MailBodiesSearched says how far a search of the bodies came.
type MailBodiesSearched struct {
	Searched int `json:"searched"`
	Of       int `json:"of"`
	// Indexed counts those of Searched that the index of texts answered for.
	Indexed int    `json:"indexed,omitempty"`
	BackTo  string `json:"back_to,omitempty"`
}

// Mailboxes is the result of mail_mailboxes.
type Mailboxes struct {
	Accounts   []MailAccount `json:"accounts"`
	Incomplete []tool.Gap    `json:"incomplete,omitempty"`
}

// MailAccount is an account with its mailboxes. On My Mac has no id.
type MailAccount struct {
	ID        string    `json:"id,omitempty"`
	Name      string    `json:"name"`
	Addresses []string  `json:"addresses,omitempty"`
	Enabled   bool      `json:"enabled"`
	Mailboxes []Mailbox `json:"mailboxes"`
}

// Mailbox is a mailbox, with its counts if Mail gave them.
type Mailbox struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Account string `json:"account,omitempty"`
	Role    string `json:"role,omitempty"`
	*MailboxCounts
}

// MailboxCounts says how many messages a mailbox holds.
type MailboxCounts struct {
	Messages int `json:"messages"`
	Unread   int `json:"unread"`
	// Approximate marks Mail's own figures, which Kairos did not count again.
	Approximate bool `json:"approximate,omitempty"`
}

// MailUnread is the result of mail_unread.
type MailUnread struct {
	TotalUnread int        `json:"total_unread"`
	Mailboxes   []Mailbox  `json:"mailboxes"`
	Incomplete  []tool.Gap `json:"incomplete,omitempty"`
}

// MailSettings is the result of mail_settings.
type MailSettings struct {
	Signatures []MailSignature `json:"signatures"`
	Rules      []MailRule      `json:"rules"`
	Incomplete []tool.Gap      `json:"incomplete,omitempty"`
}

// MailSignature is a signature as plain text. The journal stores it with a draft.
type MailSignature struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// MailRule is one of Mail's rules.
type MailRule struct {
	Name       string              `json:"name"`
	Enabled    bool                `json:"enabled"`
	Match      string              `json:"match"`
	Conditions []MailRuleCondition `json:"conditions"`
	Actions    []string            `json:"actions"`
}

// MailRuleCondition is one test that a rule makes of a message.
type MailRuleCondition struct {
	Type       string `json:"type"`
	Header     string `json:"header,omitempty"`
	Qualifier  string `json:"qualifier,omitempty"`
	Expression string `json:"expression,omitempty"`
}

// DraftSaved is the result of mail_create_draft.
type DraftSaved struct {
	tool.Clock
	Draft MessageWithBody `json:"draft"`
	// Sent is always false.
	Sent bool `json:"sent"`
	// Unsaved says that only a window was opened. Draft is then what it was given, and has no id.
	Unsaved bool   `json:"unsaved,omitempty"`
	Note    string `json:"note,omitempty"`
	// Missing names what was asked for and is not in the draft as read back.
	Missing  []string      `json:"missing,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
	Replaced *Message      `json:"replaced,omitempty"`
	People   []PersonTaken `json:"people,omitempty"`
}

// MailFiled is the result of mail_move, mail_archive, mail_trash and mail_mark.
type MailFiled struct {
	tool.Clock
	Messages []Message `json:"messages"`
	Tally
}

// Tally is what became of the items of one write. No shortening cuts it.
type Tally struct {
	Succeeded   int              `json:"succeeded"`
	FailedCount int              `json:"failed_count,omitempty"`
	Failed      []MessageFailure `json:"failed,omitempty"`
}

// Fail adds failures. Those with the same reason stand together, and only the first gives it.
func (t *Tally) Fail(failures ...MessageFailure) {
	var reasons []string
	ids := map[string][]string{}
	reason := ""
	for _, failure := range slices.Concat(t.Failed, failures) {
		if reason = cmp.Or(failure.Reason, reason); ids[reason] == nil {
			reasons = append(reasons, reason)
		}
		ids[reason] = append(ids[reason], failure.ID)
	}
	t.Failed = nil
	for _, reason := range reasons {
		t.Failed = append(t.Failed, MessageFailure{ID: ids[reason][0], Reason: reason, SameForNext: len(ids[reason]) - 1})
		for _, id := range ids[reason][1:] {
			t.Failed = append(t.Failed, MessageFailure{ID: id})
		}
	}
	t.FailedCount = len(t.Failed)
}

// LeftOut words the failures as a preview's warnings, one for each reason.
func (t Tally) LeftOut() (warnings []string) {
	const mostNamed = 50
	for i, failure := range t.Failed {
		if failure.Reason == "" {
			continue
		}
		var ids []string
		for _, same := range t.Failed[i:][:1+failure.SameForNext] {
			ids = append(ids, safetext.Line(same.ID, 100))
		}
		which := strings.Join(ids, ", ") + " are"
		if len(ids) == 1 {
			which = ids[0] + " is"
		} else if len(ids) > mostNamed {
			which = fmt.Sprintf("%d items are", len(ids))
		}
		warnings = append(warnings, which+" left out. "+failure.Reason)
	}
	return warnings
}

// MessageFailure says why one item was not written. The journal stores it too.
type MessageFailure struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty"`
	// SameForNext counts the failures after this one that have its reason.
	SameForNext int `json:"same_for_next,omitempty"`
}

// MailManaged is the result of mail_manage. One field is set.
type MailManaged struct {
	Mailbox   *Mailbox       `json:"mailbox,omitempty"`
	Signature *MailSignature `json:"signature,omitempty"`
	Deleted   *MailSignature `json:"deleted,omitempty"`
}

// AttachmentSaved is the result of mail_save_attachment and notes_save_attachment.
type AttachmentSaved struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	tool.Origin
}
