package index

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

var (
	// ErrNotLoaded is for what there was no time to read.
	ErrNotLoaded = fault.New(fault.Timeout, "Not loaded yet; Kairos keeps what it has read.").WithFix("Ask again in a moment.")
	// ErrUnreadable is for a mailbox whose ids Mail refuses.
	ErrUnreadable = fault.New(fault.Unsupported, "Mail refuses to list these messages.").WithFix("Look in Mail itself; Mailbox > Rebuild may help.")

	errBehind = fault.New(fault.Timeout, "Kairos is still catching up with Mail, so recent changes may be missing.").WithFix("Ask again in a moment, or with fresh: true.")
	// ErrOldMarks is for marks that would take too long to renew within a call.
	ErrOldMarks = fault.New(fault.Timeout, "They are over five minutes old, and Kairos renews them behind this call, unless Mail is in use.").WithFix("Ask again in a moment, or with fresh: true.")

	errShifting = fault.New(fault.Timeout, "The mailbox kept changing while it was read.").WithFix("Ask again in a moment.")

	// ErrStalled is for one of several accounts that hung a script.
	ErrStalled = fault.New(fault.Timeout, "The account does not answer; it may be offline.").WithFix("Name it in account to wait for it, or ask again in two minutes.")
)

// IsPartial tells an error that leaves the other mailboxes worth asking.
func IsPartial(err error) bool {
	return fault.Is(err, fault.Timeout) || fault.Is(err, fault.NotFound)
}

// Snapshot is what the index held at one moment.
type Snapshot struct {
	At    time.Time
	Boxes map[BoxID]Contents
}

// Contents is one mailbox of a snapshot.
type Contents struct {
	// Rows are newest first, and are all there are if Whole is set.
	Rows  []*Row
	Whole bool
	// Covers is Whole.
	Covers bool
	// Unread is Mail's own figure at the last check of a large mailbox, or -1.
	Unread int
	// Listed is when all rows were first known, and Checked when they were last seen to be current.
	Listed, Checked time.Time
	// Err says why the need is not met. The rows may serve in part all the same.
	Err error
	// Pass is the first pass whose fields some rows lack, or -1 if the rows themselves are in doubt.
	Pass int

	columns [len(fieldNames)]time.Time
}

// ReadAt is the oldest reading among those of a row's fields that can change, or else the mailbox's check.
func (c Contents) ReadAt(r *Row, fields Field) time.Time {
	oldest := c.Checked
	for _, field := range (fields & r.Known & changing &^ Deleted).each() {
		readAt := max(c.columns[field.number()].Unix(), time.Unix(0, r.marksAt).Unix())
		if readAt > longAgo.Unix() && readAt < oldest.Unix() {
			oldest = time.Unix(readAt, 0)
		}
	}
	return oldest
}

// Load reads what the call needs, as far as it should wait, and gives what there is then.
// It fails only if Mail as a whole cannot be asked.
func (x *Index) Load(ctx context.Context, keeper *refresh.Keeper, want Want) (Snapshot, error) {
	x.syncDisk()
	x.noteNeeded(want)
	var fatal atomic.Pointer[error]
	keeper.Ensure(ctx, func() []refresh.Piece {
		if fatal.Load() != nil {
			return nil
		}
		pieces := x.pieces(want)
		for i, piece := range pieces {
			pieces[i].Renew = func(ctx context.Context) error {
				err := piece.Renew(ctx)
				if err != nil && !IsPartial(err) {
					fatal.Store(&err)
				}
				return err
			}
		}
		return pieces
	})
	if err := fatal.Load(); err != nil {
		return Snapshot{}, *err
	}
	return x.Peek(want), nil
}

func (x *Index) noteNeeded(want Want) {
	x.mu.Lock()
	defer x.mu.Unlock()
	now := clock.Now()
	for _, need := range want.Needs {
		x.box(need.BoxID).noteNeeded(need, now)
	}
}

// Peek gives what there is, without asking Mail.
func (x *Index) Peek(want Want) Snapshot {
	x.mu.Lock()
	defer x.mu.Unlock()
	p := x.planner(want)
	snapshot := Snapshot{At: p.now, Boxes: map[BoxID]Contents{}}
	for _, need := range want.Needs {
		b := x.box(need.BoxID)
		c := Contents{
			Rows: b.rows, Whole: b.isListed(), Covers: b.isListed(),
			Unread: b.Unread, Listed: b.Listed, Checked: b.Checked, Err: p.obstacle(b), Pass: -1, columns: b.Columns,
		}
		for _, t := range p.tasksFor(b, need) {
			if err := p.lag(t); err != nil && c.Err == nil {
				c.Err = err
				if t.readAt.IsZero() && b.covers(need) {
					c.Pass = t.pass
				}
			}
		}
		snapshot.Boxes[need.BoxID] = c
	}
	return snapshot
}

