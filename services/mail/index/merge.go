package index

import (
	"cmp"
	"slices"
	"time"

	"kairos/shared/macos/clock"
)

// The functions of this file take in Mail's answers. They need the lock.

// setIDs takes on a new order of ids, and keeps what is known of each.
func (x *Index) setIDs(b *box, ids []int) {
	if slices.Equal(ids, b.ids()) {
		return
	}
	known := make(map[int]*Row, len(b.rows))
	for _, r := range b.rows {
		known[r.ID] = r
	}
	var noticed int64
	if b.isListed() {
		b.activeAt = clock.Now()
		noticed = b.activeAt.UnixNano()
	}
	rows := make([]*Row, len(ids))
	for i, id := range ids {
		if rows[i] = known[id]; rows[i] == nil {
			rows[i] = &Row{ID: id, Noticed: noticed}
		}
		delete(known, id)
	}
	// When Mail builds its own index anew, an id that stays can be another message's.
	const many = 50
	isRenumbered := len(known) > many && len(known) > len(b.rows)/2 && len(ids) > len(b.rows)/2
	b.rows = rows
	if isRenumbered {
		b.edit(func(_ int, r *Row) { *r = Row{ID: r.ID} })
	}
	for _, gone := range known {
		x.noteDeparture(b, gone)
	}
}

func (x *Index) setAllIDs(b *box, ids []int, began time.Time) {
	x.setIDs(b, ids)
	if !b.isListed() {
		b.Listed = clock.Now()
	}
	b.Count = len(ids)
	b.Newest = first(ids)
	b.Checked = began
	b.Changed = false
}

// first is the id on top, or 0.
func first(ids []int) int { return cmp.Or(ids...) }

// noteDeparture has the other mailboxes checked, so that a moved message is not missing from all.
func (x *Index) noteDeparture(from *box, was *Row) {
	const mostRemembered = 5000
	if was.Deleted {
		return
	}
	if len(x.departed) >= mostRemembered {
		clear(x.departed)
	}
	x.departed[was.MessageID] = was.Noticed
	from.lostRow = true
}

// afterMerge draws the conclusions from what a script changed. before holds the rows as they were.
func (x *Index) afterMerge(b *box, before []*Row) {
	x.followMoves(b, before)
	b.followUnread()
	if !b.lostRow {
		return
	}
	b.lostRow = false
	now := clock.Now()
	for at, other := range x.boxes {
		if other != b && (at.Account == b.BoxID.Account || at.Account == "") {
			other.touched = now
		}
	}
}

// followMoves looks for other copies of the messages that arrived. Mail goes on listing and
// counting a moved message, so its arrival elsewhere is the only cheap sign that it left.
func (x *Index) followMoves(b *box, before []*Row) {
	seen := map[int]bool{}
	for _, r := range before {
		if r.Noticed != 0 && r.MessageID != "" {
			seen[r.ID] = true
		}
	}
	arrived := map[string]int{}
	for _, r := range b.rows {
		if r.Noticed != 0 && r.MessageID != "" && !seen[r.ID] {
			arrived[r.MessageID] = r.ID
		}
	}
	if len(arrived) == 0 {
		return
	}
	noticed := map[int]int64{}
	for messageID, id := range arrived {
		if earlier, found := x.departed[messageID]; found {
			noticed[id] = earlier
		}
	}
	for _, other := range x.boxes {
		other.edit(func(_ int, r *Row) {
			id, found := arrived[r.MessageID]
			if found && (other != b || id != r.ID) {
				noticed[id] = r.Noticed
				r.Known &^= Deleted
			}
		})
	}
	b.edit(func(_ int, r *Row) {
		if earlier, found := noticed[r.ID]; found {
			r.Noticed = earlier
		}
	})
}

