// Package document finds out what kind a file is, and reads it.
package document

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kairos/cmd/kairos-reader/internal/email"
	"kairos/cmd/kairos-reader/internal/picture"
	"kairos/cmd/kairos-reader/internal/rtf"
	"kairos/shared/fault"
	"kairos/shared/reader"
)

// Read goes by a file's bytes first, since senders declare types carelessly.
func Read(file reader.File) (reader.Reading, error) {
	reading, err := new(opener).read(file)
	if len(reading.Text) > reader.MostTextBytes {
		reading.Text = strings.ToValidUTF8(reading.Text[:reader.MostTextBytes], "")
		why := fmt.Sprintf("Kairos reads up to %d MB of text. Save the attachment to see the rest.", reader.MostTextBytes>>20)
		reading.Missing = append(reading.Missing, reader.Gap{What: "the end of the text", Why: why})
	}
	return reading, err
}

// The bytes with which some kinds begin.
const (
	zipMagic      = "PK\x03\x04"
	emptyZipMagic = "PK\x05\x06"
	compoundMagic = "\xd0\xcf\x11\xe0"
	tnefMagic     = "\x78\x9f\x3e\x22"
)

func starts(file reader.File, magic string) bool { return bytes.HasPrefix(file.Data, []byte(magic)) }

func endingOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

func isMessage(file reader.File) bool {
	return !starts(file, compoundMagic) && (endingOf(file.Name) == ".eml" || file.Type == "message/rfc822")
}

func (o *opener) read(file reader.File) (reader.Reading, error) {
	switch {
	case len(file.Data) == 0:
		return reader.Reading{}, nil
	case starts(file, zipMagic) || starts(file, emptyZipMagic):
		return o.readZip(file)
	case starts(file, compoundMagic):
		return o.readCompound(file)
	case starts(file, tnefMagic):
		return o.readTNEF(file)
	case picture.Is(file.Data):
		return picture.Read(file.Data)
	case isMessage(file):
		return email.Read(file.Data)
	case starts(file, `{\rtf`):
		return rtf.Read(file.Data)
	}
	if kind := otherKind(file); kind != "" {
		return reader.Reading{}, reader.OtherKind(kind)
	}
	// A file that is text after all is sound, whatever its name says.
	reading, err := readText(file)
	switch ending := endingOf(file.Name); {
	case err == nil:
	case ending == ".pdf":
		err = reader.Damaged("PDF")
	case slices.Contains([]string{".docx", ".xlsx", ".pptx"}, ending):
		err = reader.Damaged("an Office document")
	case slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff"}, ending):
		err = reader.Damaged("a picture")
	}
	return reading, err
}

func otherKind(file reader.File) fault.Term {
	for magic, kind := range map[string]fault.Term{"Rar!\x1a": "a RAR archive", "7z\xbc\xaf": "a 7-Zip archive", "\x1f\x8b": "a gzip archive", "ID3": "a sound recording"} {
		if starts(file, magic) && isBinary(string(file.Data[:min(len(file.Data), 100)])) {
			return kind
		}
	}
	return ""
}
