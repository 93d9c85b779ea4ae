package refresh

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

const (
	// catchUpTime is how long a call waits in all for pieces of which it has an older reading.
	catchUpTime = 5 * time.Second
	// briefWait is the longest read of another piece that such a call queues behind.
	briefWait = 500 * time.Millisecond
	// answerTime is kept back from a call's deadline, for making the answer.
	answerTime = 2 * time.Second
)

var (
	errCatchingUp = fault.New(fault.Timeout, "Kairos is still catching up with the app, so recent changes may be missing.").
			WithFix("Ask again in a moment, or with fresh: true.")
	errLoading = fault.New(fault.Timeout, "Kairos has not read this far yet. It keeps what it has read.").
			WithFix("Ask again.")
)

// Lag is a piece that a call has to do without, or take as it was.
type Lag struct {
	Name string
	// ReadAt is zero if the worker has nothing of it.
	ReadAt time.Time
	// Err is why: the renewal's own error, or a timeout if there was no time for it.
	Err error
}

// Ensure brings what a call needs up to date, in order, as far as the call should wait. It asks
// needed again after each renewal. The worker then answers from what it holds, and names the
// lags in incomplete.
func (k *Keeper) Ensure(ctx context.Context, needed func() []Piece) []Lag {
	c := catchUp{Keeper: k, Demands: DemandsOf(ctx), began: clock.Now(), patience: catchUpTime, passed: map[string]bool{}}
	for {
		pieces := needed()
		next := slices.IndexFunc(pieces, c.isDue)
		if next < 0 {
			break
		}
		c.renew(ctx, pieces[next])
	}
	if c.leftWork && c.Background {
		k.Behind(needed)
	}
	return c.lags
}

// Behind has the background renew these pieces as soon as the call has ended.
func (k *Keeper) Behind(needed func() []Piece) { k.owe(owed{pieces: needed}) }

// BehindOpening is Behind for a call that found its app closed. The app is opened for the first piece.
func (k *Keeper) BehindOpening(needed func() []Piece) { k.owe(owed{pieces: needed, mayOpen: true}) }

func (k *Keeper) owe(work owed) {
	k.mu.Lock()
	k.owed = work
	k.mu.Unlock()
	k.Wake()
}

// catchUp is the state of one Ensure.
type catchUp struct {
	*Keeper
	Demands
	began    time.Time
	patience time.Duration
	// passed holds the pieces that this call has given up on.
	passed   map[string]bool
	lags     []Lag
	leftWork bool
}

func (c *catchUp) isDue(piece Piece) bool {
	switch {
	case c.passed[piece.Name]:
		return false
	case piece.ReadAt.IsZero():
		return true
	case c.readDuringCall(piece):
		return false // a slow read may be older than its life by the time it ends
	case c.Fresh:
		return piece.Life != 0
	}
	return piece.olderThan(piece.Life)
}

func (c *catchUp) readDuringCall(piece Piece) bool {
	return !piece.ReadAt.Before(c.began) && !piece.ReadAt.After(clock.Now())
}

func (c *catchUp) renew(ctx context.Context, piece Piece) {
	canDoWithout := c.Background && !c.Fresh && !piece.ReadAt.IsZero() && !c.isStarved(piece)
	limit := osa.Remaining(ctx) - answerTime
	if canDoWithout {
		limit = min(limit, c.patience)
	}
	if limit <= 0 || ctx.Err() != nil || (canDoWithout && c.wouldWaitInVain(piece, limit)) {
		c.giveUp(piece)
		return
	}
	r := c.start(ctx, piece)
	waited, finished, err := await(ctx, r, limit)
	if canDoWithout {
		c.patience -= waited
	}
	switch {
	case !finished:
		c.giveUp(piece)
	case r.gaveWay, err != nil && r.unasked && !osa.IsInBackground(ctx):
		// The background gives way, opens no app and raises no prompt, so the call tries for itself.
	case err != nil:
		c.passed[piece.Name] = true
		c.lags = append(c.lags, Lag{piece.Name, piece.ReadAt, err})
	}
}

// isStarved reports that calls keep going without a piece. They follow each other too closely
// for the background, so this one waits for it.
func (c *catchUp) isStarved(piece Piece) bool {
	const mostMisses = 2
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.misses[piece.Name] >= mostMisses
}

func (c *catchUp) wouldWaitInVain(piece Piece, limit time.Duration) bool {
	return piece.Cost > min(limit, cmp.Or(piece.MostWait, limit)) || c.busyWithOthers(piece) > briefWait
}

func (c *catchUp) giveUp(piece Piece) {
	c.passed[piece.Name] = true
	c.leftWork = true
	switch {
	case piece.ReadAt.IsZero():
		c.lags = append(c.lags, Lag{piece.Name, piece.ReadAt, errLoading})
	case c.Fresh || piece.olderThan(max(piece.Life, Usual)):
		c.lags = append(c.lags, Lag{piece.Name, piece.ReadAt, errCatchingUp})
		c.mu.Lock()
		defer c.mu.Unlock()
		c.misses[piece.Name]++
	}
}

// await waits up to limit for a renewal. On the simulator a script's time passes unseen by
// timers, so the call is charged what a person would have waited.
func await(ctx context.Context, r *renewal, limit time.Duration) (waited time.Duration, finished bool, err error) {
	began := time.Now()
	ranBefore := max(clock.Now().Sub(r.began), 0)
	select {
	case <-r.done:
	case <-time.After(limit):
		return limit, false, nil
	case <-ctx.Done():
		return limit, false, nil
	}
	waited = min(max(r.took-ranBefore, time.Since(began)), limit)
	osa.SpendBudget(ctx, waited-time.Since(began))
	return waited, true, r.err
}
