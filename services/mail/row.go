package mail

import (
	"math/bits"

	"kairos/services/mail/message"
)

// field is a set of the things that can be known of a row.
type field uint16

const (
	fieldDate field = 1 << iota
	fieldSender
	fieldSubject
	fieldRecipients
	fieldMessageID
	fieldRead
	fieldFlagged
	fieldFlag
	fieldDeleted
	fieldHeaders
	fieldHome
)

// fieldNames are as in fields.js.
var fieldNames = []string{"date", "sender", "subject", "recipients", "message_id", "read", "flagged", "flag", "deleted", "headers", "home"}

func (f field) names() []string {
	listed := []string{}
	for i, name := range fieldNames {
		if f&(1<<i) != 0 {
			listed = append(listed, name)
		}
	}
	return listed
}

// reads is how many columns the fields cost. Recipients are two columns of lists, which cost double.
func (f field) reads() int {
	count := bits.OnesCount16(uint16(f))
	if f&fieldRecipients != 0 {
		count += 3
	}
	return count
}

// row is a message in a mailbox, as far as it is known.
type row struct {
	box  *mailbox
	id   int
	date int64
	// sender, subject and recipients are folded for searching.
	sender, subject, recipients string
	messageID                   string
	head                        *message.Head
	// home is the mailbox that the message names as its own.
	home *place
	// withheld are the known fields that Mail failed to give.
	known, withheld field
	flag            int8
	read, flagged   bool
	// indexed is set for a row of the mailbox's index, the only kind that a column can fill.
	indexed bool
	// deleted is set for a row that is gone, and for one that Mail lists only until the server cleans up.
	deleted bool
}

func (r *row) has(fields field) bool { return r.known&fields == fields }
