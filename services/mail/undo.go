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

// moveRest is how long a server needs after a move: moving back sooner can leave a duplicate.
const moveRest = time.Minute

var errChangedSince = fault.New(fault.Conflict, "A message has been moved, marked or removed since, so an undo would not put things back as they were.").
	WithFix("Search for it, and use mail_move or mail_mark.")

var errOnlyCopy = fault.New(fault.Conflict, "The original has been moved or removed since, so the copy may be the only one left.").
	WithFix("Search for both, and use mail_trash if the copy is not needed.")

// inverse is one message of an undo.
type inverse struct {
	now spot
	// before is the step to take back. Without one, the message is Kairos' own and goes to the Trash.
	before *step
	moved  bool
	// original is the message that this one is a copy of.
	original *spot
}

func (f filing) inverses(after filed) (all []inverse) {
	for i, l := range after.Messages {
		switch st := f.Steps[i]; {
		case !l.touched(st):
		case l.Arrived && (st.Copy || l.Stayed):
			all = append(all, inverse{now: *l.Now, original: &st.Before})
		default:
			all = append(all, inverse{now: *l.Now, before: &st, moved: l.Arrived})
		}
	}
	return all
}

func (s *service) undoFiling(ctx context.Context, call worker.Call, done worker.Done[filing, filed]) (change.Plan, error) {
	return s.planInverses(ctx, call, done.Data.inverses(done.After), done.After.At, done.Renames)
}

func (s *service) planInverses(ctx context.Context, call worker.Call, all []inverse, at time.Time, renames change.Renames) (none change.Plan, err error) {
	if ready := at.Add(moveRest); call.Now.Before(ready) && slices.ContainsFunc(all, func(in inverse) bool { return in.moved }) {
		return none, fault.New(fault.Conflict, "The move is less than a minute old, and moving back now could leave a duplicate on the server.").
			WithFix("Try again in %d seconds, at %s.", int(ready.Sub(call.Now).Seconds())+1, dates.Time(ready.Add(time.Minute-1).Truncate(time.Minute).In(call.Now.Location())))
	}
	v, err := s.view(ctx, call, 0)
	if err != nil {
		return none, err
	}
	var spots, originals []spot
	for _, in := range all {
		if spots = append(spots, in.now.renumbered(renames)); in.original != nil {
			originals = append(originals, in.original.renumbered(renames))
		}
	}
	rows, err := s.find(ctx, v, slices.Concat(spots, originals))
	if err != nil {
		return none, err
	}
	// Under Gmail's labels a message keeps its id when it is moved again.
	if err := s.lookInPlace(ctx, v, keep(rows[:len(spots)], func(r *row) bool { return r != nil && r.box.account.gmail }), true); err != nil {
		return none, err
	}
	p := filingPlan{view: v}
	for i, in := range all {
		if rows[i] == nil || rows[i].deleted {
			return none, errChangedSince
		}
		w, err := in.wish(v, rows[i])
		if err == nil {
			err = p.add(rows[i].publicID(), rows[i], w)
		}
		if err != nil {
			return none, err
		}
		if last := &p.data.Steps[len(p.data.Steps)-1]; in.before == nil && last.Removes {
			last.Removes = false
			p.plan.Removes--
		}
	}
	if slices.Contains(rows[len(spots):], nil) {
		return none, errOnlyCopy
	}
	plan := p.finish("move")
	if plan.Unchanged != nil {
		return none, fault.New(fault.Conflict, "The messages are in the Trash already, so there is nothing to undo.").WithFix("Nothing needs doing.")
	}
	return s.filingOperation().Plan(plan, p.data), nil
}

func (in inverse) wish(v view, r *row) (w wish, err error) {
	st := in.before
	if st == nil && r.box.account.gmail && r.box.role != roleDrafts {
		return w, fault.New(fault.Unsupported, "On Gmail this only added a label, and moving that to the Trash would take the message with it.").WithFix("Remove the label in Gmail.")
	}
	if st == nil {
		w.to, err = v.theOne(r.box.account, roleTrash)
		return w, err
	}
	now := spotOf(r)
	if st.Read != nil && now.Read != in.now.Read || st.Flag != nil && now.Flag != in.now.Flag {
		return w, errChangedSince
	}
	if st.Read != nil {
		w.read = &st.Before.Read
	}
	if st.Flag != nil {
		w.flag = &st.Before.Flag
	}
	if in.moved {
		if w.to = v.at(st.Before.Place); w.to == nil {
			return w, fault.New(fault.Conflict, "The mailbox that a message came from is gone.").WithFix("Use mail_move.")
		}
	}
	return w, nil
}

// renumbered follows a message that later changes moved away and their undoing brought back.
func (at spot) renumbered(renames change.Renames) spot {
	at.Row, _ = strconv.Atoi(path.Base(renames.Current(at.item())))
	return at
}
