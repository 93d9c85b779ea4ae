package refresh

import (
	"context"
	"slices"
	"testing"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// slowApp has pieces that were never read, each of which takes as long as it says.
type slowApp struct {
	costs   []time.Duration
	renewed []time.Duration
}

func (a *slowApp) pieces() (unread []Piece) {
	for _, cost := range a.costs {
		if slices.Contains(a.renewed, cost) {
			continue
		}
		unread = append(unread, Piece{Name: cost.String(), Cost: cost, Renew: func(ctx context.Context) error {
			osa.SpendBudget(ctx, cost)
			a.renewed = append(a.renewed, cost)
			return nil
		}})
	}
	return unread
}

func TestTheBackgroundRestsAfterALargeRead(t *testing.T) {
	const quick, large, long = 100 * time.Millisecond, 2 * time.Second, 200 * time.Second
	for _, c := range []struct {
		name                 string
		first, second, later time.Duration
		isRead               bool
	}{
		{"not after a quick one", quick, long, 0, true},
		{"from everything", large, quick, 0, false},
		{"for as long as it took", large, quick, large + time.Second, true},
		{"from quick checks only briefly after a long one", long, quick, quietTime, true},
		{"from another long one for longer", long, long / 2, quietTime, false},
		{"but not for ever", long, long / 2, renewalLimit, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			app := &slowApp{costs: []time.Duration{c.first, c.second}}
			b := background{
				Keeper:   NewKeeper(Source{Pieces: app.pieces}),
				wanted:   func(context.Context) Want { return Wanted },
				failures: map[string]failure{},
			}
			b.NoteAsked()
			b.renewNext(t.Context())
			b.restBegan = clock.Now().Add(-c.later)
			b.longRestBegan = b.restBegan
			b.renewNext(t.Context())
			if isRead := slices.Contains(app.renewed, c.second); isRead != c.isRead {
				t.Errorf("%s after a read of %s, it has read %v", c.later, c.first, app.renewed)
			}
		})
	}
}
