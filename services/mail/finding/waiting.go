package finding

import (
	"context"
	"math"
	"slices"
	"strings"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/list"
	"kairos/shared/tool"
)

// The values of waiting.
const (
	waitingForMe   = "me"
	waitingForThem = "them"
)

// keepWaitingSide leaves the mailboxes in which a message can wait.
func (q *query) keepWaitingSide() {
	switch q.waiting {
	case waitingForMe:
		q.boxes = list.Keep(q.boxes, func(b *mailbox.Mailbox) bool { return !b.HoldsOwnMail() })
	case waitingForThem:
		q.boxes = list.Keep(q.boxes, func(b *mailbox.Mailbox) bool { return b.Role == mailbox.RoleSent })
	}
}

// keepWaiting leaves the hits that are the last word of their conversation, wherever an answer lies.
// Mail's own mark is not enough, since a reply from another device need not set it.
func (s *Finder) keepWaiting(ctx context.Context, v mailbox.View, q query, m *matches) error {
	boxes := list.Keep(v.Boxes(), mailbox.IsEnabledAndDistinct)
	later, err := s.matching(ctx, v, query{boxes: boxes, since: q.since, until: math.MaxInt64, waiting: waitingForThem})
	if err != nil {
		return err
	}
	m.checked = earlier(m.checked, later.checked)
	for _, gap := range later.incomplete {
		if !slices.Contains(m.incomplete, gap) {
			m.incomplete = append(m.incomplete, tool.Gap{What: "answers among " + gap.What, Why: gap.Why})
		}
	}
	// Drafts are left out only now, so that their twins in Gmail's All Mail go with them.
	talks := newConversations(list.Keep(later.hits, func(r *store.Message) bool {
		mayBeOldDraft := r.Box.IsTrashOrJunk && v.IsFromMe(r.Header)
		return !r.Head.Automatic && r.Box.Role != mailbox.RoleDrafts && !mayBeOldDraft
	}))
	m.hits = list.Keep(m.hits, func(r *store.Message) bool {
		if talks.isFollowed(r) || r.Head.Bulk {
			return false
		}
		if q.waiting == waitingForThem {
			return !isOnlyToMe(v, r.Header)
		}
		return !r.Answered && !v.IsFromMe(r.Header)
	})
	return nil
}

func isOnlyToMe(v mailbox.View, head *message.Head) bool {
	return len(list.Keep(slices.Concat(head.To, head.Cc, head.Bcc), func(to message.Address) bool { return !v.IsMine(to) })) == 0
}

// conversations tells which messages have been followed by another.
type conversations struct {
	// followers holds the messages by the Message-IDs that they name as their parents.
	followers map[string][]*store.Message
	// unthreaded holds the replies without such headers, by their topic.
	unthreaded map[string][]*store.Message
}

func newConversations(rows []*store.Message) conversations {
	c := conversations{map[string][]*store.Message{}, map[string][]*store.Message{}}
	for _, r := range rows {
		for _, parent := range r.Header.Parents {
			c.followers[parent] = append(c.followers[parent], r)
		}
		subject := r.Subject.Search()
		if topic := message.Topic(subject); r.Header.Parents == nil && topic != subject {
			c.unthreaded[topic] = append(c.unthreaded[topic], r)
		}
	}
	return c
}

func (c conversations) isFollowed(r *store.Message) bool {
	if slices.ContainsFunc(c.followers[r.Header.MessageID], func(later *store.Message) bool { return !passesOn(later, r) }) {
		return true
	}
	return slices.ContainsFunc(c.unthreaded[message.Topic(r.Subject.Search())], func(reply *store.Message) bool {
		return reply.Date > r.Date && shareAddress(reply.Header.To, r.Header.From) && shareAddress(reply.Header.From, slices.Concat(r.Header.To, r.Header.Cc))
	})
}

// passesOn recognises the user's forward, which has a reply's headers but answers nobody.
func passesOn(later, r *store.Message) bool {
	recipients := slices.Concat(later.Header.To, later.Header.Cc)
	people := slices.Concat(r.Header.From, r.Header.ReplyTo, r.Header.To, r.Header.Cc)
	return later.Box.HoldsOwnMail() && len(recipients) > 0 && !shareAddress(recipients, people)
}

func shareAddress(some, others []message.Address) bool {
	return slices.ContainsFunc(some, func(one message.Address) bool {
		return slices.ContainsFunc(others, func(other message.Address) bool { return strings.EqualFold(one.Address, other.Address) })
	})
}
