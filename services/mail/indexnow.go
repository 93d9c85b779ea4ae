package mail

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
)

// OpIndex is one step of `kairos index`. Its input is how far back bodies are to be indexed.
const OpIndex wire.Op[time.Time, index.Progress] = "command-index"

// indexStep is how long a step works, so that the command can show progress and be interrupted.
const indexStep = 8 * time.Second

func (s *service) indexNow(ctx context.Context, since time.Time) (index.Progress, error) {
	if progress := s.index.Progress(index.Want{}); !progress.OnDisk {
		return progress, nil
	}
	ctx, cancel := index.WithTimeLimit(osa.WithScriptTracking(ctx), indexStep)
	defer cancel()
	s.mu.Lock()
	err := s.ensureLayout(ctx)
	s.mu.Unlock()
	if err != nil {
		return index.Progress{}, err
	}
	want := s.index.Everything(since)
	_, err = s.index.Load(ctx, s.keeper, want)
	return s.index.Progress(want), err
}
