package mail

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
)

// need is the least that a call needs of a mailbox.
func (s *store) need(box *mailbox, isNamed bool, passes ...index.Pass) index.Need {
	need := index.Need{BoxID: box.ID, Life: s.usualLife(), Passes: passes}
	if isNamed || box.role == roleInbox {
		need.Life = refresh.Brief
	}
	return need
}

// load brings the index up to the needs of a call that began at v.now.
func (s *store) load(ctx context.Context, v view, needs []index.Need) (index.Snapshot, error) {
	return s.index.Load(ctx, s.keeper, index.Want{Needs: needs, Began: v.now, Fresh: refresh.DemandsOf(ctx).Fresh})
}

// everyRow gets a field for all messages of the mailboxes, and gives those that are wanted.
func (s *store) everyRow(ctx context.Context, v view, boxes []*mailbox, missed gaps, fields index.Field, isWanted func(*index.Row) bool) (rows []*row, err error) {
	var needs []index.Need
	for _, box := range boxes {
		need := s.need(box, false, index.Pass{Fields: fields})
		need.Since = beginningOfTime
		needs = append(needs, need)
	}
	snapshot, err := s.load(ctx, v, needs)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		missed.add(contents.Err, box)
		for _, facts := range contents.Rows {
			if !facts.Deleted && facts.Has(fields) && isWanted(facts) {
				rows = append(rows, rowOf(box, facts))
			}
		}
	}
	return rows, err
}

const beginningOfTime = -1 << 40

// among picks these rows, by their ids.
func among(rows []*row) func(*index.Row) bool {
	ids := map[int]bool{}
	for _, r := range rows {
		ids[r.ID] = true
	}
	return func(r *index.Row) bool { return ids[r.ID] }
}

// fetch gets what rows of the index lack of these fields, as far as there is time.
func (s *store) fetch(ctx context.Context, v view, rows []*row, fields index.Field, missed gaps) error {
	var needs []index.Need
	boxes := boxesOf(rows)
	for _, box := range boxes {
		need := s.need(box, false, index.Pass{Fields: fields, Pick: among(rows)})
		need.Newest = 1 // the rows are known
		needs = append(needs, need)
	}
	snapshot, err := s.load(ctx, v, needs)
	if err != nil {
		return err
	}
	isAsked := among(rows)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		missed.add(contents.Err, box)
		present := map[int]*index.Row{}
		for _, facts := range keep(contents.Rows, isAsked) {
			present[facts.ID] = facts
		}
		for _, r := range keep(rows, func(r *row) bool { return r.box == box }) {
			if facts := present[r.ID]; facts != nil {
				*r = *rowOf(box, facts)
			} else {
				r.markGone()
			}
		}
	}
	return nil
}

// invalidate has the next call check these mailboxes, after a write.
func (s *store) invalidate(boxes ...*mailbox) {
	for _, box := range boxes {
		s.index.Touch(box.ID)
		if box.account.gmail {
			s.index.Touch(idsOf(box.account.boxes)...)
		}
	}
}

// reservingTime keeps time back for a later part of a call, but no more than a quarter.
func reservingTime(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	return index.WithTimeLimit(ctx, osa.Remaining(ctx)-min(spare, osa.Remaining(ctx)/4))
}

// indexRound is how long a round works, so that the command can show progress and be interrupted.
const indexRound = 8 * time.Second

func (s *store) indexNow(ctx context.Context, since time.Time) (index.Progress, error) {
	if progress := s.index.Progress(index.Want{}); !progress.OnDisk {
		return progress, nil
	}
	ctx, cancel := index.WithTimeLimit(osa.WithScriptTracking(ctx), indexRound)
	defer cancel()
	if err := s.ensureLayout(ctx); err != nil {
		return index.Progress{}, err
	}
	want := s.index.Everything(since)
	_, err := s.index.Load(ctx, s.keeper, want)
	return s.index.Progress(want), err
}

// pageTime is kept back from loading, to read the messages that are shown.
const pageTime = 7 * time.Second
