// Package fold compares text without regard to case, accents or Unicode form.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// SpelledOut holds the letters that Unicode does not decompose, and typographic punctuation.
var SpelledOut = map[rune]string{
	'ß': "ss", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ħ': "h", 'ς': "σ",
	'’': "'", '‘': "'", '“': `"`, '”': `"`, '„': `"`, '‐': "-", '–': "-", '—': "-",
}

// Text is the form in which text is searched.
func Text(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var folded strings.Builder
	folded.Grow(len(text))
	for _, r := range norm.NFKD.String(text) {
		r = unicode.ToLower(r)
		switch {
		case r < utf8.RuneSelf:
			folded.WriteByte(byte(r))
		case unicode.IsDigit(r):
			folded.WriteByte(asciiDigit(r))
		case isAccent(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		case SpelledOut[r] != "":
			folded.WriteString(SpelledOut[r])
		default:
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// Offset gives the offset in text that an offset in its folded form stands for.
func Offset(text string, folded int) int {
	at := 0
	for _, step := range []int{256, 1} {
		for at < len(text) {
			end := min(at+step, len(text))
			for end < len(text) && !utf8.RuneStart(text[end]) {
				end++
			}
			length := len(Text(text[at:end]))
			if length > folded {
				break
			}
			folded -= length
			at = end
		}
	}
	return at
}

// asciiDigit reads a digit of any script. Unicode has each script's ten in a row.
func asciiDigit(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + byte((r-zero)%10)
}

// isAccent leaves out the marks of Japanese, Thai and Indic scripts, which make other words.
func isAccent(r rune) bool { return r < 0x0900 && unicode.Is(unicode.Mn, r) }

// Name is the form in which names are compared: as Text, also without emoji and extra spaces.
func Name(name string) string {
	folded := Text(name)
	words := strings.FieldsFunc(folded, func(r rune) bool {
		isEmoji := r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sk, unicode.Me)
		return unicode.IsSpace(r) || isEmoji
	})
	if len(words) == 0 {
		return strings.TrimSpace(folded)
	}
	return strings.Join(words, " ")
}

// Query is the folded words of a search. The empty query matches everything.
type Query []string

// NewQuery splits and folds what a person typed.
func NewQuery(text string) Query { return strings.Fields(Text(text)) }

// Matches reports whether every word occurs in one of the texts.
func (q Query) Matches(texts ...string) bool {
	return len(q) == 0 || q.MatchesFolded(Text(strings.Join(texts, "\n")))
}

// MatchesFolded is Matches for texts that Text has already folded.
func (q Query) MatchesFolded(texts ...string) bool {
words:
	for _, word := range q {
		for _, text := range texts {
			if strings.Contains(text, word) {
				continue words
			}
		}
		return false
	}
	return true
}
