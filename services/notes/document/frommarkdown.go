package document

import (
	"strings"

	"kairos/shared/text/lazy"
)

var (
	lineEnds     = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\uFEFF", "", "\x00", "")
	fenceLine    = lazy.Regexp("^\\s*(?:(`{3,})[^`]*|(~{3,}).*)$")
	headingLine  = lazy.Regexp(`^ {0,3}(#{1,6})[ \t]+(\S.*)$`)
	quoteLine    = lazy.Regexp(`^ {0,3}>+ ?(.*)$`)
	dividerLine  = lazy.Regexp(`^ {0,3}(-{3,}|\*{3,}|_{3,})\s*$`)
	itemLine     = lazy.Regexp(`^([ \t]*)([-+*]|\d{1,9}[.)])(?:[ \t]+(?:\[([ xX])\](?:[ \t]+|$))?(.*))?$`)
	underHeaders = lazy.Regexp(`^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?\s*$`)
)

// FromMarkdown reads Markdown line by line as Notes does, not by paragraphs: a line break
// stays one, an empty line stays empty, and HTML is text.
func FromMarkdown(source string) Document {
	r := markdownReader{rest: strings.Split(lineEnds.Replace(strings.ToValidUTF8(source, "\uFFFD")), "\n")}
	for len(r.rest) > 0 {
		r.readLine()
	}
	for len(r.lines) > 0 && r.lines[0].blank() {
		r.lines = r.lines[1:]
	}
	return r.lines.tidy()
}

type markdownReader struct {
	rest  []string
	lines Document
	// indents holds the indentation of each open list level.
	indents []int
}

func (r *markdownReader) next() (line string) {
	line = r.rest[0]
	r.rest = r.rest[1:]
	return line
}

func (r *markdownReader) readLine() {
	source := r.next()
	if match := itemLine().FindStringSubmatch(source); match != nil && r.item(match[1], match[2], match[3], match[4]) {
		return
	}
	if strings.TrimSpace(source) != "" {
		r.indents = nil
	}
	var line Line
	if match := fenceLine().FindStringSubmatch(source); match != nil {
		r.code(match[1] + match[2])
		return
	} else if match := headingLine().FindStringSubmatch(source); match != nil {
		line = Line{Kind: Title + Kind(min(len(match[1]), 3)-1), Spans: readInline(match[2])}
	} else if match := quoteLine().FindStringSubmatch(source); match != nil {
		line = Line{Kind: Quote, Spans: readInline(match[1])}
	} else if dividerLine().MatchString(source) {
		line = Line{Kind: Divider}
	} else if strings.Contains(source, "|") && len(r.rest) > 0 && underHeaders().MatchString(r.rest[0]) {
		line = r.table(source)
	} else {
		line = Line{Spans: readInline(source)}
	}
	r.lines = append(r.lines, line)
}

func (r *markdownReader) item(indent, marker, tick, content string) bool {
	line := Line{Kind: Numbered, Spans: readInline(content)}
	switch {
	case tick == " ":
		line.Kind = Open
	case tick != "":
		line.Kind = Ticked
	case marker == "*":
		line.Kind = Bullet
	case marker == "-" || marker == "+":
		line.Kind = Dash
	case marker[:len(marker)-1] == "1":
	case r.indents == nil:
		return false // Notes would number it 1
	default:
		for r.lines[len(r.lines)-1].blank() { // an empty line would start the numbers again
			r.lines = r.lines[:len(r.lines)-1]
		}
	}
	width := len(strings.ReplaceAll(indent, "\t", "    "))
	for len(r.indents) > 0 && width < r.indents[len(r.indents)-1]+2 {
		r.indents = r.indents[:len(r.indents)-1]
	}
	line.Depth = len(r.indents)
	r.indents = append(r.indents, width)
	r.lines = append(r.lines, line)
	return true
}

func (r *markdownReader) code(fence string) {
	for len(r.rest) > 0 {
		line := r.next()
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
			return
		}
		r.lines = append(r.lines, Line{Kind: Code, Spans: Spans{}.with(line, Style{Code: true})})
	}
}

func (r *markdownReader) table(header string) Line {
	r.next()
	rows := [][]Spans{readRow(header)}
	for len(r.rest) > 0 && strings.Contains(r.rest[0], "|") && strings.HasPrefix(header, "|") == strings.HasPrefix(r.rest[0], "|") {
		if len(r.rest) > 1 && underHeaders().MatchString(r.rest[1]) {
			break
		}
		rows = append(rows, readRow(r.next()))
	}
	return Line{Kind: Table, Rows: rows}
}

var tableCell = lazy.Regexp(`((?:\\.|\\$|[^|\\])*)(?:\||$)`)

func readRow(source string) (cells []Spans) {
	for _, match := range tableCell().FindAllStringSubmatch(strings.TrimPrefix(strings.TrimSpace(source), "|"), -1) {
		cells = append(cells, readInline(strings.ReplaceAll(strings.TrimSpace(match[1]), `\|`, "|")))
	}
	return cells
}
