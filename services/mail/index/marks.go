package index

import (
	"time"

	"kairos/shared/refresh"
)

// Marks change without a sign, and only reading them again shows it. This file says how often that is.

var (
	// longLife has the background renew something every 30 minutes.
	longLife = refresh.LifeFor(refresh.Long)
	// answeredLife is long, since a reply also shows in Sent.
	answeredLife = 4 * longLife
)

const (
	// marksWait is how long a question that filters by marks waits for their renewal.
	marksWait = 2 * time.Second
	// topRows of a large mailbox have their marks renewed every few minutes.
	topRows = 10
)

// markLife is how old a field that changes may get.
func (p planner) markLife(b *box, field Field, need Need) time.Duration {
	isQuick := !b.isLarge() && p.smallAreFew
	switch {
	case !b.isLarge() && need.Life <= refresh.Brief:
		return need.Life
	case field&need.ByMarks != 0:
		return refresh.Usual
	case p.isIdle(b) && (p.inBackground || field == Deleted):
		return idleMarksLife
	case field == Answered && isQuick:
		return refresh.Long
	case field == Answered:
		return answeredLife
	case isQuick:
		return refresh.Usual
	}
	return longLife
}

// smallMarksTime is what the marks of all small mailboxes take.
func (x *Index) smallMarksTime() (total time.Duration) {
	for _, b := range x.boxes {
		if b.Count > 0 && !b.isLarge() {
			total += x.columnTime(b) * time.Duration(Marks.reads()+1)
		}
	}
	return total
}

// marksWithCheck are the columns that the check of a small mailbox takes along, since they need its ids too.
func (p planner) marksWithCheck(b *box, need Need) (along Field) {
	if b.Count <= 0 || b.isLarge() {
		return 0
	}
	need.ByMarks = 0
	if p.inBackground {
		return p.dueMarks(b, need)
	}
	for _, field := range b.heldColumns(changing).each() {
		if p.markLife(b, field, need) <= refresh.Usual {
			along |= field
		}
	}
	return along
}

// dueMarks are all marks once the oldest is due. A call renews only those that it filters by,
// and renewed apart from then on, each would need a column of ids of its own.
func (p planner) dueMarks(b *box, need Need) Field {
	marks := b.heldColumns(Marks)
	life := p.markLife(b, Flagged, need)
	if life > refresh.Usual && !p.isDue(b.oldestColumn(marks), life) {
		return 0
	}
	return marks | p.answeredAlong(b, need, p.now)
}

// answeredAlong is Answered if its renewal is nearer to a reading of the other marks at this time than to their next.
func (p planner) answeredAlong(b *box, need Need, at time.Time) Field {
	answered := b.heldColumns(Answered)
	readAt := b.oldestColumn(answered)
	life := p.markLife(b, Answered, need) - p.markLife(b, Flagged, need)/2
	if at.Sub(readAt) >= refresh.RenewalAge(life) || readAt.After(p.now) {
		return answered
	}
	return 0
}

// marksTasks keep a large mailbox's marks current in the background: the top rows often, and the columns rarely.
func (p planner) marksTasks(b *box, need Need) (tasks []task) {
	add := func(t task, readAt time.Time, life time.Duration) {
		if !readAt.IsZero() {
			t.readAt = readAt
			t.life = life
			t.due = p.isDue(readAt, life)
			tasks = append(tasks, t)
		}
	}
	marks := Marks &^ b.refused
	life := p.markLife(b, Flagged, need)
	readAt := b.oldestColumn(marks)
	fields := marks | p.answeredAlong(b, need, p.now)
	columns := p.columnTask(b, fields)
	// Where one script cannot take them all, the next goes on with those that are left.
	if columns.fields != fields {
		columns = p.columnTask(b, p.dueColumns(b, fields, life))
	}
	add(columns, readAt, life)
	if leftOver := p.answeredAlong(b, need, readAt); leftOver != 0 {
		add(p.columnTask(b, leftOver), b.oldestColumn(leftOver), life)
	}
	if top := b.top(); top != nil && !p.isIdle(b) {
		add(p.rowsTask(b, top, changing), b.oldestMarks(top), refresh.Usual)
	}
	return tasks
}

func (p planner) dueColumns(b *box, fields Field, life time.Duration) (due Field) {
	for _, field := range fields.each() {
		if p.isDue(b.Columns[field.number()], life) {
			due |= field
		}
	}
	return due
}

// heldColumns are those of the fields that were read as a column, and can be again.
func (b *box) heldColumns(fields Field) (held Field) {
	for _, field := range (fields &^ b.refused).each() {
		if !b.Columns[field.number()].IsZero() {
			held |= field
		}
	}
	return held
}

// oldestColumn is zero if one of the fields was never read as a column.
func (b *box) oldestColumn(fields Field) (oldest time.Time) {
	for i, field := range fields.each() {
		if readAt := b.Columns[field.number()]; i == 0 || readAt.Before(oldest) {
			oldest = readAt
		}
	}
	return oldest
}

// top is the newest rows, without leftovers.
func (b *box) top() (rows []*Row) {
	for _, r := range b.rows[:min(len(b.rows), topRows)] {
		if !r.Deleted {
			rows = append(rows, r)
		}
	}
	return rows
}

// oldestMarks is the earliest reading of the rows' marks, or zero if one has none.
func (b *box) oldestMarks(rows []*Row) (oldest time.Time) {
	for i, r := range rows {
		readAt := b.oldestColumn(Marks)
		if own := time.Unix(0, r.marksAt); r.marksAt != 0 && own.After(readAt) {
			readAt = own
		}
		if i == 0 || readAt.Before(oldest) {
			oldest = readAt
		}
	}
	return oldest
}
