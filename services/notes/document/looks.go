package document

import (
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

// Looks is a set of the kinds of formatting that a note's HTML shows and Markdown cannot write back.
type Looks uint8

// In the order of lookNames.
const (
	colours Looks = 1 << iota
	sizes
	fonts
	unbrokenSpaces
	innerBreaks
	inlineCode
	otherStyles
	// smallPrint is what Notes makes of plain text that a script wrote. Only beside standard text is it a size.
	smallPrint
)

var lookNames = []string{
	"colours", "sizes", "fonts", "non-breaking spaces", "line breaks within list items or table cells",
	"monospaced text within a line", "styles that Markdown lacks",
}

// innerBreak ends a line within a list item or a table cell.
const innerBreak = "\u2028"

var (
	colourStyle = lazy.Regexp(`(?i)(?:color|background)\s*:`)
	// Several in a row only keep spaces from collapsing.
	unbrokenSpace = lazy.Regexp(`[^\s\x{A0}]\x{A0}[^\s\x{A0}]`)
	// The system's own fonts, also those for emoji and other scripts, start with a full stop.
	standardFont = lazy.Regexp(`(?i)^(?:\.|$)|emoji`)
)

// looksOf tells how a run of text differs from what Markdown would make of it.
func (s scope) looksOf(text string) Looks {
	if strings.TrimSpace(text) == "" {
		return 0
	}
	found := s.looks
	if unbrokenSpace().MatchString(text) {
		found |= unbrokenSpaces
	}
	switch {
	case s.kind() != Text || s.Code || s.size == 0 || s.size == 13:
	case s.size == 11 || s.size == 12:
		found |= smallPrint
	default:
		found |= sizes
	}
	return found
}

// Unkept names the formatting that the document would lose if it were written again from its Markdown.
func (d Document) Unkept() (names []string) {
	var all Looks
	for _, line := range d {
		all |= line.Looks
	}
	isStandard := func(line Line) bool {
		return !line.blank() && line.Looks&smallPrint == 0 && (line.Kind == Text || line.Kind.IsItem())
	}
	if all&smallPrint != 0 && slices.ContainsFunc(d[1:], isStandard) {
		all |= sizes
	}
	if d.hasInlineCode() {
		all |= inlineCode
	}
	for bit, name := range lookNames {
		if all&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}
