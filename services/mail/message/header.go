package message

import (
	"cmp"
	"io"
	"mime"
	"net/mail"
	"net/textproto"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"kairos/shared/text/lazy"
)

// ReadHeader is more tolerant than net/textproto, which gives up at the first odd line. A line
// without a colon continues the one before, and one with an impossible name is skipped.
func ReadHeader(text string) textproto.MIMEHeader {
	header := textproto.MIMEHeader{}
	name := ""
	var pieces []string
	finish := func() {
		if name != "" && !strings.ContainsAny(name, " \t") {
			header.Add(name, strings.TrimSpace(strings.Join(pieces, " ")))
		}
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			break
		}
		label, value, hasColon := strings.Cut(line, ":")
		if !hasColon || line[0] == ' ' || line[0] == '\t' {
			pieces = append(pieces, strings.TrimSpace(line))
			continue
		}
		finish()
		name = strings.TrimSpace(label)
		pieces = []string{strings.TrimSpace(value)}
	}
	finish()
	return header
}

var words = mime.WordDecoder{CharsetReader: func(name string, input io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(input), nil
}}

// decodeWords leaves words in an unknown character set as they are.
func decodeWords(text string) string {
	decoded, _ := words.DecodeHeader(text)
	return cmp.Or(decoded, text)
}

// looseAddress is a name and an address in brackets, or a bare address.
var looseAddress = lazy.Regexp(`^[\s,;]*(?:([^\s<>@,;"]+@[^\s<>@,;"]+)(?:[\s,;]+|$)|((?:"(?:[^"\\]|\\.)*"|[^<>";])*)<([^<>\s]+@[^<>\s]+)>)`)

// addresses keeps a header that is no address list as a name, so that it is still shown.
func addresses(values []string) []Address {
	text := strings.TrimSpace(strings.Join(values, ", "))
	if text == "" {
		return nil
	}
	list, err := (&mail.AddressParser{WordDecoder: &words}).ParseList(text)
	found := converted(list)
	if err != nil {
		found = looseAddresses(text)
	}
	if err != nil && found == nil {
		return []Address{{Name: decodeWords(text)}}
	}
	for i := range found {
		found[i].Name = decodeWords(found[i].Name) // senders put encoded words in quotation marks too
	}
	return found
}

// looseAddresses reads a list with semicolons, missing commas or unquoted names. It gives nil
// unless it can read all of it.
func looseAddresses(text string) (found []Address) {
	for strings.Trim(text, " \t,;") != "" {
		match := looseAddress().FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		text = text[len(match[0]):]
		// An address as the name of another is one recipient.
		if match[1] != "" && strings.HasPrefix(text, "<") && !strings.ContainsAny(match[0][len(match[0])-1:], ",;") {
			continue
		}
		found = append(found, Address{Name: strings.Trim(match[2], " \t\""), Address: match[1] + match[3]})
	}
	return found
}
