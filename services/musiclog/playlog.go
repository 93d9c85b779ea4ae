package musiclog

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robfig/cron/v3"

	"kairos/shared/api/music"
	"kairos/shared/fault"
	"kairos/shared/storage/database"
)

//go:embed schema/*.sql
var migrations embed.FS

// playLog is the history, with what it needs from outside.
type playLog struct {
	folder  string
	db      *database.DB
	now     func() time.Time
	library func(context.Context, music.Request) (music.Library, error)

	// mu is held for a whole snapshot, and guards ledger and tried.
	mu     sync.Mutex
	ledger *ledger
	// tried is when a scheduled snapshot last failed for a reason that a minute does not mend.
	tried     time.Time
	lastCheck atomic.Int64
	// failure is why the last try at a snapshot failed.
	failure atomic.Pointer[fault.Error]
	// importedInto and ledgerOf say of which opening of the file each holds: see database.Openings.
	importedInto atomic.Int64
	ledgerOf     int64
}

func openLog(folder string, now func() time.Time, read func(context.Context, music.Request) (music.Library, error)) *playLog {
	return &playLog{folder: folder, db: database.New(filepath.Join(folder, "playlog.db"), migrations), now: now, library: read}
}

// wasNeverUsed lets the calls that everyone makes leave the database uncreated and out of memory.
// It looks for the folder, since Kairos 1.0's files may lie there to be imported.
func (p *playLog) wasNeverUsed() bool {
	_, err := os.Stat(p.folder)
	return errors.Is(err, fs.ErrNotExist)
}

// do runs work in a transaction, once Kairos 1.0's history is in.
func (p *playLog) do(ctx context.Context, work func(*sql.Tx) error) error {
	if opening := p.db.Openings(); opening == 0 || opening != p.importedInto.Load() {
		if err := p.db.Do(ctx, func(tx *sql.Tx) error { return importOld(tx, p.folder, p.now().Location()) }); err != nil {
			return err
		}
		p.importedInto.Store(p.db.Openings())
	}
	return p.db.Do(ctx, work)
}

// Outcome says what an attempt at a snapshot did.
type Outcome struct {
	Taken   bool   `json:"taken"`
	Plays   int    `json:"plays"`
	Tracks  int    `json:"tracks,omitempty"`
	Message string `json:"message"`
}

// sameHour goes by the local hour, which in some zones starts at half past in UTC.
func sameHour(a, b time.Time) bool {
	a = a.In(b.Location())
	return a.Hour() == b.Hour() && b.Sub(a).Abs() < time.Hour
}

// snapshot takes one if the wall clock says that it is due, or with force.
func (p *playLog) snapshot(ctx context.Context, force, scheduled bool) (Outcome, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var last time.Time
	if err := p.do(ctx, func(tx *sql.Tx) (err error) { last, err = lastSnapshot(tx); return err }); err != nil {
		return Outcome{}, err
	}
	now := p.now()
	triedThisHour := scheduled && sameHour(p.tried, now)
	isDue := !sameHour(last, now) && !triedThisHour
	if !force && !isDue {
		return Outcome{Message: "No snapshot is due before the next full hour."}, nil
	}
	p.lastCheck.Store(now.Unix())
	outcome, retrySoon, err := p.take(ctx, last, now, scheduled)
	if !retrySoon {
		p.tried = now
	}
	p.failure.Store(nil)
	if err != nil {
		p.failure.Store(fault.From(err))
	}
	return outcome, err
}

// mayWait lets a snapshot give way to the user for a while, since Music keeps counting meanwhile.
// The day's first does not wait: it tells the days apart.
func mayWait(last, now time.Time) bool {
	const longestWait = 3 * time.Hour
	return sameDay(last, now) && now.Sub(last) < longestWait
}

func sameDay(a, b time.Time) bool { return dayNumber(a.In(b.Location())) == dayNumber(b) }

// take reads the library and records it. retrySoon says that a try in a minute may do better.
func (p *playLog) take(ctx context.Context, last, now time.Time, scheduled bool) (outcome Outcome, retrySoon bool, err error) {
	library, err := p.library(ctx, music.Request{GivesWay: scheduled && mayWait(last, now)})
	if library.GaveWay {
		return Outcome{Message: "Music is in use."}, true, nil
	}
	if fault.Is(err, fault.AppNotRunning) {
		// The day's first snapshot comes as soon as Music is open.
		return Outcome{Message: "Music is closed, and Kairos does not open it."}, !sameDay(last, now), nil
	}
	if err != nil {
		return Outcome{}, fault.Is(err, fault.Unavailable, fault.Conflict), err
	}
	err = p.do(context.WithoutCancel(ctx), func(tx *sql.Tx) (err error) {
		if opening := p.db.Openings(); opening != p.ledgerOf {
			p.ledger = nil
			p.ledgerOf = opening
		}
		outcome, err = p.accept(tx, library.Tracks, p.now())
		return err
	})
	if err != nil {
		p.ledger = nil // it is ahead of the file
		return Outcome{}, false, err
	}
	mayBeLoading := len(library.Tracks) > 0 || last.IsZero()
	waitingMayHelp := mayBeLoading && !last.After(now)
	return outcome, outcome.Taken || waitingMayHelp, nil
}

// accept records a read, unless it looks like a library that is still loading.
func (p *playLog) accept(tx *sql.Tx, read []music.Track, now time.Time) (outcome Outcome, err error) {
	if p.ledger == nil {
		if p.ledger, err = loadLedger(tx); err != nil {
			return outcome, err
		}
	}
	rejected, err := fact(tx, factShrunk)
	if err != nil {
		return outcome, err
	}
	removed, had := p.ledger.missing(read)
	// A last snapshot days ahead comes from a wrong clock, and must not stop the log until then.
	switch ahead := p.ledger.last.Sub(now); {
	case ahead >= time.Second && ahead < 48*time.Hour:
		return Outcome{Message: "The clock stands before the last snapshot. Plays are counted once it has passed that."}, nil
	case len(read) == 0:
		return Outcome{Message: "Music's library is empty, or still loading."}, nil
	case len(read)*10 < had*9 && len(read) != rejected:
		return Outcome{Message: "The library is much smaller than before, and may still be loading. The same size again is accepted."}, setFact(tx, factShrunk, len(read))
	case rejected != 0:
		if err := setFact(tx, factShrunk, 0); err != nil {
			return outcome, err
		}
	}
	outcome = Outcome{Taken: true, Tracks: len(read), Message: "Snapshot taken."}
	baseline := p.ledger.last.IsZero() || p.ledger.isAnotherLibrary(read)
	if baseline {
		outcome.Message = "Baseline taken. Plays are counted from now on."
	}
	outcome.Plays, err = p.ledger.record(tx, snapshot{at: now, tracks: read, removed: removed, baseline: baseline})
	return outcome, err
}

// schedule calls tick at once and then on the ticks, until ctx ends. Timers stand still
// while a Mac sleeps, so cron only ticks and the wall clock decides.
func schedule(ctx context.Context, ticks cron.Schedule, tick func()) {
	// In the other order, one panic would stop the job for good.
	job := cron.NewChain(cron.SkipIfStillRunning(cron.DiscardLogger), cron.Recover(cron.DefaultLogger)).Then(cron.FuncJob(tick))
	scheduler := cron.New()
	scheduler.Schedule(ticks, job)
	scheduler.Start()
	go job.Run()
	context.AfterFunc(ctx, func() { scheduler.Stop() })
}
