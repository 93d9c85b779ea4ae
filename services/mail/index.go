package mail

import (
	"context"
	"slices"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
)

// index is what is known of a mailbox's messages.
type index struct {
	// rows are in Mail's order, newest first. The slice is replaced, never changed.
	rows []*row
	// complete says that rows are all there are. Otherwise only the first top of them are
	// current, and, if reaches is set, those are all that are no older than that.
	complete bool
	top      int
	reaches  *int64

	count, newest int
	probed        time.Time
	// readAt and flaggedAt are when those fields were last forgotten.
	readAt, flaggedAt time.Time
	// refused holds the fields that Mail does not give as a column.
	refused field
}

// setIDs takes on a new order of ids, and keeps what is known of each.
func (b *mailbox) setIDs(ids []int, complete bool) {
	known := make(map[int]*row, len(b.rows))
	for _, r := range b.rows {
		known[r.id] = r
	}
	b.rows = make([]*row, len(ids))
	b.complete = complete
	b.top = 0
	b.reaches = nil
	for i, id := range ids {
		if b.rows[i] = known[id]; b.rows[i] == nil {
			b.rows[i] = &row{box: b, id: id, indexed: true}
		}
		delete(known, id)
	}
	for _, gone := range known {
		gone.deleted = true
	}
	if complete {
		b.count = len(ids)
		b.newest = first(ids)
	}
}

func first(ids []int) int {
	if len(ids) == 0 {
		return 0
	}
	return ids[0]
}

func idsOf(rows []*row) []int {
	ids := make([]int, len(rows))
	for i, r := range rows {
		ids[i] = r.id
	}
	return ids
}

// invalidateIDs marks the mailbox's ids as stale, so that the next search reads them again.
func (b *mailbox) invalidateIDs() {
	b.complete = false
	b.top = 0
	b.reaches = nil
	b.probed = time.Time{}
}

func (b *mailbox) forget(fields field) {
	for _, r := range b.rows {
		r.known &^= fields
	}
}

// readTrust is how long the read marks are used again while the unread count stays the same.
const readTrust = 2 * time.Minute

// expire forgets the marks, which change without moving a row.
func (b *mailbox) expire(needed field) {
	if needed&fieldRead != 0 && !clock.Recent(b.readAt, readTrust) {
		b.forget(fieldRead)
		b.readAt = clock.Now()
	}
	if needed&fieldFlagged != 0 && !clock.Recent(b.flaggedAt, freshFor) {
		b.forget(fieldFlagged)
		b.flaggedAt = clock.Now()
	}
}

type probeJob struct {
	Place place `json:"place"`
	Known int   `json:"known"`
}

type probed struct {
	Count int   `json:"count"`
	Top   []int `json:"top"`
}

var (
	probeScript = reading[[]probeJob, []*probed]("probe")

	errNotLoaded  = fault.New(fault.Timeout, "Not loaded yet; Kairos goes on loading.").WithFix("Ask again in a moment.")
	errUnreadable = fault.New(fault.Unsupported, "Mail refuses to list these messages.").WithFix("Look in Mail itself; Mailbox > Rebuild may help.")
)

// probe learns cheaply which mailboxes have changed.
func (s *service) probe(ctx context.Context, boxes []*mailbox, missed gaps) error {
	stale := func(b *mailbox) bool { return !clock.Recent(b.probed, freshFor) && missed[b] == nil }
	if !slices.ContainsFunc(boxes, stale) {
		return nil
	}
	return s.eachAccount(ctx, boxes, missed, func(ctx context.Context, group []*mailbox) error {
		group = keep(group, stale)
		if len(group) == 0 {
			return nil
		}
		jobs := make([]probeJob, len(group))
		for i, box := range group {
			jobs[i].Place = box.place
			if box.complete {
				jobs[i].Known = box.count
			}
		}
		asked := clock.Now()
		answers, err := run(ctx, s, probeScript, jobs)
		for i, answer := range answers {
			switch {
			case answer == nil:
				missed.add(errNotLoaded, group[i])
			case answer.Count < 0:
				missed.add(errUnreadable, group[i])
			default:
				group[i].applyProbe(*answer, asked)
			}
		}
		return err
	})
}

func (b *mailbox) applyProbe(now probed, asked time.Time) {
	grown := now.Count - b.count
	switch {
	case now.Count == len(now.Top):
		b.setIDs(now.Top, true)
	case grown == 0 && first(now.Top) == b.newest:
	case b.complete && grown > 0 && len(now.Top) == grown+1 && now.Top[grown] == b.newest:
		b.setIDs(append(now.Top[:grown:grown], idsOf(b.rows)...), true)
	default:
		b.invalidateIDs()
	}
	b.count = now.Count
	b.newest = first(now.Top)
	b.probed = asked
}

func keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

type topJob struct {
	Place place `json:"place"`
	Most  int   `json:"most"`
	Since int64 `json:"since"`
	Whole bool  `json:"whole"`
}

var topScript = reading[topJob, struct {
	IDs     []int `json:"ids"`
	Reaches bool  `json:"reaches"`
}]("top")

// largeMailbox is the size from which a mailbox's top is worth a script of its own.
const largeMailbox = 3000

func (b *mailbox) covers(since int64) bool {
	topReachesBack := b.reaches != nil && *b.reaches <= since
	return b.complete || topReachesBack
}

// loadTop reads only the newest ids of a large mailbox. It reports whether these hold all
// messages since that time or, if enough is not 0, that many.
func (s *service) loadTop(ctx context.Context, box *mailbox, since int64, enough int) (bool, error) {
	affordable := int(2 * s.columnTime(box) / rowTime(box))
	hasEnough := enough > 0 && box.top >= enough
	suffices := box.covers(since) || hasEnough
	if suffices || box.count < largeMailbox {
		return suffices, nil
	}
	job := topJob{box.place, enough, since, false}
	if enough == 0 || enough > affordable {
		job.Most = affordable
		job.Whole = true
	}
	top, err := ask(ctx, s, topScript, job)
	if err != nil || len(top.IDs) == 0 || box.complete {
		return box.complete, err
	}
	// The rows that were known stay, since a later search will want their fields.
	rest := keep(idsOf(box.rows), func(id int) bool { return !slices.Contains(top.IDs, id) })
	box.setIDs(append(top.IDs, rest...), false)
	box.top = len(top.IDs)
	if top.Reaches {
		box.reaches = &since
	}
	return true, nil
}

// current are the rows that are known to be in the mailbox.
func (b *mailbox) current() []*row {
	if b.complete {
		return b.rows
	}
	return b.rows[:b.top]
}
