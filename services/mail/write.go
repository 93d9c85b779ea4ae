package mail

import (
	"context"
	"errors"
	"slices"

	"kairos/services/mail/index"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/worker"
)

// messageRef is a message as the journal keeps it.
type messageRef struct {
	rowAddress
	MessageID   string `json:"message_id"`
	Fingerprint string `json:"fingerprint"`
	Read        bool   `json:"read"`
	// Flag is the colour's index, or noFlag.
	Flag int `json:"flag"`
}

const noFlag = -1

func refOf(r *row) messageRef {
	at := messageRef{rowAddress: r.address(), MessageID: r.MessageID, Fingerprint: r.fingerprint(), Read: r.Read, Flag: noFlag}
	if r.Flagged {
		at.Flag = max(0, int(r.Flag))
	}
	return at
}

func (at messageRef) item() string { return itemOf(at.BoxID, at.Row) }

// find reads the messages that the journal refers to. It has nil for each that is no longer there.
func (s *store) find(ctx context.Context, v view, refs []messageRef) ([]*row, error) {
	rows := make([]*row, len(refs))
	for i, at := range refs {
		if box := v.at(at.BoxID); box != nil {
			rows[i] = unreadRow(box, at.Row)
		}
	}
	if err := s.reread(ctx, keep(rows, isPresent)...); err != nil {
		return nil, err
	}
	for i, r := range rows {
		if r != nil && (r.Deleted || r.fingerprint() != refs[i].Fingerprint) {
			rows[i] = nil
		}
	}
	return rows, nil
}

func isPresent(r *row) bool { return r != nil }

// findAgain finds a message again that a plan saw.
func (s *store) findAgain(ctx context.Context, v view, at messageRef) (*row, error) {
	rows, err := s.find(ctx, v, []messageRef{at})
	if err != nil {
		return nil, err
	}
	if rows[0] == nil {
		return nil, fault.New(fault.Conflict, "The message has moved or is gone.").WithFix("Search for it again.")
	}
	return rows[0], nil
}

// listing holds the ids of some mailboxes' messages.
type listing map[*mailbox][]int

// listIDs reads the mailboxes' ids as they are now.
func (s *store) listIDs(ctx context.Context, boxes []*mailbox) (listing, error) {
	if len(boxes) == 0 {
		return nil, nil
	}
	lists, err := s.index.ListNow(ctx, idsOf(boxes))
	if errors.Is(err, index.ErrNotLoaded) {
		return nil, tooSlowAbout(boxes[0])
	}
	listed := listing{}
	for i, ids := range lists {
		listed[boxes[i]] = ids
	}
	return listed, err
}

// has reports whether the mailbox lists the id.
func (l listing) has(box *mailbox, id int) bool { return slices.Contains(l[box], id) }

// highest divides old messages from new: Mail numbers them in one rising sequence.
func (l listing) highest() (highest int) {
	for _, ids := range l {
		highest = slices.Max(append([]int{highest}, ids...))
	}
	return highest
}

// readListed reads the messages of these mailboxes that are wanted.
func (s *store) readListed(ctx context.Context, listed listing, boxes []*mailbox, isWanted func(*mailbox, int) bool) (rows []*row, err error) {
	for _, box := range boxes {
		for _, id := range listed[box] {
			if isWanted(box, id) {
				rows = append(rows, unreadRow(box, id))
			}
		}
	}
	return rows, s.reread(ctx, rows...)
}

// rightTo is the right that an action on a mailbox takes.
func rightTo(action access.Action, in *mailbox) access.Need {
	return access.Need{Action: action, Collection: in.account.collection()}
}

func withNeeds(needs []access.Need, more ...access.Need) []access.Need {
	for _, n := range more {
		if !slices.ContainsFunc(needs, func(known access.Need) bool {
			return known.Action == n.Action && known.Collection.ID == n.Collection.ID
		}) {
			needs = append(needs, n)
		}
	}
	return needs
}

// applying gives an Apply the present layout.
func applying[D, A any](s *store, apply func(context.Context, view, worker.Run[D]) (worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (none worker.Outcome[A], err error) {
		v, err := s.viewOfAll(ctx, run.Now)
		if err != nil {
			return none, err
		}
		return apply(ctx, v, run)
	}
}

// settling gives a Settle the present layout.
func settling[D, A any](s *store, settle func(context.Context, view, worker.Run[D]) (change.Verdict, worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (change.Verdict, worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (_ change.Verdict, none worker.Outcome[A], err error) {
		v, err := s.viewOfAll(ctx, run.Now)
		if err != nil {
			return "", none, err
		}
		return settle(ctx, v, run)
	}
}
