package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"kairos/shared/fault"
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

// FromHTML reads the result of StandardHTML. It refuses only what is nested too deeply.
func FromHTML(source string) (Document, error) {
	root, err := html.Parse(strings.NewReader(strings.ToValidUTF8(source, "\uFFFD")))
	if err != nil {
		return nil, fault.New(fault.Unsupported, "The note's formatting is nested too deeply to be read.")
	}
	var r htmlReader
	r.children(root, scope{})
	r.endLine()
	return r.lines.tidy(), nil
}

func attribute(node *html.Node, name string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return node.Attr[at].Val
	}
	return ""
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
	looks      Looks
}

type htmlReader struct {
	lines Document
	line  Line
	// kind is the one that all text of the line has had so far.
	kind Kind
	// afterObject makes the break that follows a table or an image part of it.
	afterObject bool
	// hadItem says that the outermost open list has had an item.
	hadItem bool
	// breaks counts the line breaks in a list item since its last text.
	breaks int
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

func (r *htmlReader) children(node *html.Node, in scope) {
	for child := range node.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			r.text(child.Data, in)
		case html.ElementNode:
			r.element(child, in.inside(child), in.line)
		default:
		}
	}
}

func (s scope) inside(node *html.Node) scope {
	switch node.Data {
	case "b", "strong":
		s.Bold = true
	case "i", "em":
		s.Italic = true
	case "strike", "s", "del":
		s.Strike = true
	case "u":
		s.Underline = true
	case "a":
		s.Link = attribute(node, "href")
	case "tt", "pre":
		s.mono = true
		s.Code = true
		s.pre = s.pre || node.Data == "pre"
	case "code":
		s.Code = true
	case "font":
		if face := attribute(node, "face"); monospace().MatchString(face) {
			s.Code = true
		} else if !standardFont().MatchString(face) {
			s.looks |= fonts
		}
	case "sup", "sub", "mark", "blockquote":
		s.looks |= otherStyles
	case "div", "p", "li":
		s.line = true
	case "ul", "ol":
		if s.list != Text {
			s.depth++
		}
		s.list = Bullet
		if node.Data == "ol" {
			s.list = Numbered
		} else if strings.Contains(attribute(node, "class"), "Apple-dash-list") {
			s.list = Dash
		}
	}
	// A cell's style names the colour of its border.
	isColoured := attribute(node, "color") != "" || (node.Data != "td" && colourStyle().MatchString(attribute(node, "style")))
	if isColoured && node.Data != "table" && s.Link == "" {
		s.looks |= colours
	}
	s.heading = cmp.Or(headingOf(node.Data), s.heading)
	if size := fontSize().FindStringSubmatch(attribute(node, "style")); size != nil {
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

func (r *htmlReader) element(node *html.Node, in scope, withinLine bool) {
	// Inside a line, Notes uses a heading tag for each run of text.
	ownLine := headingOf(node.Data) != Text && !withinLine
	switch name := node.Data; {
	case name == "head" || name == "style" || name == "script":
	case name == "br":
		r.lineBreak(in)
	case name == "img":
		r.object(Line{Kind: Image})
	case name == "table":
		table := Line{Kind: Table}
		table.readRows(node)
		r.object(table)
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
	if in.pre {
		text = strings.ReplaceAll(text, "\n", innerBreak)
	}
	for i, line := range strings.Split(text, innerBreak) {
		if i > 0 {
			r.lineBreak(in)
		}
		r.run(line, in)
	}
}

// run adds text to the line.
func (r *htmlReader) run(text string, in scope) {
	if r.breaks > 0 {
		text = strings.TrimLeft(text, "\n")
		if strings.TrimSpace(text) == "" {
			return
		}
		r.line.Spans = r.line.Spans.with(strings.Repeat(innerBreak, r.breaks), Style{})
		r.line.Looks |= innerBreaks
		r.breaks = 0
	}
	if len(r.line.Spans) == 0 {
		// Between blocks a newline is layout; within a line it is a space.
		if strings.TrimSpace(text) == "" && (text == "" || strings.Contains(text, "\n")) {
			return
		}
		text = strings.TrimLeft(text, "\n")
		r.kind = in.kind()
	} else if r.kind != in.kind() && strings.TrimSpace(text) != "" {
		r.kind = Text
	}
	if in.Underline && in.Link == "" && address().MatchString(text) {
		in.Link = text
	}
	in.Underline = in.Underline && in.Link == ""
	r.line.Looks |= in.looksOf(text)
	r.line.Spans = r.line.Spans.with(spaces.Replace(text), in.Style)
	r.afterObject = false
}

func (r *htmlReader) lineBreak(in scope) {
	switch {
	case r.afterObject:
		r.afterObject = false
	case r.line.Kind.IsItem():
		r.breaks += min(len(r.line.Spans), 1)
	case len(r.line.Spans) > 0:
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
	r.breaks = 0
	r.afterObject = false
	if line.Kind == Text && len(line.Spans) == 0 {
		return
	}
	if line.Kind == Text && (r.kind == Code || !line.blank()) {
		line.Kind = r.kind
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

func (l *Line) readRows(node *html.Node) {
	for child := range node.ChildNodes() {
		if child.Type != html.ElementNode || child.Data != "tr" {
			l.readRows(child)
			continue
		}
		var row []Spans
		for cell := range child.ChildNodes() {
			if cell.Type == html.ElementNode {
				row = append(row, l.readCell(cell))
			}
		}
		if row != nil {
			l.Rows = append(l.Rows, row)
		}
	}
}

func (l *Line) readCell(node *html.Node) (cell Spans) {
	var r htmlReader
	r.children(node, scope{})
	r.endLine()
	for _, line := range r.lines {
		l.Looks |= line.Looks
		for _, part := range line.cells() {
			if len(cell) > 0 && len(part) > 0 {
				cell = cell.with(innerBreak, Style{})
				l.Looks |= innerBreaks
			}
			for _, span := range part {
				cell = cell.with(span.Text, span.Style)
			}
		}
	}
	return cell
}
