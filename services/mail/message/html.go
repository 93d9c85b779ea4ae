package message

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"kairos/shared/text/lazy"
)

// deepestQuote keeps nested quotations from multiplying the size of a text.
const deepestQuote = 5

// page collects the text of HTML. It works on tokens: mail is rarely well-formed, and a
// tree of hostile markup can be very deep.
type page struct {
	text          strings.Builder
	inLine, space bool
	quotes, pre   int
	// skipped is the element whose content is not shown.
	skipped   atom.Atom
	link      string
	linkStart int
}

// FromHTML gives the text of an HTML body, with link addresses and with > before quoted lines.
func FromHTML(markup string) string {
	var p page
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case p.skipped != 0:
			if token.Type == html.EndTagToken && token.DataAtom == p.skipped {
				p.skipped = 0
			}
		case token.Type == html.TextToken:
			p.write(token.Data)
		case token.Type == html.EndTagToken:
			p.separate(token.DataAtom)
			p.leave(token.DataAtom)
		case token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken:
			p.separate(token.DataAtom)
			p.enter(token)
		}
	}
	return p.text.String()
}

func (p *page) write(text string) {
	for _, r := range text {
		switch {
		case r == '\n' && p.pre > 0:
			p.newLine()
		case unicode.IsSpace(r) && p.pre == 0:
			p.space = true
		default:
			if p.inLine && p.space {
				p.text.WriteByte(' ')
			}
			p.startLine()
			p.text.WriteRune(r)
		}
	}
}

func (p *page) startLine() {
	if !p.inLine && p.quotes > 0 {
		p.text.WriteString(strings.Repeat(">", min(p.quotes, deepestQuote)) + " ")
	}
	p.inLine = true
	p.space = false
}

func (p *page) newLine() {
	p.startLine()
	p.text.WriteByte('\n')
	p.inLine = false
}

func (p *page) separate(element atom.Atom) {
	switch element {
	case atom.Td, atom.Th:
		p.space = true
	case atom.P, atom.Div, atom.Tr, atom.Table, atom.Li, atom.Ul, atom.Ol, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Hr,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Center:
		if p.inLine {
			p.newLine()
		}
	}
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

var followable = lazy.Regexp(`(?i)^(https?|mailto|tel|webcal):`)

func (p *page) enter(token html.Token) {
	switch token.DataAtom {
	case atom.Style, atom.Script, atom.Title:
		p.skipped = token.DataAtom
	case atom.Br:
		p.newLine()
	case atom.Hr:
		p.write("____________")
		p.newLine()
	case atom.Li:
		p.write("- ")
	case atom.Img:
		p.write(attribute(token, "alt"))
	case atom.Blockquote:
		p.quotes++
	case atom.Pre:
		p.pre++
	case atom.A:
		if href := attribute(token, "href"); followable().MatchString(href) {
			p.link = href
			p.linkStart = p.text.Len()
		}
	}
}

func (p *page) leave(element atom.Atom) {
	switch element {
	case atom.P, atom.H1, atom.H2, atom.H3, atom.Table:
		p.newLine()
	case atom.Blockquote:
		p.quotes = max(0, p.quotes-1)
	case atom.Pre:
		p.pre = max(0, p.pre-1)
	case atom.A:
		if p.link == "" {
			return
		}
		_, target, _ := strings.Cut(p.link, ":")
		label := strings.Trim(p.text.String()[p.linkStart:], "> \n/")
		if label != strings.Trim(target, "/") && label != strings.Trim(p.link, "/") {
			p.write(" (" + p.link + ")")
		}
		p.link = ""
	}
}
