package index

import (
	"strings"
	"time"
)

// objectMark stands for a table or an attachment in a note's text.
const objectMark = "\uFFFC"

// Note is a note in the index. Its text lacks the title line.
type Note struct {
	Header
	// Folder is an id, or empty if Notes does not show it.
	Folder string
	// Noticed is when the index found it changed. It is zero for what the first load brought.
	Noticed time.Time

	text string
	// files are known once its body was read.
	files []File
	// mayHaveTables says that it holds objects, and that its body was not read for tables yet.
	mayHaveTables bool
}

func newNote(h Header, text string) *Note {
	first, rest, _ := strings.Cut(text, "\n")
	n := &Note{Header: h, mayHaveTables: !h.Locked && strings.Contains(text, objectMark)}
	if h.Locked {
		text = ""
	} else if strings.TrimSpace(first) == h.Title {
		text = rest
	}
	n.text = strings.Clone(strings.ReplaceAll(text, objectMark, ""))
	return n
}

// Note gives the note with the words of its tables after its text.
func (s Single) Note() *Note {
	n := newNote(s.Header, s.Text+s.TableText)
	n.Folder = s.Folder
	n.files = s.Files
	n.mayHaveTables = s.TablesUnread || s.Lacks == "tables"
	return n
}

// Text is all but the title.
func (n *Note) Text() string { return n.text }

// MayHaveTables reports that its tables and files, if it has any, are not known.
func (n *Note) MayHaveTables() bool { return n.mayHaveTables }

// fits reports whether a text from a column is by all signs this note's. Reading the ids twice
// would prove that the rows line up, but takes seconds.
func (h Header) fits(text string) bool {
	return h.Locked || strings.HasPrefix(strings.TrimSpace(text), strings.TrimSuffix(h.Title, "…"))
}

// reading is the time in which a text was read.
type reading struct{ began, ended time.Time }

// overlaps reports that a note changed during the reading, so that a further change in the
// same second would not show in its date.
func (r reading) overlaps(modified int64) bool {
	return modified >= r.began.Unix() && modified <= r.ended.Unix()
}
