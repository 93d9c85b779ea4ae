package index

import (
	"context"
	"slices"

	"kairos/shared/macos/clock"
)

// Writes look at Mail itself. What they see there is taken into the index too.

// ReadNow reads messages as they are, by their ids. Those that are gone come back as Deleted.
// The answer is shorter than the question if the time ran out.
func (x *Index) ReadNow(ctx context.Context, refs []Ref, fields Field) (map[Ref]*Row, error) {
	var jobs []Job
	for _, ref := range refs {
		at := slices.IndexFunc(jobs, func(job Job) bool { return job.BoxID == ref.BoxID })
		if at < 0 {
			at = len(jobs)
			jobs = append(jobs, Job{BoxID: ref.BoxID, Fields: fields.Names()})
		}
		jobs[at].IDs = append(jobs[at].IDs, ref.ID)
	}
	began := clock.Now()
	answers, err := x.mail.Fields(ctx, jobs)
	if err != nil {
		return nil, err
	}
	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	read := map[Ref]*Row{}
	for i, values := range answers {
		if values == nil {
			continue
		}
		if values.Unreadable {
			return nil, ErrUnreadable
		}
		b := x.box(jobs[i].BoxID)
		before := b.rows
		x.mergeRows(b, fields, values, began)
		x.afterMerge(b, before)
		for _, ref := range refs {
			switch at := slices.Index(values.IDs, ref.ID); {
			case ref.BoxID != b.BoxID:
			case at >= 0:
				read[ref] = &Row{ID: ref.ID}
				values.fillRow(read[ref], at, values.columns(fields))
				x.noteUnlisted(b, read[ref])
			case slices.Contains(values.Gone, ref.ID):
				read[ref] = &Row{ID: ref.ID, Deleted: true}
			}
		}
	}
	return read, nil
}

// ListNow reads the mailboxes' ids as they are.
func (x *Index) ListNow(ctx context.Context, boxIDs []BoxID) ([][]int, error) {
	var jobs []Job
	for _, at := range boxIDs {
		jobs = append(jobs, Job{BoxID: at, Fields: []string{}})
	}
	began := clock.Now()
	answers, err := x.mail.Fields(ctx, jobs)
	if err != nil {
		return nil, err
	}
	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	var lists [][]int
	for i, values := range answers {
		if values == nil {
			return nil, ErrNotLoaded
		}
		if values.Unreadable {
			return nil, ErrUnreadable
		}
		b := x.box(boxIDs[i])
		before := b.rows
		x.mergeColumns(b, 0, values, began)
		x.afterMerge(b, before)
		lists = append(lists, values.IDs)
	}
	return lists, nil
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

// noteUnlisted remembers a message of a mailbox that is not loaded, so that it is no news where a write moves it.
func (x *Index) noteUnlisted(b *box, r *Row) {
	if !b.isListed() {
		x.departed[r.MessageID] = 0
	}
}
