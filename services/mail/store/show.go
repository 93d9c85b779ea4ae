package store

import (
	"net/url"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/shared/api/result"
	"kairos/shared/tool"
)

var Colors = []string{"red", "orange", "yellow", "green", "blue", "purple", "grey"}

func OthersText(theirs bool) tool.Origin {
	return tool.Others(theirs, "from", "to", "cc", "bcc", "reply_to", "subject", "snippet", "body", "attachments")
}

// HasOthersText goes by the headers. The user's reply or forward has another's subject and names,
// and anyone's mail can be moved into Sent.
func (r *Message) HasOthersText(v mailbox.View) bool {
	return !r.Box.HoldsOwnMail() || !v.IsFromMe(r.Header) || r.Header.FollowsAnother()
}

func Show(v mailbox.View, r *Message) result.Message {
	shown := result.Message{
		ID: r.PublicID(), From: message.Join(r.Header.From), To: message.Strings(r.Header.To), Subject: r.Header.Subject,
		Account: v.AccountName(r.Box.Account), Mailbox: r.Box.ID.Path, Unread: !r.Read, Flagged: r.Flagged,
		Origin: OthersText(r.HasOthersText(v)),
	}
	if r.Date != 0 {
		shown.Date = v.Date(r.Date)
	}
	if r.Flagged && r.Has(index.Flag) && r.Flag >= 0 && int(r.Flag) < len(Colors) {
		shown.Color = Colors[r.Flag]
	}
	known := r.Known &^ r.Withheld
	if known&index.Headers != 0 {
		shown.Bulk = new(r.Head.Bulk)
	}
	if known&index.Answered != 0 && !r.Box.HoldsOwnMail() {
		shown.Answered = new(r.Answered)
	}
	if known&index.Headers != 0 && r.Head.Plain {
		shown.AttachmentCount = new(0)
	}
	if r.Header.MessageID != "" {
		shown.Link = Link(r.Header.MessageID)
	}
	return shown
}

// Link leads to the message with a Message-ID, wherever it lies.
func Link(messageID string) string { return "message://" + url.PathEscape("<"+messageID+">") }
