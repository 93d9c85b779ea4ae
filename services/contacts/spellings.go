package contacts

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kairos/shared/list"
	"kairos/shared/text/fold"
)

// otherSpellings gives, folded and one a line, the further ways in which a card's name is written,
// and all ways of its other names. It is empty for most cards.
func otherSpellings(name string, others ...string) string {
	all := []string{fold.Text(name)}
	for _, one := range append([]string{name}, others...) {
		for _, spelling := range spellingsOf(strings.TrimSpace(one)) {
			if spelling != "" {
				all = list.AddNew(all, spelling)
			}
		}
	}
	return strings.Join(all[1:], "\n")
}

func spellingsOf(name string) []string {
	folded := fold.Text(name)
	all := []string{folded, strings.Map(withoutPunctuation, folded), fold.Text(withUmlautsSpelledOut(name))}
	if !strings.ContainsFunc(name, isEastAsian) {
		return all
	}
	// These names are written without a space, and Contacts may show either part first.
	parts := strings.Fields(folded)
	joined := strings.Join(parts, "")
	slices.Reverse(parts)
	joined += "\n" + strings.Join(parts, "")
	return append(all, joined, strings.Map(inOtherKana, joined))
}

// withoutPunctuation also drops the letters that stand for an apostrophe.
func withoutPunctuation(r rune) rune {
	if unicode.IsPunct(r) || strings.ContainsRune("ʼʻ`", r) {
		return -1
	}
	return r
}

func withUmlautsSpelledOut(name string) string {
	return strings.ReplaceAll(norm.NFD.String(name), "\u0308", "e")
}

func isEastAsian(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func inOtherKana(r rune) rune {
	const distance = 'ァ' - 'ぁ'
	switch {
	case r >= 'ぁ' && r <= 'ゖ':
		return r + distance
	case r >= 'ァ' && r <= 'ヶ':
		return r - distance
	}
	return r
}
