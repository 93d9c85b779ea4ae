package document

import (
	"slices"
	"strconv"
	"strings"

	"kairos/shared/text/lazy"
)

var (
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\uFEFF", "", "\x00", "")
	fenceLine     = lazy.Regexp("^\\s*(?:(`{3,})[^`]*|(~{3,}).*)$")
	headingLine   = lazy.Regexp(`^ {0,3}(#{1,6})[ \t]+(\S.*)$`)
	quoteLine     = lazy.Regexp(`^ {0,3}>(?: ?>)* ?(.*)$`)
	dividerLine   = lazy.Regexp(`^ {0,3}(-{3,}|\*{3,}|_{3,}|-(?: -){2,}|\*(?: \*){2,}|_(?: _){2,})\s*$`)
	itemLine      = lazy.Regexp(`^([ \t]*)([-+*]|\d{1,9}[.)])(?:[ \t]+(?:\[([ xX])\](?:[ \t]+|$))?(.*))?$`)
	closingHashes = lazy.Regexp(`[ \t]+#+[ \t]*$`)
	underTitle    = lazy.Regexp(`^ {0,3}={3,}\s*$`)
	underHeaders  = lazy.Regexp(`^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?\s*$`)
)

// FromMarkdown reads Markdown line by line as Notes does, not by paragraphs: a line break
// stays one, an empty line stays empty, and HTML but <br> is text.
func FromMarkdown(source string) Document {
	r := readMarkdown(source)
	for len(r.lines) > 0 && r.lines[0].blank() {
		r.lines = r.lines[1:]
	}
	return r.lines.tidy()
}

func readMarkdown(source string) *markdownReader {
	r := &markdownReader{rest: strings.Split(lineEnds.Replace(strings.ToValidUTF8(source, "\uFFFD")), "\n")}
	for len(r.rest) > 0 {
		r.readLine()
	}
	return r
}

type markdownReader struct {
	rest  []string
	lines Document
	// indents holds the indentation of each open list level.
	indents []int
	// numbered is the line of the list's last outermost numbered item, and number the one that it was given.
	numbered, number int
	losses           []string
	err              error
}

func (r *markdownReader) next() (line string) {
	line = r.rest[0]
	r.rest = r.rest[1:]
	return line
}

func (r *markdownReader) readLine() {
	source := r.next()
	r.noteLosses(source)
	isDivider := dividerLine().MatchString(source)
	if match := itemLine().FindStringSubmatch(source); match != nil && !isDivider && r.item(match[1], match[2], match[3], match[4]) {
		return
	}
	if strings.TrimSpace(source) != "" {
		r.indents = nil
		r.number = 0
	}
	var line Line
	if match := fenceLine().FindStringSubmatch(source); match != nil {
		r.code(source[:strings.IndexAny(source, "`~")], match[1]+match[2])
		return
	} else if match := headingLine().FindStringSubmatch(source); match != nil {
		line = Line{Kind: Title + Kind(min(len(match[1]), 3)-1), Spans: r.oneLine(closingHashes().ReplaceAllString(match[2], ""))}
	} else if match := quoteLine().FindStringSubmatch(source); match != nil {
		line = Line{Kind: Quote, Spans: r.oneLine(match[1])}
	} else if isDivider {
		line = Line{Kind: Divider}
	} else if strings.Contains(source, "|") && len(r.rest) > 0 && underHeaders().MatchString(r.rest[0]) {
		line = r.table(source)
	} else if strings.TrimSpace(source) != "" && len(r.rest) > 0 && underTitle().MatchString(r.rest[0]) {
		r.next()
		line = Line{Kind: Title, Spans: r.oneLine(source)}
	} else {
		for _, part := range cutAtBreaks(source) {
			r.lines = append(r.lines, Line{Spans: readInline(part)})
		}
		return
	}
	r.lines = append(r.lines, line)
}

// oneLine reads what has no room for a line break.
func (r *markdownReader) oneLine(source string) Spans {
	parts := cutAtBreaks(source)
	r.lose(len(parts) > 1, "Line breaks within table cells, list items and headings became spaces.")
	return readInline(strings.Join(parts, " "))
}

// nestUnderNumber puts the items between two numbers that follow each other below the first,
// where they belong although they are not indented. Notes would otherwise start again at 1.
func (r *markdownReader) nestUnderNumber(number int) {
	if r.number > 0 && number == r.number+1 {
		between := slices.DeleteFunc(r.lines[r.numbered+1:], Line.blank)
		r.lines = r.lines[:r.numbered+1+len(between)]
		isOutermost := false
		for i := range between {
			isOutermost = isOutermost || between[i].Depth == 0
			if isOutermost {
				between[i].Depth++
			}
		}
	}
	r.numbered = len(r.lines)
	r.number = number
}

func (r *markdownReader) item(indent, marker, tick, content string) bool {
	line := Line{Kind: Numbered, Spans: r.oneLine(content)}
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
		r.lose(true, "Numbered items that do not go on from a 1 just above them stayed as text with their numbers.")
		return false // Notes would number it 1
	default:
		r.dropEmptyLines() // they would start the numbers again
	}
	width := len(strings.ReplaceAll(indent, "\t", "    "))
	for len(r.indents) > 0 && width < r.indents[len(r.indents)-1]+2 {
		r.indents = r.indents[:len(r.indents)-1]
	}
	line.Depth = len(r.indents)
	r.indents = append(r.indents, width)
	if line.Depth > 0 {
		r.dropEmptyLines() // they would end the list that it belongs under
	}
	if number, err := strconv.Atoi(marker[:len(marker)-1]); err == nil && line.Depth == 0 && line.Kind == Numbered {
		r.nestUnderNumber(number)
	}
	r.lines = append(r.lines, line)
	return true
}

func (r *markdownReader) dropEmptyLines() {
	for r.lines[len(r.lines)-1].blank() {
		r.lines = r.lines[:len(r.lines)-1]
	}
}

// code takes the indentation of the fence, as under a list item, off its lines.
func (r *markdownReader) code(indent, fence string) {
	for len(r.rest) > 0 {
		line := strings.TrimPrefix(r.next(), indent)
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
			return
		}
		r.lines = append(r.lines, Line{Kind: Code, Spans: Spans{}.with(line, Style{Code: true})})
	}
}

func (r *markdownReader) table(header string) Line {
	r.lose(alignedColumn().MatchString(r.next()), "The alignment of table columns was dropped.")
	rows := [][]Spans{r.row(header)}
	width := len(rows[0])
	for len(r.rest) > 0 && strings.Contains(r.rest[0], "|") && strings.HasPrefix(header, "|") == strings.HasPrefix(r.rest[0], "|") {
		if len(r.rest) > 1 && underHeaders().MatchString(r.rest[1]) {
			break
		}
		r.noteLosses(r.rest[0])
		rows = append(rows, r.row(r.next()))
		width = max(width, len(rows[len(rows)-1]))
	}
	if width*len(rows) > mostCells {
		r.err = errTooManyCells
	}
	return Line{Kind: Table, Rows: rows}
}

var tableCell = lazy.Regexp(`((?:\\.|\\$|[^|\\])*)(?:\||$)`)

func (r *markdownReader) row(source string) (cells []Spans) {
	for _, match := range tableCell().FindAllStringSubmatch(strings.TrimPrefix(strings.TrimSpace(source), "|"), -1) {
		cells = append(cells, r.oneLine(strings.ReplaceAll(strings.TrimSpace(match[1]), `\|`, "|")))
	}
	return cells
}
