package front

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
)

// checkAll plans the steps, the apps side by side. It returns false if time ran out first.
func (c *caller) checkAll(ctx context.Context, j *job, timeLeft *budget) bool {
	byAgent := map[string][]*task{}
	for _, t := range j.Tasks {
		byAgent[t.Agent] = append(byAgent[t.Agent], t)
	}
	var all sync.WaitGroup
	for _, tasks := range byAgent {
		all.Go(func() { c.checkInOrder(ctx, tasks, timeLeft) })
	}
	all.Wait()
	return !slices.ContainsFunc(j.Tasks, func(t *task) bool { return !t.Checked })
}

// checkInOrder checks at least one step, so that every call gets further.
func (c *caller) checkInOrder(ctx context.Context, tasks []*task, timeLeft *budget) {
	var slowest time.Duration
	var outage error
	for i, t := range tasks {
		if t.Checked {
			continue
		}
		isFirst := slowest == 0
		if !isFirst && !timeLeft.covers(slowest) {
			return
		}
		err := outage
		if err == nil {
			wire.Progress(ctx, fmt.Sprintf("Checking step %d of %d in %s", i+1, len(tasks), t.Agent))
			watch := clock.Start()
			err = c.check(ctx, t, tasks[:i])
			slowest = max(slowest, watch.Elapsed())
		}
		if !isFirst && fault.Is(err, fault.Timeout) && !timeLeft.covers(slowest) {
			return
		}
		timeLeft.madeProgress.Store(true)
		t.Checked = true
		if err != nil {
			t.Error = fault.From(err)
			t.Skipped = t.Undoes != nil
		}
		if isOutage(err) {
			outage = err
		}
	}
}

// isOutage reports whether the other steps in the same app would fail in the same way.
func isOutage(err error) bool {
	return err != nil && slices.Contains([]fault.Code{fault.Timeout, fault.Cancelled, fault.AppNotRunning, fault.PermissionNeeded}, fault.From(err).Code)
}

func (c *caller) check(ctx context.Context, t *task, earlier []*task) (err error) {
	if t.Undoes != nil {
		err = c.checkUndo(ctx, t, earlier)
	} else {
		err = c.checkStep(ctx, t, earlier)
	}
	if err == nil {
		_, err = c.authorise([]step{t.Step})
	}
	return err
}

// refusal names every step that is wrong. Its code and its fix are those of the first.
func (j *job) refusal() error {
	var refusal fault.Error
	var numbers, messages, reasons []string
	for i, t := range j.Tasks {
		cause := t.Error
		other := slices.IndexFunc(j.Tasks[:i], func(earlier *task) bool { return earlier.isPending() && t.Step.collides(earlier.Step) })
		if cause == nil && other >= 0 {
			cause = fault.New(fault.InvalidInput, "It touches the same item, or has the same key, as step %d.", other+1).
				WithFix("Join the two into one step, or make the second in a later call.")
		}
		if cause == nil {
			continue
		}
		if numbers == nil {
			refusal = *cause
		}
		refusal.Steps = append(refusal.Steps, fault.AtStep{Step: i + 1, Code: cause.Code, Message: cause.Message, Fix: cause.Fix})
		numbers = append(numbers, strconv.Itoa(i+1))
		messages = append(messages, fmt.Sprintf("Step %d: %s", i+1, cause.Message))
		reasons = append(reasons, fmt.Sprintf("Step %d: %s", i+1, cause.Reason))
	}
	switch len(numbers) {
	case 0:
		return nil
	case 1:
		refusal.Message = messages[0] + " Nothing was changed."
		refusal.Reason = reasons[0] + " Nothing was changed."
	default:
		head := "Nothing was changed, because of steps " + strings.Join(numbers, ", ") + ". "
		refusal.Message = head + strings.Join(messages, " ")
		refusal.Reason = head + reasons[0]
	}
	return &refusal
}
