package email

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"
)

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
func (r *walker) misread(part *enmime.Part) bool {
	lostOldBytes := r.source.Decoded && recoded(part) && !isASCII(part.Content)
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
