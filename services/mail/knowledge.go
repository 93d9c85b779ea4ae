package mail

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/worker"
)

var (
	probeScript  = reading[[]index.ProbeJob, []*index.Probed]("probe")
	topScript    = reading[index.TopJob, index.Top]("top")
	fieldsScript = reading[[]index.Job, []*index.Values]("fields")
)

func (s *service) newIndex() *index.Index {
	return index.New(index.Mail{
		Probe: runner(s, probeScript), Top: runner(s, topScript), Fields: runner(s, fieldsScript),
		Texts: s.texts, Files: s.fileNames, AwaitRest: s.awaitRest,
	}, func() *diskindex.Index { return worker.DiskIndex(app, index.Version) })
}

func runner[In, Out any](s *service, script osa.Script[In, Out]) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) { return script.Run(ctx, s.app, in) }
}

// awaitRest is only for calls: the background comes back by itself.
func (s *service) awaitRest(ctx context.Context) {
	if s.app.Resting() > 0 && !osa.IsInBackground(ctx) {
		wire.Progress(ctx, "An account does not answer. Waiting for Mail to recover.")
		s.app.AwaitRest(ctx)
	}
}

// detached gives rows that only serve to address messages.
func detached(refs []index.Ref) (rows []*row) {
	for _, ref := range refs {
		rows = append(rows, rowOf(&mailbox{place: ref.Place}, ref.Row))
	}
	return rows
}

func (s *service) texts(ctx context.Context, refs []index.Ref) ([]*string, error) {
	bodies, err := bodiesScript.Run(ctx, s.app, bodiesOf(detached(refs), 0))
	texts := make([]*string, len(bodies))
	for i, body := range bodies {
		if body.Content != nil {
			texts[i] = new(body.text())
		}
	}
	return texts, err
}

// fileNames reads the sources, since Mail's own list omits files with names beyond ASCII.
func (s *service) fileNames(ctx context.Context, refs []index.Ref) ([]*[]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rows := detached(refs)
	bodies, err := ask(ctx, s, bodiesScript, bodiesOf(rows, mostSourceBytes))
	names := make([]*[]string, len(bodies))
	for i, body := range bodies {
		c, err := s.parse(ctx, rows[i], body)
		if err != nil || c.fragment {
			continue
		}
		listed := []string{}
		for _, file := range c.Attachments {
			listed = append(listed, file.Name)
		}
		names[i] = &listed
	}
	return names, err
}

// layoutPiece is the list of accounts and mailboxes.
func (s *service) layoutPiece(life time.Duration) refresh.Piece {
	s.mu.Lock()
	defer s.mu.Unlock()
	return refresh.Piece{Name: "the list of mailboxes", ReadAt: s.layout.at, Life: life, Renew: func(ctx context.Context) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.loadLayout(ctx)
	}}
}

func (s *service) pieces() []refresh.Piece {
	return append([]refresh.Piece{s.layoutPiece(refresh.Usual)}, s.index.Pieces()...)
}

// usualLife is how old a call lets the rest be, besides the inboxes and a mailbox that it names.
func (s *service) usualLife() time.Duration {
	if s.index.IsSmall() {
		return refresh.Brief
	}
	return refresh.Usual
}

// ensureLayout does with an older list while Mail is only slow.
func (s *service) ensureLayout(ctx context.Context) error {
	var lags []refresh.Lag
	s.unlocked(func() {
		lags = s.keeper.Ensure(ctx, func() []refresh.Piece { return []refresh.Piece{s.layoutPiece(s.usualLife())} })
	})
	for _, lag := range lags {
		if lag.ReadAt.IsZero() || !isPartial(lag.Err) {
			return lag.Err
		}
	}
	return nil
}

// need is the least that a call needs of a mailbox.
func (s *service) need(box *mailbox, isNamed bool, steps ...index.Step) index.Need {
	need := index.Need{Place: box.place, Life: s.usualLife(), Steps: steps}
	if isNamed || box.role == roleInbox {
		need.Life = refresh.Brief
	}
	return need
}

// load brings the index up to the needs of a call that began at v.now.
func (s *service) load(ctx context.Context, v view, needs []index.Need) (snapshot index.Snapshot, err error) {
	want := index.Want{Needs: needs, Began: v.now, Fresh: refresh.DemandsOf(ctx).Fresh}
	s.unlocked(func() { snapshot, err = s.index.Load(ctx, s.keeper, want) })
	return snapshot, err
}

// everyRow gets a field for all messages of the mailboxes, and gives those that are wanted.
func (s *service) everyRow(ctx context.Context, v view, boxes []*mailbox, missed gaps, fields field, isWanted func(*index.Row) bool) (rows []*row, err error) {
	var needs []index.Need
	for _, box := range boxes {
		need := s.need(box, false, index.Step{Fields: fields})
		need.Since = beginningOfTime
		needs = append(needs, need)
	}
	snapshot, err := s.load(ctx, v, needs)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.place]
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
		ids[r.id] = true
	}
	return func(r *index.Row) bool { return ids[r.ID] }
}

// fetch gets what rows of the index lack of these fields, as far as there is time.
func (s *service) fetch(ctx context.Context, v view, rows []*row, fields field, missed gaps) error {
	var needs []index.Need
	boxes := boxesOf(rows)
	for _, box := range boxes {
		need := s.need(box, false, index.Step{Fields: fields, Pick: among(rows)})
		need.Newest = 1 // the rows are known
		needs = append(needs, need)
	}
	snapshot, err := s.load(ctx, v, needs)
	if err != nil {
		return err
	}
	isAsked := among(rows)
	for _, box := range boxes {
		contents := snapshot.Boxes[box.place]
		missed.add(contents.Err, box)
		present := map[int]*index.Row{}
		for _, facts := range keep(contents.Rows, isAsked) {
			present[facts.ID] = facts
		}
		for _, r := range keep(rows, func(r *row) bool { return r.box == box }) {
			if facts := present[r.id]; facts != nil {
				*r = *rowOf(box, facts)
			} else {
				r.deleted = true
			}
		}
	}
	return nil
}

// invalidate has the next call check these mailboxes, after a write.
func (s *service) invalidate(boxes ...*mailbox) {
	for _, box := range boxes {
		s.index.Touch(box.place)
		if box.account.gmail {
			s.index.Touch(placesOf(box.account.boxes)...)
		}
	}
}
