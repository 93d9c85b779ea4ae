// Package webtext gives the text of HTML as a reader would see it.
package webtext

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"kairos/shared/reader"
	"kairos/shared/text/lazy"
)

// Text is a page's text, with link addresses and with > before quoted lines.
type Text struct {
	Visible string
	// WithHidden is empty unless the page has text that a reader would not see.
	WithHidden string
	// Marked says that the text has marks that a plain version lacks, as for struck words.
	Marked bool
}

// Convert fails only for markup that is nested too deeply.
func Convert(markup string) (Text, error) {
	root, err := html.ParseWithOptions(strings.NewReader(markup), html.ParseOptionEnableScripting(false))
	if err != nil {
		return Text{}, err
	}
	sheet := readSheets(root)
	seen := page{sheet: sheet}
	seen.children(root, look{})
	text := Text{Visible: reader.Tidy(seen.text.String()), Marked: seen.marked}
	if seen.hidSome {
		all := page{sheet: sheet, showsHidden: true}
		all.children(root, look{})
		text.WithHidden = reader.Tidy(all.text.String())
	}
	return text, nil
}

// page collects the text.
type page struct {
	writer
	sheet       sheet
	showsHidden bool
	hidSome     bool
	marked      bool
	lists       int
	inLink      bool
}

func (p *page) children(parent *html.Node, outer look) {
	for node := range parent.ChildNodes() {
		p.node(node, outer)
	}
}

func (p *page) node(node *html.Node, outer look) {
	if node.Type == html.TextNode {
		p.show(node.Data, outer)
	}
	isUnshown := slices.Contains([]atom.Atom{atom.Style, atom.Script, atom.Title, atom.Template, atom.Iframe, atom.Noframes}, node.DataAtom)
	if node.Type != html.ElementNode || isUnshown {
		return
	}
	inner := outer.within(node, p.sheet)
	if inner.gone && !p.showsHidden {
		p.hidSome = p.hidSome || holdsWords(node)
		return
	}
	// A picture is a block only to lose the gap below it.
	if isBlock(node.DataAtom) || (outer.startsLine(inner) && node.DataAtom != atom.Img) {
		p.endLine()
		defer p.endLine()
	}
	switch {
	case inner.struck && !outer.struck:
		p.wrap("~~", "~~", func() { p.element(node, inner) })
	case inner.raised && !outer.raised:
		p.wrap("^(", ")", func() { p.element(node, inner) })
	case node.DataAtom == atom.Sub:
		p.wrap("_(", ")", func() { p.element(node, inner) })
	default:
		p.element(node, inner)
	}
}

func (p *page) show(text string, style look) {
	if style.isUnseen() && !p.showsHidden && hasWords(text) {
		p.hidSome = true
		return
	}
	p.write(text)
}

// wrap puts marks around what inside writes, if that is anything.
func (p *page) wrap(before, after string, inside func()) {
	pending := p.opening
	p.opening += before
	inside()
	if p.opening != "" {
		p.opening = pending
		return
	}
	p.marked = true
	p.closeMark(after)
}

func (p *page) element(node *html.Node, style look) {
	switch node.DataAtom {
	case atom.Br:
		p.newLine()
	case atom.Hr:
		p.write("____________")
	case atom.Img:
		p.write(" " + attribute(node, "alt") + " ")
	case atom.Input:
		p.input(node)
	case atom.A:
		p.link(node, style)
	case atom.Ul, atom.Ol:
		p.list(node, style)
	case atom.Table:
		p.table(node, style)
	case atom.Blockquote:
		p.quotes++
		p.children(node, style)
		p.endLine()
		p.quotes--
	case atom.Pre:
		p.pre++
		p.children(node, style)
		p.pre--
	case atom.P, atom.H1, atom.H2, atom.H3:
		p.children(node, style)
		p.endLine()
		// Outlook makes a paragraph without margins of every line.
		if !strings.Contains(attribute(node, "class"), "Mso") || !holdsWords(node) {
			p.blankLine()
		}
	default:
		p.children(node, style)
	}
}

func (p *page) input(node *html.Node) {
	switch strings.ToLower(attribute(node, "type")) {
	case "hidden", "password":
	case "checkbox", "radio":
		p.marked = true
		if hasAttribute(node, "checked") {
			p.write("[x] ")
		} else {
			p.write("[ ] ")
		}
	default:
		p.write(" " + attribute(node, "value") + " ")
	}
}

var followable = lazy.Regexp(`(?i)^(https?|mailto|tel|webcal):`)

func (p *page) link(node *html.Node, style look) {
	address := attribute(node, "href")
	if p.inLink || !followable().MatchString(address) {
		p.children(node, style)
		return
	}
	start := p.text.Len()
	p.inLink = true
	p.children(node, style)
	p.inLink = false
	_, target, _ := strings.Cut(address, ":")
	label := strings.Trim(p.text.String()[start:], "> \n/")
	if label != strings.Trim(target, "/") && label != strings.Trim(address, "/") {
		p.write(" (" + address + ")")
	}
}

func isBlock(element atom.Atom) bool {
	switch element {
	case atom.P, atom.Div, atom.Tr, atom.Td, atom.Th, atom.Table, atom.Caption, atom.Li, atom.Ul, atom.Ol, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Hr,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Center,
		atom.Address, atom.Aside, atom.Main, atom.Nav, atom.Figure, atom.Figcaption, atom.Fieldset, atom.Legend, atom.Summary, atom.Option:
		return true
	}
	return false
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func hasAttribute(node *html.Node, name string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func holdsWords(node *html.Node) bool {
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode && inner.Parent.DataAtom != atom.Style && hasWords(inner.Data) {
			return true
		}
	}
	return false
}
