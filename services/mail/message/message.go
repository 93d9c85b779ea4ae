// Package message turns a message's source into what a person would read.
package message

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"

	"kairos/shared/text/lazy"
)

// Body is a message's whole text, with link addresses and with > before quoted lines.
type Body struct {
	Text        string
	Attachments []Attachment
	// Garbled says that the text is damaged, or in a character set that only Mail can read.
	Garbled bool
	// LacksText says that Mail has yet to download a part of the text.
	LacksText bool
	// Closed says that a Multipart message has its final boundary.
	Multipart, Closed bool
}

var parser = enmime.NewParser(enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true), enmime.SkipMalformedParts(true))

// ParseBody reads a message's bytes.
func ParseBody(source string) Body { return Source{raw: source}.Parse() }

// Parse reads the message, as far as the source has it.
func (s Source) Parse() Body {
	root, err := parser.ReadParts(strings.NewReader(s.raw))
	if err != nil {
		return Body{Garbled: true}
	}
	r := reader{source: s}
	r.Text = Tidy(r.render(root))
	r.Multipart = root.Boundary != ""
	r.Closed = r.Multipart && strings.Contains(s.raw, "\n--"+root.Boundary+"--")
	return r.Body
}

// reader collects a Body.
type reader struct {
	Body
	source Source
	// verbatim is the message with no part decoded, once a file has needed it.
	verbatim *enmime.Part
}

// render returns a part's text, and collects its files.
func (r *reader) render(part *enmime.Part) string {
	if strings.HasPrefix(part.ContentType, "multipart/") {
		return r.renderChildren(part)
	}
	if isText := part.ContentType == "" || part.ContentType == "text/plain" || part.ContentType == "text/html"; !isText || part.FileName != "" || part.Disposition == "attachment" {
		r.attach(part)
		return ""
	}
	r.Garbled = r.Garbled || undecodable(part) || r.misread(part)
	r.LacksText = r.LacksText || isHollow(part)
	if part.ContentType == "text/html" {
		return FromHTML(string(part.Content))
	}
	return string(part.Content)
}

func (r *reader) renderChildren(part *enmime.Part) string {
	r.Garbled = r.Garbled || part.FirstChild == nil
	var texts []string
	for child := part.FirstChild; child != nil; child = child.NextSibling {
		if text := r.render(child); strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	if part.ContentType == "multipart/alternative" && len(texts) > 1 {
		return better(texts[0], texts[len(texts)-1])
	}
	return strings.Join(texts, "\n\n")
}

// recoded reports that enmime turned the part's bytes into UTF-8.
func recoded(part *enmime.Part) bool {
	if strings.EqualFold(part.Charset, "us-ascii") {
		return !isASCII(part.Content)
	}
	return part.Charset != "" && !strings.EqualFold(part.Charset, "utf-8")
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(char byte) bool { return char > unicode.MaxASCII })
}

// misread reports text that Mail reads better. In a source that Mail decoded, the raw bytes of
// an old character set are lost; in any other, NUL is.
func (r *reader) misread(part *enmime.Part) bool {
	lostOldBytes := r.source.decoded && recoded(part) && !isASCII(part.Content)
	lostNULs := strings.HasPrefix(strings.ToLower(part.Charset), "utf-16")
	damaged := (lostOldBytes || lostNULs) && !isEncoded(part)
	return !utf8.Valid(part.Content) || damaged
}

func transferEncoding(part *enmime.Part) string {
	return strings.ToLower(strings.TrimSpace(part.Header.Get("Content-Transfer-Encoding")))
}

// isEncoded reports that the part travels as ASCII, which nothing on the way changes.
func isEncoded(part *enmime.Part) bool {
	return transferEncoding(part) == "base64" || transferEncoding(part) == "quoted-printable"
}

// isHollow reports a part for which Mail keeps only a placeholder.
func isHollow(part *enmime.Part) bool {
	length := strings.TrimSpace(part.Header.Get("X-Apple-Content-Length"))
	return length != "" && length != "0" && len(bytes.TrimSpace(part.Content)) == 0
}

// undecodable reports that enmime gave up on the part's content.
func undecodable(part *enmime.Part) bool {
	return slices.ContainsFunc(part.Errors, func(err *enmime.Error) bool { return err.Severe })
}

var webAddress = lazy.Regexp(`https?://[^\s<>()]+`)

// better prefers the plain version, unless only the rich one has the links.
func better(plain, rich string) string {
	known := map[string]bool{}
	for _, address := range webAddress().FindAllString(plain, -1) {
		known[strings.TrimRight(address, "/.,]")] = true
	}
	for _, address := range webAddress().FindAllString(rich, -1) {
		if !known[strings.TrimRight(address, "/.,]")] {
			return rich
		}
	}
	return plain
}

var oddSpace = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ", "\ufffc", "", "\ufeff", "", "\x00", "")
})

// Tidy unifies line ends, and drops attachment placeholders and runs of empty lines.
func Tidy(text string) string {
	var tidied strings.Builder
	blank := true
	for line := range strings.Lines(oddSpace().Replace(strings.ToValidUTF8(text, "\ufffd"))) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" || !blank {
			tidied.WriteString(line + "\n")
		}
		blank = line == ""
	}
	return strings.TrimRight(tidied.String(), "\n")
}
