package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// Notes writes these four without a semicolon, so one that follows is the note's own.
var closeEntities = strings.NewReplacer("&amp", "&amp;", "&lt", "&lt;", "&gt", "&gt;", "&quot", "&quot;")

var properEntity = lazy.Regexp(`&#?\w+;`)

// StandardHTML turns a note's body into HTML that any parser reads right. A note of a mail
// account may be that already.
func StandardHTML(body string, fromMail bool) string {
	if fromMail && len(properEntity().FindAllString(body, -1)) == strings.Count(body, "&") {
		return body
	}
	return closeEntities.Replace(body)
}

// FromHTML reads the tree that was parsed from the result of StandardHTML.
func FromHTML(root reader.Node) Document {
	var r htmlReader
	r.children(root, scope{})
	r.endLine()
	return r.lines.tidy()
}

// scope is what the enclosing elements say about a piece of text.
type scope struct {
	Style
	heading    Kind
	list       Kind
	depth      int
	size       float64
	mono, line bool
	pre        bool
}

type htmlReader struct {
	lines Document
	line  Line
	// looks is the kind that all text of the line has had so far.
	looks Kind
	// afterObject makes the break that follows a table or an image part of it.
	afterObject bool
	// hadItem says that the outermost open list has had an item.
	hadItem bool
}

var (
	fontSize  = lazy.Regexp(`font-size:\s*([\d.]+)px`)
	monospace = lazy.Regexp(`(?i)monospaced|menlo|courier`)
	address   = lazy.Regexp(`^https?://\S+$`)
	spaces    = strings.NewReplacer("\n", " ", "\r", " ", "\u00A0", " ", "\u2028", " ", "\u2029", " ")
)

// headingOf is Text for a tag that is no heading.
func headingOf(tag string) Kind {
	switch tag {
	case "h1":
		return Title
	case "h2":
		return Heading
	case "h3", "h4", "h5", "h6":
		return Subheading
	}
	return Text
}

func (r *htmlReader) children(node reader.Node, in scope) {
	for _, child := range node.Children {
		if child.Tag == "" {
			r.text(child.Text, in)
		} else {
			r.element(child, in.inside(child), in.line)
		}
	}
}

func (s scope) inside(node reader.Node) scope {
	switch node.Tag {
	case "b", "strong":
		s.Bold = true
	case "i", "em":
		s.Italic = true
	case "strike", "s", "del":
		s.Strike = true
	case "u":
		s.Underline = true
	case "a":
		s.Link = node.Attributes["href"]
	case "tt", "pre":
		s.mono = true
		s.Code = true
		s.pre = s.pre || node.Tag == "pre"
	case "code":
		s.Code = true
	case "font":
		s.Code = s.Code || monospace().MatchString(node.Attributes["face"])
	case "div", "p", "li":
		s.line = true
	case "ul", "ol":
		if s.list != Text {
			s.depth++
		}
		s.list = Bullet
		if node.Tag == "ol" {
			s.list = Numbered
		} else if strings.Contains(node.Attributes["class"], "Apple-dash-list") {
			s.list = Dash
		}
	}
	s.heading = cmp.Or(headingOf(node.Tag), s.heading)
	if size := fontSize().FindStringSubmatch(node.Attributes["style"]); size != nil {
		s.size, _ = strconv.ParseFloat(size[1], 64)
	}
	return s
}

// kind sees a heading also in large bold text, which is what a script's heading becomes.
func (s scope) kind() Kind {
	switch {
	case s.heading != Text:
		return s.heading
	case s.mono:
		return Code
	case s.Bold && s.size >= 21:
		return Title
	case s.Bold && s.size >= 16:
		return Heading
	}
	return Text
}

