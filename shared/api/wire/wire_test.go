package wire_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kairos/services/bus/bustest"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/paths"
)

const (
	echo  wire.Op[string, string] = "echo"
	fail  wire.Op[string, string] = "fail"
	crash wire.Op[string, string] = "crash"
	hang  wire.Op[string, string] = "hang"
	large wire.Op[int, string]    = "large"
)

func TestRequests(t *testing.T) {
	bus := bustest.Start(t)
	agent := bus.Dial("notes")
	hanging, wasCancelled := make(chan struct{}, 1), make(chan bool, 1)
	bus.Run("notes", func(ctx context.Context, _ paths.Home) error {
		server := wire.NewServer(agent)
		echo.Handle(server, func(ctx context.Context, text string) (string, error) { return wire.Caller(ctx) + ": " + text, nil })
		fail.Handle(server, func(_ context.Context, text string) (string, error) {
			return "", fault.New(fault.NotFound, "There is no %s.", text).WithFix("Look again.")
		})
		crash.Handle(server, func(context.Context, string) (string, error) { panic("a bug") })
		large.Handle(server, func(_ context.Context, size int) (string, error) { return strings.Repeat("x", size), nil })
		hang.Handle(server, func(ctx context.Context, _ string) (string, error) {
			wire.Progress(ctx, "Step 9 of 9")
			wire.ProgressAt(ctx, 2, 5)
			hanging <- struct{}{}
			<-ctx.Done()
			wasCancelled <- wire.Cancelled(ctx)
			return "", ctx.Err()
		})
		return server.Serve(ctx)
	})
	wantCode := func(t *testing.T, err error, code fault.Code) {
		t.Helper()
		if !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	t.Run("the agent learns who asks", func(t *testing.T) {
		if got, err := echo.Ask(t.Context(), bus.Front, "notes", "Grüße <&>"); got != "front: Grüße <&>" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
	t.Run("a fault keeps its code and its fix, and its reason has no content", func(t *testing.T) {
		_, err := fail.Ask(t.Context(), bus.Front, "notes", "secret")
		if got := fault.From(err); got.Code != fault.NotFound || got.Fix != "Look again." || !strings.Contains(got.Message, "secret") || strings.Contains(got.Reason, "secret") || wire.Unanswered(err) {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a panic ends only its call", func(t *testing.T) {
		_, err := crash.Ask(t.Context(), bus.Front, "notes", "")
		wantCode(t, err, fault.Internal)
		if _, err := echo.Ask(t.Context(), bus.Front, "notes", ""); err != nil {
			t.Error(err)
		}
	})
	t.Run("a request of another type is refused", func(t *testing.T) {
		_, err := wire.Op[int, string](echo).Ask(t.Context(), bus.Front, "notes", 1)
		wantCode(t, err, fault.InvalidInput)
	})
	t.Run("an agent that is down has surely done nothing", func(t *testing.T) {
		_, err := echo.Ask(t.Context(), bus.Front, "mail", "")
		if wantCode(t, err, fault.Unavailable); wire.Unanswered(err) {
			t.Error("the request counts as delivered")
		}
	})
	t.Run("an answer that is too large becomes an error", func(t *testing.T) {
		_, err := large.Ask(t.Context(), bus.Front, "notes", wire.MaxPayload)
		wantCode(t, err, fault.LimitReached)
	})
	t.Run("a burst of large requests is answered in turns", func(t *testing.T) {
		text := strings.Repeat("x", 3_800_000)
		var all sync.WaitGroup
		for range 24 {
			all.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				if _, err := echo.Ask(ctx, bus.Front, "notes", text); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
	})
	t.Run("progress arrives with its numbers, and a cancel reaches the handler", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var reports []wire.Report
		_, err := hang.Ask(wire.OnProgress(ctx, func(report wire.Report) {
			if reports = append(reports, report); len(reports) == 2 {
				cancel()
			}
		}), bus.Front, "notes", "")
		<-hanging
		if want := []wire.Report{{Text: "Step 9 of 9"}, {Text: "Step 2 of 5", Step: 2, Steps: 5}}; !slices.Equal(reports, want) || !wire.Unanswered(err) || !<-wasCancelled {
			t.Errorf("got %v and %v", reports, err)
		}
	})
	t.Run("an agent that loses the request is noticed before the deadline", func(t *testing.T) {
		go func() {
			<-hanging
			agent.Close()
		}()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := hang.Ask(ctx, bus.Front, "notes", "")
		if wantCode(t, err, fault.Unavailable); !wire.Unanswered(err) {
			t.Error("the request counts as never delivered")
		}
	})
}
