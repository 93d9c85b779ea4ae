// Package document finds out what kind a file is, and reads it.
package document

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"kairos/cmd/kairos-reader/internal/cards"
	"kairos/cmd/kairos-reader/internal/email"
	"kairos/cmd/kairos-reader/internal/office"
	"kairos/cmd/kairos-reader/internal/picture"
	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

// Read goes by a file's bytes first, since senders declare types carelessly.
func Read(file reader.File) (reader.Reading, error) {
	reading, err := read(file)
	if len(reading.Text) > reader.MostTextBytes {
		reading.Text = strings.ToValidUTF8(reading.Text[:reader.MostTextBytes], "")
		why := fmt.Sprintf("Kairos reads up to %d MB of text. Save the attachment to see the rest.", reader.MostTextBytes>>20)
		reading.Missing = append(reading.Missing, reader.Gap{What: "the end of the text", Why: why})
	}
	return reading, err
}

func read(file reader.File) (reader.Reading, error) {
	ending := strings.ToLower(filepath.Ext(file.Name))
	starts := func(magic string) bool { return bytes.HasPrefix(file.Data, []byte(magic)) }
	switch {
	case len(file.Data) == 0:
		return reader.Reading{}, nil
	case starts("PK\x03\x04"):
		return office.Read(file.Data)
	case starts("\xd0\xcf\x11\xe0") && bytes.Contains(file.Data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")):
		return reader.Reading{}, reader.Locked() // Office wraps a locked document in its old format
	case picture.Is(file.Data):
		return picture.Read(file.Data)
	case ending == ".eml" || file.Type == "message/rfc822":
		return email.Read(file.Data)
	case ending == ".pdf":
		return reader.Reading{}, reader.Damaged("PDF")
	case slices.Contains([]string{".docx", ".xlsx", ".pptx"}, ending):
		return reader.Reading{}, reader.Damaged("an Office document")
	case slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff"}, ending):
		return reader.Reading{}, reader.Damaged("a picture")
	case starts(`{\rtf`):
		return reader.Reading{}, reader.Unknown()
	}
	return readText(file, ending)
}

func readText(file reader.File, ending string) (reader.Reading, error) {
	if bytes.HasPrefix(bytes.TrimPrefix(file.Data, []byte("\ufeff")), []byte("BEGIN:V")) && !utf8.Valid(file.Data) {
		file.Data = cards.Unfolded(file.Data)
	}
	text := strings.TrimPrefix(decoded(file), "\ufeff")
	opening := strings.ToUpper(strings.TrimSpace(text[:min(len(text), 200)]))
	switch {
	case isBinary(text):
		return reader.Reading{}, reader.Unknown()
	case strings.HasPrefix(opening, "BEGIN:VCALENDAR"):
		return cards.Calendar(text)
	case strings.HasPrefix(opening, "BEGIN:VCARD"):
		return cards.People(text)
	case ending == ".html" || ending == ".htm" || file.Type == "text/html":
		return readPage(text)
	}
	// Tabs at the end of a line are empty cells, so the text is not tidied.
	return reader.Reading{Text: strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(text), "\n")}, nil
}

// decoded takes valid UTF-8 as that, since the library looks only at a file's start.
func decoded(file reader.File) string {
	if utf8.Valid(file.Data) && !bytes.ContainsAny(file.Data, "\x00\x1b") {
		return string(file.Data)
	}
	encoding, _, _ := charset.DetermineEncoding(file.Data, "text/plain; charset="+file.Charset)
	text, _ := encoding.NewDecoder().Bytes(file.Data) // what cannot be decoded is replaced
	return string(text)
}

func isBinary(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < '\a' })
}

func readPage(markup string) (reader.Reading, error) {
	text, err := webtext.Convert(markup)
	if err != nil {
		return reader.Reading{}, reader.Damaged("HTML")
	}
	reading := reader.Reading{Text: text.Visible}
	if text.WithHidden != "" {
		reading.Removed = []string{reader.HiddenText}
	}
	return reading, nil
}
