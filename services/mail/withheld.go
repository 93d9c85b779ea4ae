package mail

import (
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
)

// rowFailure names the properties that Mail did not give of one message.
type rowFailure struct {
	// At is the message's position in the answer.
	At      int      `json:"at"`
	Fields  []string `json:"fields"`
	Headers string   `json:"headers"`
}

// fillFromHeaders takes from the headers what they can tell, and notes the rest as withheld.
func (f rowFailure) fillFromHeaders(r *row) {
	head := message.ParseHead(f.Headers)
	for _, name := range f.Fields {
		switch failed := field(1 << slices.Index(fieldNames, name)); {
		case f.Headers == "":
			r.withheld |= failed
		case failed == fieldSender:
			r.sender = fold.Text(message.Join(head.From))
		case failed == fieldSubject:
			r.subject = fold.Text(head.Subject)
		case failed == fieldRecipients:
			r.recipients = fold.Text(strings.Join(message.Strings(slices.Concat(head.To, head.Cc, head.Bcc)), "\n"))
		case failed == fieldMessageID:
			r.messageID = head.MessageID
		default:
			r.withheld |= failed
		}
	}
}

// withheld names the messages that the query could not judge.
func (q query) withheld(v view) (listed []tool.Gap) {
	for _, box := range q.boxes {
		// A message without a date is in every range.
		needed := (q.headerFields(box) | q.laterFields(box)) &^ (fieldDate | fieldDeleted)
		if rows := keep(box.current(), func(r *row) bool { return r.withheld&needed != 0 && !r.deleted && q.inRange(r) }); rows != nil {
			listed = append(listed, tool.Gap{What: count(len(rows), "message") + " in " + v.path(box), Why: "Mail does not give what this search asks about. Mailbox > Rebuild in Mail may help."})
		}
	}
	return listed
}

// unlisted names the accounts of which Mail did not give every mailbox. An empty name stands for all.
func (v view) unlisted(accountName string) (listed []tool.Gap) {
	only, _ := v.account(accountName) // the caller has refused a wrong name
	for _, a := range v.accounts {
		if a.Unlisted && a.Enabled && (accountName == "" || a == only) {
			listed = append(listed, tool.Gap{What: "mailboxes of " + v.accountName(a), Why: "Mail does not list them all. Ask again, or restart Mail."})
		}
	}
	return listed
}
