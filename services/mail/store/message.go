package store

import (
	"cmp"
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/list"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/shared/fault"
	"kairos/shared/text/safetext"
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

// unread is a message of which only the id is known.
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

// readNow reads fields from Mail itself. Messages that are gone come back as deleted.
func (s *Store) readNow(ctx context.Context, rows []*Message, fields index.Field) error {
	for len(rows) > 0 {
		refs := IndexRefs(rows)
		read, err := s.Index.ReadNow(ctx, refs, fields)
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return tooSlowAbout(rows[0].Box)
		}
		var rest []*Message
		for i, r := range rows {
			if facts := read[refs[i]]; facts != nil {
				*r = *MessageOf(r.Box, facts)
			} else {
				rest = append(rest, r)
			}
		}
		rows = rest
	}
	return nil
}

// reread reads messages as they are now.
func (s *Store) reread(ctx context.Context, rows ...*Message) error {
	return s.readNow(ctx, rows, fullFields)
}

func BoxesOf(rows []*Message) (boxes []*mailbox.Mailbox) {
	for _, r := range rows {
		if !slices.Contains(boxes, r.Box) {
			boxes = append(boxes, r.Box)
		}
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
	for _, keyOf := range []func(*Message) key{
		func(r *Message) key { return key{account: r.Box.Account, id: r.ID} },
		func(r *Message) key {
			if r.Header == nil || r.Header.MessageID == "" {
				return key{account: r.Box.Account, id: r.ID}
			}
			return key{account: r.Box.Account, messageID: r.Header.MessageID}
		},
	} {
		for _, r := range rows {
			if !r.Box.Account.Gmail || r.Box.IsTrashOrJunk || lost[r] {
				continue
			}
			switch rival := chosen[keyOf(r)]; {
			case rival == nil || rival == r:
				chosen[keyOf(r)] = r
			case rival.Box.Role == mailbox.RoleAll:
				chosen[keyOf(r)] = r
				lost[rival] = true
			default:
				lost[r] = true
			}
		}
	}
	return slices.DeleteFunc(rows, func(r *Message) bool { return lost[r] })
}

// RereadInPlace rereads messages, and marks those as deleted that are not in their row's mailbox.
// That takes a check of its own, since Mail finds a message by its id through any mailbox.
func (s *Store) RereadInPlace(ctx context.Context, v mailbox.View, rows []*Message, toChange bool) error {
	if err := s.readNow(ctx, rows, fullFields|index.Home); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	uncertain := list.Keep(rows, func(r *Message) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && s.Index.IsLarge(r.Box.ID)
		return !r.Deleted && !harmless && (r.Home == nil || *r.Home != r.Box.ID)
	})
	listed, err := s.ListIDs(ctx, BoxesOf(uncertain))
	for _, r := range uncertain {
		if !listed.Has(r.Box, r.ID) {
			r.markGone()
		}
	}
	return err
}

func (r *Message) livesInAllMail(v mailbox.View) bool {
	if r.Home == nil {
		return false
	}
	home := v.At(*r.Home)
	return home != nil && home.Role == mailbox.RoleAll && home.Account == r.Box.Account
}

func tooSlowAbout(box *mailbox.Mailbox) error {
	return fault.New(fault.Timeout, "Mail did not answer in time about the mailbox %s.", safetext.Quote(box.Name()))
}