func (r *htmlReader) element(node reader.Node, in scope, withinLine bool) {
	// Inside a line, Notes uses a heading tag for each run of text.
	ownLine := headingOf(node.Tag) != Text && !withinLine
	switch name := node.Tag; {
	case name == "head" || name == "style" || name == "script":
	case name == "br":
		r.lineBreak(in)
	case name == "img":
		r.object(Line{Kind: Image})
	case name == "table":
		r.object(Line{Kind: Table, Rows: readRows(node)})
	case name == "li":
		r.endLine()
		// Lists that touch share the first one's tag, so only its first item is certain.
		first := !r.hadItem && (len(r.lines) == 0 || !r.lines[len(r.lines)-1].Kind.IsItem())
		r.hadItem = true
		kind := max(in.list, Dash)
		r.line = Line{Kind: kind, Depth: in.depth, Guessed: kind == Bullet || !first}
		r.children(node, in)
		r.endLine()
	case ownLine || slices.Contains([]string{"div", "p", "ul", "ol", "pre", "blockquote"}, name):
		if len(r.line.Spans) > 0 {
			r.endLine()
		}
		r.children(node, in)
		r.endLine()
		if (name == "ul" || name == "ol") && in.depth == 0 {
			r.hadItem = false
		}
	default:
		r.children(node, in)
	}
}

func (r *htmlReader) text(text string, in scope) {
	if before, after, found := strings.Cut(text, "\n"); found && in.pre {
		r.text(before, in)
		for line := range strings.SplitSeq(after, "\n") {
			r.lineBreak(in)
			r.text(line, in)
		}
		return
	}
	if len(r.line.Spans) == 0 {
		// Between blocks a newline is layout; within a line it is a space.
		if strings.TrimSpace(text) == "" && (text == "" || strings.Contains(text, "\n")) {
			return
		}
		text = strings.TrimLeft(text, "\n")
		r.looks = in.kind()
	} else if r.looks != in.kind() && strings.TrimSpace(text) != "" {
		r.looks = Text
	}
	if in.Underline && in.Link == "" && address().MatchString(text) {
		in.Link = text
	}
	in.Underline = in.Underline && in.Link == ""
	r.line.Spans = r.line.Spans.with(spaces.Replace(text), in.Style)
	r.afterObject = false
}

func (r *htmlReader) lineBreak(in scope) {
	switch {
	case r.afterObject:
		r.afterObject = false
	case len(r.line.Spans) > 0 || r.line.Kind.IsItem():
		r.endLine()
	case in.mono:
		r.lines = append(r.lines, Line{Kind: Code})
	default:
		r.lines = append(r.lines, Line{})
	}
}

func (r *htmlReader) object(line Line) {
	r.endLine()
	if line.Kind == Image || len(line.Rows) > 0 {
		r.lines = append(r.lines, line)
	}
	r.afterObject = true
}

func (r *htmlReader) endLine() {
	line := r.line
	r.line = Line{}
	r.afterObject = false
	if line.Kind == Text && len(line.Spans) == 0 {
		return
	}
	if line.Kind == Text && (r.looks == Code || !line.blank()) {
		line.Kind = r.looks
	}
	if line.Kind == Code && line.Spans.hasNamedLink() {
		line.Kind = Text // a fence has no room for the address
	}
	if line.Kind.isHeading() {
		line.Spans = line.Spans.restyled(func(s *Span) { s.Bold = false })
	}
	r.lines = append(r.lines, line)
}

func (s Spans) restyled(edit func(*Span)) (edited Spans) {
	for _, span := range s {
		edit(&span)
		edited = edited.with(span.Text, span.Style)
	}
	return edited
}

func readRows(node reader.Node) (rows [][]Spans) {
	for _, child := range node.Children {
		if child.Tag != "tr" {
			rows = append(rows, readRows(child)...)
			continue
		}
		var row []Spans
		for _, cell := range child.Children {
			if cell.Tag != "" {
				row = append(row, readCell(cell))
			}
		}
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// readCell joins the lines of a cell, since a Markdown table has room for one only.
func readCell(node reader.Node) (cell Spans) {
	var r htmlReader
	r.children(node, scope{})
	r.endLine()
	for _, line := range r.lines {
		for _, part := range line.cells() {
			if len(cell) > 0 && len(part) > 0 {
				cell = cell.with(" ", Style{})
			}
			for _, span := range part {
				cell = cell.with(span.Text, span.Style)
			}
		}
	}
	return cell
}