func (x *Index) mergeProbe(b *box, job ProbeJob, now Probed, began time.Time) {
	ids := now.Top
	joins := -1
	if now.Joins >= 0 {
		joins = slices.Index(b.ids(), job.Known[now.Joins].ID)
	}
	if joins >= 0 {
		for _, r := range b.rows[joins:] {
			if !now.Purged || !r.Deleted {
				ids = append(ids, r.ID)
			}
		}
	}
	// Mail that arrives during the probe makes it read an id twice, perhaps as the one at which it joins.
	isSteady := true
	for at, id := range now.Top {
		isSteady = isSteady && !slices.Contains(ids[at+1:], id)
	}
	switch {
	case isSteady && len(ids) == now.Count && !b.Changed:
		x.setAllIDs(b, ids, began)
	case b.isListed():
		b.Changed = true
	case isSteady && joins >= 0:
		x.setIDs(b, ids)
	case isSteady && len(job.Known) == 0:
		x.setIDs(b, ids)
		b.walked = job.Most
	case len(job.Known) == 0:
		b.walked = job.Most
	default:
		b.rows = nil
		b.walked = 0
	}
	if !b.Changed {
		b.Checked = began
	}
	b.Count = now.Count
	b.Newest = first(ids)
	b.Unread = now.Unread
	b.unreadCheck = unreadIsNew
}

// mostDiscardedReads bounds the reading of a mailbox whose rows keep moving.
const mostDiscardedReads = 5

// mergeColumns trusts the columns only if the ids after them fit those from before them.
func (x *Index) mergeColumns(b *box, fields Field, values *Values, began time.Time) {
	ids := values.IDs
	if len(ids) > mostListed {
		x.column.Learn(len(ids), time.Duration(values.MS)*time.Millisecond)
	}
	isSteady := len(ids) == b.Count && first(ids) == b.Newest
	if b.isListed() && !b.Changed {
		// If rows only came, or only left, a column's length shows that it was read after that.
		before := b.ids()
		isSteady = onlyGrewOnTop(before, ids) || onlyShrank(before, ids)
	}
	// A row that leaves can fail a column which Mail gives otherwise.
	lostRows := len(ids) < len(b.rows)
	x.setAllIDs(b, ids, began)
	b.discardedReads++
	var whole []column
	for _, c := range values.columns(fields) {
		switch {
		case !isSteady:
		case c.length == len(ids):
			whole = append(whole, c)
			b.Columns[c.field.number()] = began
		case c.length == 0 && !lostRows:
			b.refused |= c.field
		}
	}
	if fields == 0 || len(whole) > 0 {
		b.discardedReads = 0
	}
	if b.discardedReads >= mostDiscardedReads {
		b.fail(errShifting, began)
	}
	b.edit(func(at int, r *Row) {
		was := *r
		for _, c := range whole {
			if c.field&changing == 0 || r.marksAt < began.UnixNano() {
				c.fill(r, at)
			}
		}
		if r.Deleted && was.Known&Deleted != 0 {
			x.noteDeparture(b, &was)
		}
	})
	if slices.ContainsFunc(whole, func(c column) bool { return c.field == Read }) {
		// The count of the last check would lack what came or was read since.
		b.Unread = values.Unread
		if drift, known := b.unreadDrift(); known {
			b.Drift = drift
		}
	}
}

func onlyGrewOnTop(before, after []int) bool {
	return len(after) >= len(before) && slices.Equal(after[len(after)-len(before):], before)
}

// onlyShrank is what Mail does some minutes after a move, when it drops the leftover row.
func onlyShrank(before, after []int) bool {
	for _, id := range before {
		if len(after) > 0 && after[0] == id {
			after = after[1:]
		}
	}
	return len(after) == 0
}

func (x *Index) mergeRows(b *box, fields Field, values *Values, began time.Time) {
	if reads := len(values.IDs) * fields.reads(); reads > 0 {
		b.rowPrice = time.Duration(values.MS) * time.Millisecond / time.Duration(reads)
	}
	columns := values.columns(fields &^ (Home | Flag))
	positions := map[int]int{}
	for at, id := range values.IDs {
		positions[id] = at
	}
	b.edit(func(_ int, r *Row) {
		at, found := positions[r.ID]
		if !found {
			return
		}
		was := *r
		values.fillRow(r, at, columns)
		if fields&changing == changing {
			r.marksAt = began.UnixNano()
		}
		if r.Deleted && was.Known&Deleted != 0 {
			x.noteDeparture(b, &was)
		}
	})
	x.remove(b, values.Gone)
}

// remove takes rows out at once: under a Gmail label the same id can come back.
func (x *Index) remove(b *box, gone []int) {
	if len(gone) == 0 {
		return
	}
	had := len(b.rows)
	x.setIDs(b, slices.DeleteFunc(b.ids(), func(id int) bool { return slices.Contains(gone, id) }))
	b.Count -= had - len(b.rows)
}
