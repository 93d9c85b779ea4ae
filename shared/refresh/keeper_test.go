package refresh

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// shelf is a worker with one piece, which may get five minutes old.
type shelf struct {
	*Keeper
	mu    sync.Mutex
	piece Piece
	read  func(context.Context) error
	reads atomic.Int32
}

const never time.Duration = -1

func newShelf(age, cost time.Duration) *shelf {
	s := &shelf{piece: Piece{Name: "the books", Life: Usual, Cost: cost}, read: func(context.Context) error { return nil }}
	if age != never {
		s.piece.ReadAt = clock.Now().Add(-age)
	}
	s.piece.Renew = func(ctx context.Context) error {
		s.reads.Add(1)
		err := s.read(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		if err == nil {
			s.piece.ReadAt = clock.Now()
		}
		return err
	}
	s.Keeper = NewKeeper(Source{Pieces: s.pieces, Describe: func() string { return "3 books" }})
	return s
}

func (s *shelf) pieces() []Piece {
	s.mu.Lock()
	defer s.mu.Unlock()
	return []Piece{s.piece}
}

func (s *shelf) call(ctx context.Context, demands Demands) []Lag {
	ctx, cancel := context.WithTimeout(osa.WithScriptTracking(ctx), time.Minute)
	defer cancel()
	return s.Ensure(With(ctx, demands), s.pieces)
}

func (s *shelf) background(want Want) *background {
	return &background{Keeper: s.Keeper, wanted: func(context.Context) Want { return want }, failures: map[string]failure{}}
}

func TestWhatACallWaitsFor(t *testing.T) {
	const slow = 20 * time.Second
	behind := Demands{Background: true}
	for name, c := range map[string]struct {
		age, cost, mostWait time.Duration
		demands             Demands
		reads               int32
		lags                int
	}{
		"not for what is young":                                      {age: time.Minute, demands: behind},
		"unless it is to be fresh":                                   {age: time.Minute, cost: slow, demands: Demands{Fresh: true, Background: true}, reads: 1},
		"for what is old and quick":                                  {age: time.Hour, demands: behind, reads: 1},
		"not for what is old and slow":                               {age: time.Hour, cost: slow, demands: behind, lags: 1},
		"nor for more than the piece is worth":                       {age: time.Hour, cost: 3 * time.Second, mostWait: 2 * time.Second, demands: behind, lags: 1},
		"for that too, without background work":                      {age: time.Hour, cost: slow, reads: 1},
		"for what was never read, however slow":                      {age: never, cost: slow, demands: behind, reads: 1},
		"for a reading that lies ahead of a clock that was set back": {age: -time.Hour, demands: behind, reads: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShelf(c.age, c.cost)
			s.piece.MostWait = c.mostWait
			if lags := s.call(t.Context(), c.demands); len(lags) != c.lags || s.reads.Load() != c.reads {
				t.Errorf("it reads %d times and lags by %v, want %d and %d", s.reads.Load(), lags, c.reads, c.lags)
			}
		})
	}
}

func TestARenewal(t *testing.T) {
	t.Run("that two calls in a row went without is waited for by the third", func(t *testing.T) {
		s := newShelf(time.Hour, time.Minute)
		for i, want := range []int{1, 1, 0} {
			if lags := s.call(t.Context(), Demands{Background: true}); len(lags) != want {
				t.Errorf("call %d lags by %v", i+1, lags)
			}
		}
	})
	t.Run("that is under way is waited for by a call that has an older reading", func(t *testing.T) {
		s := newShelf(time.Hour, 3*time.Second)
		s.read = func(context.Context) error {
			time.Sleep(50 * time.Millisecond)
			return nil
		}
		s.start(t.Context(), s.pieces()[0])
		if lags := s.call(t.Context(), Demands{Background: true}); lags != nil {
			t.Errorf("it lags by %v", lags)
		}
	})
	t.Run("of another piece is not queued behind", func(t *testing.T) {
		s := newShelf(time.Hour, time.Second)
		s.start(t.Context(), Piece{Name: "the maps", Cost: time.Minute, Renew: func(context.Context) error {
			<-t.Context().Done()
			return nil
		}})
		if lags := s.call(t.Context(), Demands{Background: true}); len(lags) != 1 || s.reads.Load() != 0 {
			t.Errorf("after %d reads it lags by %v", s.reads.Load(), lags)
		}
	})
	t.Run("that fails is tried once, and named with the older reading", func(t *testing.T) {
		s := newShelf(time.Hour, 0)
		broken := errors.New("broken")
		s.read = func(context.Context) error { return broken }
		if lags := s.call(t.Context(), Demands{}); len(lags) != 1 || !errors.Is(lags[0].Err, broken) || lags[0].ReadAt.IsZero() || s.reads.Load() != 1 {
			t.Errorf("after %d reads it lags by %v", s.reads.Load(), lags)
		}
	})
	t.Run("that panics costs only its piece", func(t *testing.T) {
		s := newShelf(never, 0)
		s.read = func(context.Context) error { panic("a bug") }
		if lags := s.call(t.Context(), Demands{}); len(lags) != 1 {
			t.Errorf("it lags by %v", lags)
		}
	})
	t.Run("outlasts its call, and the next call joins it", func(t *testing.T) {
		s := newShelf(never, 0)
		first, hangUp := context.WithCancel(t.Context())
		goOn := make(chan struct{})
		s.read = func(ctx context.Context) error {
			hangUp()
			<-goOn
			return ctx.Err()
		}
		if lags := s.call(first, Demands{}); len(lags) != 1 || !fault.Is(lags[0].Err, fault.Timeout) {
			t.Errorf("the first call lags by %v", lags)
		}
		joined := s.start(t.Context(), s.pieces()[0])
		close(goOn)
		<-joined.done
		if lags := s.call(t.Context(), Demands{}); lags != nil || s.reads.Load() != 1 {
			t.Errorf("after %d reads it lags by %v", s.reads.Load(), lags)
		}
	})
}

