package plan

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"kairos/services/front/preview"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/storage/selections"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// checkAll checks the steps, the apps side by side. It returns false if time ran out first.
func (c *call) checkAll(ctx context.Context, timeLeft *budget) bool {
	byAgent := map[string][]*Step{}
	for _, s := range c.plan.Steps {
		byAgent[s.Agent] = append(byAgent[s.Agent], s)
	}
	var all sync.WaitGroup
	for _, steps := range byAgent {
		all.Go(func() { c.checkInOrder(ctx, steps, timeLeft) })
	}
	all.Wait()
	return !slices.ContainsFunc(c.plan.Steps, func(s *Step) bool { return s.Status == unchecked })
}

// checkInOrder checks at least one step, so that every call gets further.
func (c *call) checkInOrder(ctx context.Context, steps []*Step, timeLeft *budget) {
	var slowest time.Duration
	var outage error
	round := lookAt(steps)
	for i, s := range steps {
		if s.Status != unchecked {
			continue
		}
		isFirst := slowest == 0
		if !isFirst && !timeLeft.covers(slowest) {
			return
		}
		err := outage
		if err == nil {
			wire.Progress(ctx, fmt.Sprintf("Checking step %d of %d in %s", i+1, len(steps), s.Agent))
			watch := clock.Start()
			err = c.check(ctx, s, steps[:i], round)
			slowest = max(slowest, watch.Elapsed())
		}
		if !isFirst && fault.Is(err, fault.Timeout) && !timeLeft.covers(slowest) {
			return
		}
		timeLeft.madeProgress.Store(true)
		if err != nil {
			s.refuse(notStarted, err)
		}
		if isOutage(err) {
			outage = err
		}
	}
}

// lookAt lets the worker read the app once for all these steps.
func lookAt(steps []*Step) (round worker.Look) {
	if len(steps) == 1 {
		return round
	}
	round.ID = rand.Text()
	for _, s := range steps {
		var named struct{ ID string }
		_ = json.Unmarshal(s.Arguments, &named) // many steps name no item
		if s.Original != nil {
			named.ID = s.Original.Outline.Item
		}
		if named.ID != "" && s.Status == unchecked {
			round.Items = append(round.Items, named.ID)
		}
	}
	return round
}

// refuse ends a step that failed its check. That of an undo is only left out.
func (s *Step) refuse(as status, err error) {
	s.Status, s.Error = as, fault.From(err)
	if s.Original != nil {
		s.Status = left
	}
}

// isOutage reports whether the other steps in the same app would fail in the same way.
func isOutage(err error) bool {
	return fault.Is(err, fault.Timeout, fault.Cancelled, fault.AppNotRunning, fault.PermissionNeeded)
}

// check asks the worker what a step would change after the earlier ones in its app, and checks the rights for that.
func (c *call) check(ctx context.Context, s *Step, earlier []*Step, round worker.Look) (err error) {
	s.Connection = c.Name
	asking := c.WorkerCall()
	asking.Look = round
	earlier = list.Keep(earlier, (*Step).isPending)
	if s.Original != nil {
		err = c.checkUndo(ctx, asking, s, earlier)
	} else {
		err = c.checkWrite(ctx, asking, s, earlier)
	}
	if err != nil || s.Status == done {
		return err
	}
	s.Intent.Changes = preview.Excerpts(s.Intent.Changes)
	_, err = c.authorise(s)
	return err
}

