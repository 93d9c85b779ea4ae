package index

import (
	"cmp"
	"slices"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

// Need is what a caller needs of one mailbox.
type Need struct {
	BoxID BoxID
	// Life is how old the check of the mailbox may be.
	Life time.Duration
	// The rows since Since suffice and, if Newest is not 0, so many from the top.
	Since  int64
	Newest int
	// ByMarks are the marks that the question filters by. They may be five minutes old in any mailbox.
	ByMarks Field
	// CheckOnly needs no rows, only Mail's figures.
	CheckOnly bool
	// Passes are taken in order, so that each can pick by the fields of those before it.
	Passes []Pass
}

// Pass asks for fields of the rows that Pick chooses, or of all. Pick must depend on the row alone.
type Pass struct {
	Fields Field
	Pick   func(*Row) bool
}

// Want is all that one call needs.
type Want struct {
	Needs []Need
	// Began is when the call did. Ages count from then, so a slow load does not outdate itself.
	Began time.Time
	Fresh bool
	// Bodies, if set, also wants the texts since then in the index on disk.
	Bodies time.Time

	// inBackground renews early, and leaves out what is dear.
	inBackground bool
}

type kind int

// The kinds of script, in the order in which they run.
const (
	contactKind kind = iota
	probeKind
	topKind
	fieldsKind
	filesKind
	textsKind
)

// task is one read of one mailbox.
type task struct {
	kind kind
	box  *box
	// pass is the position of the need's pass that it serves, or -1 for the check.
	pass   int
	fields Field
	// rows is nil for columns.
	rows []*Row
	top  TopJob
	// readAt is zero if there is nothing older to answer from.
	readAt time.Time
	life   time.Duration
	cost   time.Duration
	due    bool
	// isForMarks says that it renews marks of a large mailbox only since a question filters by them.
	isForMarks bool
}

const (
	eventTime = 15 * time.Millisecond
	// longestRead is what one script of columns should take at most, since nothing can interrupt it.
	longestRead = 26 * time.Second
	// shortRead is the same for reads that can be cut anywhere.
	shortRead = 3 * time.Second
	// mayBeFew is the longest span whose messages may be quicker to read one by one than in columns.
	mayBeFew = 14 * 24 * time.Hour
	// stallBackoff is how long an account that stalled is left out of questions to several.
	stallBackoff = 2 * time.Minute
)

// planner works out the tasks for a want. It needs the lock.
type planner struct {
	*Index
	Want
	now time.Time
	// several says that an account must not keep the others waiting.
	several bool
}

func (x *Index) planner(want Want) planner {
	p := planner{Index: x, Want: want, now: clock.Now()}
	if want.inBackground {
		p.Began = p.now
	}
	p.several = slices.ContainsFunc(want.Needs, func(n Need) bool { return n.BoxID.Account != want.Needs[0].BoxID.Account })
	return p
}

// oldest is the earliest reading that will do.
func (p planner) oldest(life time.Duration) time.Time {
	switch {
	case p.Fresh:
		return p.Began
	case p.inBackground:
		return p.Began.Add(-refresh.RenewalAge(life))
	}
	return p.Began.Add(-life)
}

// isDue is true also for a reading that lies ahead, since the clock can be set back.
func (p planner) isDue(readAt time.Time, life time.Duration) bool {
	return !readAt.After(p.oldest(life)) || readAt.After(p.now)
}

// obstacle is why a mailbox is not to be asked now.
func (p planner) obstacle(b *box) error {
	retry := refresh.Brief
	if p.inBackground {
		retry = refresh.Long
	}
	stalled := p.account(b.BoxID.Account).stalled
	switch {
	case p.several && !stalled.After(p.now) && p.now.Sub(stalled) < stallBackoff:
		return ErrStalled
	case b.failure != nil && !p.isDue(b.failedAt, retry):
		return b.failure
	}
	return nil
}

// tasks lists checks first, and then the passes in their order.
func (p planner) tasks() (all []task) {
	for _, need := range p.Needs {
		if b := p.box(need.BoxID); p.obstacle(b) == nil {
			all = append(all, p.tasksFor(b, need)...)
		}
	}
	slices.SortStableFunc(all, func(a, b task) int { return cmp.Or(cmp.Compare(a.pass, b.pass), cmp.Compare(a.kind, b.kind)) })
	return append(all, p.textTasks()...)
}

func (p planner) tasksFor(b *box, need Need) []task {
	check := p.check(b, need)
	tasks := []task{check}
	if check.readAt.IsZero() || need.CheckOnly {
		return tasks
	}
	if !b.covers(need) {
		return append(tasks, p.listing(b, need))
	}
	for i, pass := range need.Passes {
		t, found := p.passTask(b, need, pass)
		if !found {
			continue
		}
		t.pass = i
		tasks = append(tasks, t)
		if t.readAt.IsZero() {
			break
		}
	}
	return tasks
}

// check finds out whether the mailbox still has the same rows.
func (p planner) check(b *box, need Need) task {
	t := task{kind: probeKind, box: b, pass: -1, readAt: b.Checked, life: need.Life}
	wasTouched := b.touched.After(b.Checked) && !b.touched.After(p.now)
	if wasTouched && !b.Changed {
		t.readAt = time.Time{}
	}
	t.due = b.Changed || p.isDue(t.readAt, t.life)
	switch {
	case b.Count < 0 && p.several && !p.account(b.BoxID.Account).answers:
		t.kind = contactKind
	case b.Changed:
		t.kind = fieldsKind
		t.readAt = longAgo
		t.cost = p.columnTime(b)
	case b.isListed() && !b.isLarge():
		t.kind = fieldsKind
		t.fields = p.dueMarks(b, need)
		t.cost = p.columnTime(b) * time.Duration(t.fields.reads()+1)
	default:
		t.cost = p.columnTime(b)/10 + p.positionTime(b) + 2*eventTime
	}
	return t
}

// dueMarks are the columns that the check of a small mailbox takes along, to save a script. A
// call about many mailboxes waits only for those that it needs of every message.
func (p planner) dueMarks(b *box, need Need) (due Field) {
	wanted := changing
	if !p.inBackground && need.Life > refresh.Brief {
		wanted = 0
		for _, pass := range need.Passes {
			if pass.Pick == nil {
				wanted |= pass.Fields & changing
			}
		}
	}
	for _, field := range (wanted &^ b.refused).each() {
		wasRead := b.Count > 0 && !b.Columns[field.number()].IsZero()
		if wasRead && p.takesAlong(b, field, b.markLife(field, need), need.Life) {
			due |= field
		}
	}
	return due
}

// takesAlong reports that a column is due or, in the background, will be before the next read
// of its mailbox. Read by itself then, it would need the ids again.
func (p planner) takesAlong(b *box, field Field, life, untilNextRead time.Duration) bool {
	if p.inBackground && life > untilNextRead {
		life -= untilNextRead
	}
	return p.isDue(b.Columns[field.number()], life)
}

func (x *Index) columnTime(b *box) time.Duration   { return eventTime + x.column.Of(max(b.Count, 0)) }
func (x *Index) positionTime(b *box) time.Duration { return eventTime + x.position.Of(max(b.Count, 0)) }

// listing learns the ids: of a large mailbox's top where that may do, else all.
func (p planner) listing(b *box, need Need) task {
	affordable := int(p.columnTime(b) / p.positionTime(b))
	job := TopJob{BoxID: b.BoxID, Most: need.Newest + 2*b.leftovers(), Since: need.Since}
	if need.Newest == 0 || job.Most > affordable {
		job.Most = affordable
		job.Whole = true
	}
	mayDo := !job.Whole || need.Since > p.now.Add(-mayBeFew).Unix()
	if b.isLarge() && mayDo && job.Most < b.Count && job != b.triedTop {
		return task{kind: topKind, box: b, top: job, cost: time.Duration(job.Most) * p.positionTime(b), due: true}
	}
	var fields Field
	if len(need.Passes) > 0 && need.Passes[0].Pick == nil {
		fields = need.Passes[0].Fields &^ (noColumn | b.refused)
	}
	return p.columnTask(b, fields)
}

// columnTask takes as many of the fields as fit into one script, and at least one.
func (p planner) columnTask(b *box, fields Field) task {
	t := task{kind: fieldsKind, box: b, cost: p.columnTime(b), due: true}
	for _, field := range fields.each() {
		more := p.columnTime(b) * time.Duration(field.reads())
		if t.fields == 0 || t.cost+more <= longestRead {
			t.fields |= field
			t.cost += more
		}
	}
	return t
}
