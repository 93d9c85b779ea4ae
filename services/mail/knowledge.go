package mail

import (
	"context"
	"sync/atomic"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/worker"
)

var (
	probeScript  = osa.Read[[]index.ProbeJob, []*index.Probed]("probe", library, osa.From(&scripts, "probe"))
	topScript    = osa.Read[index.TopJob, index.Top]("top", library, osa.From(&scripts, "top"))
	fieldsScript = osa.Read[[]index.Job, []*index.Values]("fields", library, osa.From(&scripts, "fields"))
)

// store is what the worker knows of Mail, and its way to ask for more. It is safe for concurrent use.
type store struct {
	app    *osa.App
	index  *index.Index
	keeper *refresh.Keeper
	layout atomic.Pointer[layout]
}

// newStore touches nothing.
func newStore() *store {
	s := &store{app: osa.NewApp("Mail", "com.apple.mail")}
	s.layout.Store(&layout{})
	s.index = index.New(index.Mail{
		Probe: runner(s, probeScript), Top: runner(s, topScript), Fields: runner(s, fieldsScript),
		Texts: s.texts, Files: s.fileNames, AwaitRest: s.awaitRest,
	}, func() *diskindex.Index { return worker.DiskIndex(app, index.Version) })
	s.keeper = refresh.NewKeeper(refresh.Source{Pieces: s.pieces, Describe: s.index.Describe})
	return s
}

func runner[In, Out any](s *store, script osa.Script[In, Out]) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) { return script.Run(ctx, s.app, in) }
}

// awaitRest is only for calls: the background comes back by itself.
func (s *store) awaitRest(ctx context.Context) {
	if s.app.Resting() > 0 && !osa.IsInBackground(ctx) {
		wire.Progress(ctx, "An account does not answer. Waiting for Mail to recover.")
		s.app.AwaitRest(ctx)
	}
}

// layoutPiece is the list of accounts and mailboxes.
func (s *store) layoutPiece(life time.Duration) refresh.Piece {
	return refresh.Piece{Name: "the list of mailboxes", ReadAt: s.layout.Load().readAt, Life: life, Renew: s.loadLayout}
}

func (s *store) loadLayout(ctx context.Context) error {
	read, err := readLayout(ctx, s.app)
	if err == nil {
		s.index.SetMailboxes(read.forIndex())
		s.layout.Store(read)
	}
	return err
}

// view shows Mail to a read, with a list of mailboxes that may be as old as usualLife allows.
func (s *store) view(ctx context.Context, call worker.Call) (view, error) {
	err := s.ensureLayout(ctx)
	return s.layout.Load().viewFor(call), err
}

// presentView asks Mail for its mailboxes first.
func (s *store) presentView(ctx context.Context, call worker.Call) (view, error) {
	err := s.loadLayout(ctx)
	return s.layout.Load().viewFor(call), err
}

// viewOfAll is the view for carrying out a plan, whose rights the front has checked.
func (s *store) viewOfAll(ctx context.Context, now time.Time) (view, error) {
	err := s.loadLayout(ctx)
	present := s.layout.Load()
	return view{layout: present, accounts: present.accounts, now: now}, err
}

func (s *store) pieces() []refresh.Piece {
	return append([]refresh.Piece{s.layoutPiece(refresh.Usual)}, s.index.Pieces()...)
}

// usualLife is how old a call lets the rest be, besides the inboxes and a mailbox that it names.
func (s *store) usualLife() time.Duration {
	if s.index.IsSmall() {
		return refresh.Brief
	}
	return refresh.Usual
}

// ensureLayout does with an older list while Mail is only slow.
func (s *store) ensureLayout(ctx context.Context) error {
	for _, lag := range s.keeper.Ensure(ctx, func() []refresh.Piece { return []refresh.Piece{s.layoutPiece(s.usualLife())} }) {
		if lag.ReadAt.IsZero() || !index.IsPartial(lag.Err) {
			return lag.Err
		}
	}
	return nil
}
