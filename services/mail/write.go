package mail

import (
	"context"
	"errors"
	"slices"

	"kairos/services/mail/index"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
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
	at := messageRef{rowAddress: r.address(), MessageID: r.messageID, Fingerprint: r.fingerprint(), Read: r.read, Flag: noFlag}
	if r.flagged {
		at.Flag = max(0, int(r.facts.Flag))
	}
	return at
}

func (at messageRef) item() string { return itemOf(at.Place, at.Row) }

// find reads the messages that the journal refers to. It has nil for each that is no longer there.
func (s *service) find(ctx context.Context, v view, refs []messageRef) ([]*row, error) {
	rows := make([]*row, len(refs))
	for i, at := range refs {
		if box := v.at(at.Place); box != nil {
			rows[i] = &row{box: box, id: at.Row}
		}
	}
	if err := s.reread(ctx, keep(rows, isPresent)...); err != nil {
		return nil, err
	}
	for i, r := range rows {
		if r != nil && (r.deleted || r.fingerprint() != refs[i].Fingerprint) {
			rows[i] = nil
		}
	}
	return rows, nil
}

func isPresent(r *row) bool { return r != nil }

// findAgain finds a message again that a plan saw.
func (s *service) findAgain(ctx context.Context, v view, at messageRef) (*row, error) {
	rows, err := s.find(ctx, v, []messageRef{at})
	if err != nil {
		return nil, err
	}
	if rows[0] == nil {
		return nil, fault.New(fault.Conflict, "The message has moved or is gone.").WithFix("Search for it again.")
	}
	return rows[0], nil
}

// listIDs reads the mailboxes' ids as they are now.
func (s *service) listIDs(ctx context.Context, boxes []*mailbox) (err error) {
	if len(boxes) == 0 {
		return nil
	}
	places := placesOf(boxes)
	var lists [][]int
	s.unlocked(func() { lists, err = s.index.ListNow(ctx, places) })
	if errors.Is(err, index.ErrNotLoaded) {
		return tooSlowAbout(boxes[0])
	}
	for i, ids := range lists {
		boxes[i].rows = make([]*row, len(ids))
		for at, id := range ids {
			boxes[i].rows[at] = &row{box: boxes[i], id: id}
		}
	}
	return err
}

// highestID divides old rows from new: Mail numbers them in one rising sequence.
func highestID(boxes []*mailbox) (highest int) {
	for _, box := range boxes {
		for _, r := range box.rows {
			highest = max(highest, r.id)
		}
	}
	return highest
}

func need(action access.Action, in *mailbox) access.Need {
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

// mailboxWithRole is an account's mailbox with a role that it must have exactly once.
func (v view) mailboxWithRole(owner *account, role string) (*mailbox, error) {
	boxes := owner.withRole(role)
	title := fault.Term(access.Title(role))
	if len(boxes) == 1 {
		return boxes[0], nil
	}
	failure := fault.New(fault.NotFound, "The account %s has no %s mailbox.", safetext.Quote(v.accountName(owner)), title)
	if len(boxes) > 1 {
		failure = fault.New(fault.Ambiguous, "The account %s has more than one %s mailbox.", safetext.Quote(v.accountName(owner)), title)
	}
	for _, box := range boxes {
		failure.Candidates = append(failure.Candidates, v.path(box))
	}
	return nil, failure.WithFix("Use mail_move, with a path from mail_mailboxes.")
}

// applying gives an Apply the lock and the present layout.
func applying[D, A any](s *service, apply func(context.Context, view, worker.Run[D]) (worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (none worker.Outcome[A], err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		v, err := s.viewOfAll(ctx, run.Now)
		if err != nil {
			return none, err
		}
		return apply(ctx, v, run)
	}
}

// settling gives a Settle the lock and the present layout.
func settling[D, A any](s *service, settle func(context.Context, view, worker.Run[D]) (change.Verdict, worker.Outcome[A], error)) func(context.Context, worker.Run[D]) (change.Verdict, worker.Outcome[A], error) {
	return func(ctx context.Context, run worker.Run[D]) (_ change.Verdict, none worker.Outcome[A], err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		v, err := s.viewOfAll(ctx, run.Now)
		if err != nil {
			return "", none, err
		}
		return settle(ctx, v, run)
	}
}
