package filing

import (
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
)

// Result is what became of one message of a filing, as read back from Mail.
type Result struct {
	// Now is the moved message, the copy, or the original if it stayed. It is nil if there is no trace of it.
	Now *store.Ref `json:"now,omitempty"`
	// Arrived says that Now is in the destination; Stayed that a move left the original too.
	Arrived bool `json:"arrived,omitempty"`
	Stayed  bool `json:"stayed,omitempty"`
	// PassedOver says that it had changed since it was planned, and so was left alone.
	PassedOver bool `json:"passed_over,omitempty"`

	Row *store.Message `json:"-"`
}

// changedAnything reports that the move changed anything.
func (m Result) changedAnything(mv Move) bool {
	if m.Now == nil || m.PassedOver {
		return false
	}
	leftSource := !m.Stayed && !mv.Copy
	// A message that had the destination's label already has moved only if it left its mailbox.
	wasMoved := m.Arrived && (!mv.Labelled || leftSource)
	wasMarked := mv.Read != nil && m.Now.Read == *mv.Read
	wasFlagged := mv.Flag != nil && m.Now.Flag == *mv.Flag
	return wasMoved || wasMarked || wasFlagged
}

// moved reports that the message is in the destination, and that a move left no original behind.
func (m Result) moved() bool { return m.Arrived && !m.Stayed }

// isInPlace reports that the message is where the move wants it.
func (m Result) isInPlace(mv Move) bool {
	return m.Now != nil && (mv.To == nil || m.moved())
}

func (m Result) lacksMarks(mv Move) bool {
	lacksRead := mv.Read != nil && m.Now.Read != *mv.Read
	lacksFlag := mv.Flag != nil && m.Now.Flag != *mv.Flag
	return lacksRead || lacksFlag
}

// shortfall says how the move fell short, if it did.
func (m Result) shortfall(mv Move) string {
	switch {
	case m.PassedOver:
		return "It was moved or marked since the preview, and so was left alone."
	case m.Now == nil:
		return "It has left its mailbox, and does not show in another yet. Search for it in a moment."
	case m.Stayed && m.changedAnything(mv):
		return "Mail put it into the other mailbox, but left it in this one too. Gmail does that."
	case !m.isInPlace(mv):
		return "Mail accepted the command, but the message is where it was."
	case m.lacksMarks(mv):
		return "Mail did not keep the read state or flag."
	}
	return ""
}

// ReadBackMoves reads back where each message is. taken lists rows that other changes made.
func (s Filer) ReadBackMoves(ctx context.Context, v mailbox.View, f Change, taken []string) ([]Result, error) {
	return s.readBack(ctx, v, f, taken, nil, nil)
}

// readBack reads the messages whole, or with a glance only what decides. newest, if set, stands for the destination's listing.
func (s Filer) readBack(ctx context.Context, v mailbox.View, f Change, taken []string, glance *store.Glance, newest index.Listing) (_ []Result, err error) {
	var originals, arrivals []*store.Message
	if glance != nil {
		originals, err = glance.Find(ctx, v, f.refs(), f.marks())
	} else {
		originals, err = s.Find(ctx, v, f.refs())
	}
	if err != nil {
		return nil, err
	}
	destinations := f.destinations(v)
	var touched []*mailbox.Mailbox
	if newest == nil {
		touched = slices.Clone(destinations)
	}
	for i, mv := range f.Moves {
		// byId may find a row outside its mailbox, so only the ids show that a message stayed.
		if r := originals[i]; r != nil && mv.isMove() && !slices.Contains(touched, r.Box) {
			touched = append(touched, r.Box)
		}
		if source := v.At(mv.Before.BoxID); source != nil {
			s.Invalidate(source)
		}
	}
	s.Invalidate(destinations...)
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(touched))
	if err != nil {
		return nil, err
	}
	for at, ids := range newest {
		if listed[at] == nil {
			listed[at] = ids
		}
	}
	mayHaveArrived := func(box *mailbox.Mailbox, id int) bool {
		relabelled := slices.ContainsFunc(f.Moves, func(mv Move) bool { return mv.Before.Row == id && mv.To != nil && *mv.To == box.ID })
		isNew := id > f.Highest && !slices.Contains(taken, store.ItemOf(box.ID, id))
		return relabelled || isNew
	}
	if glance != nil {
		arrivals = store.Listed(listed, destinations, mayHaveArrived)
		err = glance.Read(ctx, arrivals, f.marks())
		s.Index.Inherit(store.IndexRefs(arrivals))
	} else {
		arrivals, err = s.ReadListed(ctx, listed, destinations, mayHaveArrived)
	}
	if err != nil {
		return nil, err
	}
	moveResults := make([]Result, len(f.Moves))
	for i, mv := range f.Moves {
		m := Result{Row: originals[i]}
		if m.Row != nil && mv.isMove() && !listed.Has(m.Row.Box.ID, m.Row.ID) {
			m.Row = nil
		}
		isArrival := func(r *store.Message) bool {
			return mv.To != nil && r.Box.ID == *mv.To && !r.Deleted && r.Fingerprint() == mv.Before.Fingerprint
		}
		if at := slices.IndexFunc(arrivals, isArrival); at >= 0 {
			// Mail lists a moved message in its old mailbox for a while, marked as deleted. If it
			// does not say whether the original is so marked, it most likely is.
			stayed := m.Row != nil && !mv.Copy && m.Row.Withheld&index.Deleted == 0
			m = Result{Row: arrivals[at], Arrived: true, Stayed: stayed}
			arrivals = slices.Delete(arrivals, at, at+1)
		}
		if m.Row != nil {
			m.Now = new(store.RefOf(m.Row))
		}
		moveResults[i] = m
	}
	return moveResults, nil
}