// AllRows gives every mailbox's Rows and Whole, and is quick also for thousands of them.
func (x *Index) AllRows() map[BoxID]Contents {
	x.mu.Lock()
	defer x.mu.Unlock()
	all := make(map[BoxID]Contents, len(x.boxes))
	for at, b := range x.boxes {
		all[at] = Contents{Rows: b.rows, Whole: b.isListed()}
	}
	return all
}

// Held gives what there is of one mailbox, however old.
func (x *Index) Held(at BoxID) Contents {
	return x.Peek(Want{Needs: []Need{{BoxID: at, CheckOnly: true}}}).Boxes[at]
}

// lag is what a result must say about a task that was left undone.
func (p planner) lag(t task) error {
	switch {
	case !t.due:
		return nil
	case t.readAt.IsZero():
		return ErrNotLoaded
	case !p.Fresh && !p.isDue(t.readAt, max(t.life, refresh.Usual)):
		return nil
	case t.isForMarks:
		return ErrOldMarks
	}
	return errBehind
}

// pieces joins the tasks that one script can do.
func (x *Index) pieces(want Want) (pieces []refresh.Piece) {
	x.mu.Lock()
	defer x.mu.Unlock()
	all := x.planner(want).batches()
	var smallMarks time.Duration
	for _, batch := range all {
		if batch[0].isForMarks && !batch[0].box.isLarge() {
			smallMarks += batch.cost()
		}
	}
	for _, batch := range all {
		if !want.inBackground && !batch[0].due {
			continue // the Keeper would count its age from now, and not from the call's start
		}
		piece := refresh.Piece{ReadAt: batch[0].readAt, Life: max(batch[0].life, refresh.Brief), Cost: batch.cost()}
		for _, t := range batch {
			if t.readAt.Before(piece.ReadAt) {
				piece.ReadAt = t.readAt
			}
			piece.Life = min(piece.Life, max(t.life, refresh.Brief))
		}
		if batch[0].rows != nil {
			piece.Cost = min(piece.Cost, shortRead)
		}
		if batch[0].isForMarks {
			piece.MostWait = marksWait
			piece.Cost = batch.cost()
		}
		// The question waits for the marks of all small mailboxes, or of none.
		if batch[0].isForMarks && !batch[0].box.isLarge() {
			piece.Cost = smallMarks
		}
		piece.MayBeLong = batch[0].box.isLarge()
		piece.Name = batch.name()
		piece.Renew = func(ctx context.Context) error { return x.renew(ctx, want, piece.Name) }
		pieces = append(pieces, piece)
	}
	return pieces
}

// batch is tasks of one kind and account.
type batch []task

func (p planner) batches() (all []batch) {
	type key struct {
		kind             kind
		pass             int
		account          string
		due, isNew, rows bool
		// In the background a batch falls due as a whole, and a large mailbox must not hold small ones back.
		life                time.Duration
		isLarge, isForMarks bool
	}
	open := map[key]int{}
	for _, t := range p.tasks() {
		k := key{kind: t.kind, pass: t.pass, account: t.box.BoxID.Account, due: t.due, isNew: t.readAt.IsZero(), rows: t.rows != nil, isForMarks: t.isForMarks}
		// Checks that are not quite due go along, or those that once parted would each need a script for ever.
		if p.inBackground && t.kind == probeKind {
			k.due = true
		}
		if p.inBackground || t.isForMarks {
			k.life = t.life
			k.isLarge = t.box.isLarge()
		}
		at, found := open[k]
		if found && all[at].cost()+t.cost <= shortRead {
			all[at] = append(all[at], t)
			continue
		}
		open[k] = len(all)
		all = append(all, batch{t})
	}
	return all
}

func (b batch) cost() (total time.Duration) {
	for _, t := range b {
		total += t.cost
	}
	return total
}

func (b batch) name() string {
	t := b[0]
	return fmt.Sprint(t.box.BoxID, t.kind, t.pass, t.fields.Names(), t.rows != nil, t.readAt.IsZero())
}
