// Package store reads messages, from the index or from Mail itself, and finds them by their ids.
package store

import (
	"context"
	"embed"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/worker"
)

//go:embed scripts/*.js
var scripts embed.FS

var (
	probeScript  = osa.Read[[]index.ProbeJob, []*index.Probed]("probe", mailbox.Library, osa.From(&scripts, "probe"))
	fieldsScript = osa.Read[[]index.Job, []*index.Values]("fields", mailbox.Library, osa.From(&scripts, "fields"))
)

// Store is what the worker knows of Mail, and its way to ask for more. It is safe for concurrent use.
type Store struct {
	App    *osa.App
	Index  *index.Index
	Keeper *refresh.Keeper
	// File holds the index of texts, and on disk also the columns.
	File *diskindex.Index
	// More is further work for the background, which comes after the store's own. It is set before the worker starts.
	More   refresh.Source
	layout atomic.Pointer[mailbox.Layout]
}

// New touches nothing.
func New() *Store {
	s := &Store{App: osa.NewApp("Mail", "com.apple.mail"), File: worker.DiskIndex(mailbox.App, index.Version)}
	s.layout.Store(&mailbox.Layout{})
	s.Index = index.New(index.Mail{
		Probe: runner(s, probeScript), Fields: runner(s, fieldsScript),
		AwaitRest: s.awaitRest,
	}, func() *diskindex.Index { return s.File })
	s.Keeper = refresh.NewKeeper(refresh.Source{Pieces: s.pieces, Describe: s.describe})
	return s
}

func runner[In, Out any](s *Store, script osa.Script[In, Out]) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) { return script.Run(ctx, s.App, in) }
}

// awaitRest is only for calls: the background comes back by itself.
func (s *Store) awaitRest(ctx context.Context) {
	if s.App.Resting() > 0 && !osa.IsInBackground(ctx) {
		wire.Progress(ctx, "An account does not answer. Waiting for Mail to recover.")
		s.App.AwaitRest(ctx)
	}
}

// layoutPiece is the list of accounts and mailboxes.
func (s *Store) layoutPiece(life time.Duration) refresh.Piece {
	return refresh.Piece{Name: "the list of mailboxes", ReadAt: s.layout.Load().ReadAt, Life: life, Renew: func(ctx context.Context) error {
		return s.loadLayout(ctx, s.layout.Load())
	}}
}

func (s *Store) loadLayout(ctx context.Context, earlier *mailbox.Layout) error {
	read, err := mailbox.ReadLayout(ctx, s.App, earlier)
	if err == nil {
		s.Index.SetMailboxes(read.ForIndex())
		s.layout.Store(read)
	}
	return err
}

// View shows Mail to a read, with a list of mailboxes that may be as old as usualLife allows.
func (s *Store) View(ctx context.Context, call worker.Call) (mailbox.View, error) {
	err := s.ensureLayout(ctx)
	return s.layout.Load().ViewFor(call), err
}

// PresentView asks Mail for its mailboxes first.
func (s *Store) PresentView(ctx context.Context, call worker.Call) (mailbox.View, error) {
	err := s.loadLayout(ctx, nil)
	return s.layout.Load().ViewFor(call), err
}

// HeldViewOfAll is ViewOfAll without asking Mail, if the layout that is held has all these mailboxes.
func (s *Store) HeldViewOfAll(ctx context.Context, now time.Time, boxes []index.BoxID) (mailbox.View, error) {
	held := s.layout.Load()
	v := mailbox.View{Layout: held, Accounts: held.Accounts, Now: now}
	if slices.ContainsFunc(boxes, func(id index.BoxID) bool { return v.At(id) == nil }) {
		return s.ViewOfAll(ctx, now)
	}
	return v, nil
}

// ViewOfAll is the view for carrying out an intent, whose rights the front has checked.
func (s *Store) ViewOfAll(ctx context.Context, now time.Time) (mailbox.View, error) {
	err := s.loadLayout(ctx, nil)
	present := s.layout.Load()
	return mailbox.View{Layout: present, Accounts: present.Accounts, Now: now}, err
}

func (s *Store) pieces() []refresh.Piece {
	return slices.Concat([]refresh.Piece{s.layoutPiece(refresh.Usual)}, s.Index.Pieces(), s.More.Pieces())
}

func (s *Store) describe() string {
	return strings.Trim(s.Index.Describe()+"; "+s.More.Describe(), "; ")
}

// Layout is the last that was read. It has no accounts before the first.
func (s *Store) Layout() *mailbox.Layout { return s.layout.Load() }

// usualLife is how old a call lets the rest be, besides the inboxes and a mailbox that it names.
func (s *Store) usualLife() time.Duration {
	if s.Index.IsSmall() {
		return refresh.Brief
	}
	return refresh.Usual
}

// ensureLayout does with an older list while Mail is only slow.
func (s *Store) ensureLayout(ctx context.Context) error {
	for _, lag := range s.Keeper.Ensure(ctx, func() []refresh.Piece { return []refresh.Piece{s.layoutPiece(s.usualLife())} }) {
		if lag.ReadAt.IsZero() || !index.IsPartial(lag.Err) {
			return lag.Err
		}
	}
	return nil
}