func (c *call) checkWrite(ctx context.Context, asking worker.Call, s *Step, earlier []*Step) error {
	def, err := c.Offered(s.Tool)
	if err != nil {
		return err
	}
	if s.Key != "" {
		first, err := change.Recall.Ask(ctx, c.Conn, wire.Journal, s.IdempotencyKey())
		if err != nil {
			return err
		}
		if first.ID != "" {
			return c.repeat(def, s, first)
		}
	}
	if s.Selection != "" && s.Selected == nil {
		if s.Selected, err = (selections.Of{Home: c.Home, PublicKey: c.PublicKey, App: s.App}).Load(s.Selection); err != nil {
			return err
		}
	}
	asking.Selected = s.Selected
	request := worker.Request{Call: asking, Tool: s.Tool, Arguments: s.Arguments, AskedAt: c.plan.AskedAt}
	for _, other := range earlier {
		if made := other.Intent.NewCollection; made != nil {
			request.Coming = append(request.Coming, made)
		}
	}
	if s.Intent, err = worker.OpPlan.Ask(ctx, c.Conn, s.Agent, request); err != nil {
		return err
	}
	s.Needs = s.Intent.Needs
	switch {
	case s.Intent.Unchanged != nil:
		s.Status, s.Result = done, rawjson.Merge(s.Intent.Unchanged, result.Receipt{Note: "It is already as asked, so nothing was written."})
	case s.Intent.UsesComing || slices.ContainsFunc(s.Needs, func(need access.Need) bool { return change.IsComing(need.Collection) }):
		s.Status = provisional
	default:
		s.Status = checked
	}
	return nil
}

// repeat gives a step the result of the change that first used its key.
func (c *call) repeat(def tool.Def, s *Step, first change.Entry) (err error) {
	var receipt result.Receipt
	if first.ArgumentsHash != s.ArgumentsHash {
		receipt.Warning = "This key was first used with other arguments. That result is returned, and nothing new was written."
	}
	if s.Result, err = c.resultAgain(def, first, "key", receipt); err == nil {
		s.Status = done
	}
	return err
}

// collides reports that two steps cannot be in one plan.
func (s *Step) collides(other *Step) bool {
	otherOccurrence := s.Intent.Occurrence != "" && other.Intent.Occurrence != "" && s.Intent.Occurrence != other.Intent.Occurrence
	shares := s.App == other.App && slices.ContainsFunc(s.Intent.Items, func(item string) bool { return slices.Contains(other.Intent.Items, item) })
	sameKey := s.Key != "" && s.Key == other.Key && s.Tool == other.Tool
	return (shares && !otherOccurrence) || sameKey
}

// refusal names every step that is wrong. Its code and its fix are those of the first.
func (p *Plan) refusal() error {
	if p.Undoes != nil {
		return p.nothingToUndo()
	}
	if p.Divided && p.Steps[0].Error != nil {
		return p.Steps[0].Error
	}
	var refusal fault.Error
	var causes []*fault.Error
	var all []int
	numbers := map[string][]int{}
	for i, s := range p.Steps {
		cause := s.Error
		if other := slices.IndexFunc(p.Steps[:i], s.collides); cause == nil && other >= 0 {
			cause = fault.New(fault.InvalidInput, "It touches the same item, or has the same key, as step %d.", other+1).
				WithFix("Join the two into one step, or make the second in a later call.")
		}
		if cause == nil {
			continue
		}
		if all == nil {
			refusal = *cause
		}
		if numbers[cause.Message] == nil {
			causes = append(causes, cause)
		}
		all, numbers[cause.Message] = append(all, i+1), append(numbers[cause.Message], i+1)
		refusal.Steps = append(refusal.Steps, fault.AtStep{Step: i + 1, Code: cause.Code, Message: cause.Message, Fix: cause.Fix})
	}
	if all == nil {
		return nil
	}
	// A reason that several steps share stands only in the message, and its fix once.
	for i, at := range refusal.Steps {
		if same := numbers[at.Message]; len(same) > 1 {
			refusal.Steps[i].Message = ""
			if at.Step != same[0] || at.Fix == refusal.Fix {
				refusal.Steps[i].Fix = ""
			}
		}
	}
	var messages []string
	for _, cause := range causes {
		messages = append(messages, preview.StepsNamed(numbers[cause.Message])+": "+cause.Message)
	}
	head, tail := "", " Nothing was changed."
	if len(causes) > 1 {
		head, tail = "Nothing was changed, because of steps "+strings.ReplaceAll(strings.Trim(fmt.Sprint(all), "[]"), " ", ", ")+". ", ""
	}
	refusal.Message = head + strings.Join(messages, " ") + tail
	refusal.Reason = head + preview.StepsNamed(numbers[causes[0].Message]) + ": " + causes[0].Reason + tail
	return &refusal
}
