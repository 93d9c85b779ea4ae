// Package document converts between Markdown and the HTML of Notes. Both are read into the
// model that Notes itself has: a sequence of lines, each with one paragraph style.
package document

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kairos/shared/list"
)

// Kind is the style of a line.
type Kind uint8

// The kinds. Quote and Divider can be written, but Notes' HTML does not show them.
const (
	Text Kind = iota
	Title
	Heading
	Subheading
	Quote
	Divider
	Code
	Table
	Image
	Dash
	Bullet
	Numbered
	Open
	Ticked
)

// IsItem reports whether the line belongs to a list.
func (k Kind) IsItem() bool { return k >= Dash }

func (k Kind) isHeading() bool { return k >= Title && k <= Subheading }

// Style is that of a run of text.
type Style struct {
	Bold, Italic, Strike, Code bool
	// Underline is also all that Notes sometimes shows of a link.
	Underline bool
	Link      string
}

// Span is a run of text in one style.
type Span struct {
	Text string
	Style
}

// Spans is the content of a line or a table cell.
type Spans []Span

func (s Spans) String() string {
	var text strings.Builder
	for _, span := range s {
		text.WriteString(span.Text)
	}
	return text.String()
}

// with appends text, merging equal runs. U+FFFC only stands for an attachment.
func (s Spans) with(text string, style Style) Spans {
	switch text = strings.ReplaceAll(text, "\uFFFC", ""); {
	case text == "":
		return s
	case len(s) > 0 && s[len(s)-1].Style == style:
		s[len(s)-1].Text += text
		return s
	}
	return append(s, Span{text, style})
}

// runs yields each stretch of spans that agree in key.
func runs[K comparable](spans Spans, key func(Style) K) iter.Seq2[K, Spans] {
	return func(yield func(K, Spans) bool) {
		for rest := spans; len(rest) > 0; {
			first := key(rest[0].Style)
			end := 1
			for end < len(rest) && key(rest[end].Style) == first {
				end++
			}
			if !yield(first, rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// hasNamedLink reports whether there is a link whose text is not its address.
func (s Spans) hasNamedLink() bool {
	return slices.ContainsFunc(s, func(span Span) bool { return span.Link != "" && span.Link != span.Text })
}

// Line is a paragraph, a list item, or a whole table.
type Line struct {
	Kind  Kind
	Depth int
	Spans Spans
	Rows  [][]Spans
	// Guessed marks a list item that the HTML cannot tell from a checklist item.
	Guessed bool
	Looks   Looks
}

func (l Line) blank() bool { return l.Kind == Text && strings.TrimSpace(l.Spans.String()) == "" }

func (l Line) cells() []Spans { return append(slices.Concat(l.Rows...), l.Spans) }

// Document is a note, with its title as the first line.
type Document []Line

// Titled is body under a title.
func Titled(title string, body Document) Document {
	return append(Document{{Kind: Title, Spans: Spans{}.with(title, Style{})}}, body...)
}

// Title is the text of the first line that has any.
func (d Document) Title() string {
	for _, line := range d {
		for _, cell := range line.cells() {
			if text := strings.TrimSpace(cell.String()); text != "" {
				return text
			}
		}
	}
	return ""
}

// Count is the number of lines of these kinds.
func (d Document) Count(kinds ...Kind) (count int) {
	for _, line := range d {
		if slices.Contains(kinds, line.Kind) {
			count++
		}
	}
	return count
}

func (d Document) hasStyle(matches func(Style) bool) bool {
	return slices.ContainsFunc(d, func(line Line) bool {
		return slices.ContainsFunc(slices.Concat(line.cells()...), func(span Span) bool { return matches(span.Style) })
	})
}

// HasLinks reports whether any text has an address.
func (d Document) HasLinks() bool { return d.hasStyle(func(s Style) bool { return s.Link != "" }) }

// hasInlineCode reports whether there is monospaced text outside the lines of code.
func (d Document) hasInlineCode() bool {
	prose := list.Drop(d, func(line Line) bool { return line.Kind == Code })
	return prose.hasStyle(func(s Style) bool { return s.Code })
}

// HidesLinks reports whether there is underlined text, which may be a link without its address.
func (d Document) HidesLinks() bool {
	return d.hasStyle(func(s Style) bool { return s.Underline && s.Link == "" })
}

// Gist is the text without what Notes may change when it stores it: spacing, Unicode form
// and the slash at the end of an address. Writes are verified by it.
func (d Document) Gist() string {
	var text strings.Builder
	for _, line := range d {
		for _, cell := range line.cells() {
			text.WriteString(gist(cell.String()))
		}
	}
	return text.String()
}

func gist(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || r == '/' || r == '\uFFFC' {
			return -1
		}
		return r
	}, text))
}

// tidy drops the empty lines at the end, and lets lists go deeper by one level at a time.
func (d Document) tidy() Document {
	for len(d) > 0 && d[len(d)-1].blank() {
		d = d[:len(d)-1]
	}
	deepest := 0
	for i := range d {
		if d[i].Kind.IsItem() {
			d[i].Depth = min(d[i].Depth, deepest)
			deepest = d[i].Depth + 1
		} else {
			d[i].Depth = 0
			deepest = 0
		}
	}
	return d
}

// TableText is the words of the tables, a line for each row.
func (d Document) TableText() string {
	var text strings.Builder
	for _, line := range d {
		for _, row := range line.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = cell.String()
			}
			text.WriteString("\n" + strings.Join(cells, " | "))
		}
	}
	return text.String()
}

// Text is the words outside tables, without any marks.
func (d Document) Text() string {
	var text strings.Builder
	for _, line := range d {
		text.WriteString(line.Spans.String() + "\n")
	}
	return text.String()
}
