package mail

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/message"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
)

// columnTime estimates how long Mail takes to give one field of all messages. The figures are
// from measurements on real Macs, and slowness corrects them for this one.
func (s *service) columnTime(b *mailbox) time.Duration {
	return 15*time.Millisecond + time.Duration(float64(b.count)*s.slowness)*100*time.Microsecond
}

func rowTime(b *mailbox) time.Duration {
	return 15*time.Millisecond + time.Duration(b.count)*time.Microsecond
}

// fieldJob reads whole columns, or with IDs those rows.
type fieldJob struct {
	Place   place    `json:"place"`
	Fields  []string `json:"fields"`
	IDs     []int    `json:"ids,omitempty"`
	TakesMS int64    `json:"takes_ms"`

	box    *mailbox
	fields field
	rows   []*row
}

type fieldValues struct {
	IDs        []int        `json:"ids"`
	IDsMS      int          `json:"ids_ms"`
	Gone       []int        `json:"gone"`
	Date       []int64      `json:"date"`
	Sender     []string     `json:"sender"`
	Subject    []string     `json:"subject"`
	Recipients []string     `json:"recipients"`
	MessageID  []string     `json:"message_id"`
	Headers    []string     `json:"headers"`
	Read       []bool       `json:"read"`
	Flagged    []bool       `json:"flagged"`
	Flag       []int8       `json:"flag"`
	Deleted    []bool       `json:"deleted"`
	Home       []*place     `json:"home"`
	Failures   []rowFailure `json:"failures"`
	Unreadable bool         `json:"unreadable"`
}

var fieldsScript = reading[[]fieldJob, []*fieldValues]("fields")

func (s *service) columnJob(box *mailbox, fields field) fieldJob {
	takes := time.Duration(fields.reads()+1) * s.columnTime(box)
	return fieldJob{Place: box.place, Fields: fields.names(), TakesMS: takes.Milliseconds(), box: box, fields: fields, rows: box.rows}
}

func rowJob(box *mailbox, fields field, rows []*row) fieldJob {
	return fieldJob{Place: box.place, Fields: fields.names(), IDs: idsOf(rows), box: box, fields: fields, rows: rows}
}

// jobsFor chooses for each mailbox the cheaper way to what its rows lack.
func (s *service) jobsFor(rows []*row, fields func(*mailbox) field, missed gaps) (jobs []fieldJob) {
	var boxes []*mailbox
	lacking := map[*mailbox][]*row{}
	lacks := map[*mailbox]field{}
	for _, r := range rows {
		if missing := fields(r.box) &^ r.known; missing != 0 && !r.deleted && missed[r.box] == nil {
			if lacks[r.box] == 0 {
				boxes = append(boxes, r.box)
			}
			lacking[r.box] = append(lacking[r.box], r)
			lacks[r.box] = lacks[r.box] | missing
		}
	}
	for _, box := range boxes {
		bulk := lacks[box] &^ (box.refused | fieldHeaders | fieldHome)
		indexed := box.complete && !slices.ContainsFunc(lacking[box], func(r *row) bool { return !r.indexed })
		if indexed && time.Duration(bulk.reads()+1)*s.columnTime(box) < time.Duration(bulk.reads()*len(lacking[box]))*rowTime(box) {
			jobs = append(jobs, s.columnJob(box, bulk))
		} else {
			jobs = append(jobs, rowJob(box, lacks[box], lacking[box]))
		}
	}
	return jobs
}

const (
	// attempts bounds the reading of mailboxes whose rows keep shifting.
	attempts = 5
	// longestRowRead keeps loading in the background, message by message, from locking calls out.
	longestRowRead = time.Minute
)

// load runs the jobs that plan names, small ones first, until it names none. Mailboxes
// for which the time ran out are added to missed.
func (s *service) load(ctx context.Context, missed gaps, plan func() []fieldJob) error {
	var err error
	for attempt := 0; attempt < attempts && err == nil && len(plan()) > 0; attempt++ {
		err = s.loadOnce(ctx, missed, plan)
	}
	if err != nil && !isPartial(err) {
		return err
	}
	for _, job := range plan() {
		missed.add(errNotLoaded, job.box)
	}
	return nil
}

func (s *service) loadOnce(ctx context.Context, missed gaps, plan func() []fieldJob) error {
	release, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	// Planned only now: whoever had the turn may have loaded the same.
	jobs := keep(plan(), func(job fieldJob) bool { return job.TakesMS < osa.Remaining(ctx).Milliseconds() })
	if len(jobs) == 0 {
		return errNotLoaded
	}
	slices.SortStableFunc(jobs, func(a, b fieldJob) int { return cmp.Compare(a.TakesMS, b.TakesMS) })
	if last := jobs[len(jobs)-1]; last.TakesMS > 0 {
		wire.Progress(ctx, fmt.Sprintf("Reading the headers of %d mailboxes; the largest has %d messages.", len(jobs), last.box.count))
	}
	limit := longestRowRead
	for _, job := range jobs {
		limit += 3 * time.Duration(job.TakesMS) * time.Millisecond
	}
	ctx, cancel := withTimeLimit(ctx, limit)
	defer cancel()
	answers, err := run(ctx, s, fieldsScript, jobs)
	for i, answer := range answers {
		job := jobs[i]
		isCutShort := answer != nil && job.IDs != nil && len(answer.IDs)+len(answer.Gone) < len(job.IDs)
		switch {
		case answer != nil && answer.Unreadable:
			missed.add(errUnreadable, job.box)
		case answer == nil || isCutShort:
			job.mergeRows(cmp.Or(answer, &fieldValues{}))
			err = errNotLoaded
		case job.IDs != nil:
			job.mergeRows(answer)
		default:
			s.mergeColumns(job, answer)
		}
	}
	return err
}

