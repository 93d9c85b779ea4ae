package turn_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"kairos/shared/turn"
)

func TestQueue(t *testing.T) {
	t.Run("hands out no more turns than it has", func(t *testing.T) {
		queue := turn.NewQueue(2)
		for i, want := range []bool{true, true, false} {
			if got := queue.TryTake(); got != want {
				t.Errorf("turn %d: got %v", i+1, got)
			}
		}
	})
	t.Run("a caller gives up, and the next gets the released turn", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			queue := turn.NewQueue(1)
			queue.TryTake()
			time.AfterFunc(time.Minute, queue.Release)
			impatient, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if err := queue.Take(impatient); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("the impatient caller got %v", err)
			}
			if err := queue.Take(t.Context()); err != nil {
				t.Errorf("the patient caller got %v", err)
			}
		})
	})
	t.Run("a call that has ended leaves a free turn free", func(t *testing.T) {
		queue := turn.NewQueue(1)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		for range 50 {
			if queue.Take(ended) == nil {
				t.Fatal("it got the turn")
			}
		}
		if !queue.TryTake() {
			t.Error("the turn is lost")
		}
	})
}
