package filing

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/worker"
)

// WaitAfterMove is how long a server needs after a move: moving back sooner can leave a duplicate.
const WaitAfterMove = time.Minute

var errChangedSince = fault.New(fault.Conflict, "A message has been moved, marked or removed since, so an undo would not put things back as they were.").
	WithFix("Search for it, and use mail_move or mail_mark.")

var errOnlyCopy = fault.New(fault.Conflict, "The original has been moved or removed since, so the copy may be the only one left.").
	WithFix("Search for both, and use mail_trash if the copy is not needed.")

// WhyItStays says why an undo could not move to the Trash what Kairos adds to this mailbox, if it could not.
func WhyItStays(in *mailbox.Mailbox) string {
	switch {
	case in.Account.Gmail && in.Role != mailbox.RoleDrafts:
		return "On Gmail a copy is a label, and moving it to the Trash would take the message with it."
	case in.Role == mailbox.RoleTrash:
		return "The copy is in the Trash, and Kairos deletes nothing for good."
	case len(in.Account.WithRole(mailbox.RoleTrash)) != 1:
		return "An undo would move it to the Trash, and its account has none, or several."
	}
	return ""
}

// Reversal is one message of an undo.
type Reversal struct {
	Now store.Ref
	// before is the move to take back. Without one, the message is Kairos' own and goes to the Trash.
	before *Move
	moved  bool
	// original is the message that this one is a copy of.
	original *store.Ref
}

func (f Change) Reversals(after Done) (all []Reversal) {
	for i, m := range after.Messages {
		switch mv := f.Moves[i]; {
		case !m.changedAnything(mv):
			// There is nothing to take back.
		case m.Arrived && (mv.Copy || m.Stayed):
			all = append(all, Reversal{Now: *m.Now, original: &mv.Before})
		default:
			all = append(all, Reversal{Now: *m.Now, before: &mv, moved: m.Arrived})
		}
	}
	return all
}

func (s Filer) undoFiling(ctx context.Context, call worker.Call, done worker.Done[Change, Done]) (change.Intent, error) {
	return s.planUndo(ctx, call, done.Data, done.Data.Reversals(done.After), done.After.At, done.Renames)
}

// PlanUndo plans the reversals of a change that was made at a time.
func (s Filer) PlanUndo(ctx context.Context, call worker.Call, all []Reversal, at time.Time, renames change.Renames) (change.Intent, error) {
	return s.planUndo(ctx, call, Change{}, all, at, renames)
}

// planUndo refuses if a message has changed since. Of a selection it only leaves that one out.
func (s Filer) planUndo(ctx context.Context, call worker.Call, did Change, all []Reversal, at time.Time, renames change.Renames) (none change.Intent, err error) {
	ready := at.Add(WaitAfterMove)
	movesBack := slices.ContainsFunc(all, func(in Reversal) bool { return in.moved })
	tooSoon := movesBack && call.Now.Sub(at).Abs() < WaitAfterMove
	if tooSoon && !call.CanWait {
		return none, fault.New(fault.Conflict, "The move is less than a minute old, and moving back now could leave a duplicate on the server.").
			WithFix("Try again in %d seconds, at %s.", int(ready.Sub(call.Now).Seconds())+1, dates.Time(ready.Add(time.Minute-1).Truncate(time.Minute).In(call.Now.Location())))
	}
	v, err := s.viewWith(ctx, call, did.boxes())
	if err != nil {
		return none, err
	}
	var refs, originals []store.Ref
	for _, in := range all {
		refs = append(refs, renumbered(in.Now, renames))
		if in.original != nil {
			originals = append(originals, renumbered(*in.original, renames))
		}
	}
	rows, err := s.FindInPlace(ctx, v, slices.Concat(refs, originals), did.marks())
	if err != nil {
		return none, err
	}
	p := newFilingPlan(v, did.Selected)
	for i, in := range all {
		requested, err := in.requestedChange(v, rows[i])
		if err == nil {
			err = p.add(rows[i].PublicID(), rows[i], requested)
		}
		if err != nil && did.Selected && in.before != nil {
			p.leaveOut(in.before.ID, err)
			continue
		}
		if err != nil {
			return none, err
		}
		// Trashing what Kairos itself made does not count toward the removal limit.
		last := &p.data.Moves[len(p.data.Moves)-1]
		if in.before == nil && last.Removes {
			last.Removes = false
			p.intent.Removes--
		}
	}
	if slices.Contains(rows[len(refs):], nil) {
		return none, errOnlyCopy
	}
	if p.rows == nil {
		return none, cmp.Or[error](p.firstFailure, errChangedSince)
	}
	intent := p.finish("move")
	if intent.Unchanged != nil {
		return none, fault.New(fault.Conflict, "The messages are in the Trash already, so there is nothing to undo.").WithFix("Nothing needs doing.")
	}
	if tooSoon {
		intent.NotBefore = ready
	}
	return s.FilingOperation().Plan(intent, p.data), nil
}

// viewWith asks Mail for its mailboxes unless those that are held include all of these.
func (s Filer) viewWith(ctx context.Context, call worker.Call, boxes []index.BoxID) (mailbox.View, error) {
	v, err := s.View(ctx, call)
	if err != nil || (boxes != nil && !slices.ContainsFunc(boxes, func(id index.BoxID) bool { return v.At(id) == nil })) {
		return v, err
	}
	return s.PresentView(ctx, call)
}

func (in Reversal) requestedChange(v mailbox.View, r *store.Message) (requested requestedChange, err error) {
	if r == nil {
		return requested, errChangedSince
	}
	mv := in.before
	if mv == nil && r.Box.Account.Gmail && r.Box.Role != mailbox.RoleDrafts {
		return requested, fault.New(fault.Unsupported, "On Gmail this only added a label, and moving that to the Trash would take the message with it.").WithFix("Remove the label in Gmail.")
	}
	if mv == nil {
		requested.to, err = v.MailboxWithRole(r.Box.Account, mailbox.RoleTrash)
		return requested, err
	}
	now := store.RefOf(r)
	readChangedSince := mv.Read != nil && now.Read != in.Now.Read
	flagChangedSince := mv.Flag != nil && now.Flag != in.Now.Flag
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
		if requested.to = v.At(mv.Before.BoxID); requested.to == nil {
			return requested, fault.New(fault.Conflict, "The mailbox that a message came from is gone.").WithFix("Use mail_move.")
		}
	}
	return requested, nil
}

// renumbered follows a message that later changes moved away and their undoing brought back.
func renumbered(at store.Ref, renames change.Renames) store.Ref {
	at.Row, _ = strconv.Atoi(path.Base(renames.Current(at.Item())))
	return at
}
