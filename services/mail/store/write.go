package store

import (
	"context"
	"errors"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/list"
	"kairos/services/mail/mailbox"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/worker"
)

// Ref is a message as the journal keeps it.
type Ref struct {
	Address
	MessageID   string `json:"message_id"`
	Fingerprint string `json:"fingerprint"`
	Read        bool   `json:"read"`
	// Flag is the colour's index, or noFlag.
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
	rows := make([]*Message, len(refs))
	for i, at := range refs {
		if box := v.At(at.BoxID); box != nil {
			rows[i] = MessageWithID(box, at.Row)
		}
	}
	if err := s.reread(ctx, list.Keep(rows, IsPresent)...); err != nil {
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

// FindAgain finds a message again that a plan saw.
func (s *Store) FindAgain(ctx context.Context, v mailbox.View, at Ref) (*Message, error) {
	rows, err := s.Find(ctx, v, []Ref{at})
	if err != nil {
		return nil, err
	}
	if rows[0] == nil {
		return nil, fault.New(fault.Conflict, "The message has moved or is gone.").WithFix("Search for it again.")
	}
	return rows[0], nil
}

// listing holds the ids of some mailboxes' messages.
type listing map[*mailbox.Mailbox][]int

// ListIDs reads the mailboxes' ids as they are now.
func (s *Store) ListIDs(ctx context.Context, boxes []*mailbox.Mailbox) (listing, error) {
	if len(boxes) == 0 {
		return nil, nil
	}
	lists, err := s.Index.ListNow(ctx, mailbox.IDs(boxes))
	if errors.Is(err, index.ErrNotLoaded) {
		return nil, tooSlowAbout(boxes[0])
	}
	listed := listing{}
	for i, ids := range lists {
		listed[boxes[i]] = ids
	}
	return listed, err
}

// Has reports whether the mailbox lists the id.
func (l listing) Has(box *mailbox.Mailbox, id int) bool { return slices.Contains(l[box], id) }

// Highest divides old messages from new: Mail numbers them in one rising sequence.
func (l listing) Highest() (highest int) {
	for _, ids := range l {
		highest = slices.Max(append([]int{highest}, ids...))
	}
	return highest
}

// ReadListed reads the messages of these mailboxes that are wanted.
func (s *Store) ReadListed(ctx context.Context, listed listing, boxes []*mailbox.Mailbox, isWanted func(*mailbox.Mailbox, int) bool) (rows []*Message, err error) {
	for _, box := range boxes {
		for _, id := range listed[box] {
			if isWanted(box, id) {
				rows = append(rows, MessageWithID(box, id))
			}
		}
	}
	return rows, s.reread(ctx, rows...)
}

// RightTo is the right that an action on a mailbox takes.
func RightTo(action access.Action, in *mailbox.Mailbox) access.Need {
	return access.Need{Action: action, Collection: in.Account.Collection()}
}

func WithNeeds(needs []access.Need, more ...access.Need) []access.Need {
	for _, n := range more {
		if !slices.ContainsFunc(needs, func(known access.Need) bool {
			return known.Action == n.Action && known.Collection.ID == n.Collection.ID
		}) {
			needs = append(needs, n)
		}
	}
	return needs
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
