package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
)

// Writes look at Mail itself. What they see there is taken into the index too.

// readNow runs jobs, and has merge take in each answer under the lock.
func (x *Index) readNow(ctx context.Context, jobs []Job, merge func(*box, *Values, time.Time)) error {
	if len(jobs) == 0 {
		return nil
	}
	began := clock.Now()
	answers, err := x.mail.Fields(ctx, jobs)
	if err != nil {
		return err
	}
	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	for i, values := range answers {
		if values != nil && values.Unreadable {
			return ErrUnreadable
		}
		if values != nil {
			b := x.box(jobs[i].BoxID)
			before := b.rows
			merge(b, values, began)
			x.afterMerge(b, before)
		}
	}
	return nil
}

// ReadNow reads messages as they are, by their ids, with Deleted for those that are gone.
func (x *Index) ReadNow(ctx context.Context, refs []Ref, fields Field) ([]*Row, error) {
	rows := make([]*Row, len(refs))
	for slices.Contains(rows, nil) {
		var jobs []Job
		for i, ref := range refs {
			if rows[i] != nil {
				continue
			}
			if last := len(jobs) - 1; last < 0 || jobs[last].BoxID != ref.BoxID {
				jobs = append(jobs, Job{BoxID: ref.BoxID, Fields: fields.Names()})
			}
			jobs[len(jobs)-1].IDs = append(jobs[len(jobs)-1].IDs, ref.ID)
		}
		had := slices.Clone(rows)
		err := x.readNow(ctx, jobs, func(b *box, values *Values, began time.Time) {
			x.mergeRows(b, fields, values, began)
			for i, ref := range refs {
				switch at := slices.Index(values.IDs, ref.ID); {
				case ref.BoxID != b.BoxID:
				case at >= 0:
					rows[i] = &Row{ID: ref.ID}
					values.fillRow(rows[i], at, values.columns(fields))
					if !b.isListed() {
						x.departed[rows[i].MessageID] = 0 // so that it is no news where a write moves it
					}
				case slices.Contains(values.Gone, ref.ID):
					rows[i] = &Row{ID: ref.ID, Deleted: true}
				}
			}
		})
		if err != nil || slices.Equal(had, rows) {
			return nil, cmp.Or[error](err, errTooSlow)
		}
	}
	return rows, nil
}

var errTooSlow = fault.New(fault.Timeout, "Mail did not answer in time.").WithFix("Ask again in a moment.")

// Listing holds the ids of some mailboxes' messages.
type Listing map[BoxID][]int

// ListNow reads the mailboxes' ids as they are.
func (x *Index) ListNow(ctx context.Context, boxIDs []BoxID) (Listing, error) {
	var jobs []Job
	for _, at := range boxIDs {
		jobs = append(jobs, Job{BoxID: at, Fields: []string{}})
	}
	listed := Listing{}
	err := x.readNow(ctx, jobs, func(b *box, values *Values, began time.Time) {
		x.mergeColumns(b, 0, values, began)
		listed[b.BoxID] = values.IDs
	})
	if err == nil && len(listed) < len(boxIDs) {
		err = errTooSlow
	}
	return listed, err
}

// Count is how many messages a mailbox had at its last check, or -1.
func (x *Index) Count(at BoxID) int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.box(at).Count
}

// SawID tells HighestKnown of a message that no row holds yet.
func (x *Index) SawID(id int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sawID = id
}

// HighestKnown is the highest id that was seen. Its message may be gone.
func (x *Index) HighestKnown() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	highest := x.sawID
	for _, b := range x.boxes {
		for _, r := range b.rows {
			highest = max(highest, r.ID)
		}
	}
	return highest
}

// Inherit gives the rows of moved messages what was known of them before, as far as it cannot change.
func (x *Index) Inherit(moved []Ref) {
	byID := map[int]*Row{}
	boxIDs := map[BoxID]bool{}
	for _, ref := range moved {
		byID[ref.ID], boxIDs[ref.BoxID] = ref.Row, true
	}
	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	for at := range boxIDs {
		x.box(at).edit(func(_ int, r *Row) {
			const lasting = Shown &^ Marks
			if was := byID[r.ID]; was != nil && was.MessageID == r.MessageID && was.Has(lasting) && was.Withheld&lasting == 0 && !r.Has(lasting) {
				r.Date, r.Sender, r.Subject, r.To, r.Head = was.Date, was.Sender, was.Subject, was.To, cmp.Or(r.Head, was.Head)
				r.Known |= was.Known & (lasting | Headers)
			}
		})
	}
}

// Has reports whether the mailbox lists the id.
func (l Listing) Has(at BoxID, id int) bool { return slices.Contains(l[at], id) }

// Highest divides old messages from new: Mail numbers them in one rising sequence.
func (l Listing) Highest() int {
	return slices.Max(append(slices.Concat(slices.Collect(maps.Values(l))...), 0))
}

// Touch has the next call check these mailboxes, however young their last check is.
func (x *Index) Touch(boxIDs ...BoxID) {
	now := clock.Now()
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, at := range boxIDs {
		b := x.box(at)
		b.touched = now
		if !b.isLarge() {
			b.edit(func(_ int, r *Row) { r.Known &^= Marks })
		}
	}
}

// Forget has these marks of the rows read again when they are next needed.
func (x *Index) Forget(refs []Ref, marks Field) {
	ids := map[BoxID]map[int]bool{}
	for _, ref := range refs {
		if ids[ref.BoxID] == nil {
			ids[ref.BoxID] = map[int]bool{}
		}
		ids[ref.BoxID][ref.ID] = true
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for at, inBox := range ids {
		x.box(at).edit(func(_ int, r *Row) {
			if inBox[r.ID] {
				r.Known &^= marks
			}
		})
	}
}
