// Package letter turns a message's source into what a person would read.
package letter

import (
	"cmp"
	"fmt"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"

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

var parser = enmime.NewParser(enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true), enmime.SkipMalformedParts(true))

// ParseBody reads a message's source.
func ParseBody(source string) (body Body) {
	root, err := parser.ReadParts(strings.NewReader(source))
	if err != nil {
		return Body{Garbled: true}
	}
	body.Text = Tidy(body.render(root))
	return body
}

// render returns a part's text, and collects its files.
func (b *Body) render(part *enmime.Part) string {
	if strings.HasPrefix(part.ContentType, "multipart/") {
		return b.renderChildren(part)
	}
	if isText := part.ContentType == "" || part.ContentType == "text/plain" || part.ContentType == "text/html"; !isText || part.FileName != "" || part.Disposition == "attachment" {
		b.attach(part)
		return ""
	}
	b.Garbled = b.Garbled || undecodable(part) || misread(part)
	if part.ContentType == "text/html" {
		return FromHTML(string(part.Content))
	}
	return string(part.Content)
}

func (b *Body) renderChildren(part *enmime.Part) string {
	b.Garbled = b.Garbled || part.FirstChild == nil
	var texts []string
	for child := part.FirstChild; child != nil; child = child.NextSibling {
		if text := b.render(child); strings.TrimSpace(text) != "" {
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

// misread reports text that Mail reads better. A source reaches Kairos as text, so raw bytes
// of an old character set are lost on the way.
func misread(part *enmime.Part) bool {
	encoding := strings.ToLower(part.Header.Get("Content-Transfer-Encoding"))
	raw := encoding != "base64" && encoding != "quoted-printable"
	return !utf8.Valid(part.Content) || raw && recoded(part) && !isASCII(part.Content)
}

// undecodable reports that enmime gave up on the part's content.
func undecodable(part *enmime.Part) bool {
	return slices.ContainsFunc(part.Errors, func(err *enmime.Error) bool { return err.Severe })
}

// attach leaves a file to Mail unless its bytes are here as they were sent.
func (b *Body) attach(part *enmime.Part) {
	file := Attachment{Name: part.FileName, Size: len(part.Content), Type: part.ContentType, Unnamed: part.FileName == ""}
	if file.Unnamed {
		endings := map[string]string{"message/rfc822": ".eml", "text/calendar": ".ics", "image/png": ".png", "image/jpeg": ".jpg", "text/plain": ".txt"}
		file.Name = fmt.Sprintf("attachment-%d%s", len(b.Attachments)+1, endings[file.Type])
	}
	if file.Type == "" || file.Type == "application/octet-stream" {
		file.Type = TypeOf(file.Name)
	}
	// Mail does not list a file without a name, so that one is better recoded than lost.
	if !undecodable(part) && (file.Unnamed || !recoded(part)) {
		file.Data = append([]byte{}, part.Content...)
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
