package store

import (
	"cmp"
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/shared/list"
)

const (
	// ShownFields is what showing a message that is read takes; fullFields what changing it does.
	ShownFields = index.Marks | index.Date | index.Headers | index.Answered
	fullFields  = ShownFields | index.Flag | index.MessageID
)

// Message is a message as one call sees it.
type Message struct {
	Box *mailbox.Mailbox
	*index.Row
	// Header is set only for a message that is shown or was read from Mail itself.
	Header *message.Head
}

// MessageOf puts a row of the index together with its mailbox.
func MessageOf(box *mailbox.Mailbox, facts *index.Row) *Message {
	r := &Message{Box: box, Row: facts}
	if facts.Head != nil {
		r.Header = &facts.Head.Head
	}
	return r
}

// MessageWithID is a message of which only the id is known.
func MessageWithID(box *mailbox.Mailbox, id int) *Message { return MessageOf(box, &index.Row{ID: id}) }

// markGone leaves the index's own row as it is.
func (r *Message) markGone() {
	r.Row = new(*r.Row)
	r.Deleted = true
}

func (r *Message) IndexRef() index.Ref { return index.Ref{BoxID: r.Box.ID, Row: r.Row} }

func IndexRefs(rows []*Message) (refs []index.Ref) {
	for _, r := range rows {
		refs = append(refs, r.IndexRef())
	}
	return refs
}

// reread reads messages from Mail itself. Those that are gone come back as deleted.
func (s *Store) reread(ctx context.Context, fields index.Field, rows []*Message) error {
	read, err := s.Index.ReadNow(ctx, IndexRefs(rows), fields)
	for i, facts := range read {
		*rows[i] = *MessageOf(rows[i].Box, facts)
	}
	return err
}

func BoxesOf(rows []*Message) (boxes []*mailbox.Mailbox) {
	for _, r := range rows {
		boxes = list.AddNew(boxes, r.Box)
	}
	return boxes
}

func NewestFirst(a, b *Message) int {
	return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID))
}

// WithoutLabelTwins keeps one row of a Gmail message that shows under several labels,
// and All Mail's only if there is no other. The order stays.
func WithoutLabelTwins(rows []*Message) []*Message {
	type key struct {
		account   *mailbox.Account
		id        int
		messageID string
	}
	chosen := map[key]*Message{}
	lost := map[*Message]bool{}
	compete := func(r *Message, k key) {
		if rival := chosen[k]; rival != nil && rival != r && rival.Box.Role != mailbox.RoleAll {
			lost[r] = true
			return
		}
		lost[chosen[k]] = chosen[k] != r
		chosen[k] = r
	}
	labelled := list.Keep(rows, func(r *Message) bool { return r.Box.Account.Gmail && !r.Box.IsTrashOrJunk })
	for _, r := range labelled {
		compete(r, key{account: r.Box.Account, id: r.ID})
	}
	for _, r := range list.Keep(labelled, func(r *Message) bool { return !lost[r] && r.Header != nil && r.Header.MessageID != "" }) {
		compete(r, key{account: r.Box.Account, messageID: r.Header.MessageID})
	}
	return slices.DeleteFunc(rows, func(r *Message) bool { return lost[r] })
}

// RereadInPlace rereads messages, and marks those as deleted that are not in their row's mailbox.
// That takes a check of its own, since Mail finds a message by its id through any mailbox.
func (s *Store) RereadInPlace(ctx context.Context, v mailbox.View, rows []*Message, toChange bool) error {
	if err := s.reread(ctx, fullFields|index.Home, rows); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	uncertain := list.Keep(rows, func(r *Message) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && s.Index.IsLarge(r.Box.ID)
		return !r.Deleted && !harmless && (r.Home == nil || *r.Home != r.Box.ID)
	})
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(BoxesOf(uncertain)))
	for _, r := range uncertain {
		if !listed.Has(r.Box.ID, r.ID) {
			r.markGone()
		}
	}
	return err
}

func (r *Message) livesInAllMail(v mailbox.View) bool {
	home := v.Find(func(b *mailbox.Mailbox) bool { return r.Home != nil && b.ID == *r.Home })
	return home != nil && home.Role == mailbox.RoleAll && home.Account == r.Box.Account
}
