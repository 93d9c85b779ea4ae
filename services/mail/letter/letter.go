// Package letter turns a message's source into what a person would read.
package letter

import (
	"cmp"
	"fmt"
	"mime"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"kairos/shared/lazy"
)

// Attachment is a file in a message.
type Attachment struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	Type string `json:"type"`
	// Data is nil where only Mail has it.
	Data []byte `json:"-"`
	// Unnamed says that Name is made up.
	Unnamed bool `json:"-"`
}

// TypeOf guesses a media type from a file's name.
func TypeOf(name string) string {
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
	return cmp.Or(mediaType, "application/octet-stream")
}

// Body is a message's whole text, with link addresses and with > before quoted lines.
type Body struct {
	Text        string
	Attachments []Attachment
	// Garbled says that the text is damaged, or in a character set that only Mail can read.
	Garbled bool
}

// deepestPart bounds the work for a message of nothing but nested parts.
const deepestPart = 20

// ParseBody reads a message's source.
func ParseBody(source string) (body Body) {
	body.Text = Tidy(body.render(newPart(cutHeader(source)), 0))
	return body
}

// render returns a part's text, and collects its files.
func (b *Body) render(p part, depth int) string {
	if strings.HasPrefix(p.mediaType, "multipart/") {
		return b.renderChildren(p, depth)
	}
	if isText := p.mediaType == "" || p.mediaType == "text/plain" || p.mediaType == "text/html"; !isText || p.fileName != "" || p.attached {
		b.attach(p)
		return ""
	}
	text, sound := p.text()
	b.Garbled = b.Garbled || !sound
	if p.mediaType == "text/html" {
		return FromHTML(text)
	}
	return text
}

func (b *Body) renderChildren(p part, depth int) string {
	children := p.children()
	if children == nil || depth == deepestPart {
		b.Garbled = true
		return ""
	}
	var texts []string
	for _, child := range children {
		if text := b.render(child, depth+1); strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	if p.mediaType == "multipart/alternative" && len(texts) > 1 {
		return better(texts[0], texts[len(texts)-1])
	}
	return strings.Join(texts, "\n\n")
}

// attach keeps a file's bytes as they were sent, also those of a text.
func (b *Body) attach(p part) {
	name := p.fileName
	if name == "" {
		endings := map[string]string{"message/rfc822": ".eml", "text/calendar": ".ics", "image/png": ".png", "image/jpeg": ".jpg", "text/plain": ".txt"}
		name = fmt.Sprintf("attachment-%d%s", len(b.Attachments)+1, endings[p.mediaType])
	}
	file := Attachment{Name: name, Type: p.mediaType, Unnamed: p.fileName == ""}
	if file.Type == "" || file.Type == "application/octet-stream" {
		file.Type = TypeOf(name)
	}
	data, sound := p.data()
	if file.Size = len(data); sound {
		file.Data = data
	}
	b.Attachments = append(b.Attachments, file)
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
