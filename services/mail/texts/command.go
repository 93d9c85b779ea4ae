package texts

import (
	"context"
	"errors"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/worker"
)

// Progress is how far the index is from holding the messages since some day.
type Progress struct {
	OnDisk bool `json:"on_disk"`
	// Headers says that all mailboxes are loaded. Until then Messages can grow.
	Headers  bool `json:"headers"`
	Messages int  `json:"messages"`
	// Bodies counts those of them that the index has room for.
	Bodies  int `json:"bodies"`
	Indexed int `json:"indexed"`
	// Unrecognised counts those of Indexed with pictures or scans whose text is still to be read.
	Unrecognised int `json:"unrecognised"`
	// Withheld counts the texts that Mail does not give, and Skipped the mailboxes that it does not.
	Withheld    int `json:"withheld"`
	Skipped     int `json:"skipped"`
	SecondsLeft int `json:"seconds_left"`
}

// Done reports that nothing is left to read.
func (p Progress) Done() bool {
	return p.Headers && p.Indexed+p.Withheld == p.Bodies && p.Unrecognised == 0
}

func (l *Library) progress(since time.Time) Progress {
	l.plan()
	progress := Progress{OnDisk: !l.isInMemory()}
	now := clock.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, r := range l.ordered {
		if r.Date < since.Unix() {
			continue
		}
		progress.Messages++
		if i >= l.room {
			continue
		}
		progress.Bodies++
		switch entry, isWithheld := l.of(r.Row), l.wasWithheld(r.Row, now); {
		case entry != nil:
			progress.Indexed++
			if entry.Unrecognised > 0 && !isWithheld {
				progress.Unrecognised++
			}
		case isWithheld:
			progress.Withheld++
		}
	}
	progress.SecondsLeft = int(l.price.Of(progress.Bodies - progress.Indexed - progress.Withheld + progress.Unrecognised).Seconds())
	return progress
}

// indexRound is how long a round works, so that the command can show progress and be interrupted.
const indexRound = 20 * time.Second

// IndexNow does one round of `kairos index`, which does not rest between its reads.
func (l *Library) IndexNow(ctx context.Context, since time.Time) (Progress, error) {
	ctx = osa.WithScriptTracking(ctx)
	loading, cancel := index.WithTimeLimit(ctx, indexRound)
	defer cancel()
	v, err := l.View(loading, worker.Call{Now: clock.Now()})
	if err != nil {
		return Progress{}, err
	}
	var needs []index.Need
	for _, a := range v.Layout.Accounts {
		for _, box := range list.Keep(a.Boxes, mailbox.IsEnabledAndDistinct) {
			passes := []index.Pass{{Fields: index.Date | index.Sender | index.Subject}}
			needs = append(needs, index.Need{BoxID: box.ID, Life: refresh.Long, Since: store.BeginningOfTime, Passes: passes})
		}
	}
	snapshot, err := l.Load(loading, v, needs)
	if err != nil {
		return Progress{}, err
	}
	isLoaded, skipped := true, 0
	for _, contents := range snapshot.Boxes {
		if errors.Is(contents.Err, index.ErrNotLoaded) {
			isLoaded = false
		} else if contents.Err != nil && !contents.Whole {
			skipped++
		}
	}
	if isLoaded {
		err = l.readWanted(ctx, since)
	}
	progress := l.progress(since)
	progress.Headers = isLoaded
	progress.Skipped = skipped
	return progress, err
}

func (l *Library) readWanted(ctx context.Context, since time.Time) error {
	// It has its own time, or a slow look at the mailboxes would leave none, round after round.
	ctx, cancel := index.WithTimeLimit(ctx, indexRound)
	defer cancel()
	next := l.lacking(since)
	// The script ends well before the round, since one that is cut off leaves Mail busy.
	length := osa.Remaining(ctx) - 2*store.SlowBody
	var err error
	switch {
	case length <= 0:
	case next.unread != nil:
		_, err = l.read(ctx, next.unread, length, false)
	case next.unrecognised != nil:
		_, err = l.read(ctx, next.unrecognised, length, true)
	}
	if index.IsPartial(err) {
		return nil
	}
	return err
}
