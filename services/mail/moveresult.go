package mail

import (
	"context"
	"slices"

	"kairos/services/mail/index"
)

// moveResult is what became of one message of a filing, as read back from Mail.
type moveResult struct {
	// Now is the moved message, the copy, or the original if it stayed. It is nil if there is no trace of it.
	Now *messageRef `json:"now,omitempty"`
	// Arrived says that Now is in the destination; Stayed that a move left the original too.
	Arrived bool `json:"arrived,omitempty"`
	Stayed  bool `json:"stayed,omitempty"`

	row *row
}

// changedAnything reports that the step changed anything.
func (m moveResult) changedAnything(st step) bool {
	if m.Now == nil {
		return false
	}
	leftSource := !m.Stayed && !st.Copy
	// A message that had the destination's label already has moved only if it left its mailbox.
	wasMoved := m.Arrived && (!st.Labelled || leftSource)
	wasMarked := st.Read != nil && m.Now.Read == *st.Read
	wasFlagged := st.Flag != nil && m.Now.Flag == *st.Flag
	return wasMoved || wasMarked || wasFlagged
}

// moved reports that the message is in the destination, and that a move left no original behind.
func (m moveResult) moved() bool { return m.Arrived && !m.Stayed }

// isInPlace reports that the message is where the step wants it.
func (m moveResult) isInPlace(st step) bool {
	return m.Now != nil && (st.To == nil || m.moved())
}

func (m moveResult) lacksMarks(st step) bool {
	lacksRead := st.Read != nil && m.Now.Read != *st.Read
	lacksFlag := st.Flag != nil && m.Now.Flag != *st.Flag
	return lacksRead || lacksFlag
}

// shortfall says how the step fell short, if it did.
func (m moveResult) shortfall(st step) string {
	switch {
	case m.Now == nil:
		return "It has left its mailbox, and does not show in another yet. Search for it in a moment."
	case m.Stayed && m.changedAnything(st):
		return "Mail put it into the other mailbox, but left it in this one too. Gmail does that."
	case !m.isInPlace(st):
		return "Mail accepted the command, but the message is where it was."
	case m.lacksMarks(st):
		return "Mail did not keep the read state or flag."
	}
	return ""
}

// readBackMoves reads back where each message is. taken lists rows that other changes made.
func (s *service) readBackMoves(ctx context.Context, v view, f filing, taken []string) ([]moveResult, error) {
	originals, err := s.find(ctx, v, f.refs())
	if err != nil {
		return nil, err
	}
	destinations := f.destinations(v)
	listed := slices.Clone(destinations)
	for i, st := range f.Steps {
		// byId may find a row outside its mailbox, so only the ids show that a message stayed.
		if r := originals[i]; r != nil && st.isMove() && !slices.Contains(listed, r.box) {
			listed = append(listed, r.box)
		}
		if source := v.at(st.Before.Place); source != nil {
			s.invalidate(source)
		}
	}
	s.invalidate(destinations...)
	if err := s.listIDs(ctx, listed); err != nil {
		return nil, err
	}
	var arrivals []*row
	for _, box := range destinations {
		arrivals = append(arrivals, keep(box.rows, func(r *row) bool {
			relabelled := slices.ContainsFunc(f.Steps, func(st step) bool { return st.Before.Row == r.id && st.To != nil && *st.To == box.place })
			isNew := r.id > f.Highest && !slices.Contains(taken, itemOf(box.place, r.id))
			return relabelled || isNew
		})...)
	}
	if err := s.reread(ctx, arrivals...); err != nil {
		return nil, err
	}
	moveResults := make([]moveResult, len(f.Steps))
	for i, st := range f.Steps {
		m := moveResult{row: originals[i]}
		if m.row != nil && st.isMove() && !m.row.box.lists(m.row.id) {
			m.row = nil
		}
		isArrival := func(r *row) bool {
			return st.To != nil && r.box.place == *st.To && !r.deleted && r.fingerprint() == st.Before.Fingerprint
		}
		if at := slices.IndexFunc(arrivals, isArrival); at >= 0 {
			// Mail lists a moved message in its old mailbox for a while, marked as deleted. If it
			// does not say whether the original is so marked, it most likely is.
			stayed := m.row != nil && !st.Copy && m.row.facts.Withheld&index.Deleted == 0
			m = moveResult{row: arrivals[at], Arrived: true, Stayed: stayed}
			arrivals = slices.Delete(arrivals, at, at+1)
		}
		if m.row != nil {
			m.Now = new(refOf(m.row))
		}
		moveResults[i] = m
	}
	return moveResults, nil
}
