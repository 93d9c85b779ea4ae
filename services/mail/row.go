package mail

import (
	"context"
	"slices"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
)

type (
	place    = index.Place
	field    = index.Field
	fieldJob = index.Job
)

const (
	fieldHeaders = index.Headers
	// shownFields is what showing a message that is read takes; fullFields what changing it does.
	shownFields = index.Marks | index.Date | index.Headers | index.Answered
	fullFields  = shownFields | index.Flag | index.MessageID
)

// row is a message as one call sees it.
type row struct {
	box       *mailbox
	id        int
	date      int64
	messageID string
	// head is set only for a message that is shown or was read from Mail itself.
	head          *message.Head
	read, flagged bool
	// deleted is set for a row that is gone, and for one that Mail lists only until the server cleans up.
	deleted bool
	// facts is all that is known of it.
	facts *index.Row
}

func rowOf(box *mailbox, facts *index.Row) *row {
	r := &row{box: box, id: facts.ID, date: facts.Date, messageID: facts.MessageID, read: facts.Read, flagged: facts.Flagged, deleted: facts.Deleted, facts: facts}
	if facts.Head != nil {
		r.head = &facts.Head.Head
	}
	return r
}

func (r *row) has(fields field) bool { return r.facts != nil && r.facts.Has(fields) }

func (r *row) ref() index.Ref {
	if r.facts == nil {
		return index.Ref{Place: r.box.place, Row: &index.Row{ID: r.id}}
	}
	return index.Ref{Place: r.box.place, Row: r.facts}
}

func refsOf(rows []*row) (refs []index.Ref) {
	for _, r := range rows {
		refs = append(refs, r.ref())
	}
	return refs
}

func rowJob(box *mailbox, fields field, rows []*row) fieldJob {
	job := fieldJob{Place: box.place, Fields: fields.Names()}
	for _, r := range rows {
		job.IDs = append(job.IDs, r.id)
	}
	return job
}

// readNow reads fields from Mail itself. Messages that are gone come back as deleted.
func (s *service) readNow(ctx context.Context, rows []*row, fields field) (err error) {
	for len(rows) > 0 {
		refs := refsOf(rows)
		var read map[index.Ref]*index.Row
		s.unlocked(func() { read, err = s.index.ReadNow(ctx, refs, fields) })
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return tooSlowAbout(rows[0].box)
		}
		var rest []*row
		for i, r := range rows {
			if facts := read[refs[i]]; facts != nil {
				*r = *rowOf(r.box, facts)
			} else {
				rest = append(rest, r)
			}
		}
		rows = rest
	}
	return nil
}

// reread reads messages as they are now.
func (s *service) reread(ctx context.Context, rows ...*row) error {
	return s.readNow(ctx, rows, fullFields)
}

func keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func placesOf(boxes []*mailbox) (places []place) {
	for _, box := range boxes {
		places = append(places, box.place)
	}
	return places
}

func boxesOf(rows []*row) (boxes []*mailbox) {
	for _, r := range rows {
		if !slices.Contains(boxes, r.box) {
			boxes = append(boxes, r.box)
		}
	}
	return boxes
}
