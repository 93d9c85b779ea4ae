package index

import (
	"slices"
	"time"

	"kairos/shared/refresh"
)

// shortage is what some rows lack of a pass's fields.
type shortage struct {
	rows []*Row
	// missing was never read, and stale too long ago.
	missing, stale Field
}

// onlyMissing leaves out what is merely stale.
func (s shortage) onlyMissing(pass Pass) shortage {
	lacksNothing := func(r *Row) bool { return r.Has(pass.Fields) }
	return shortage{rows: slices.DeleteFunc(slices.Clone(s.rows), lacksNothing), missing: s.missing}
}

func (p planner) shortage(b *box, need Need, pass Pass) (s shortage) {
	type limit struct {
		field     Field
		deep, top int64
	}
	// A row's own reading counts only where its column is too old.
	var limits []limit
	for _, field := range (pass.Fields & changing).each() {
		life := b.markLife(field, need)
		readAt := b.Columns[field.number()]
		l := limit{field: field}
		if p.isDue(readAt, life) {
			l.deep = p.oldest(life).UnixNano()
		}
		if topLife := min(life, refresh.Usual); field != Answered && p.isDue(readAt, topLife) {
			l.top = p.oldest(topLife).UnixNano()
		}
		limits = append(limits, l)
	}
	for at, r := range b.rows {
		missing := r.Lacks(pass.Fields)
		var stale Field
		for _, l := range limits {
			oldest := l.deep
			if at < topRows {
				oldest = max(l.deep, l.top)
			}
			if r.marksAt < oldest {
				stale |= l.field &^ missing
			}
		}
		if missing|stale != 0 && !r.Deleted && (pass.Pick == nil || pass.Pick(r)) {
			s.rows = append(s.rows, r)
			s.missing |= missing
			s.stale |= stale
		}
	}
	return s
}

// passTask is the next read for what the rows lack of a pass.
func (p planner) passTask(b *box, need Need, pass Pass) (t task, found bool) {
	if p.inBackground && b.isLarge() {
		pass.Fields &^= b.refused
	}
	s := p.shortage(b, need, pass)
	if s.rows == nil {
		return t, false
	}
	t = p.cheapestTask(b, need, s)
	if isInColumns := t.rows == nil; isInColumns && s.missing != 0 && s.stale != 0 {
		// Else one new message would have the dates and senders of all read again with the marks.
		if newRows := p.cheapestTask(b, need, s.onlyMissing(pass)); newRows.rows != nil {
			return newRows, true
		}
	}
	return t, true
}

// cheapestTask chooses between whole columns, and message by message.
func (p planner) cheapestTask(b *box, need Need, s shortage) (t task) {
	fields := s.missing | s.stale
	rowPrice := max(b.rowPrice, eventTime)
	inColumns := fields &^ (noColumn | b.refused)
	if fields&Headers != 0 {
		inColumns &^= inHeaders
	}
	byColumns := p.columnTime(b) * time.Duration(inColumns.reads()+1)
	byRows := rowPrice * time.Duration(len(s.rows)*rowFields(inColumns, nil).reads())
	switch {
	case b.isListed() && inColumns != 0 && byColumns < byRows:
		t = p.columnTask(b, inColumns|p.answeredIfSoonDue(b, inColumns))
	case fields == Files:
		t = task{kind: filesKind, box: b, rows: s.rows, cost: p.body.Of(len(s.rows)), due: true}
	default:
		t = task{kind: fieldsKind, box: b, fields: rowFields(fields&^Files, s.rows), rows: s.rows, due: true}
		if isDoubt := s.stale == 0 && fields&^(Read|Deleted) == 0 && b.unreadCheck == unreadIsDoubted; isDoubt {
			t.fields = fields
		}
		t.cost = rowPrice * time.Duration(len(s.rows)*t.fields.reads())
	}
	if s.missing == 0 {
		// Read marks of the last five minutes are not worth a word in a result.
		t.life = refresh.Brief
		t.readAt = p.Began.Add(-refresh.Brief)
		for _, field := range s.stale.each() {
			if !b.Columns[field.number()].After(p.now.Add(-max(b.markLife(field, need), refresh.Usual))) {
				t.readAt = longAgo
			}
		}
		t.isForMarks = b.isLarge() && s.stale&need.ByMarks != 0
	}
	return t
}

// answeredIfSoonDue lets the background take that column along with a large mailbox's other marks.
func (p planner) answeredIfSoonDue(b *box, reading Field) Field {
	if !p.inBackground || !b.isLarge() || reading&Marks != Marks {
		return 0
	}
	if !p.takesAlong(b, Answered, b.markLife(Answered, Need{}), refresh.Long) {
		return 0
	}
	return Answered &^ b.refused
}

// rowFields is what to read of single messages, to have these fields.
func rowFields(fields Field, rows []*Row) Field {
	const few = 25
	areArrivals := len(rows) <= few && slices.ContainsFunc(rows, func(r *Row) bool { return r.Noticed != 0 && r.Known == 0 })
	if areArrivals {
		fields |= Shown | Answered
	}
	// So few are likely to be shown next, and their headers cost less than another script.
	const veryFew = 5
	if fields&changing != 0 && len(rows) <= veryFew && slices.ContainsFunc(rows, func(r *Row) bool { return !r.Has(Shown) }) {
		fields |= Shown
	}
	if fields&changing != 0 {
		fields |= changing // they share one time
	}
	if fields&inHeaders != 0 {
		fields = fields&^inHeaders | Headers
	}
	return fields
}
