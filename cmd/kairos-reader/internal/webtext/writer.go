package webtext

import (
	"strings"
	"unicode"
)

// deepestMargin keeps nested quotations and lists from multiplying the size of a text.
const deepestMargin = 5

// writer lays text out in lines.
type writer struct {
	text   strings.Builder
	inLine bool
	space  bool
	quotes int
	pre    int
	// inCell keeps a table's row on one line.
	inCell bool
	// bullet and opening wait for the next character: a list's mark, and those such as ~~.
	bullet  string
	opening string
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isPadding reports the invisible characters with which newsletters fill their previews.
func isPadding(r rune) bool { return r == '\u034f' || r == '\u00ad' || r == '\u200b' }

func (w *writer) write(text string) {
	for _, r := range text {
		switch {
		case isPadding(r), r == '\u200c' && (w.space || !w.inLine):
		case r == '\n' && w.pre > 0:
			w.newLine()
		case unicode.IsSpace(r) && w.pre == 0:
			w.space = true
		default:
			w.character(r)
		}
	}
}

func (w *writer) character(r rune) {
	if w.inLine && w.space {
		w.text.WriteByte(' ')
	}
	w.startLine()
	w.text.WriteString(w.bullet)
	w.text.WriteString(w.opening)
	w.bullet = ""
	w.opening = ""
	if r == '|' && w.inCell {
		w.text.WriteByte('\\')
	}
	w.text.WriteRune(r)
}

func (w *writer) closeMark(mark string) {
	w.text.WriteString(mark)
	if !w.inLine {
		w.text.WriteByte('\n')
	}
}

func (w *writer) startLine() {
	if !w.inLine && w.quotes > 0 {
		w.text.WriteString(strings.Repeat(">", min(w.quotes, deepestMargin)) + " ")
	}
	w.inLine = true
	w.space = false
}

func (w *writer) newLine() {
	if w.inCell {
		w.space = true
		return
	}
	w.startLine()
	w.text.WriteByte('\n')
	w.inLine = false
}

func (w *writer) endLine() {
	if w.inLine {
		w.newLine()
	}
}

func (w *writer) blankLine() {
	w.endLine()
	w.newLine()
}
