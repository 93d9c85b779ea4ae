package mail

import (
	"context"
	"path"
	"slices"
	"strconv"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/worker"
)

// waitAfterMove is how long a server needs after a move: moving back sooner can leave a duplicate.
const waitAfterMove = time.Minute

var errChangedSince = fault.New(fault.Conflict, "A message has been moved, marked or removed since, so an undo would not put things back as they were.").
	WithFix("Search for it, and use mail_move or mail_mark.")

var errOnlyCopy = fault.New(fault.Conflict, "The original has been moved or removed since, so the copy may be the only one left.").
	WithFix("Search for both, and use mail_trash if the copy is not needed.")

// whyItStays says why an undo could not move to the Trash what Kairos adds to this mailbox, if it could not.
func whyItStays(in *mailbox) string {
	switch {
	case in.account.gmail && in.role != roleDrafts:
		return "On Gmail a copy is a label, and moving it to the Trash would take the message with it."
	case in.role == roleTrash:
		return "The copy is in the Trash, and Kairos deletes nothing for good."
	case len(in.account.withRole(roleTrash)) != 1:
		return "An undo would move it to the Trash, and its account has none, or several."
	}
	return ""
}

// reversal is one message of an undo.
type reversal struct {
	now messageRef
	// before is the move to take back. Without one, the message is Kairos' own and goes to the Trash.
	before *move
	moved  bool
	// original is the message that this one is a copy of.
	original *messageRef
}

func (f filing) reversals(after filed) (all []reversal) {
	for i, m := range after.Messages {
		switch mv := f.Moves[i]; {
		case !m.changedAnything(mv):
			// There is nothing to take back.
		case m.Arrived && (mv.Copy || m.Stayed):
			all = append(all, reversal{now: *m.Now, original: &mv.Before})
		default:
			all = append(all, reversal{now: *m.Now, before: &mv, moved: m.Arrived})
		}
	}
	return all
}

func (s Filer) undoFiling(ctx context.Context, call worker.Call, done worker.Done[filing, filed]) (change.Plan, error) {
	return s.planUndo(ctx, call, done.Data.reversals(done.After), done.After.At, done.Renames)
}

func (s Filer) planUndo(ctx context.Context, call worker.Call, all []reversal, at time.Time, renames change.Renames) (none change.Plan, err error) {
	ready := at.Add(waitAfterMove)
	movesBack := slices.ContainsFunc(all, func(in reversal) bool { return in.moved })
	tooSoon := movesBack && call.Now.Sub(at).Abs() < waitAfterMove
	if tooSoon && !call.CanWait {
		return none, fault.New(fault.Conflict, "The move is less than a minute old, and moving back now could leave a duplicate on the server.").
			WithFix("Try again in %d seconds, at %s.", int(ready.Sub(call.Now).Seconds())+1, dates.Time(ready.Add(time.Minute-1).Truncate(time.Minute).In(call.Now.Location())))
	}
	v, err := s.presentView(ctx, call)
	if err != nil {
		return none, err
	}
	var refs, originals []messageRef
	for _, in := range all {
		refs = append(refs, in.now.renumbered(renames))
		if in.original != nil {
			originals = append(originals, in.original.renumbered(renames))
		}
	}
	rows, err := s.find(ctx, v, slices.Concat(refs, originals))
	if err != nil {
		return none, err
	}
	// Under Gmail's labels a message keeps its id when it is moved again.
	if err := s.rereadInPlace(ctx, v, keep(rows[:len(refs)], func(r *row) bool { return r != nil && r.box.account.gmail }), true); err != nil {
		return none, err
	}
	p := filingPlan{view: v}
	for i, in := range all {
		if rows[i] == nil || rows[i].Deleted {
			return none, errChangedSince
		}
		requested, err := in.requestedChange(v, rows[i])
		if err == nil {
			err = p.add(rows[i].publicID(), rows[i], requested)
		}
		if err != nil {
			return none, err
		}
		// Trashing what Kairos itself made does not count toward the removal limit.
		last := &p.data.Moves[len(p.data.Moves)-1]
		if in.before == nil && last.Removes {
			last.Removes = false
			p.plan.Removes--
		}
	}
	if slices.Contains(rows[len(refs):], nil) {
		return none, errOnlyCopy
	}
	plan := p.finish("move")
	if plan.Unchanged != nil {
		return none, fault.New(fault.Conflict, "The messages are in the Trash already, so there is nothing to undo.").WithFix("Nothing needs doing.")
	}
	if tooSoon {
		plan.NotBefore = ready
	}
	return s.filingOperation().Plan(plan, p.data), nil
}

func (in reversal) requestedChange(v view, r *row) (requested requestedChange, err error) {
	mv := in.before
	if mv == nil && r.box.account.gmail && r.box.role != roleDrafts {
		return requested, fault.New(fault.Unsupported, "On Gmail this only added a label, and moving that to the Trash would take the message with it.").WithFix("Remove the label in Gmail.")
	}
	if mv == nil {
		requested.to, err = v.mailboxWithRole(r.box.account, roleTrash)
		return requested, err
	}
	now := refOf(r)
	readChangedSince := mv.Read != nil && now.Read != in.now.Read
	flagChangedSince := mv.Flag != nil && now.Flag != in.now.Flag
	if readChangedSince || flagChangedSince {
		return requested, errChangedSince
	}
	if mv.Read != nil {
		requested.read = &mv.Before.Read
	}
	if mv.Flag != nil {
		requested.flag = &mv.Before.Flag
	}
	if in.moved {
		if requested.to = v.at(mv.Before.BoxID); requested.to == nil {
			return requested, fault.New(fault.Conflict, "The mailbox that a message came from is gone.").WithFix("Use mail_move.")
		}
	}
	return requested, nil
}

// renumbered follows a message that later changes moved away and their undoing brought back.
func (at messageRef) renumbered(renames change.Renames) messageRef {
	at.Row, _ = strconv.Atoi(path.Base(renames.Current(at.item())))
	return at
}
