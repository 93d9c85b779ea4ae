package mail

import (
	"context"
	"slices"
)

// landing is what became of one message.
type landing struct {
	// Now is the moved message, the copy, or the original if it stayed. It is nil if there is no trace of it.
	Now *spot `json:"now,omitempty"`
	// Arrived says that Now is in the destination; Stayed that a move left the original too.
	Arrived bool `json:"arrived,omitempty"`
	Stayed  bool `json:"stayed,omitempty"`

	row *row
}

// touched reports that the step changed anything.
func (l landing) touched(st step) bool {
	if l.Now == nil {
		return false
	}
	return l.Arrived && (!st.Labelled || !l.Stayed && !st.Copy) || st.Read != nil && l.Now.Read == *st.Read || st.Flag != nil && l.Now.Flag == *st.Flag
}

func (l landing) placed(st step) bool {
	return l.Now != nil && (st.To == nil || l.Arrived && !l.Stayed)
}

// shortfall says how the step fell short, if it did.
func (l landing) shortfall(st step) string {
	switch {
	case l.Now == nil:
		return "It has left its mailbox, and does not show in another yet. Search for it in a moment."
	case l.Stayed && l.touched(st):
		return "Mail put it into the other mailbox, but left it in this one too. Gmail does that."
	case !l.placed(st):
		return "Mail accepted the command, but the message is where it was."
	case st.Read != nil && l.Now.Read != *st.Read || st.Flag != nil && l.Now.Flag != *st.Flag:
		return "Mail did not keep the read state or flag."
	}
	return ""
}

// observe reads back where each message is. taken lists rows that other changes made.
func (s *service) observe(ctx context.Context, v view, f filing, taken []string) ([]landing, error) {
	originals, err := s.find(ctx, v, f.spots())
	if err != nil {
		return nil, err
	}
	destinations := f.destinations(v)
	listed := slices.Clone(destinations)
	for i, st := range f.Steps {
		// byId may find a row outside its mailbox, so only the ids show that a message stayed.
		if r := originals[i]; r != nil && st.To != nil && !st.Copy && !slices.Contains(listed, r.box) {
			listed = append(listed, r.box)
		}
		if source := v.at(st.Before.Place); source != nil {
			s.changed(source)
			if originals[i] == nil {
				source.strike(st.Before.Row)
			}
		}
	}
	s.changed(destinations...)
	if err := s.listIDs(ctx, listed); err != nil {
		return nil, err
	}
	var arrivals []*row
	for _, box := range destinations {
		arrivals = append(arrivals, keep(box.rows, func(r *row) bool {
			relabelled := slices.ContainsFunc(f.Steps, func(st step) bool { return st.Before.Row == r.id && st.To != nil && *st.To == box.place })
			return relabelled || r.id > f.Highest && !slices.Contains(taken, itemOf(box.place, r.id))
		})...)
	}
	if err := s.look(ctx, arrivals...); err != nil {
		return nil, err
	}
	landings := make([]landing, len(f.Steps))
	for i, st := range f.Steps {
		l := landing{row: originals[i]}
		if l.row != nil && st.To != nil && !st.Copy && !l.row.box.lists(l.row.id) {
			l.row = nil
		}
		if at := slices.IndexFunc(arrivals, func(r *row) bool {
			return st.To != nil && r.box.place == *st.To && !r.deleted && r.fingerprint() == st.Before.Fingerprint
		}); at >= 0 {
			// A row of which Mail does not say whether it is a leftover most likely is one.
			l = landing{row: arrivals[at], Arrived: true, Stayed: l.row != nil && !st.Copy && l.row.withheld&fieldDeleted == 0}
			arrivals = slices.Delete(arrivals, at, at+1)
		}
		if l.row != nil {
			l.Now = new(spotOf(l.row))
		}
		landings[i] = l
	}
	return landings, nil
}

// strike tells the index that a row has become a leftover, which no probe would show.
func (b *mailbox) strike(id int) {
	if at := slices.IndexFunc(b.rows, func(r *row) bool { return r.id == id }); at >= 0 {
		b.rows[at].deleted = true
	}
}
