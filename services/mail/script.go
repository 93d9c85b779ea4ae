package mail

import (
	"context"
	"embed"
	"slices"
	"sync"
	"time"

	"kairos/shared/clock"
	"kairos/shared/fault"
	"kairos/shared/osa"
	"kairos/shared/tool"
	"kairos/shared/wire"
)

//go:embed scripts/*.js
var scripts embed.FS

// script is read from its files at its first use.
type script[In, Out any] func() osa.Script[In, Out]

func reading[In, Out any](name string) script[In, Out] {
	return sync.OnceValue(func() osa.Script[In, Out] {
		return osa.Read[In, Out](name, osa.Sources(scripts, "mailboxes", name)...)
	})
}

func writing[In any](name string) script[In, struct{}] {
	return sync.OnceValue(func() osa.Script[In, struct{}] {
		return osa.Write[In, struct{}](name, osa.Sources(scripts, "mailboxes", name)...)
	})
}

func (s *service) unlocked(wait func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	wait()
}

// take waits for the turn.
func (s *service) take(ctx context.Context) (release func(), err error) {
	s.unlocked(func() {
		waiting, cancel := context.WithTimeout(ctx, osa.Remaining(ctx))
		defer cancel()
		select {
		case s.turn <- struct{}{}:
		case <-waiting.Done():
			err = fault.New(fault.Timeout, "Mail is still busy with an earlier request.").WithFix("Ask again in a moment.")
		}
	})
	return func() { <-s.turn }, err
}

// run runs a script while the turn is held.
func run[In, Out any](ctx context.Context, s *service, script script[In, Out], in In) (out Out, err error) {
	s.unlocked(func() { out, err = script().Run(ctx, s.app, in) })
	return out, err
}

// ask takes the turn for one script.
func ask[In, Out any](ctx context.Context, s *service, script script[In, Out], in In) (out Out, err error) {
	release, err := s.take(ctx)
	if err != nil {
		return out, err
	}
	defer release()
	return run(ctx, s, script, in)
}

// within leaves a part of a call no more than limit.
func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithDeadline(ctx, deadline.Add(min(0, limit-osa.Remaining(ctx))))
}

// sparing keeps time back for a later part of a call, but no more than a quarter.
func sparing(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	return within(ctx, osa.Remaining(ctx)-min(spare, osa.Remaining(ctx)/4))
}

const (
	// firstContact is how long one of several accounts may keep the others waiting.
	firstContact = 5 * time.Second
	perMailbox   = 100 * time.Millisecond
	// shunned is how long an account that stalled is left out of questions to several.
	shunned = 2 * time.Minute
)

var errStalled = fault.New(fault.Timeout, "The account does not answer; it may be offline.").WithFix("Name it in account to wait for it, or ask again in two minutes.")

// gaps collects the mailboxes that a call could not cover.
type gaps map[*mailbox]error

func (g gaps) add(err error, boxes ...*mailbox) {
	for _, box := range boxes {
		if g[box] == nil {
			g[box] = err
		}
	}
}

// list names them in the order of boxes, those with the same reason together.
func (g gaps) list(boxes []*mailbox) (listed []tool.Gap) {
	for _, box := range boxes {
		if g[box] == nil {
			continue
		}
		gap := tool.GapOf(box.name(), g[box])
		if at := slices.IndexFunc(listed, func(other tool.Gap) bool { return other.Why == gap.Why }); at >= 0 {
			listed[at].What += ", " + gap.What
		} else {
			listed = append(listed, gap)
		}
	}
	return listed
}

// isPartial tells an error that leaves the other mailboxes worth asking.
func isPartial(err error) bool {
	return fault.Is(err, fault.Timeout) || fault.Is(err, fault.NotFound)
}

func byAccount(boxes []*mailbox) (groups [][]*mailbox) {
	for _, box := range boxes {
		if last := len(groups) - 1; last >= 0 && groups[last][0].account == box.account {
			groups[last] = append(groups[last], box)
		} else {
			groups = append(groups, []*mailbox{box})
		}
	}
	return groups
}

// eachAccount makes the first contact with the mailboxes of one account after another. An
// account that is offline can hang a script, so each of several gets only a short time.
// The turn is held during contact.
func (s *service) eachAccount(ctx context.Context, boxes []*mailbox, missed gaps, contact func(context.Context, []*mailbox) error) error {
	groups := byAccount(boxes)
	for _, group := range groups {
		owner, limit := group[0].account, osa.Remaining(ctx)
		if len(groups) > 1 {
			limit = firstContact + time.Duration(len(group))*perMailbox
			if isRecent(owner.stalled, shunned) {
				missed.add(errStalled, group...)
				continue
			}
		}
		release, err := s.take(ctx)
		if err == nil {
			wasResting := s.app.Resting() > 0
			short, cancel := within(ctx, limit)
			err = contact(short, group)
			cancel()
			if len(groups) > 1 && !wasResting && s.app.Resting() > 0 {
				owner.stalled, err = clock.Now(), errStalled
				s.sitOut(ctx)
			}
			release()
		}
		if err != nil && !isPartial(err) {
			return err
		}
		if err != nil {
			missed.add(err, group...)
		}
	}
	return nil
}

// sitOut waits until Mail may be asked again, if that leaves time to ask.
func (s *service) sitOut(ctx context.Context) {
	if s.app.Resting()+2*time.Second < osa.Remaining(ctx) {
		wire.Progress(ctx, "An account does not answer. Waiting for Mail to recover.")
		s.unlocked(func() { s.app.AwaitRest(ctx) })
	}
}

// isRecent is false for a time ahead too, since the clock can be set back.
func isRecent(at time.Time, span time.Duration) bool {
	age := clock.Now().Sub(at)
	return age >= 0 && age < span
}
