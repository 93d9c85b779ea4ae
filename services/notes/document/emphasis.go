package document

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// emphasisReading says where stars count as emphasis.
type emphasisReading uint8

const (
	// notesReadsIt is CommonMark's rule.
	notesReadsIt emphasisReading = iota
	// writersMeanIt also takes stars between punctuation and a letter, as in **Note:**text.
	// Chinese and Japanese have no space to put there.
	writersMeanIt
)

// marks is a run of stars, underscores or tildes. Those that no style has taken are its piece's text.
type marks struct {
	char              byte
	length            int
	canOpen, canClose bool
}

// marksOf tells from the text on both sides whether a run can start a style, end one, or both.
func marksOf(textBefore, run, textAfter string, reading emphasisReading) marks {
	// A single tilde is text, as in "10~12, 14~16".
	if run[0] == '~' && (len(run) != 2 || strings.HasSuffix(textBefore, "~")) {
		return marks{}
	}
	before := ' '
	if textBefore != "" {
		before, _ = utf8.DecodeLastRuneInString(textBefore)
	}
	after := ' '
	if textAfter != "" {
		after, _ = utf8.DecodeRuneInString(textAfter)
	}
	starts := leansOn(after, before)
	ends := leansOn(before, after)
	m := marks{char: run[0], length: len(run), canOpen: starts, canClose: ends}
	switch {
	case m.char == '_': // within a word it is text
		m.canOpen = starts && (!ends || isPunctuation(before))
		m.canClose = ends && (!starts || isPunctuation(after))
	case m.char == '*' && reading == writersMeanIt:
		endsLabel := m.length == 2 && strings.ContainsRune(":.!?", before)
		m.canOpen = starts || isUnspacedBeside(before, after)
		m.canClose = ends || isUnspacedBeside(after, before) || endsLabel
	}
	return m
}

// leansOn reports whether marks between two characters can style the side of the first.
func leansOn(inner, outer rune) bool {
	if isPunctuation(inner) {
		return unicode.IsSpace(outer) || isPunctuation(outer)
	}
	return !unicode.IsSpace(inner)
}

func isUnspacedBeside(letter, punctuation rune) bool {
	isUnspaced := unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	return isUnspaced && punctuation != utf8.RuneError && isPunctuation(punctuation)
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

// closedBy holds CommonMark's rule of three, which lets *a**b**c* be bold within italics.
func (m marks) closedBy(closer marks) bool {
	if !m.canOpen || !closer.canClose || m.char != closer.char {
		return false
	}
	isTwoSided := m.canClose || closer.canOpen
	return !isTwoSided || (m.length+closer.length)%3 != 0 || closer.length%3 == 0
}

// pairMarks styles what lies between each closing run and the nearest one that opens it.
// Marks that are left over stay as text.
func pairMarks(pieces []piece) {
	for end := range pieces {
		for start := end - 1; start >= 0 && pieces[end].marks.canClose; start-- {
			for pieces[start].marks.closedBy(pieces[end].marks) {
				emphasise(&pieces[start], pieces[start+1:end], &pieces[end])
			}
		}
	}
	for i := range pieces {
		pieces[i].marks = marks{}
	}
}

// emphasise takes one or two marks from each side for a style.
func emphasise(opener *piece, between []piece, closer *piece) {
	taken := min(len(opener.Text), len(closer.Text), 2)
	for i := range between {
		p := &between[i]
		p.marks = marks{} // styles nest, and never cross
		switch {
		case opener.marks.char == '~':
			p.Strike = true
		case taken == 2:
			p.Bold = true
		default:
			p.Italic = true
		}
	}
	opener.takeMarks(taken)
	closer.takeMarks(taken)
}

func (p *piece) takeMarks(count int) {
	p.Text = p.Text[count:]
	if p.Text == "" {
		p.marks = marks{}
	}
}
