// Package message reads a message's headers, and tells what its author wrote from what is
// quoted. kairos-reader parses the rest.
package message

import (
	"strings"
	"unicode/utf8"

	"kairos/shared/reader"

	"golang.org/x/text/encoding/charmap"
)

// Source is a message as Mail hands it over.
type Source struct {
	// raw has the message's bytes or, if decoded is set, text that Mail made of them.
	raw     string
	decoded bool
	// size is Mail's figure for the whole message.
	size int
}

// NewSource takes the text of an Apple Event. That has one character for each byte, unless a
// character is too high for a byte, or only its length as UTF-8 is the message's size.
func NewSource(text string, size int) Source {
	raw, err := charmap.ISO8859_1.NewEncoder().String(text)
	bytes := Source{raw, false, size}
	decoded := Source{text, true, size}
	onlyDecodedFits := decoded.Fits() && !bytes.Fits()
	if err != nil || onlyDecodedFits {
		return decoded
	}
	return bytes
}

// sentSize counts CRLF, as Mail does for mail from a server. It hands over LF.
func (s Source) sentSize() int { return len(s.raw) + strings.Count(s.raw, "\n") }

// Fits reports that the source has just the size of the whole message.
func (s Source) Fits() bool { return len(s.raw) == s.size || s.sentSize() == s.size }

// Reaches reports that the source is long enough to be whole.
func (s Source) Reaches() bool { return s.sentSize() >= s.size }

// String is the source for showing. Bytes that are not UTF-8 keep one character each.
func (s Source) String() string {
	if utf8.ValidString(s.raw) {
		return s.raw
	}
	text, _ := charmap.ISO8859_1.NewDecoder().String(s.raw) // every byte has a character
	return text
}

// HeaderText is for headers, which Mail may hand over as bytes or as text.
func HeaderText(text string) string { return NewSource(text, 0).String() }

// Bytes is the source as kairos-reader takes it.
func (s Source) Bytes() reader.Source { return reader.Source{Data: []byte(s.raw), Decoded: s.decoded} }
