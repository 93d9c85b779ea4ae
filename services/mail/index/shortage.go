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

func (p planner) shortage(b *box, need Need, pass Pass) (s shortage) {
	limits := p.staleLimits(b, need, pass)
	for at, r := range b.rows {
		missing := r.Lacks(pass.Fields)
		var stale Field
		for _, l := range limits {
			oldest := l.deep
			if at < topRows {
				oldest = max(l.deep, l.top)
			}
			if r.marksAt < oldest && (r.Date == 0 || r.Date >= need.Since) {
				stale |= l.field &^ missing
			}
		}
		if missing|stale != 0 && !r.Deleted && (pass.Pick == nil || pass.Pick(r)) {
			s.add(r, missing, stale)
		}
	}
	return s
}

// add puts what is missing before what is stale, or one new message would have the dates and
// senders of all read again with the marks.
func (s *shortage) add(r *Row, missing, stale Field) {
	if missing != 0 && s.missing == 0 {
		*s = shortage{}
	}
	if missing != 0 || s.missing == 0 {
		s.rows = append(s.rows, r)
		s.missing |= missing
		s.stale |= stale
	}
}

// staleLimit is how old a row's own reading of a field may be, where the field's column is too old.
type staleLimit struct {
	field     Field
	deep, top int64
}

// staleLimits are none for the background, which renews marks by tasks of their own.
func (p planner) staleLimits(b *box, need Need, pass Pass) (limits []staleLimit) {
	if p.inBackground {
		return nil
	}
	for _, field := range (pass.Fields & changing).each() {
		life := p.markLife(b, field, need)
		readAt := b.Columns[field.number()]
		l := staleLimit{field: field}
		if p.isDue(readAt, life) {
			l.deep = p.oldest(life).UnixNano()
		}
		if b.isLarge() && !p.isIdle(b) && field != Answered && p.isDue(readAt, refresh.Usual) {
			l.top = p.oldest(refresh.Usual).UnixNano()
		}
		limits = append(limits, l)
	}
	return limits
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
	fields := s.missing | s.stale
	inColumns := fields &^ (noColumn | b.refused)
	if fields&Headers != 0 {
		inColumns &^= inHeaders
	}
	if pass.Pick != nil {
		inColumns &^= To // showing some messages is no reason to read the recipients of all
	}
	isDoubt := s.stale == 0 && fields&^(Read|Deleted) == 0 && b.unreadCheck == unreadIsDoubted
	switch {
	case b.isListed() && inColumns != 0 && !b.areFew(s.rows):
		t = p.columnTask(b, inColumns)
	case isDoubt:
		t = p.rowsTask(b, s.rows, fields)
	default:
		t = p.rowsTask(b, s.rows, rowFields(fields, s.rows))
	}
	if s.missing == 0 {
		p.markAsRenewal(&t, need, s.stale)
	}
	return t, true
}

// areFew reports that the rows are to be read by their ids.
func (b *box) areFew(rows []*Row) bool {
	const few, oneIn = 5, 150
	// Some Macs find an id only by going through its mailbox.
	const slowLookUp = 250 * time.Millisecond
	if len(rows) >= len(b.rows) {
		return false
	}
	return len(rows) <= few || (len(rows) <= len(b.rows)/oneIn && b.rowPrice < slowLookUp)
}

// markAsRenewal says of a task that there are older marks to answer from.
func (p planner) markAsRenewal(t *task, need Need, stale Field) {
	// Read marks of the last five minutes are not worth a word in a result.
	t.life = refresh.Brief
	t.readAt = p.Began.Add(-refresh.Brief)
	for _, field := range stale.each() {
		if !t.box.Columns[field.number()].After(p.now.Add(-max(p.markLife(t.box, field, need), refresh.Usual))) {
			t.readAt = longAgo
		}
	}
	t.isForMarks = stale&need.ByMarks != 0 && (t.box.isLarge() || need.Life > refresh.Brief)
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
