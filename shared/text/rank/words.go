package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// token is a word of a folded text, and the offset at which it starts.
type token struct {
	text string
	at   int
	// joined marks one that the text has only in pieces, as wifi in "wi-fi" and 1460 in "1,460".
	joined bool
}

// longestJoined, in bytes, leaves out links and the like.
const longestJoined = 40

// tokenise hands over the words of a folded text. Scripts without spaces give overlapping pairs of characters.
func tokenise(folded string, take func(token)) {
	t := tokeniser{folded: folded, take: take}
	for segments := words.FromString(folded); segments.Next(); {
		t.split(segments.Start(), segments.End())
	}
	t.endUnspaced()
	t.endChain()
}

func tokensOf(folded string) (all []token) {
	tokenise(folded, func(t token) { all = append(all, t) })
	return all
}

type tokeniser struct {
	folded string
	take   func(token)
	// chain holds the last words, while only a hyphen or the like stands between them.
	chain []token
	// unspaced is the last character of such a script, and isPaired says that a pair holds it.
	unspaced token
	isPaired bool
}

// split divides a segment at the punctuation that Unicode allows inside a word.
func (t *tokeniser) split(start, end int) {
	for at := start; at < end; {
		char, width := rune(t.folded[at]), 1
		if char >= utf8.RuneSelf {
			char, width = utf8.DecodeRuneInString(t.folded[at:])
		}
		isUnspaced := isWrittenWithoutSpaces(char)
		if isUnspaced || !isOfWord(char) {
			t.word(start, at)
			start = at + width
		}
		if isUnspaced {
			t.pair(token{text: t.folded[at : at+width], at: at})
		}
		at += width
	}
	t.word(start, end)
}

func (t *tokeniser) word(start, end int) {
	if start >= end {
		return
	}
	t.endUnspaced()
	next := token{text: t.folded[start:end], at: start}
	if len(t.chain) > 0 && !t.isLinked(t.chain[len(t.chain)-1], next) {
		t.endChain()
	}
	t.chain = append(t.chain, next)
	t.take(next)
}

// isLinked takes a space as a link only between groups of a number, as in an IBAN.
func (t *tokeniser) isLinked(last, next token) bool {
	switch t.folded[last.at+len(last.text) : next.at] {
	case "-", "'", ".", "_", "&":
		return true
	case " ", ",", "/", ":", ") ", ")", " / ", " - ":
		return isDigit(last.text[len(last.text)-1]) && isDigit(next.text[0])
	}
	return false
}

func (t *tokeniser) endChain() {
	if len(t.chain) > 1 {
		var whole strings.Builder
		for _, piece := range t.chain {
			whole.WriteString(piece.text)
		}
		if whole.Len() <= longestJoined {
			t.take(token{whole.String(), t.chain[0].at, true})
		}
	}
	t.chain = t.chain[:0]
}

func (t *tokeniser) pair(next token) {
	last := t.unspaced
	if last.text != "" && last.at+len(last.text) == next.at {
		t.take(token{text: t.folded[last.at : next.at+len(next.text)], at: last.at})
		t.isPaired = true
	} else {
		t.endUnspaced()
	}
	t.unspaced = next
}

func (t *tokeniser) endUnspaced() {
	if t.unspaced.text != "" && !t.isPaired {
		t.take(t.unspaced)
	}
	t.unspaced = token{}
	t.isPaired = false
}

func isDigit(char byte) bool { return char >= '0' && char <= '9' }

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

func isOfWord(char rune) bool {
	if char < utf8.RuneSelf {
		return (char >= 'a' && char <= 'z') || isDigit(byte(char))
	}
	return unicode.In(char, unicode.L, unicode.N, unicode.M)
}

// isWrittenWithoutSpaces includes Korean, whose particles and compounds have none.
func isWrittenWithoutSpaces(char rune) bool {
	const firstThai = 0x0E00
	return char >= firstThai && (char == 'ー' ||
		unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
