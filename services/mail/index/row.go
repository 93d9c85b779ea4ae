package index

import (
	"cmp"
	"encoding/json"
	"math/bits"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/text/fold"
)

// BoxID identifies a mailbox, also for scripts and in the journal. Twin tells namesakes apart.
type BoxID struct {
	Account string `json:"account"`
	Path    string `json:"path"`
	Twin    int    `json:"twin,omitempty"`
}

// Field is a set of the things that can be known of a message.
type Field uint16

// The fields. The index on disk stores their numbers.
const (
	Date Field = 1 << iota
	Sender
	Subject
	Recipients
	MessageID
	Read
	Flagged
	Flag
	Deleted
	Headers
	Home
	To
	Answered
)

const (
	// Marks change without moving a row.
	Marks = Read | Flagged | Deleted
	// Shown is what listing a message takes.
	Shown = Date | Sender | Subject | MessageID | To | Marks

	changing = Marks | Answered
	// inHeaders can all be had for the price of one.
	inHeaders = Sender | Subject | Recipients | MessageID | To
	noColumn  = Headers | Home
)

// fieldNames are as in fields.js.
var fieldNames = [...]string{"date", "sender", "subject", "recipients", "message_id", "read", "flagged", "flag", "deleted", "headers", "home", "to", "answered"}

func (f Field) each() (all []Field) {
	for rest := f; rest != 0; rest &= rest - 1 {
		all = append(all, rest&-rest)
	}
	return all
}

func (f Field) number() int { return bits.TrailingZeros16(uint16(f)) }

// Names are what a script is asked for.
func (f Field) Names() []string {
	names := []string{}
	for _, one := range f.each() {
		names = append(names, fieldNames[one.number()])
	}
	return names
}

// reads is how many columns the fields cost. Recipients are two columns of lists, which cost double.
func (f Field) reads() int {
	return bits.OnesCount16(uint16(f)) + 3*bits.OnesCount16(uint16(f&(Recipients|To)))
}

// Text is a value as Mail gave it, and folded for searching.
type Text struct{ Raw, Folded string }

// texts lets equal values share their memory.
type texts map[string]*Text

func (t texts) of(raw string) *Text {
	if t[raw] == nil {
		t[raw] = &Text{raw, fold.Text(raw)}
	}
	return t[raw]
}

// MarshalJSON leaves out what can be worked out again.
func (t *Text) MarshalJSON() ([]byte, error) { return json.Marshal(t.Raw) }

// UnmarshalJSON leaves the folding to texts.of.
func (t *Text) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.Raw) }

// Search is the folded text, or empty for one that is not known.
func (t *Text) Search() string { return cmp.Or(t, &noText).Folded }

// String is the text as Mail gave it, or empty for one that is not known.
func (t *Text) String() string { return cmp.Or(t, &noText).Raw }

var noText Text

// Row is a message as far as it is known. One that the index has handed out never changes.
type Row struct {
	ID      int   `json:"i"`
	Date    int64 `json:"d,omitzero"`
	Sender  *Text `json:"f,omitzero"`
	Subject *Text `json:"s,omitzero"`
	// Recipients has no line with two people. To has a line for each: the address, a tab and the name.
	Recipients *Text  `json:"r,omitzero"`
	To         *Text  `json:"t,omitzero"`
	MessageID  string `json:"m,omitzero"`
	Head       *Head  `json:"h,omitzero"`
	// Home is the mailbox that the message names as its own.
	Home *BoxID `json:"-"`
	// Noticed is when it first showed in a mailbox that was known, in Unix nanoseconds.
	Noticed int64 `json:"n,omitzero"`
	// marksAt is when its marks were last read apart from their columns.
	marksAt int64
	// Withheld are the known fields that Mail failed to give.
	Known    Field `json:"k"`
	Withheld Field `json:"w,omitzero"`
	Flag     int8  `json:"-"`
	Read     bool  `json:"read,omitzero"`
	Flagged  bool  `json:"flagged,omitzero"`
	Answered bool  `json:"answered,omitzero"`
	// Deleted is set for a row that is gone, and for one that Mail lists only until the server cleans up.
	Deleted bool `json:"deleted,omitzero"`
}

// Has reports whether all of the fields were read.
func (r *Row) Has(fields Field) bool { return r.Lacks(fields) == 0 }

// Lacks gives those of the fields that were not read. An odd Message-ID takes the headers, since
// a message's public id must be the same whichever way it was learned.
func (r *Row) Lacks(fields Field) Field {
	if fields&Shown == Shown && r.Known&MessageID != 0 && !r.hasPlainID() {
		fields |= Headers
	}
	return fields &^ r.Known
}

func (r *Row) hasPlainID() bool {
	return r.MessageID != "" && !strings.ContainsAny(r.MessageID, " \t\r\n<>()")
}

// Heading gives the headers, or else what the columns tell of them.
func (r *Row) Heading() *message.Head {
	if r.Head != nil {
		return &r.Head.Head
	}
	head := &message.Head{MessageID: r.MessageID, Subject: r.Subject.String()}
	if r.Sender.String() != "" {
		head.From = []message.Address{r.From()}
	}
	for line := range strings.Lines(r.To.String()) {
		address, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		head.To = append(head.To, message.Address{Name: name, Address: address})
	}
	return head
}

// From takes the sender apart. Mail need not quote a name that has a comma.
func (r *Row) From() message.Address {
	sender := strings.TrimSpace(r.Sender.String())
	open := strings.LastIndex(sender, "<")
	switch {
	case open >= 0 && strings.HasSuffix(sender, ">"):
		name := strings.TrimSpace(sender[:open])
		if len(name) > 1 && strings.HasPrefix(name, `"`) && strings.HasSuffix(name, `"`) {
			name = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(name[1 : len(name)-1])
		}
		return message.Address{Name: name, Address: sender[open+1 : len(sender)-1]}
	case strings.Contains(sender, "@"):
		return message.Address{Address: sender}
	}
	return message.Address{Name: sender}
}
