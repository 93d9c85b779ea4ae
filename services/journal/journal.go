// Package journal is the agent that records every change, and with it enforces keys,
// confirmations and the removal limit.
package journal

import (
	"context"
	"database/sql"
	"embed"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
	"kairos/shared/storage/database"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

//go:embed schema/*.sql
var migrations embed.FS

const retention = 90 * 24 * time.Hour

// book is one transaction at one moment.
type book struct {
	*sql.Tx
	now time.Time
}

type journal struct {
	db   *database.DB
	conn *wire.Conn
	// begun wakes the settler, which sleeps while nothing is open.
	begun chan struct{}
	// pruned is guarded by the database's one transaction at a time.
	pruned time.Time
}

// Serve runs the journal until ctx ends.
func Serve(ctx context.Context, home paths.Home) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Journal})
	if err != nil {
		return err
	}
	defer conn.Close()
	j := &journal{db: database.New(home.Journal(), migrations), conn: conn, begun: make(chan struct{}, 1)}
	defer j.db.Close()

	server := wire.NewServer(conn)
	answer(j, server, change.Recall, book.recall)
	answer(j, server, change.Offer, book.offer)
	answer(j, server, change.Abandon, book.abandon)
	answer(j, server, change.Fetch, book.fetch)
	answer(j, server, change.List, book.list)
	answer(j, server, change.Reopen, book.reopen)
	accept(j, server, change.Check, book.check)
	accept(j, server, change.Refuse, book.refuse)
	accept(j, server, change.Claim, book.claim)
	accept(j, server, change.Checkpoint, book.checkpoint)
	accept(j, server, change.Finish, book.finish)
	accept(j, server, change.Begin, func(b book, batch change.Batch) error {
		select {
		case j.begun <- struct{}{}:
		default:
		}
		return b.begin(batch)
	})
	worker.OpCheck.Handle(server, func(ctx context.Context, _ wire.Nothing) ([]health.Check, error) {
		err := j.do(ctx, func(book) error { return nil })
		return []health.Check{health.Of(tool.Own, "journal", "The journal opens.", err)}, nil
	})
	go j.settleForever(ctx)
	return server.Serve(ctx)
}

func (j *journal) do(ctx context.Context, work func(book) error) error {
	now := clock.Now()
	var due bool
	err := j.db.Do(ctx, func(tx *sql.Tx) error {
		due = now.Sub(j.pruned).Abs() > time.Hour
		if !due {
			return work(book{tx, now})
		}
		j.pruned = now
		return book{tx, now}.prune()
	})
	if !due {
		return err
	}
	// Pruning has its own transaction: on a full disk it must not keep reads from working.
	return j.db.Do(ctx, func(tx *sql.Tx) error { return work(book{tx, now}) })
}

func answer[In, Out any](j *journal, server *wire.Server, op wire.Op[In, Out], work func(book, In) (Out, error)) {
	op.Handle(server, func(ctx context.Context, in In) (out Out, err error) {
		err = j.do(ctx, func(b book) (err error) {
			out, err = work(b, in)
			return err
		})
		return out, err
	})
}

func accept[In any](j *journal, server *wire.Server, op wire.Op[In, wire.Nothing], work func(book, In) error) {
	answer(j, server, op, func(b book, in In) (wire.Nothing, error) { return wire.Nothing{}, work(b, in) })
}

func (b book) exec(query string, args ...any) error {
	_, err := b.Exec(query, args...)
	return err
}

func (b book) ago(span time.Duration) int64 { return b.now.Add(-span).UnixMilli() }

func (b book) prune() error {
	return b.exec(`DELETE FROM changes WHERE time < ?1; DELETE FROM refusals WHERE time < ?1; DELETE FROM confirmations WHERE time < ?2`,
		b.ago(retention), b.ago(24*time.Hour))
}
