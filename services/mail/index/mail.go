package index

import (
	"context"
	"slices"
	"strings"

	"kairos/services/mail/message"
)

// Mail is how the index reaches the app. Each function but the last runs one script.
type Mail struct {
	Probe  func(context.Context, []ProbeJob) ([]*Probed, error)
	Fields func(context.Context, []Job) ([]*Values, error)
	// AwaitRest returns when Mail may be asked again after a timeout.
	AwaitRest func(context.Context)
}

// Ref is a message with its mailbox.
type Ref struct {
	BoxID BoxID
	*Row
}

// ProbeJob counts a mailbox, and reads up to Most ids from its top until the rest is as it was.
type ProbeJob struct {
	BoxID BoxID  `json:"place"`
	Most  int    `json:"most"`
	Known []Tail `json:"known"`
	// Oldest, if set, is the id of the last row. Finding it in its place spares the counting.
	Oldest int `json:"oldest,omitempty"`
}

// Tail is a row near the top, and how many there are from it to the end: in all, and without leftovers.
type Tail struct {
	ID   int `json:"id"`
	Rows int `json:"rows"`
	Live int `json:"live"`
}

// Probed is a mailbox now: the ids in Top, and then the known rows from Joins on, if that is not -1.
type Probed struct {
	// Count is -1 if Mail refused, and so is Unread.
	Count  int   `json:"count"`
	Unread int   `json:"unread"`
	Top    []int `json:"top"`
	Joins  int   `json:"joins"`
	// Purged says that the leftover rows are gone.
	Purged bool `json:"purged"`
}

// Job reads whole columns, or with IDs those rows, stopping after MostMS if that is set.
type Job struct {
	BoxID  BoxID    `json:"place"`
	Fields []string `json:"fields"`
	IDs    []int    `json:"ids,omitempty"`
	MostMS int64    `json:"most_ms,omitempty"`
}

// Values answers a Job. A column that Mail refused is nil.
type Values struct {
	IDs []int `json:"ids"`
	// MS is what the id column took, or else all the rows.
	MS         int          `json:"ms"`
	Gone       []int        `json:"gone"`
	Date       []int64      `json:"date"`
	Sender     []string     `json:"sender"`
	Subject    []string     `json:"subject"`
	Recipients []string     `json:"recipients"`
	To         []string     `json:"to"`
	MessageID  []string     `json:"message_id"`
	Headers    []string     `json:"headers"`
	Read       []bool       `json:"read"`
	Flagged    []bool       `json:"flagged"`
	Flag       []int8       `json:"flag"`
	Deleted    []bool       `json:"deleted"`
	Answered   []bool       `json:"answered"`
	Home       []*BoxID     `json:"home"`
	Failures   []RowFailure `json:"failures"`
	Unreadable bool         `json:"unreadable"`
	// Unread comes with the column Read. It is Mail's count of that moment, or -1.
	Unread int `json:"unread"`
}

// RowFailure names the properties that Mail did not give of one message.
type RowFailure struct {
	// At is the message's position in the answer.
	At      int      `json:"at"`
	Fields  []string `json:"fields"`
	Headers string   `json:"headers"`
}

// column is one field of an answer.
type column struct {
	field  Field
	length int
	store  func(r *Row, at int)
}

func (v *Values) columns(fields Field) []column {
	shared := texts{}
	return slices.DeleteFunc([]column{
		{Date, len(v.Date), func(r *Row, i int) { r.Date = v.Date[i] }},
		{Sender, len(v.Sender), func(r *Row, i int) { r.Sender = shared.of(v.Sender[i]) }},
		{Subject, len(v.Subject), func(r *Row, i int) { r.Subject = shared.of(v.Subject[i]) }},
		{Recipients, len(v.Recipients), func(r *Row, i int) { r.Recipients = shared.of(v.Recipients[i]) }},
		{To, len(v.To), func(r *Row, i int) { r.To = shared.of(v.To[i]) }},
		{MessageID, len(v.MessageID), func(r *Row, i int) { r.MessageID = strings.Trim(v.MessageID[i], "<>") }},
		{Read, len(v.Read), func(r *Row, i int) { r.Read = v.Read[i] }},
		{Flagged, len(v.Flagged), func(r *Row, i int) { r.Flagged = v.Flagged[i] }},
		{Flag, len(v.Flag), func(r *Row, i int) { r.Flag = v.Flag[i] }},
		{Deleted, len(v.Deleted), func(r *Row, i int) { r.Deleted = v.Deleted[i] }},
		{Answered, len(v.Answered), func(r *Row, i int) { r.Answered = v.Answered[i] }},
		{Headers, len(v.Headers), func(r *Row, i int) { r.Head = ParseHead(v.Headers[i]) }},
		{Home, len(v.Home), func(r *Row, i int) { r.Home = v.Home[i] }},
	}, func(c column) bool { return c.field&fields == 0 })
}

func (c column) fill(r *Row, at int) {
	c.store(r, at)
	r.Known |= c.field
	r.Withheld &^= c.field
}

// fillRow stores what a job for single rows read of one.
func (v *Values) fillRow(r *Row, at int, columns []column) {
	for _, c := range columns {
		if at < c.length {
			c.fill(r, at)
		}
	}
	for _, failure := range v.Failures {
		if failure.At == at {
			failure.apply(r)
		}
	}
	if r.Head == nil {
		return
	}
	unknown := inHeaders &^ r.Known
	if r.Withheld&Headers != 0 {
		r.Known |= unknown
		r.Withheld |= unknown
		return
	}
	r.takeFromHead(&r.Head.Head, unknown)
}

// apply takes from the headers what they can tell, and notes the rest as withheld.
func (f RowFailure) apply(r *Row) {
	var failed Field
	for _, name := range f.Fields {
		failed |= 1 << slices.Index(fieldNames[:], name)
	}
	if f.Headers != "" {
		r.takeFromHead(new(message.ParseHead(f.Headers)), failed&inHeaders)
		failed &^= inHeaders
	}
	r.Known |= failed
	r.Withheld |= failed
}

func (r *Row) takeFromHead(head *message.Head, fields Field) {
	shared := texts{}
	if fields&Sender != 0 {
		r.Sender = shared.of(message.Join(head.From))
	}
	if fields&Subject != 0 {
		r.Subject = shared.of(head.Subject)
	}
	if fields&Recipients != 0 {
		r.Recipients = shared.of(strings.Join(message.Strings(slices.Concat(head.To, head.Cc, head.Bcc)), "\n"))
	}
	if fields&MessageID != 0 {
		r.MessageID = head.MessageID
	}
	if fields&To != 0 {
		var lines []string
		for _, to := range head.To {
			lines = append(lines, to.Address+"\t"+to.Name)
		}
		r.To = shared.of(strings.Join(lines, "\n"))
	}
	r.Known |= fields
}
