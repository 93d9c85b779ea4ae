// Package journal is the agent that records every change, and with it enforces idempotency
// keys and the removal limit.
//
// A change goes through these stages:
//
//	planned    recorded by the front; nothing has been written
//	started    claimed by a worker; the app may have been changed
//	done       written and read back
//	failed     known to have changed nothing
//	undecided  interrupted, and the app does not show whether it was made
//
// A planned or started change is open. One that stays started is settled: see settle.go.
package journal

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"sync"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
	"kairos/shared/storage/database"
	"kairos/shared/worker"
)

//go:embed schema/*.sql
var migrations embed.FS

// tx is one database transaction, and the time that everything in it counts as now.
type tx struct {
	*sql.Tx
	now time.Time
}

type journal struct {
	home paths.Home
	db   *database.DB
	conn *wire.Conn
	// changeBegun wakes settleForever, which sleeps while no change is open.
	changeBegun chan struct{}
	// retiring is held while namesakes are retired.
	retiring sync.Mutex
	// The rest needs no lock: it is used only inside transactions, which run one at a time.
	tidiedAt, lastUsed time.Time
	// openingsAtTidy is db.Openings at the last tidy. A file that was opened anew may have been
	// restored from a backup, with expired entries or with times ahead of the clock.
	openingsAtTidy int64
}

// Serve runs the journal until ctx ends.
func Serve(ctx context.Context, home paths.Home) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Journal})
	if err != nil {
		return err
	}
	defer conn.Close()
	j := &journal{home: home, db: database.New(home.Journal(), migrations), conn: conn, changeBegun: make(chan struct{}, 1)}
	j.db.MayMigrate = j.unlessInstalling
	defer j.db.Close()

	server := wire.NewServer(conn)
	handle(j, server, change.Recall, tx.recall)
	handle(j, server, change.Abandon, tx.abandon)
	handle(j, server, change.Fetch, tx.fetch)
	handle(j, server, change.List, tx.list)
	handle(j, server, change.ListWritten, tx.listWritten)
	handle(j, server, change.FetchUnsettled, tx.fetchUnsettled)
	handleAction(j, server, change.Check, tx.check)
	handleAction(j, server, change.RecordRefusal, tx.recordRefusal)
	// A change that was never claimed has changed nothing, so its beginning can wait for the claim's flush.
	change.Begin.Handle(server, func(ctx context.Context, step change.Step) (wire.Nothing, error) {
		select {
		case j.changeBegun <- struct{}{}:
		default:
		}
		return wire.Nothing{}, j.transactUpTo(ctx, database.Unflushed, func(t tx) error { return t.begin(step) })
	})
	change.Claim.Handle(server, func(ctx context.Context, id string) (wire.Nothing, error) {
		return wire.Nothing{}, unlessHeld(home, func() error {
			return j.transactUpTo(ctx, database.InLog, func(t tx) error { return t.claim(id) })
		})
	})
	handleAction(j, server, change.Checkpoint, tx.checkpoint)
	handleAction(j, server, change.Finish, tx.finish)
	worker.OpCheck.Handle(server, j.check)
	go j.settleForever(ctx)
	return server.Serve(ctx)
}

// transact runs work in one transaction. It tidies the journal first: once an hour, when the clock
// was set back, and when the file was opened anew.
func (j *journal) transact(ctx context.Context, work func(tx) error) error {
	return j.transactUpTo(ctx, database.InFile, work)
}

func (j *journal) transactUpTo(ctx context.Context, depth database.Depth, work func(tx) error) error {
	if err := j.retireNamesakes(ctx); err != nil {
		return err
	}
	var tidying bool
	err := j.db.DoUpTo(ctx, depth, func(sqlTx *sql.Tx) error {
		t := tx{sqlTx, clock.Now()}
		before := j.lastUsed
		j.lastUsed = t.now
		clockWasSetBack := t.now.Before(before)
		fileWasReopened := j.openingsAtTidy != j.db.Openings()
		tidying = t.now.Sub(j.tidiedAt) > time.Hour || clockWasSetBack || fileWasReopened
		if !tidying {
			return work(t)
		}
		j.tidiedAt = t.now
		j.openingsAtTidy = j.db.Openings()
		return errors.Join(t.followClockBack(before), t.prune())
	})
	if !tidying {
		return err
	}
	// Tidying had its own transaction, and its error is dropped: on a full disk it must not keep reads from working.
	return j.db.DoUpTo(ctx, depth, func(sqlTx *sql.Tx) error { return work(tx{sqlTx, clock.Now()}) })
}

// handle serves an operation in one transaction.
func handle[In, Out any](j *journal, server *wire.Server, op wire.Op[In, Out], work func(tx, In) (Out, error)) {
	op.Handle(server, func(ctx context.Context, in In) (out Out, err error) {
		err = j.transact(ctx, func(t tx) (err error) {
			out, err = work(t, in)
			return err
		})
		return out, err
	})
}

// handleAction is handle for an operation that returns nothing.
func handleAction[In any](j *journal, server *wire.Server, op wire.Op[In, wire.Nothing], work func(tx, In) error) {
	handle(j, server, op, func(t tx, in In) (wire.Nothing, error) { return wire.Nothing{}, work(t, in) })
}

func (t tx) exec(query string, args ...any) error {
	_, err := t.Exec(query, args...)
	return err
}

// ago is the time that long before now, in the database's Unix milliseconds.
func (t tx) ago(span time.Duration) int64 { return t.now.Add(-span).UnixMilli() }
