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
	// The marks of rows before Since do not matter. If Newest is not 0, so many rows from the top suffice.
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

	// inBackground renews early, and leaves out what is dear.
	inBackground bool
}

type kind int

// The kinds of script, in the order in which they run.
const (
	contactKind kind = iota
	countKind
	probeKind
	fieldsKind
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
	// walk is how many of the newest ids a probe is to read, where the rows are not listed.
	walk int
	// readAt is zero if there is nothing older to answer from.
	readAt time.Time
	life   time.Duration
	cost   time.Duration
	due    bool
	// isForMarks says that it renews marks only since a question filters by them.
	isForMarks bool
}

const (
	eventTime = 15 * time.Millisecond
	// longestRead is what one script of columns should take at most, since nothing can interrupt it.
	longestRead = 26 * time.Second
	// shortRead is the same for reads that can be cut anywhere.
	shortRead = 2 * time.Second
	// mostWalked is how many ids are read by position. Each costs in proportion to the mailbox.
	mostWalked = 50
	// mostListed is the size up to which a check reads the ids, which costs no more than counting.
	mostListed = 300
	// stallBackoff is how long an account that stalled is left out of questions to several.
	stallBackoff = 2 * time.Minute
)

// planner works out the tasks for a want. It needs the lock. Macs differ too much in what Mail
// finds slow to choose by price, so every mailbox is read in one order:
//
//  1. Count it, and read ids from the top until the known ones begin. If they do not, read all ids.
//  2. Read what a few rows lack by their ids.
//  3. Read what many lack as whole columns.
type planner struct {
	*Index
	Want
	now time.Time
	// several says that an account must not keep the others waiting.
	several bool
	// smallAreFew says that the marks of all small mailboxes can be read in a moment.
	smallAreFew bool
}

func (x *Index) planner(want Want) planner {
	p := planner{Index: x, Want: want, now: clock.Now()}
	if want.inBackground {
		p.Began = p.now
	}
	p.several = slices.ContainsFunc(want.Needs, func(n Need) bool { return n.BoxID.Account != want.Needs[0].BoxID.Account })
	p.smallAreFew = x.smallMarksTime() <= marksWait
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

// tasks lists checks first, and then the passes in their order. Idle mailboxes come last.
func (p planner) tasks() []task {
	var busy, idle []task
	for _, need := range p.Needs {
		switch b := p.box(need.BoxID); {
		case p.obstacle(b) != nil:
		case p.isIdle(b):
			idle = append(idle, p.tasksFor(b, need)...)
		default:
			busy = append(busy, p.tasksFor(b, need)...)
		}
	}
	inOrder := func(a, b task) int { return cmp.Or(cmp.Compare(a.pass, b.pass), cmp.Compare(a.kind, b.kind)) }
	slices.SortStableFunc(busy, inOrder)
	slices.SortStableFunc(idle, inOrder)
	return slices.Concat(busy, idle)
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
	if p.inBackground && b.isLarge() {
		tasks = append(tasks, p.marksTasks(b, need)...)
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
	isIdle := need.Life > refresh.Brief && p.isIdle(b)
	wasTouched := b.touched.After(b.Checked) && !b.touched.After(p.now) && !b.Changed
	switch {
	case wasTouched && isIdle && p.inBackground:
		t.life = touchedIdleLife
	case wasTouched:
		t.readAt = time.Time{}
	case isIdle:
		t.life = longLife
	}
	t.due = b.Changed || p.isDue(t.readAt, t.life)
	marks := p.marksWithCheck(b, need)
	switch {
	case b.Count < 0 && p.several && !p.account(b.BoxID.Account).answers:
		t.kind = contactKind
	case b.Count < 0 && p.inBackground:
		t.kind = countKind // until its size is known, anything else may take seconds
		t.cost = eventTime
	case b.Changed:
		t.kind = fieldsKind
		t.readAt = longAgo
		t.cost = p.columnTime(b)
	case b.Count >= 0 && (b.Count <= mostListed || marks != 0):
		t.kind = fieldsKind
		t.fields = marks
		t.cost = p.columnTime(b) * time.Duration(marks.reads()+1)
	default:
		t.cost = 2*eventTime + p.columnTime(b)/10
	}
	return t
}

// columnTime is an estimate, for what a call waits for and what goes into one script.
func (x *Index) columnTime(b *box) time.Duration { return eventTime + x.column.Of(max(b.Count, 0)) }

// listing learns the ids: of a large mailbox's top where that may do, else all.
func (p planner) listing(b *box, need Need) task {
	walk := need.Newest + 2*b.leftovers()
	if b.isLarge() && need.Newest > 0 && walk <= mostWalked && walk > b.walked {
		return task{kind: probeKind, box: b, walk: walk, cost: shortRead, due: true}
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

// rowsTask reads messages by their ids.
func (p planner) rowsTask(b *box, rows []*Row, fields Field) task {
	cost := max(b.rowPrice, eventTime) * time.Duration(len(rows)*fields.reads())
	return task{kind: fieldsKind, box: b, fields: fields, rows: rows, cost: cost, due: true}
}
