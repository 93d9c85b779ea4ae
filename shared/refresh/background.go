package refresh

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// Want says whether background work is of use to anyone.
type Want string

// The answers.
const (
	Wanted Want = "yes"
	// NotNow is for a pause: the Keeper asks again later.
	NotNow Want = "later"
	// Unwanted lets the Keeper sleep until it is woken.
	Unwanted Want = "no"
)

const (
	// quietTime follows each call, since calls come in bursts.
	quietTime = 3 * time.Second
	// largeRead is the least that is followed by a rest of its own length.
	largeRead = time.Second
	// longRead is the least whose rest holds back only other such reads. Quick checks would
	// else grow too old behind it, and wait just quietTime.
	longRead = 5 * time.Second
	// retryTime is the wait for an app that is closed, and the first for a piece that failed.
	retryTime = time.Minute
)

// Run does the background work until ctx ends. It asks wanted before each piece.
func (k *Keeper) Run(ctx context.Context, wanted func(context.Context) Want) {
	b := background{Keeper: k, wanted: wanted, failures: map[string]failure{}}
	var alarm clock.Alarm
	k.Wake()
	alarm.Wait(ctx, time.Time{}, k.wake) // a simulated Mac learns of the alarm before any work
	for ctx.Err() == nil {
		alarm.Wait(ctx, b.renewNext(ctx), k.wake)
	}
}

// background is the state of Run.
type background struct {
	*Keeper
	manners
	wanted func(context.Context) Want
	// restBegan and rest hold all work back, after a large read or while the app is closed.
	restBegan time.Time
	rest      time.Duration
	// longRestBegan and longRest hold back the long reads.
	longRestBegan time.Time
	longRest      time.Duration
	failures      map[string]failure
	// worked says that memory is to be given back before the next long wait.
	worked bool
}

// failure holds a piece back, twice as long each time.
type failure struct {
	at   time.Time
	wait time.Duration
	// onlyInBackground says that the same work may succeed once a call asks for it.
	onlyInBackground bool
}

// renewNext renews at most one piece, and returns when to look again: zero for when it is woken.
func (b *background) renewNext(ctx context.Context) time.Time {
	b.mu.Lock()
	calls, lastCall, owed := b.calls, b.lastCall, b.owed
	b.mu.Unlock()
	if calls > 0 {
		return time.Time{}
	}
	if clock.Recent(lastCall, quietTime) {
		return lastCall.Add(quietTime)
	}
	piece, due, asked := b.choose(owed)
	if !asked && clock.Recent(b.restBegan, b.rest) {
		return b.restBegan.Add(b.rest)
	}
	if piece == nil {
		b.releaseMemory()
		return due
	}
	if !asked && clock.Recent(b.longRestBegan, b.longRest) && b.mayBeLong(*piece) {
		return clock.Now().Add(quietTime) // a quick piece may be due by then
	}
	switch b.wanted(ctx) {
	case Unwanted:
		return time.Time{}
	case NotNow:
		return clock.Now().Add(retryTime)
	case Wanted:
	}
	if !asked || !owed.mayOpen {
		ctx = osa.InBackground(ctx)
	}
	isCheck := b.isInUse()
	var grace time.Duration
	if isCheck {
		grace = quickCheck // it was quick the last time, but may find much to read now
	}
	b.renew(osa.GivingWay(ctx, grace), *piece, isCheck)
	return clock.Now()
}

// choose gives the piece to renew now, and whether a call asked for it. Without one, it gives
// the time at which the next is due.
func (b *background) choose(work owed) (piece *Piece, due time.Time, asked bool) {
	if work.pieces != nil {
		pieces := work.pieces()
		// What a call wants checked every few seconds is not owed again and again.
		next := slices.IndexFunc(pieces, func(p Piece) bool {
			mayTry := !b.heldBack(p) || (work.mayOpen && b.failures[p.Name].onlyInBackground)
			return mayTry && p.olderThan(max(p.Life, Usual))
		})
		if next < 0 {
			b.setOwed(owed{})
		} else if b.mayRenew(pieces[next]) {
			b.setOwed(owed{pieces: work.pieces})
			return &pieces[next], due, true
		}
	}
	if b.isInUse() {
		due = b.gaveWayAt.Add(inUseFor)
	}
	for _, p := range b.pieces() {
		at := p.ReadAt.Add(RenewalAge(p.Life))
		switch {
		case b.heldBack(p):
			at = b.failures[p.Name].at.Add(b.failures[p.Name].wait)
		case p.olderThan(RenewalAge(p.Life)) && b.mayRenew(p):
			return &p, due, false
		case p.olderThan(RenewalAge(p.Life)), p.Life == 0:
			continue
		}
		if due.IsZero() || at.Before(due) {
			due = at
		}
	}
	return nil, due, false
}

func (b *background) setOwed(work owed) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.owed = work
}

func (b *background) mayBeLong(piece Piece) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	cost := b.costLocked(piece)
	return cost == 0 || cost >= longRead
}

func (b *background) heldBack(piece Piece) bool {
	last := b.failures[piece.Name]
	return clock.Recent(last.at, last.wait)
}

func (b *background) renew(ctx context.Context, piece Piece, isCheck bool) {
	r := b.start(ctx, piece)
	select {
	case <-r.done:
	case <-ctx.Done():
		return
	}
	if isCheck {
		b.checkedAt = clock.Now()
		b.checkRest = quickShare * r.took
	}
	if r.gaveWay {
		b.gaveWayAt = clock.Now()
		return
	}
	b.worked = true
	b.restBegan = clock.Now()
	b.rest = 0
	switch {
	case r.took >= longRead:
		b.rest = quietTime
		b.longRestBegan = b.restBegan
		b.longRest = r.took
	case r.took >= largeRead:
		b.rest = r.took
	}
	if r.err == nil {
		delete(b.failures, piece.Name)
		return
	}
	wait := min(max(2*b.failures[piece.Name].wait, retryTime), Long)
	cause := fault.From(r.err)
	outOfReach := fault.Is(cause, fault.AppNotRunning, fault.PermissionNeeded)
	if outOfReach {
		// No other piece would fare better, and this one is not at fault.
		b.rest = retryTime
		wait = retryTime
	} else {
		slog.Info("background work failed", "code", cause.Code, "reason", cause.Reason)
	}
	b.failures[piece.Name] = failure{at: clock.Now(), wait: wait, onlyInBackground: outOfReach && osa.IsInBackground(ctx)}
}

func (b *background) releaseMemory() {
	if b.worked {
		b.worked = false
		debug.FreeOSMemory()
	}
}
