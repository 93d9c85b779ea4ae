package refresh

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// Source is a worker's knowledge, as the Keeper sees it. Pieces and Describe must be quick.
type Source struct {
	// Pieces lists what the background is to keep current, the most useful first. It is asked
	// again after each renewal, which may bring new pieces to light.
	Pieces func() []Piece
	// Describe says what is loaded, in counts and without content: "10,000 cards". It is
	// empty for nothing.
	Describe func() string
	// Count, if set, counts the app's items with one event. That tells whether a first read may be long.
	Count func(context.Context) (int, error)
}

// Keeper renews one worker's pieces. A piece is read by one renewal at a time, which all share.
type Keeper struct {
	source Source
	wake   chan struct{}

	mu       sync.Mutex
	renewals map[string]*renewal
	// lastCost is how long each piece's last renewal took.
	lastCost map[string]time.Duration
	// misses counts the calls that named a piece as a lag since its last renewal.
	misses map[string]int
	// calls counts those in hand, and lastCall is when the last one ended.
	calls    int
	lastCall time.Time
	// owed lists what a call went without. The background sees to it first.
	owed owed
	// wasAsked says that a call has been about the app.
	wasAsked bool
}

// owed is work that the background does for a call.
type owed struct {
	pieces func() []Piece
	// mayOpen holds for the first piece only, so that an app which the user quits stays closed.
	mayOpen bool
}

// NewKeeper touches nothing: see Run.
func NewKeeper(source Source) *Keeper {
	return &Keeper{
		source:   source,
		wake:     make(chan struct{}, 1),
		renewals: map[string]*renewal{},
		misses:   map[string]int{},
		lastCost: map[string]time.Duration{},
	}
}

// renewal is a read under way. What follows done may be read once done is closed.
type renewal struct {
	began time.Time
	cost  time.Duration
	// unasked says that the background began it.
	unasked bool
	done    chan struct{}
	took    time.Duration
	err     error
	// gaveWay says that it stopped since the app is in use.
	gaveWay bool
}

// renewalLimit is longer than any call, so that a read that is too slow for one is kept for the next.
const renewalLimit = 5 * time.Minute

// start begins to renew the piece, or joins the renewal that is under way.
func (k *Keeper) start(ctx context.Context, piece Piece) *renewal {
	k.mu.Lock()
	defer k.mu.Unlock()
	if running := k.renewals[piece.Name]; running != nil {
		return running
	}
	r := &renewal{began: clock.Now(), cost: k.costLocked(piece), unasked: osa.IsInBackground(ctx), done: make(chan struct{})}
	k.renewals[piece.Name] = r
	own, cancel := context.WithTimeout(osa.WithScriptTracking(context.WithoutCancel(ctx)), renewalLimit)
	go func() {
		defer close(r.done)
		defer cancel()
		r.err = guarded(own, piece.Renew)
		r.took = renewalLimit - osa.Remaining(own)
		r.gaveWay = osa.GaveWay(own)
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.renewals, piece.Name)
		if !r.gaveWay {
			delete(k.misses, piece.Name)
		}
		// One that was cut short says nothing of its price.
		if r.err == nil {
			k.lastCost[piece.Name] = r.took
		}
	}()
	return r
}

func guarded(ctx context.Context, renew func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "stack", string(debug.Stack()))
			err = fmt.Errorf("a bug: %v", cause)
		}
	}()
	return renew(ctx)
}

func (k *Keeper) costLocked(piece Piece) time.Duration {
	return cmp.Or(piece.Cost, k.lastCost[piece.Name])
}

// busyWithOthers is how much longer the reads of other pieces are expected to keep the app busy.
// The piece's own read holds no call up: the call joins it.
func (k *Keeper) busyWithOthers(piece Piece) (longest time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for name, r := range k.renewals {
		if name != piece.Name {
			longest = max(longest, r.cost-clock.Now().Sub(r.began))
		}
	}
	return longest
}

// Calling holds the background back until the returned function is called.
func (k *Keeper) Calling() (ended func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.calls++
	return func() {
		k.mu.Lock()
		k.calls--
		k.lastCall = clock.Now()
		k.mu.Unlock()
		k.Wake()
	}
}

// NoteAsked lets the background begin long reads: a call has been about the app.
func (k *Keeper) NoteAsked() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.wasAsked = true
}

// Wake has the background look again at whether there is something to do.
func (k *Keeper) Wake() {
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Status is what `kairos status` shows of a worker's knowledge.
type Status struct {
	Loaded string `json:"loaded,omitempty"`
	// Loading says that some of it has not been read yet.
	Loading bool `json:"loading,omitempty"`
	// AsOf is when the oldest piece that can change was read.
	AsOf time.Time `json:"as_of,omitzero"`
}

// Status does not ask the app.
func (k *Keeper) Status() Status {
	status := Status{Loaded: k.source.Describe()}
	for _, piece := range k.source.Pieces() {
		switch {
		case piece.ReadAt.IsZero():
			status.Loading = true
		case piece.Life == 0:
		case status.AsOf.IsZero() || piece.ReadAt.Before(status.AsOf):
			status.AsOf = piece.ReadAt
		}
	}
	return status
}
