package mail

import (
	"context"
	"errors"
	"slices"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

const (
	// firstContact is how long one of several accounts may keep the others waiting.
	firstContact = 5 * time.Second
	perMailbox   = 100 * time.Millisecond
	// stallBackoff is how long an account that stalled is left out of questions to several.
	stallBackoff = 2 * time.Minute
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
func (g gaps) list(v view, boxes []*mailbox) (listed []tool.Gap) {
	for _, box := range boxes {
		if g[box] == nil {
			continue
		}
		gap := tool.GapOf(v.path(box), g[box])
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
		owner := group[0].account
		limit := osa.Remaining(ctx)
		if len(groups) > 1 {
			limit = firstContact + time.Duration(len(group))*perMailbox
			if clock.Recent(owner.stalled, stallBackoff) {
				missed.add(errStalled, group...)
				continue
			}
		}
		release, err := s.takeTurn(ctx)
		if err == nil {
			wasResting := s.app.Resting() > 0
			short, cancel := withTimeLimit(ctx, limit)
			err = contact(short, group)
			cancel()
			if len(groups) > 1 && !wasResting && s.app.Resting() > 0 {
				owner.stalled = clock.Now()
				err = errStalled
				s.awaitRecovery(ctx)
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

// awaitRecovery waits until Mail may be asked again, if that leaves time to ask.
func (s *service) awaitRecovery(ctx context.Context) {
	if s.app.Resting()+2*time.Second < osa.Remaining(ctx) {
		wire.Progress(ctx, "An account does not answer. Waiting for Mail to recover.")
		s.unlocked(func() { s.app.AwaitRest(ctx) })
	}
}

// requireNoGaps is for a guard or a read-back, which fails where a search would be incomplete.
func requireNoGaps(work func(gaps) error) error {
	missed := gaps{}
	err := work(missed)
	for box, cause := range missed {
		if err == nil {
			err = unchecked(box, cause)
		}
	}
	return err
}

func unchecked(box *mailbox, cause error) error {
	if errors.Is(cause, errNotLoaded) {
		return fault.New(fault.Timeout, "Mail did not answer in time about the mailbox %s.", safetext.Quote(box.name()))
	}
	return cause
}
