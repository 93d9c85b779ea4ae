package mail

import (
	"context"
	"math"
	"slices"
	"strings"

	"kairos/services/mail/message"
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
		q.boxes = keep(q.boxes, func(b *mailbox) bool { return !b.holdsOwnMail() })
	case waitingForThem:
		q.boxes = keep(q.boxes, func(b *mailbox) bool { return b.role == roleSent })
	}
}

// keepWaiting leaves the hits that are the last word of their conversation. Mail's own mark is
// not enough, since a reply from another device need not set it.
func (s *Finder) keepWaiting(ctx context.Context, v view, q query, m *matches) error {
	boxes := keep(v.boxes(), isUsuallySearched)
	later, err := s.matching(ctx, v, query{boxes: boxes, since: q.since, until: math.MaxInt64, bulk: new(false)})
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
	talks := newConversations(keep(later.hits, func(r *row) bool { return r.box.role != roleDrafts }))
	m.hits = keep(m.hits, func(r *row) bool {
		if talks.isFollowed(r) || r.Head.Bulk {
			return false
		}
		if q.waiting == waitingForThem {
			return !isOnlyToMe(v, r.head)
		}
		return !r.Answered && !v.isFromMe(r.head)
	})
	return nil
}

func isOnlyToMe(v view, head *message.Head) bool {
	return len(keep(slices.Concat(head.To, head.Cc, head.Bcc), func(to message.Address) bool { return !v.isMine(to) })) == 0
}

// conversations tells which messages have been followed by another.
type conversations struct {
	// followers holds the messages by the Message-IDs that they name as their parents.
	followers map[string][]*row
	// unthreaded holds the replies without such headers, by their topic.
	unthreaded map[string][]*row
}

func newConversations(rows []*row) conversations {
	c := conversations{map[string][]*row{}, map[string][]*row{}}
	for _, r := range rows {
		for _, parent := range r.head.Parents {
			c.followers[parent] = append(c.followers[parent], r)
		}
		subject := r.Subject.Search()
		if topic := message.Topic(subject); r.head.Parents == nil && topic != subject {
			c.unthreaded[topic] = append(c.unthreaded[topic], r)
		}
	}
	return c
}

func (c conversations) isFollowed(r *row) bool {
	if slices.ContainsFunc(c.followers[r.head.MessageID], func(later *row) bool { return !passesOn(later, r) }) {
		return true
	}
	return slices.ContainsFunc(c.unthreaded[message.Topic(r.Subject.Search())], func(reply *row) bool {
		return reply.Date > r.Date && shareAddress(reply.head.To, r.head.From) && shareAddress(reply.head.From, slices.Concat(r.head.To, r.head.Cc))
	})
}

// passesOn recognises the user's forward, which has a reply's headers but answers nobody.
func passesOn(later, r *row) bool {
	recipients := slices.Concat(later.head.To, later.head.Cc)
	people := slices.Concat(r.head.From, r.head.ReplyTo, r.head.To, r.head.Cc)
	return later.box.holdsOwnMail() && len(recipients) > 0 && !shareAddress(recipients, people)
}

func shareAddress(some, others []message.Address) bool {
	return slices.ContainsFunc(some, func(one message.Address) bool {
		return slices.ContainsFunc(others, func(other message.Address) bool { return strings.EqualFold(one.Address, other.Address) })
	})
}
