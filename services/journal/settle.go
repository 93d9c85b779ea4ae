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

const (
	// unclaimedLife is longer than any call that could still start a change.
	unclaimedLife = 2 * time.Minute
	settleTick    = 500 * time.Millisecond
	slowestLooks  = 30 * time.Second
)

type openChange struct {
	id, agent string
	firstLook sql.NullInt64
}

func (c openChange) lastLookDue(now time.Time) bool {
	return c.firstLook.Valid && now.Sub(time.UnixMilli(c.firstLook.Int64)) >= change.MaxWriteDelay
}

// settleForever gives each started change a watcher, and does not tick while none is open.
func (j *journal) settleForever(ctx context.Context) {
	var watched sync.Map
	for {
		var started []string
		var open int
		err := j.do(ctx, func(b book) (err error) {
			if err := b.exec(`UPDATE changes SET stage = 'failed', reason = ? WHERE stage = 'planned' AND time < ?`, neverStarted, b.ago(unclaimedLife)); err != nil {
				return err
			}
			if started, err = database.Column[string](b.Tx, `SELECT id FROM changes WHERE stage = 'started'`); err != nil {
				return err
			}
			return b.QueryRow(`SELECT count(*) FROM changes WHERE stage IN ('planned', 'started')`).Scan(&open)
		})
		for _, id := range started {
			if _, known := watched.LoadOrStore(id, true); !known {
				go func() {
					defer watched.Delete(id)
					j.watch(ctx, id)
				}()
			}
		}
		if err == nil && open == 0 {
			select {
			case <-j.begun:
			case <-ctx.Done():
			}
		}
		pause := settleTick
		if err != nil {
			pause = slowestLooks
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-time.After(span):
		return true
	case <-ctx.Done():
		return false
	}
}

// watch has the worker look at the app, less and less often, until the change is settled.
func (j *journal) watch(ctx context.Context, id string) {
	var next time.Time
	for pause := time.Second; ; {
		open := openChange{id: id}
		err := j.do(ctx, func(b book) error {
			return b.QueryRow(`SELECT agent, first_look FROM changes WHERE id = ? AND stage = 'started'`, id).Scan(&open.agent, &open.firstLook)
		})
		if err != nil {
			return
		}
		if now := clock.Now(); !now.Before(next) || next.Sub(now) > slowestLooks {
			if err := j.look(ctx, open, now); !fault.Is(err, fault.Unavailable) {
				next, pause = clock.Now().Add(pause), min(2*pause, slowestLooks)
			}
		}
		if !sleep(ctx, settleTick) {
			return
		}
	}
}

func (j *journal) look(ctx context.Context, open openChange, began time.Time) error {
	asking, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	verdict, err := change.Settle.Ask(asking, j.conn, open.agent, open.id)
	if err != nil || verdict == change.Landed {
		return err
	}
	slog.Info("looked at an unsettled change", "id", open.id, "verdict", verdict)
	return j.do(ctx, func(b book) error {
		if !open.lastLookDue(began) {
			return b.exec(`UPDATE changes SET first_look = ? WHERE id = ? AND first_look IS NULL`, b.now.UnixMilli(), open.id)
		}
		stage, reason := "failed", "It was interrupted, and two looks at the app showed that it was not made."
		if verdict == change.Unclear {
			stage, reason = "undecided", "It was interrupted, and the app does not show whether it was made. Look at the item yourself."
		}
		return b.exec(`UPDATE changes SET stage = ?, reason = ? WHERE id = ? AND stage = 'started'`, stage, reason, open.id)
	})
}

func (b book) reopen(id string) (change.Unsettled, error) {
	var open change.Unsettled
	var plan []byte
	var app string
	var claimed int64
	err := b.QueryRow(`SELECT plan, app, time FROM changes WHERE id = ? AND stage = 'started'`, id).Scan(&plan, &app, &claimed)
	if errors.Is(err, sql.ErrNoRows) {
		return open, fault.New(fault.NotFound, "The change is settled already.")
	}
	if err != nil {
		return open, err
	}
	if err := json.Unmarshal(plan, &open.Plan); err != nil {
		return open, err
	}
	// A change that finished between this one's plan and its claim counts too.
	open.Taken, err = database.Column[string](b.Tx, `SELECT item FROM items JOIN changes ON seq = change
		WHERE items.app = ? AND created AND time >= ?`, app, claimed-unclaimedLife.Milliseconds())
	return open, err
}
