package store

import (
	"context"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/worker"
)

// Ref is a message as the journal keeps it.
type Ref struct {
	Address
	MessageID   string `json:"message_id"`
	Fingerprint string `json:"fingerprint"`
	Read        bool   `json:"read"`
	// Flag is the colour's index, or NoFlag.
	Flag int `json:"flag"`
}

const NoFlag = -1

func RefOf(r *Message) Ref {
	at := Ref{Address: r.address(), MessageID: r.MessageID, Fingerprint: r.Fingerprint(), Read: r.Read, Flag: NoFlag}
	if r.Flagged {
		at.Flag = max(0, int(r.Flag))
	}
	return at
}

func (at Ref) Item() string { return ItemOf(at.BoxID, at.Row) }

// Find reads the messages that the journal refers to. It has nil for each that is no longer there.
func (s *Store) Find(ctx context.Context, v mailbox.View, refs []Ref) ([]*Message, error) {
	return s.find(v, refs, func(rows []*Message) error { return s.reread(ctx, fullFields, rows) })
}

// Find is Store.Find at a glance.
func (g *Glance) Find(ctx context.Context, v mailbox.View, refs []Ref, marks index.Field) ([]*Message, error) {
	return g.find(v, refs, func(rows []*Message) error { return g.Read(ctx, rows, marks) })
}

func (s *Store) find(v mailbox.View, refs []Ref, read func([]*Message) error) ([]*Message, error) {
	rows := make([]*Message, len(refs))
	for i, at := range refs {
		if box := v.At(at.BoxID); box != nil {
			rows[i] = MessageOf(box, &index.Row{ID: at.Row, MessageID: at.MessageID})
		}
	}
	if err := read(list.Keep(rows, IsPresent)); err != nil {
		return nil, err
	}
	for i, r := range rows {
		if r != nil && (r.Deleted || r.Fingerprint() != refs[i].Fingerprint) {
			rows[i] = nil
		}
	}
	return rows, nil
}

func IsPresent(r *Message) bool { return r != nil }

// FindWithContent finds a message again that planning saw, and reads it whole unless sourceBytes is 0.
func (s *Store) FindWithContent(ctx context.Context, v mailbox.View, at Ref, sourceBytes int) (r *Message, c Content, err error) {
	rows, err := s.Find(ctx, v, []Ref{at})
	switch {
	case err != nil:
		return nil, c, err
	case rows[0] == nil:
		return nil, c, fault.New(fault.Conflict, "The message has moved or is gone.").WithFix("Search for it again.")
	case sourceBytes > 0:
		c, err = s.WholeContent(ctx, rows[0], sourceBytes)
	}
	return rows[0], c, err
}

// ReadListed reads the messages of these mailboxes that are wanted.
func (s *Store) ReadListed(ctx context.Context, listed index.Listing, boxes []*mailbox.Mailbox, isWanted func(*mailbox.Mailbox, int) bool) ([]*Message, error) {
	rows := Listed(listed, boxes, isWanted)
	return rows, s.reread(ctx, fullFields, rows)
}

// Listed gives the messages of these mailboxes that are wanted, unread.
func Listed(listed index.Listing, boxes []*mailbox.Mailbox, isWanted func(*mailbox.Mailbox, int) bool) (rows []*Message) {
	for _, box := range boxes {
		for _, id := range listed[box.ID] {
			if isWanted(box, id) {
				rows = append(rows, MessageWithID(box, id))
			}
		}
	}
	return rows
}

// RightTo is the right that an action on a mailbox takes.
func RightTo(action access.Action, in *mailbox.Mailbox) access.Need {
	return access.Need{Action: action, Collection: in.Account.Collection()}
}

// Applying gives an Apply the present layout.
func Applying[D, A any](s *Store, apply func(context.Context, mailbox.View, worker.Run[D]) (worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (none worker.Outcome[A], err error) {
		v, err := s.ViewOfAll(ctx, run.Now)
		if err != nil {
			return none, err
		}
		return apply(ctx, v, run)
	}
}

// Settling gives a Settle the present layout.
func Settling[D, A any](s *Store, settle func(context.Context, mailbox.View, worker.Run[D]) (change.Verdict, worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (change.Verdict, worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (_ change.Verdict, none worker.Outcome[A], err error) {
		v, err := s.ViewOfAll(ctx, run.Now)
		if err != nil {
			return "", none, err
		}
		return settle(ctx, v, run)
	}
}
