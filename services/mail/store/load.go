package store

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
)

// Need is the least that a call needs of a mailbox.
func (s *Store) Need(box *mailbox.Mailbox, isNamed bool, passes ...index.Pass) index.Need {
	need := index.Need{BoxID: box.ID, Life: s.usualLife(), Passes: passes}
	if isNamed || box.Role == mailbox.RoleInbox {
		need.Life = refresh.Brief
	}
	return need
}

// Load brings the index up to the needs of a call that began at v.now.
func (s *Store) Load(ctx context.Context, v mailbox.View, needs []index.Need) (index.Snapshot, error) {
	return s.Index.Load(ctx, s.Keeper, index.Want{Needs: needs, Began: v.Now, Fresh: refresh.DemandsOf(ctx).Fresh})
}

// EveryRow gets a field for all messages of the mailboxes, and gives those that are wanted.
func (s *Store) EveryRow(ctx context.Context, v mailbox.View, boxes []*mailbox.Mailbox, missed mailbox.Gaps, fields index.Field, isWanted func(*index.Row) bool) (rows []*Message, err error) {
	var needs []index.Need
	for _, box := range boxes {
		need := s.Need(box, false, index.Pass{Fields: fields})
		need.Since = BeginningOfTime
		needs = append(needs, need)
	}
	snapshot, err := s.Load(ctx, v, needs)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		missed.Add(contents.Err, box)
		for _, facts := range contents.Rows {
			if !facts.Deleted && facts.Has(fields) && isWanted(facts) {
				rows = append(rows, MessageOf(box, facts))
			}
		}
	}
	return rows, err
}

// BeginningOfTime is before every date, in epoch seconds.
const BeginningOfTime = -1 << 40

// among picks these rows, by their ids.
func among(rows []*Message) func(*index.Row) bool {
	ids := map[int]bool{}
	for _, r := range rows {
		ids[r.ID] = true
	}
	return func(r *index.Row) bool { return ids[r.ID] }
}

// Fetch gets what rows of the index lack of these fields, as far as there is time.
func (s *Store) Fetch(ctx context.Context, v mailbox.View, rows []*Message, fields index.Field, missed mailbox.Gaps) error {
	var needs []index.Need
	boxes := BoxesOf(rows)
	for _, box := range boxes {
		need := s.Need(box, false, index.Pass{Fields: fields, Pick: among(rows)})
		need.Newest = 1 // the rows are known
		needs = append(needs, need)
	}
	snapshot, err := s.Load(ctx, v, needs)
	if err != nil {
		return err
	}
	isAsked := among(rows)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		missed.Add(contents.Err, box)
		present := map[int]*index.Row{}
		for _, facts := range list.Keep(contents.Rows, isAsked) {
			present[facts.ID] = facts
		}
		for _, r := range list.Keep(rows, func(r *Message) bool { return r.Box == box }) {
			if facts := present[r.ID]; facts != nil {
				*r = *MessageOf(box, facts)
			} else {
				r.markGone()
			}
		}
	}
	return nil
}

// Invalidate has the next call check these mailboxes, after a write.
func (s *Store) Invalidate(boxes ...*mailbox.Mailbox) {
	for _, box := range boxes {
		s.Index.Touch(box.ID)
		if box.Account.Gmail {
			s.Index.Touch(mailbox.IDs(box.Account.Boxes)...)
		}
	}
}

// ReservingTime keeps time back for a later part of a call, but no more than a quarter.
func ReservingTime(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	return index.WithTimeLimit(ctx, osa.Remaining(ctx)-min(spare, osa.Remaining(ctx)/4))
}

// PageTime is kept back from loading, to read the messages that are shown.
const PageTime = 7 * time.Second
