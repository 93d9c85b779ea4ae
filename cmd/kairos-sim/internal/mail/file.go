package mail

import (
	"bytes"
	netmail "net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding/charmap"
)

// file is a message as it arrived. Its body is parsed only when a script asks.
type file struct {
	raw        []byte
	fields     []*header
	bareID     string
	parsed     *enmime.Envelope
	downloaded bool
	// local is set for a draft that was written on this Mac.
	local bool
	// broken names a property that Mail fails to read.
	broken string
}

func newFile(raw []byte) *file {
	if bytes.HasPrefix(raw, []byte("From ")) {
		_, raw, _ = bytes.Cut(raw, []byte("\n")) // an mbox separator
	}
	f := &file{raw: raw}
	f.broken = f.header("X-Sim-Broken")
	f.bareID, _, _ = strings.Cut(strings.TrimPrefix(f.header("Message-ID"), "<"), ">")
	return f
}

func (f *file) head() []byte {
	end := 0
	for line := range bytes.Lines(f.raw) {
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
		end += len(line)
	}
	return f.raw[:end]
}

func (f *file) headers() []*header {
	if f.fields == nil {
		for line := range strings.Lines(asText(f.head())) {
			if last := len(f.fields) - 1; last >= 0 && (line[0] == ' ' || line[0] == '\t') {
				f.fields[last].content += " " + strings.TrimSpace(line)
			} else if name, content, ok := strings.Cut(line, ":"); ok {
				f.fields = append(f.fields, &header{name, strings.TrimSpace(content)})
			}
		}
	}
	return f.fields
}

func (f *file) header(name string) string {
	for _, field := range f.headers() {
		if len(field.name) == len(name) && strings.EqualFold(field.name, name) {
			return field.content
		}
	}
	return ""
}

func (f *file) decoded(name string) string {
	content := f.header(name)
	if !strings.Contains(content, "=?") && !strings.Contains(content, "\r") {
		return content // DecodeRFC2047 copies the text to find that out, 60,000 times in a column
	}
	return enmime.DecodeRFC2047(content)
}

func (f *file) messageID() string { return f.bareID }

func (f *file) sent() time.Time {
	// ParseDate tries dozens of layouts before the usual one.
	sent, err := time.Parse(time.RFC1123Z, f.header("Date"))
	if err != nil {
		sent, _ = netmail.ParseDate(f.header("Date"))
	}
	return sent
}

func (f *file) recipients(kinds ...string) (all []*recipient) {
	for _, kind := range kinds {
		if f.header(kind) == "" {
			continue
		}
		addresses, _ := enmime.ParseAddressList(f.header(kind))
		for _, address := range addresses {
			all = append(all, &recipient{kind, address.Name, address.Address})
		}
	}
	return all
}

func withLineFeeds(raw []byte) []byte { return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")) }

// size counts two bytes for a line end in mail from a server, and one in a local draft.
func (f *file) size() int {
	stored := withLineFeeds(f.raw)
	if f.local {
		return len(stored)
	}
	return len(stored) + bytes.Count(stored, []byte("\n"))
}

// isFragment reports that Mail is still downloading the message.
func (f *file) isFragment() bool { return len(f.arrived()) < len(withLineFeeds(f.raw)) }

// arrived is the part of the source that Mail has.
func (f *file) arrived() []byte {
	stored := withLineFeeds(f.raw)
	if count, err := strconv.Atoi(f.header("X-Sim-Arrived")); err == nil {
		return stored[:min(max(count, 0), len(stored))]
	}
	return stored
}

// byteForByte gives each byte a character of its own, but for NUL.
func byteForByte(raw []byte) string {
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(bytes.ReplaceAll(raw, []byte{0}, []byte{0x80})) // every byte has one
	return string(text)
}

// asText loses the meaning of bytes that are not UTF-8, since an Apple Event carries text.
func asText(raw []byte) string {
	if !utf8.Valid(raw) {
		raw, _ = charmap.Macintosh.NewDecoder().Bytes(raw)
	}
	return string(raw)
}

var parser = enmime.NewParser(enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true))

func (f *file) envelope() *enmime.Envelope {
	if f.parsed == nil && !f.leavesManyPartsOpen() {
		f.parsed, _ = parser.ReadEnvelope(bytes.NewReader(f.raw)) // nil for a broken one
	}
	if f.parsed == nil {
		f.parsed = &enmime.Envelope{Text: asText(f.raw[len(f.head()):])}
	}
	return f.parsed
}

// leavesManyPartsOpen marks a message as broken, since enmime's time multiplies with each
// multipart that is never closed.
func (f *file) leavesManyPartsOpen() bool {
	const most = 8
	return bytes.Count(f.raw, []byte("boundary="))-bytes.Count(withLineFeeds(f.raw), []byte("--\n")) > most
}

var (
	unseenMarkup = regexp.MustCompile(`(?is)<head.*?</head>|<style.*?</style>`)
	breakingTag  = regexp.MustCompile(`(?i)<br[^>]*>|</(p|div|tr|li|blockquote)>`)
	anyTag       = regexp.MustCompile(`<[^>]*>`)
)

// content has neither link addresses nor marks for HTML's quotations, and a placeholder for each attachment.
func (f *file) content() string {
	if f.isFragment() {
		return ""
	}
	text := f.envelope().Text
	if markup := f.envelope().HTML; markup != "" {
		markup = breakingTag.ReplaceAllString(unseenMarkup.ReplaceAllString(markup, ""), "\n")
		text = html.UnescapeString(anyTag.ReplaceAllString(markup, ""))
	}
	return text + strings.Repeat("\ufffc", len(f.attachments()))
}

func (f *file) attachments() (all []*mailAttachment) {
	if f.isFragment() {
		return nil
	}
	for _, part := range slices.Concat(f.envelope().Attachments, f.envelope().Inlines) {
		if part.FileName != "" && !slices.ContainsFunc(all, func(a *mailAttachment) bool { return a.id == part.PartID }) {
			all = append(all, &mailAttachment{part.PartID, part.FileName, part.ContentType, part.Content})
		}
	}
	return all
}

// listedAttachments omits attached messages and files with names beyond ASCII, as Mail can.
func (f *file) listedAttachments() []*mailAttachment {
	return slices.DeleteFunc(f.attachments(), func(a *mailAttachment) bool {
		return a.mediaType == "message/rfc822" || utf8.RuneCountInString(a.name) != len(a.name)
	})
}
