package document

import (
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

var (
	webAutolink   = lazy.Regexp(`^<([A-Za-z][A-Za-z0-9+.-]{1,32}:[^\x00-\x20<>]*)>`)
	mailAutolink  = lazy.Regexp("^<[\\w.!#$%&'*+/=?^`{|}~-]+@" + domainLabel + `(?:\.` + domainLabel + `)*>`)
	angledAddress = lazy.Regexp(`^<((?:\\.|[^>\\])*)>`)
	escapedMark   = lazy.Regexp(`\\([[:punct:]])`)
	// linkEnd follows the address: a title, which Notes has no place for, and the closing bracket.
	linkEnd = lazy.Regexp(`^[ \t]*(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\((?:\\.|[^()\\])*\))?[ \t]*\)`)
)

const domainLabel = `[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?`

// readAutolink leaves a mail address as it was written.
func (r *inlineReader) readAutolink(rest string) {
	if mail := mailAutolink().FindString(rest); mail != "" {
		r.add(len(mail), piece{Span: Span{Text: mail}, plain: true})
	} else if match := webAutolink().FindStringSubmatch(rest); match != nil {
		r.add(len(match[0]), piece{Span: Span{match[1], Style{Link: match[1]}}, inLink: true})
	} else {
		r.at++
	}
}

func (r *inlineReader) openBracket(bracket string) {
	r.add(len(bracket), piece{Span: Span{Text: bracket}})
	r.brackets = append(r.brackets, len(r.pieces)-1)
}

// closeBracket makes a link of the pieces since the last open bracket, if an address follows.
func (r *inlineReader) closeBracket(rest string) {
	if len(r.brackets) == 0 {
		r.at++
		return
	}
	start := r.brackets[len(r.brackets)-1]
	r.brackets = r.brackets[:len(r.brackets)-1]
	isImage := r.pieces[start].Text == "!["
	holdsLink := slices.ContainsFunc(r.pieces[start:], func(p piece) bool { return p.isLink })
	address, after, found := cutAddress(rest)
	if !found || (holdsLink && !isImage) {
		r.at++
		return
	}
	r.add(len(rest)-len(after), piece{})
	r.pieces[start] = piece{isLink: !isImage}
	label := r.pieces[start+1:]
	if len(label) == 1 {
		label[0].Text = address // a link without text shows its address
	}
	pairMarks(label)
	for i := range label {
		if !label[i].inLink {
			label[i].Link = address
			label[i].inLink = true
		}
	}
}

// cutAddress reads the end of a link, such as ](address "title").
func cutAddress(text string) (address, after string, found bool) {
	text, found = strings.CutPrefix(text, "](")
	if !found {
		return "", "", false
	}
	text = strings.TrimLeft(text, " \t")
	if match := angledAddress().FindStringSubmatch(text); match != nil {
		address = match[1]
		text = text[len(match[0]):]
	} else if strings.HasPrefix(text, "<") {
		return "", "", false
	} else {
		address = bareAddress(text)
		text = text[len(address):]
	}
	end := linkEnd().FindString(text)
	return escapedMark().ReplaceAllString(address, "$1"), text[len(end):], end != ""
}

// bareAddress ends before a space, or before a closing bracket that it did not open.
func bareAddress(text string) string {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case isEscape(text[i:]):
			i++
		case char == ' ' || char == '\t' || (char == ')' && depth == 0):
			return text[:i]
		case char == '(':
			depth++
		case char == ')':
			depth--
		}
	}
	return text
}
