package mail

import (
	"net/url"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/api/result"
	"kairos/shared/tool"
)

var colors = []string{"red", "orange", "yellow", "green", "blue", "purple", "grey"}

func othersText(theirs bool) tool.Origin {
	return tool.Others(theirs, "from", "to", "cc", "bcc", "reply_to", "subject", "snippet", "body", "attachments")
}

// hasOthersText goes by the headers. The user's reply or forward has another's subject and names,
// and anyone's mail can be moved into Sent.
func (r *row) hasOthersText(v view) bool {
	return !r.box.holdsOwnMail() || !v.isFromMe(r.head) || r.head.FollowsAnother()
}

func show(v view, r *row) result.Message {
	shown := result.Message{
		ID: r.publicID(), From: message.Join(r.head.From), To: message.Strings(r.head.To), Subject: r.head.Subject,
		Account: v.accountName(r.box.account), Mailbox: r.box.ID.Path, Unread: !r.Read, Flagged: r.Flagged,
		Origin: othersText(r.hasOthersText(v)),
	}
	if r.Date != 0 {
		shown.Date = v.date(r.Date)
	}
	if r.Flagged && r.Has(index.Flag) && r.Flag >= 0 && int(r.Flag) < len(colors) {
		shown.Color = colors[r.Flag]
	}
	known := r.Known &^ r.Withheld
	if known&index.Headers != 0 {
		shown.Bulk = new(r.Head.Bulk)
	}
	if known&index.Answered != 0 && !r.box.holdsOwnMail() {
		shown.Answered = new(r.Answered)
	}
	if known&index.Files != 0 {
		shown.AttachmentCount = new(len(*r.Files))
	}
	if r.head.MessageID != "" {
		shown.Link = "message://" + url.PathEscape("<"+r.head.MessageID+">")
	}
	return shown
}
