package email

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"

	"kairos/shared/reader"
)

// attach leaves a file to Mail unless its bytes are here as they were sent.
func (r *walker) attach(part *enmime.Part) {
	file := reader.Attachment{Name: part.FileName, Size: len(part.Content), Type: part.ContentType, Unnamed: part.FileName == "", NotArrived: isHollow(part)}
	if file.Unnamed {
		endings := map[string]string{"message/rfc822": ".eml", "text/calendar": ".ics", "image/png": ".png", "image/jpeg": ".jpg", "text/plain": ".txt", "application/pdf": ".pdf", "text/html": ".html"}
		file.Name = fmt.Sprintf("attachment-%d%s", len(r.Attachments)+1, endings[file.Type])
	}
	if file.Type == "" || file.Type == "application/octet-stream" {
		file.Type = reader.TypeOf(file.Name)
	}
	switch {
	case file.NotArrived || undecodable(part):
	case file.Unnamed && isTextual(part):
		// Mail does not list a file without a name, so that one is better recoded than lost.
		file.Data = append([]byte{}, part.Content...)
	case r.altered(part):
	case strings.HasPrefix(part.ContentType, "text/") && part.Charset != "":
		if file.Data = r.sentBytes(part); file.Data != nil {
			file.Size = len(file.Data)
			file.Charset = part.Charset
		}
	default:
		file.Data = append([]byte{}, part.Content...)
	}
	r.Attachments = append(r.Attachments, file)
}

func isTextual(part *enmime.Part) bool {
	return strings.HasPrefix(part.ContentType, "text/") || strings.HasPrefix(part.ContentType, "message/")
}

// altered reports that a file's bytes may have changed on their way out of Mail, which
// turns CRLF into LF and NUL into 0x80.
func (r *walker) altered(part *enmime.Part) bool {
	switch {
	case isEncoded(part):
		return false
	case r.source.Decoded && !isASCII(part.Content) && !strings.EqualFold(part.Charset, "utf-8"):
		return true
	case isTextual(part):
		return strings.HasPrefix(strings.ToLower(part.Charset), "utf-16")
	}
	isBinary := transferEncoding(part) == "binary" || !utf8.Valid(part.Content)
	return isBinary && (bytes.IndexByte(part.Content, '\n') >= 0 || bytes.IndexByte(part.Content, 0x80) >= 0)
}

var verbatimParser = enmime.NewParser(enmime.RawContent(true), enmime.SkipMalformedParts(true))

// sentBytes gets a text file in its own character set, or nil. enmime turns every text into
// UTF-8, so the part is decoded once more as a file of no kind.
func (r *walker) sentBytes(part *enmime.Part) []byte {
	if r.verbatim == nil {
		var err error
		if r.verbatim, err = verbatimParser.ReadParts(bytes.NewReader(r.source.Data)); err != nil {
			return nil
		}
	}
	same := r.verbatim.DepthMatchFirst(func(other *enmime.Part) bool { return other.PartID == part.PartID })
	if same == nil {
		return nil
	}
	head := "Content-Type: application/octet-stream\nContent-Transfer-Encoding: " + cmp.Or(transferEncoding(part), "8bit") + "\n\n"
	file, err := parser.ReadParts(strings.NewReader(head + string(same.Content)))
	if err != nil || undecodable(file) {
		return nil
	}
	return append([]byte{}, file.Content...)
}
