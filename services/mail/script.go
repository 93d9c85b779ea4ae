package mail

import (
	"context"
	"embed"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

//go:embed scripts/*.js
var scripts embed.FS

func reading[In, Out any](name string) osa.Script[In, Out] {
	return osa.Read[In, Out](name, osa.From(&scripts, "mailboxes", name))
}

func writing[In any](name string) osa.Script[In, struct{}] {
	return osa.Write[In, struct{}](name, osa.From(&scripts, "mailboxes", name))
}

// unlocked lets other requests run during wait. They can change all that the lock guards.
func (s *service) unlocked(wait func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	wait()
}

// takeTurn waits until no other request runs a script. The lock is not held meanwhile.
func (s *service) takeTurn(ctx context.Context) (release func(), err error) {
	s.unlocked(func() {
		waiting, cancel := context.WithTimeout(ctx, osa.Remaining(ctx))
		defer cancel()
		if s.turn.Take(waiting) != nil {
			err = fault.New(fault.Timeout, "Mail is still busy with an earlier request.").WithFix("Ask again in a moment.")
		}
	})
	return s.turn.Release, err
}

// run runs a script while the turn is held.
func run[In, Out any](ctx context.Context, s *service, script osa.Script[In, Out], in In) (out Out, err error) {
	s.unlocked(func() { out, err = script.Run(ctx, s.app, in) })
	return out, err
}

// ask takes the turn for one script.
func ask[In, Out any](ctx context.Context, s *service, script osa.Script[In, Out], in In) (out Out, err error) {
	release, err := s.takeTurn(ctx)
	if err != nil {
		return out, err
	}
	defer release()
	return run(ctx, s, script, in)
}

// reservingTime keeps time back for a later part of a call, but no more than a quarter.
func reservingTime(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	return index.WithTimeLimit(ctx, osa.Remaining(ctx)-min(spare, osa.Remaining(ctx)/4))
}
