package document

import (
	"html"
	"strings"

	"kairos/shared/text/lazy"
)

// The styles within a line follow CommonMark. They are read here and not by a library, whose
// tables every agent would build as it starts. FuzzInlineAgreesWithGoldmark compares the two.

// readInline reads the styles within one line of Markdown.
func readInline(source string) Spans { return readInlineAs(writersMeanIt, source) }

// readInlineAs takes a line that is too dense to be read in linear time as plain text.
func readInlineAs(reading emphasisReading, source string) Spans {
	source = strings.TrimRight(source, " \t")
	if !strings.ContainsAny(source, "\\*_`[<~&") || isTooDense(source) {
		return Spans{}.with(source, Style{})
	}
	r := inlineReader{source: source, reading: reading}
	for r.at < len(source) {
		r.readNext()
	}
	r.endText()
	pairMarks(r.pieces)
	return spansOf(r.pieces)
}

// piece is text, code, a bracket, or a run of marks that may turn out to be emphasis.
type piece struct {
	Span
	marks marks
	// inLink is set once a link has given the piece its address, which one around it leaves alone.
	inLink bool
	// isLink marks the start of a link that is no image. Links do not nest.
	isLink bool
	// plain keeps the piece out of the styles around it.
	plain bool
}

func spansOf(pieces []piece) (merged Spans) {
	var all Spans
	for _, p := range pieces {
		if p.plain {
			p.Style = Style{}
		}
		if p.Text != "" {
			all = append(all, p.Span)
		}
	}
	// A long line can have many thousand pieces, so each run is joined once.
	for style, run := range runs(all, func(s Style) Style { return s }) {
		merged = merged.with(run.String(), style)
	}
	return merged
}

type inlineReader struct {
	source  string
	reading emphasisReading
	// The source from textStart up to at is text that is in no piece yet.
	textStart, at int
	pieces        []piece
	// brackets holds the places in pieces of the [ and ![ that are still open.
	brackets []int
}

func (r *inlineReader) readNext() {
	rest := r.source[r.at:]
	switch {
	case isEscape(rest):
		r.at += 2
	case rest[0] == '`':
		r.readCode(rest)
	case rest[0] == '<':
		r.readAutolink(rest)
	case rest[0] == '[':
		r.openBracket("[")
	case strings.HasPrefix(rest, "!["):
		r.openBracket("![")
	case rest[0] == ']':
		r.closeBracket(rest)
	case rest[0] == '*' || rest[0] == '_' || rest[0] == '~':
		r.readMarks(rest)
	default:
		r.at++
	}
}

func (r *inlineReader) endText() {
	if r.textStart < r.at {
		r.pieces = append(r.pieces, piece{Span: Span{Text: unescaped(r.source[r.textStart:r.at])}})
		r.textStart = r.at
	}
}

// add takes the next length bytes of the source as the piece.
func (r *inlineReader) add(length int, p piece) {
	r.endText()
	r.pieces = append(r.pieces, p)
	r.at += length
	r.textStart = r.at
}

// leadingRun is the text's first character with its repeats.
func leadingRun(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

func (r *inlineReader) readMarks(rest string) {
	run := leadingRun(rest)
	found := marksOf(r.source[:r.at], run, rest[len(run):], r.reading)
	if !found.canOpen && !found.canClose {
		r.at += len(run)
		return
	}
	r.add(len(run), piece{Span: Span{Text: run}, marks: found})
}

func (r *inlineReader) readCode(rest string) {
	fence := leadingRun(rest)
	for end := len(fence); end < len(rest); {
		if rest[end] != '`' {
			end++
			continue
		}
		run := leadingRun(rest[end:])
		if run == fence {
			r.add(end+len(run), piece{Span: Span{unpadded(rest[len(fence):end]), Style{Code: true}}})
			return
		}
		end += len(run)
	}
	r.at += len(fence)
}

// unpadded drops the space on each side that keeps code apart from its backticks.
func unpadded(code string) string {
	if code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " \t") != "" {
		return code[1 : len(code)-1]
	}
	return code
}

func isEscape(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", text[1]) >= 0
}

var escapeOrEntity = lazy.Regexp(`\\[[:punct:]]|&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|hellip|[lr]arr|copy|reg|trade|deg|times|euro|#39);`)

// unescaped reads escaped marks, and the entities that writers use.
func unescaped(text string) string {
	if !strings.ContainsAny(text, `\&`) {
		return text
	}
	return escapeOrEntity().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '&' {
			return spaces.Replace(html.UnescapeString(match))
		}
		return match[1:]
	})
}
