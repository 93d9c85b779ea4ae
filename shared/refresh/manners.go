package refresh

import (
	"context"
	"time"

	"kairos/shared/macos/clock"
)

// An app answers scripts on the thread that draws its window. So these rules keep the background
// from freezing it. No call is subject to them.

const (
	// quickCheck is the most that a piece may take while its app is in use.
	quickCheck = time.Second
	// quickShare rests a check this many times as long as it took, while the app is in use.
	quickShare = 150
	// inUseFor is how long an app counts as in use after a script gave way. Then the next tries again.
	inUseFor = 2 * time.Minute
	// mostUnasked is the most that a piece may take before any call has been about its app.
	mostUnasked = 2 * time.Second
	// itemTime is the guess for reading all of one item.
	itemTime = 3 * time.Millisecond
)

// manners is what the background knows of its app and of the user.
type manners struct {
	// gaveWayAt is when a script last found the app in front, or the Mac in Low Power Mode.
	gaveWayAt time.Time
	// checkedAt and checkRest hold the next quick check back meanwhile.
	checkedAt time.Time
	checkRest time.Duration
	// items is what Source.Count gave at countedAt.
	items     int
	countedAt time.Time
}

func (m *manners) isInUse() bool { return clock.Recent(m.gaveWayAt, inUseFor) }

// mayRenew is false for a piece that has to wait until the app is no longer in use, or is asked about.
func (b *background) mayRenew(piece Piece) bool {
	b.mu.Lock()
	cost, wasAsked := b.costLocked(piece), b.wasAsked
	b.mu.Unlock()
	if b.isInUse() {
		isQuickCheck := !piece.ReadAt.IsZero() && !piece.MayBeLong && cost > 0 && cost <= quickCheck
		return isQuickCheck && !clock.Recent(b.checkedAt, b.checkRest)
	}
	if wasAsked {
		return true
	}
	if cost == 0 && b.source.Count != nil && piece.Name != sizeName {
		return !b.countedAt.IsZero() && time.Duration(b.items)*itemTime <= mostUnasked
	}
	return !piece.MayBeLong && cost <= mostUnasked
}

const sizeName = "the number of items"

// pieces starts with the app's size, while that decides what may be read.
func (b *background) pieces() []Piece {
	b.mu.Lock()
	isWanted := !b.wasAsked && b.source.Count != nil && b.countedAt.IsZero()
	b.mu.Unlock()
	if !isWanted {
		return b.source.Pieces()
	}
	return append([]Piece{{Name: sizeName, Renew: b.count}}, b.source.Pieces()...)
}

func (b *background) count(ctx context.Context) error {
	items, err := b.source.Count(ctx)
	if err == nil {
		b.items = items
		b.countedAt = clock.Now()
	}
	return err
}
