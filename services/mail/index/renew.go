package index

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
)

// renew runs the script of one piece. It plans anew, since whoever had the turn may have done the same.
func (x *Index) renew(ctx context.Context, want Want, name string) error {
	if x.turn.Take(ctx) != nil {
		return ErrNotLoaded
	}
	defer x.turn.Release()
	x.mail.AwaitRest(ctx)
	checkedFirst := false
	err := x.run(ctx, want, func(p planner) batch {
		tasks := p.batchNamed(name)
		if check := p.checkBefore(tasks); check != nil && osa.IsInBackground(ctx) {
			checkedFirst = true
			return check
		}
		return tasks
	})
	if err != nil || !checkedFirst {
		return err
	}
	return x.run(ctx, want, func(p planner) batch { return p.batchNamed(name) })
}

// batchNamed is nil once that work is done.
func (p planner) batchNamed(name string) batch {
	for _, b := range p.batches() {
		if b.name() == name {
			return b
		}
	}
	return nil
}

// checkBefore is the check that a long read of columns needs first, or nil. Columns are thrown away
// if rows have both come and left since the last check, which takes only minutes while mail is filed.
func (p planner) checkBefore(tasks batch) batch {
	if tasks.cost() <= shortRead {
		return nil
	}
	b := tasks[0].box
	readsColumns := tasks[0].rows == nil && tasks[0].fields != 0
	if !readsColumns || !b.isLarge() || !b.isListed() || b.Changed || !p.isDue(b.Checked, time.Minute) {
		return nil
	}
	return batch{p.check(b, Need{Life: refresh.Usual})}
}

// run plans one script under the lock, runs it without, and takes in its answer.
func (x *Index) run(ctx context.Context, want Want, plan func(planner) batch) error {
	x.mu.Lock()
	p := x.planner(want)
	tasks := plan(p)
	if tasks == nil {
		x.mu.Unlock()
		return nil
	}
	limit, isLimited := p.timeLimit(tasks)
	run := x.script(tasks)
	count := tasks[0].box.Count
	x.mu.Unlock()

	if tasks.cost() > shortRead {
		wire.Progress(ctx, fmt.Sprintf("Reading a mailbox of %d messages.", count))
	}
	if isLimited {
		var cancel context.CancelFunc
		ctx, cancel = WithTimeLimit(ctx, limit)
		defer cancel()
	}
	began := clock.Now()
	merge, err := run(ctx)

	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	owner := x.account(tasks[0].box.BoxID.Account)
	if err != nil {
		// Only a script that used up its time has hung: Mail may also be resting from another's.
		if isLimited && fault.Is(err, fault.Timeout) && osa.Remaining(ctx) < time.Second {
			owner.stalled = clock.Now()
		}
		return err
	}
	owner.answers = true
	owner.stalled = time.Time{}
	progressed := false
	for i, t := range tasks {
		before := t.box.rows
		progressed = merge(i, began) || progressed
		x.afterMerge(t.box, before)
	}
	if !progressed {
		return ErrNotLoaded
	}
	return nil
}

// WithTimeLimit leaves a part of a call no more than limit.
func WithTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithDeadline(ctx, deadline.Add(min(0, limit-osa.Remaining(ctx))))
}

// timeLimit cuts short a check of one of several accounts, since one that is offline can hang a
// script. Only a check that is known to be quick has a limit, so that slow is not taken for offline.
func (p planner) timeLimit(tasks batch) (limit time.Duration, isLimited bool) {
	const firstContact = 5 * time.Second
	hasUnknownSize := slices.ContainsFunc(tasks, func(t task) bool { return t.kind != contactKind && t.box.Count < 0 })
	if !p.several || tasks[0].pass >= 0 || hasUnknownSize || tasks.cost() > shortRead {
		return 0, false
	}
	limit = firstContact + 4*tasks.cost()
	for _, t := range tasks {
		const slowestPosition = 60 * time.Microsecond
		limit += 100*time.Millisecond + 3*slowestPosition*time.Duration(max(t.box.Count, 0))
	}
	return limit, true
}

// script is run without the lock. Its merge takes in one task's answer under the lock, and
// reports whether there was one.
type script func(context.Context) (merge func(task int, began time.Time) bool, err error)

func (x *Index) script(tasks batch) script {
	switch tasks[0].kind {
	case contactKind:
		return x.contactScript(tasks[0].box.BoxID)
	case countKind, probeKind:
		return x.probeScript(tasks)
	case fieldsKind:
	}
	return x.fieldsScript(tasks)
}

// contactScript only counts a mailbox that is likely to be small.
func (x *Index) contactScript(at BoxID) script {
	for _, m := range x.mailboxes {
		if m.Drafts && m.BoxID.Account == at.Account {
			at = m.BoxID
		}
	}
	return func(ctx context.Context) (func(int, time.Time) bool, error) {
		_, err := x.mail.Probe(ctx, []ProbeJob{{BoxID: at, Known: []Tail{}}})
		return func(int, time.Time) bool { return true }, err
	}
}

func (x *Index) probeScript(tasks batch) script {
	var jobs []ProbeJob
	for _, t := range tasks {
		jobs = append(jobs, probeJob(t))
	}
	return func(ctx context.Context) (func(int, time.Time) bool, error) {
		answers, err := x.mail.Probe(ctx, jobs)
		return func(i int, began time.Time) bool {
			switch answer := answers[i]; {
			case answer == nil:
				return false
			case answer.Count < 0:
				tasks[i].box.fail(ErrUnreadable, began)
			case jobs[i].Most == 0:
				tasks[i].box.Count = answer.Count
			default:
				x.mergeProbe(tasks[i].box, jobs[i], *answer, began)
			}
			return true
		}, err
	}
}

func probeJob(t task) ProbeJob {
	const mostKnown = 2 * mostWalked
	b := t.box
	job := ProbeJob{BoxID: b.BoxID, Most: max(t.walk, 1), Known: []Tail{}}
	if t.kind == countKind {
		job.Most = 0
	}
	if t.walk > 0 || len(b.rows) == 0 {
		return job
	}
	job.Most = mostWalked
	leftovers := b.leftovers()
	for i, r := range b.rows[:min(len(b.rows), mostKnown)] {
		job.Known = append(job.Known, Tail{ID: r.ID, Rows: b.Count - i, Live: b.Count - i - leftovers})
		if r.Deleted {
			leftovers--
		}
	}
	if b.isLarge() && b.isListed() {
		job.Oldest = b.rows[len(b.rows)-1].ID
	}
	return job
}

func (x *Index) fieldsScript(tasks batch) script {
	const mostRows = 300
	var jobs []Job
	for _, t := range tasks {
		job := Job{BoxID: t.box.BoxID, Fields: t.fields.Names(), MostMS: shortRead.Milliseconds()}
		for _, r := range t.rows[:min(len(t.rows), mostRows)] {
			job.IDs = append(job.IDs, r.ID)
		}
		jobs = append(jobs, job)
	}
	return func(ctx context.Context) (func(int, time.Time) bool, error) {
		answers, err := x.mail.Fields(ctx, jobs)
		return func(i int, began time.Time) bool {
			t := tasks[i]
			switch answer := answers[i]; {
			case answer == nil:
				return false
			case answer.Unreadable:
				t.box.fail(ErrUnreadable, began)
			case t.rows == nil:
				x.mergeColumns(t.box, t.fields, answer, began)
			default:
				x.mergeRows(t.box, t.fields, answer, began)
				return len(answer.IDs)+len(answer.Gone) > 0
			}
			return true
		}, err
	}
}
