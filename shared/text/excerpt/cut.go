// Package excerpt shows a part of a long text, and recognises such a part when it is written back.
package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cutMark ends a text that a list has cut. It travels with the text, also into another item.
const cutMark = " [cut]…"

// Cut shortens a text to limit characters, the mark included, and reports whether it did.
func Cut(text string, limit int) (shown string, isCut bool) {
	if utf8.RuneCountInString(text) <= limit {
		return text, false
	}
	return string([]rune(text)[:limit-utf8.RuneCountInString(cutMark)]) + cutMark, true
}

// IsWrittenBack reports whether written, which is to replace whole, was made from a cut text: it
// has the mark, or it breaks off just where Cut does at one of the limits.
func IsWrittenBack(written, whole string, limits ...int) bool {
	if mark := strings.Trim(cutMark, " …"); strings.Count(written, mark) > strings.Count(whole, mark) {
		return true
	}
	for _, limit := range limits {
		if shown, isCut := Cut(whole, limit); isCut && breaksOffAfter(strings.TrimSuffix(shown, cutMark), written, whole) {
			return true
		}
	}
	return false
}

func breaksOffAfter(shown, written, whole string) bool {
	const telling = 24 // bytes, enough to tell a place in a text
	// Whoever drops the mark may drop the broken word before it too.
	end := len(strings.TrimRightFunc(shown, func(r rune) bool { return !unicode.IsSpace(r) }))
	if len(shown)-end > telling {
		end = len(shown)
	}
	beforeCut := strings.TrimSpace(shown[end-telling : end])
	acrossCut := whole[end-telling : min(len(shown)+telling/2, len(whole))]
	ending := strings.TrimSpace(whole[len(whole)-telling:])
	return strings.Contains(written, beforeCut) && !strings.Contains(written, acrossCut) && !strings.Contains(written, ending)
}

// IsCopied reports whether written holds a one-line preview that ends in an ellipsis.
func IsCopied(preview, written string) bool {
	return strings.HasSuffix(preview, "…") && strings.Contains(strings.Join(strings.Fields(written), " "), preview)
}