func TestTheBackground(t *testing.T) {
	for name, c := range map[string]struct {
		age   time.Duration
		want  Want
		reads int32
	}{
		"renews a piece shortly before it is too old": {Usual - time.Second, Wanted, 1},
		"leaves a young one":                          {time.Minute, Wanted, 0},
		"does nothing during a pause":                 {time.Hour, NotNow, 0},
		"does nothing for nobody":                     {time.Hour, Unwanted, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShelf(c.age, 0)
			if s.background(c.want).renewNext(t.Context()); s.reads.Load() != c.reads {
				t.Errorf("it reads %d times, want %d", s.reads.Load(), c.reads)
			}
		})
	}
	t.Run("lets calls go first", func(t *testing.T) {
		s := newShelf(time.Hour, 0)
		ended := s.Calling()
		s.background(Wanted).renewNext(t.Context())
		ended()
		if next := s.background(Wanted).renewNext(t.Context()); s.reads.Load() != 0 || !next.After(clock.Now()) {
			t.Errorf("it has read %d times, and looks again at %v", s.reads.Load(), next)
		}
	})
	t.Run("may open the app only for a call that found it closed", func(t *testing.T) {
		for _, wasAsked := range []bool{true, false} {
			s := newShelf(time.Hour, time.Minute)
			var mayOpen bool
			s.read = func(ctx context.Context) error {
				mayOpen = !osa.IsInBackground(ctx)
				return nil
			}
			s.NoteAsked()
			s.call(t.Context(), Demands{Background: true})
			if wasAsked {
				s.BehindOpening(s.pieces)
			}
			if s.background(Wanted).renewNext(t.Context()); s.reads.Load() != 1 || mayOpen != wasAsked {
				t.Errorf("asked: %v; it reads %d times, and may open the app: %v", wasAsked, s.reads.Load(), mayOpen)
			}
		}
	})
	t.Run("holds a failing piece back, twice as long each time", func(t *testing.T) {
		s := newShelf(time.Hour, 0)
		s.read = func(context.Context) error { return errors.New("broken") }
		b := s.background(Wanted)
		for _, wait := range []time.Duration{retryTime, 2 * retryTime, 4 * retryTime} {
			b.renewNext(t.Context())
			last := b.failures[s.piece.Name]
			if next := b.renewNext(t.Context()); !next.Equal(last.at.Add(wait)) {
				t.Errorf("it waits %v, want %v", next.Sub(last.at), wait)
			}
			last.at = last.at.Add(-wait)
			b.failures[s.piece.Name] = last
		}
	})
	t.Run("runs until it is stopped, and shows in the status", func(t *testing.T) {
		s := newShelf(never, 0)
		if !s.Status().Loading {
			t.Error("the status does not say that it is loading")
		}
		ctx, stop := context.WithCancel(t.Context())
		s.Run(ctx, func(context.Context) Want {
			stop()
			return Unwanted
		})
		s.call(t.Context(), Demands{})
		if status := s.Status(); status.Loading || status.Loaded != "3 books" || status.AsOf.IsZero() {
			t.Errorf("the status is %+v", status)
		}
	})
}

func TestAPriceFollowsWhatIsMeasured(t *testing.T) {
	price := Price{Guess: time.Millisecond}
	for _, c := range []struct{ took, want time.Duration }{
		{10 * time.Millisecond, 100 * time.Millisecond}, {2 * time.Second, 2 * time.Second}, {4 * time.Second, 3 * time.Second},
	} {
		if price.Learn(100, c.took); price.Of(100) != c.want {
			t.Errorf("after a read of %v it expects %v, want %v", c.took, price.Of(100), c.want)
		}
	}
}
