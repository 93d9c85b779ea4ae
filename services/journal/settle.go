package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/storage/database"
)

// To settle a change is to find out whether it was made, after its worker could not say. The
// journal asks the worker to look at the app. A killed script's write can still land, so only
// two looks that are change.MaxWriteDelay apart prove that it was not made.

const (
	// unclaimedLife is longer than any call that could still start a change.
	unclaimedLife = 2 * time.Minute
	settleTick    = 500 * time.Millisecond
	// longestPause is the most time between two tries to settle a change.
	longestPause = 30 * time.Second
)

type startedChange struct {
	id, agent string
	// firstLook is when the worker first looked at the app and did not find the change.
	firstLook sql.NullInt64
}

// tooLateToLand reports whether a write that has not shown by this time never will.
func (c startedChange) tooLateToLand(now time.Time) bool {
	return c.firstLook.Valid && now.Sub(time.UnixMilli(c.firstLook.Int64)) >= change.MaxWriteDelay
}

// settleForever runs keepSettling for each started change. It sleeps while no change is open.
func (j *journal) settleForever(ctx context.Context) {
	var settling sync.Map
	for {
		var open openChanges
		err := j.transact(ctx, func(t tx) (err error) {
			open, err = t.sweep()
			return err
		})
		for _, id := range open.started {
			if _, already := settling.LoadOrStore(id, true); !already {
				go func() {
					defer settling.Delete(id)
					j.keepSettling(ctx, id)
				}()
			}
		}
		pause := settleTick
		if err != nil {
			pause = longestPause
		} else if open.count == 0 {
			select {
			case <-j.changeBegun:
			case <-ctx.Done():
			}
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// openChanges counts the planned and started changes, and names the started ones.
type openChanges struct {
	count   int
	started []string
}

// sweep fails the planned changes that no worker claimed in time, and returns what is still open.
func (t tx) sweep() (open openChanges, err error) {
	err = t.exec(`UPDATE changes SET stage = 'failed', reason = ? WHERE stage = 'planned' AND time NOT BETWEEN ? AND ?`,
		change.NeverStarted, t.ago(unclaimedLife), t.ago(-unclaimedLife))
	if err != nil {
		return open, err
	}
	open.started, err = database.Column[string](t.Tx, `SELECT id FROM changes WHERE stage = 'started'`)
	if err != nil {
		return open, err
	}
	err = t.QueryRow(`SELECT count(*) FROM changes WHERE stage IN ('planned', 'started')`).Scan(&open.count)
	return open, err
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-time.After(span):
		return true
	case <-ctx.Done():
		return false
	}
}

// keepSettling tries to settle a change, less and less often, until it has left the stage started.
func (j *journal) keepSettling(ctx context.Context, id string) {
	var next time.Time
	pause := time.Second
	for {
		var started startedChange
		err := j.transact(ctx, func(t tx) (err error) {
			started, err = t.started(id)
			return err
		})
		if err != nil {
			return
		}
		now := clock.Now()
		clockWasSetBack := next.Sub(now) > longestPause
		if !now.Before(next) || clockWasSetBack {
			err := j.trySettle(ctx, started, now)
			// A worker that is down is asked again at the next tick.
			if !fault.Is(err, fault.Unavailable) {
				next = clock.Now().Add(pause)
				pause = min(2*pause, longestPause)
			}
		}
		if !sleep(ctx, settleTick) {
			return
		}
	}
}

// started fails with sql.ErrNoRows for a change in any other stage.
func (t tx) started(id string) (startedChange, error) {
	found := startedChange{id: id}
	err := t.QueryRow(`SELECT agent, first_look FROM changes WHERE id = ? AND stage = 'started'`, id).Scan(&found.agent, &found.firstLook)
	return found, err
}

// trySettle has the worker look at the app once. If the change landed, the worker finishes it itself.
func (j *journal) trySettle(ctx context.Context, started startedChange, askedAt time.Time) error {
	asking, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	verdict, err := change.Settle.Ask(asking, j.conn, started.agent, started.id)
	if err != nil || verdict == change.Landed {
		return err
	}
	slog.Info("looked at an unsettled change", "id", started.id, "verdict", verdict)
	return j.transact(ctx, func(t tx) error { return t.recordVerdict(started, verdict, askedAt) })
}

// recordVerdict takes a look that did not find the change. It is final only if it began too late
// for the write to land after it.
func (t tx) recordVerdict(started startedChange, verdict change.Verdict, askedAt time.Time) error {
	if !started.tooLateToLand(askedAt) {
		// A first look that lies ahead is from before the clock was set back.
		return t.exec(`UPDATE changes SET first_look = ?1 WHERE id = ?2 AND (first_look IS NULL OR first_look > ?1)`, t.now.UnixMilli(), started.id)
	}
	const end = `UPDATE changes SET stage = ?, reason = ? WHERE id = ? AND stage = 'started'`
	if verdict == change.Unclear {
		return t.exec(end, "undecided", "It was interrupted, and the app does not show whether it was made. Look at the item yourself.", started.id)
	}
	return t.exec(end, "failed", "It was interrupted, and two looks at the app showed that it was not made.", started.id)
}

// fetchUnsettled gives a worker what it needs to look in the app for a started change.
func (t tx) fetchUnsettled(id string) (change.Unsettled, error) {
	var open change.Unsettled
	var intent []byte
	var app string
	var seq, claimed int64
	err := t.QueryRow(`SELECT seq, plan, app, time FROM changes WHERE id = ? AND stage = 'started'`, id).Scan(&seq, &intent, &app, &claimed)
	if errors.Is(err, sql.ErrNoRows) {
		return open, fault.New(fault.NotFound, "The change is settled already.")
	}
	if err != nil {
		return open, err
	}
	if err := json.Unmarshal(intent, &open.Intent); err != nil {
		return open, err
	}
	// Items that other changes created cannot be this one's. The search starts before the claim,
	// since such a change may have finished after this one was planned.
	open.CreatedByOtherChanges, err = database.Column[string](t.Tx, `SELECT item FROM items JOIN changes ON seq = change
		WHERE items.app = ? AND created AND (seq > ? OR time >= ?)`, app, seq, claimed-unclaimedLife.Milliseconds())
	return open, err
}