func (job fieldJob) mergeRows(values *fieldValues) {
	var present []*row
	for _, r := range job.rows[:len(values.IDs)+len(values.Gone)] {
		if slices.Contains(values.Gone, r.id) {
			r.deleted = true
		} else {
			present = append(present, r)
		}
	}
	values.fill(present, job.fields)
	for _, failure := range values.Failures {
		failure.fillFromHeaders(present[failure.At])
	}
	if len(values.Gone) > 0 {
		// They leave the index at once: under a Gmail label the same id can come back.
		job.box.invalidateIDs()
		job.box.rows = keep(job.box.rows, func(r *row) bool { return !slices.Contains(values.Gone, r.id) })
	}
}

// mergeColumns trusts the columns only if the ids after them are those from before them.
func (s *service) mergeColumns(job fieldJob, values *fieldValues) {
	if len(values.IDs) >= largeMailbox {
		s.slowness = min(max(float64(values.IDsMS)*10/float64(len(values.IDs)), 0.25), 10)
	}
	if slices.Equal(values.IDs, idsOf(job.rows)) {
		job.box.refused |= values.fill(job.rows, job.fields)
	}
	job.box.setIDs(values.IDs, true)
}

// fill stores the values that there are for every row, and returns the fields that Mail refused.
func (v *fieldValues) fill(rows []*row, fields field) (refused field) {
	folded := map[string]string{}
	shared := func(text string) string {
		if _, ok := folded[text]; !ok {
			folded[text] = fold.Text(text)
		}
		return folded[text]
	}
	for _, column := range []struct {
		field  field
		length int
		store  func(*row, int)
	}{
		{fieldDate, len(v.Date), func(r *row, i int) { r.date = v.Date[i] }},
		{fieldSender, len(v.Sender), func(r *row, i int) { r.sender = shared(v.Sender[i]) }},
		{fieldSubject, len(v.Subject), func(r *row, i int) { r.subject = fold.Text(v.Subject[i]) }},
		{fieldRecipients, len(v.Recipients), func(r *row, i int) { r.recipients = shared(v.Recipients[i]) }},
		{fieldMessageID, len(v.MessageID), func(r *row, i int) { r.messageID = strings.Trim(v.MessageID[i], "<>") }},
		{fieldRead, len(v.Read), func(r *row, i int) { r.read = v.Read[i] }},
		{fieldFlagged, len(v.Flagged), func(r *row, i int) { r.flagged = v.Flagged[i] }},
		{fieldFlag, len(v.Flag), func(r *row, i int) { r.flag = v.Flag[i] }},
		{fieldDeleted, len(v.Deleted), func(r *row, i int) { r.deleted = v.Deleted[i] }},
		{fieldHeaders, len(v.Headers), func(r *row, i int) { r.head = new(message.ParseHead(v.Headers[i])) }},
		{fieldHome, len(v.Home), func(r *row, i int) { r.home = v.Home[i] }},
	} {
		switch {
		case fields&column.field == 0:
		case column.length == len(rows):
			for i, r := range rows {
				column.store(r, i)
				r.known |= column.field
				r.withheld &^= column.field
			}
		default:
			refused |= column.field
		}
	}
	return refused
}

// loadIDs reads the id column of the mailboxes that are not complete.
func (s *service) loadIDs(ctx context.Context, boxes []*mailbox, missed gaps) error {
	return s.load(ctx, missed, func() (jobs []fieldJob) {
		for _, box := range boxes {
			if !box.complete && missed[box] == nil {
				jobs = append(jobs, s.columnJob(box, 0))
			}
		}
		return jobs
	})
}

// fetch gets what the rows lack of these fields.
func (s *service) fetch(ctx context.Context, rows []*row, fields field, missed gaps) error {
	return s.load(ctx, missed, func() []fieldJob { return s.jobsFor(rows, just(fields), missed) })
}

func just(fields field) func(*mailbox) field { return func(*mailbox) field { return fields } }

// fetchCurrent gets fields for the current rows of the mailboxes, also if those change
// meanwhile, and returns the live ones that have them.
func (s *service) fetchCurrent(ctx context.Context, boxes []*mailbox, fields func(*mailbox) field, missed gaps) ([]*row, error) {
	current := func() (rows []*row) {
		for _, box := range boxes {
			rows = append(rows, box.current()...)
		}
		return rows
	}
	wasComplete := keep(boxes, func(b *mailbox) bool { return b.complete })
	plan := func() []fieldJob {
		jobs := s.jobsFor(current(), fields, missed)
		for _, box := range wasComplete {
			if !box.complete && missed[box] == nil {
				jobs = append(jobs, s.columnJob(box, 0))
			}
		}
		return jobs
	}
	err := s.load(ctx, missed, plan)
	return keep(current(), func(r *row) bool { return !r.deleted && r.has(fields(r.box)) }), err
}

// everyRow gets fields for all messages of the mailboxes.
func (s *service) everyRow(ctx context.Context, boxes []*mailbox, fields field, missed gaps) ([]*row, error) {
	if err := s.probe(ctx, boxes, missed); err != nil {
		return nil, err
	}
	if err := s.loadIDs(ctx, boxes, missed); err != nil {
		return nil, err
	}
	return s.fetchCurrent(ctx, boxes, just(fields), missed)
}
