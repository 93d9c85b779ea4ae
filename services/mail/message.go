package mail

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/tool"
)

func newestFirst(a, b *row) int { return cmp.Or(cmp.Compare(b.date, a.date), cmp.Compare(b.id, a.id)) }

var colors = []string{"red", "orange", "yellow", "green", "blue", "purple", "grey"}

func othersText(theirs bool) tool.Origin {
	return tool.Others(theirs, "from", "to", "cc", "bcc", "reply_to", "subject", "snippet", "body", "attachments")
}

// hasOthersText goes by the headers. The user's reply or forward has another's subject and names,
// and anyone's mail can be moved into Sent.
func (v view) hasOthersText(r *row) bool {
	return !r.box.holdsOwnMail() || !v.isFromMe(r.head) || r.head.FollowsAnother()
}

func (v view) show(r *row) result.Message {
	shown := result.Message{
		ID: r.publicID(), From: message.Join(r.head.From), To: message.Strings(r.head.To), Subject: r.head.Subject,
		Account: v.accountName(r.box.account), Mailbox: r.box.place.Path, Unread: !r.read, Flagged: r.flagged,
		Origin: othersText(v.hasOthersText(r)),
	}
	if r.date != 0 {
		shown.Date = dates.Time(time.Unix(r.date, 0).In(v.now.Location()))
	}
	if r.flagged && r.has(index.Flag) && r.facts.Flag >= 0 && int(r.facts.Flag) < len(colors) {
		shown.Color = colors[r.facts.Flag]
	}
	known := r.facts.Known &^ r.facts.Withheld
	if known&index.Headers != 0 {
		shown.Bulk = new(r.facts.Head.Bulk)
	}
	if known&index.Answered != 0 && !r.box.holdsOwnMail() {
		shown.Answered = new(r.facts.Answered)
	}
	if known&index.Files != 0 {
		shown.AttachmentCount = new(len(*r.facts.Files))
	}
	if r.head.MessageID != "" {
		shown.Link = "message://" + url.PathEscape("<"+r.head.MessageID+">")
	}
	return shown
}

// withoutLabelTwins keeps one row of a Gmail message that shows under several labels,
// and All Mail's only if there is no other. The order stays.
func withoutLabelTwins(rows []*row) []*row {
	type key struct {
		account   *account
		id        int
		messageID string
	}
	chosen := map[key]*row{}
	lost := map[*row]bool{}
	for _, keyOf := range []func(*row) key{
		func(r *row) key { return key{account: r.box.account, id: r.id} },
		func(r *row) key {
			if r.head == nil || r.head.MessageID == "" {
				return key{account: r.box.account, id: r.id}
			}
			return key{account: r.box.account, messageID: r.head.MessageID}
		},
	} {
		for _, r := range rows {
			if !r.box.account.gmail || r.box.isTrashOrJunk || lost[r] {
				continue
			}
			switch rival := chosen[keyOf(r)]; {
			case rival == nil || rival == r:
				chosen[keyOf(r)] = r
			case rival.box.role == roleAll:
				chosen[keyOf(r)] = r
				lost[rival] = true
			default:
				lost[r] = true
			}
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool { return lost[r] })
}
