package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kairos/shared/text/safetext"
)

// Chars is the length of a preview or a snippet.
const Chars = 160

// Opening is the start of a text, on one line.
func Opening(text string) string {
	const enough = 16 * Chars
	text = strings.TrimSpace(text)
	return safetext.Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), enough)], "")), " "), Chars)
}

// Around is the passage that leads up to the offset and goes on from it, on one line.
func Around(text string, offset int) string {
	start := offset
	for range Chars / 3 {
		char, width := utf8.DecodeLastRuneInString(text[:start])
		if width == 0 || char == '\n' {
			return Opening(text[start:])
		}
		start -= width
	}
	if space := strings.IndexFunc(text[start:offset], unicode.IsSpace); space >= 0 {
		start += space
	}
	return "…" + Opening(text[start:])
}
