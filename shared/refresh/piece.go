// Package refresh keeps what a worker knows of its app current.
//
// A worker holds its own data, and describes it as pieces: what each is called, when it was
// read, how old it may get, and how to read it again. The Keeper decides when that happens:
// in the background while Kairos is in use, and for a call only if the background is behind.
package refresh

import (
	"context"
	"time"

	"kairos/shared/macos/clock"
)

// How old what a worker knows may get.
const (
	// Brief is for what a call is most likely about, such as the inboxes.
	Brief = 10 * time.Second
	// Usual is for the rest.
	Usual = 5 * time.Minute
	// Long is for what is slow to read and rarely changes.
	Long = 30 * time.Minute
)

// Piece is a part of what a worker knows.
type Piece struct {
	// Name tells pieces apart, and reads well in a result's incomplete list.
	Name string
	// ReadAt is when its last complete read began. It is zero if there was none: a call then
	// waits for it as long as it can, having nothing to answer from.
	ReadAt time.Time
	// Life is how old it may get. Zero is for what never changes once it is read.
	Life time.Duration
	// Cost is how long Renew is expected to take, where that is known. See Price.
	Cost time.Duration
	// MayBeLong marks a piece whose events can take seconds on a slow Mac, whatever Cost says.
	MayBeLong bool
	// MostWait, if set, is the highest Cost that a call waits for while there is an older reading.
	MostWait time.Duration
	// Renew reads it, stores it and sets ReadAt. It should run one script, since calls cannot
	// interrupt it; a large piece may store a part and leave ReadAt, and is then renewed again.
	// It must drop nothing before it has something newer, and must not hold the worker's lock
	// while a script runs. It may go on after the call that started it has ended.
	Renew func(context.Context) error
}

// olderThan reports that the piece was never read, or too long ago.
func (p Piece) olderThan(life time.Duration) bool {
	return p.ReadAt.IsZero() || (p.Life != 0 && !clock.Recent(p.ReadAt, life))
}

// RenewalAge is the age at which the background renews what has this life. The rest of the life
// is for the read and for a long one ahead of it, so that calls find it current.
func RenewalAge(life time.Duration) time.Duration { return life * renewalPercent / 100 }

// Demands say what a call asks of the Keeper.
type Demands struct {
	// Fresh has every piece read again, however young it is.
	Fresh bool
	// Background says that background work is switched on. Without it a call waits for all
	// that it needs, since nothing would catch up behind it.
	Background bool
}

type demandsKey struct{}

// With sets the demands of the call that runs under the new context.
func With(ctx context.Context, demands Demands) context.Context {
	return context.WithValue(ctx, demandsKey{}, demands)
}

// DemandsOf gives the call's demands. Without any, a call waits for what is too old.
func DemandsOf(ctx context.Context) Demands {
	demands, _ := ctx.Value(demandsKey{}).(Demands)
	return demands
}

// LifeFor is the life of what the background is to renew at this age.
func LifeFor(age time.Duration) time.Duration { return age * 100 / renewalPercent }

// renewalPercent leaves 36 seconds of the usual life, in which one long read of another piece can end.
const renewalPercent = 88
