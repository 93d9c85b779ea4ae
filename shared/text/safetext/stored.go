package safetext

import (
	"strings"
	"unicode/utf8"
)

// AsStored finds a passage that was copied from Visible(text), and returns it as text has it, with
// its invisible characters. Any other passage comes back as it is.
func AsStored(passage, text string) string {
	bare := strings.Map(dropInvisible, passage)
	if bare == "" || strings.Contains(text, passage) {
		return passage
	}
	bareText := strings.Map(dropInvisible, text)
	at := strings.Index(bareText, bare)
	if at < 0 || at != strings.LastIndex(bareText, bare) {
		return passage
	}
	var start, end, passed int
	for offset, r := range text {
		if IsInvisible(r) || passed >= at+len(bare) {
			continue
		}
		if passed == at {
			start = offset
		}
		passed += utf8.RuneLen(r)
		end = offset + utf8.RuneLen(r)
	}
	// The passage can end in what its last emoji needs.
	if tail := passage[len(strings.TrimRightFunc(passage, IsInvisible)):]; strings.HasPrefix(text[end:], tail) {
		end += len(tail)
	}
	return text[start:end]
}

func dropInvisible(r rune) rune {
	if IsInvisible(r) {
		return -1
	}
	return r
}
