package notes

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheQuickSearchAgreesWithAPlainOne(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 1)), []rune("ab ez東я")
	invent := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = letters[r.IntN(len(letters))]
		}
		return string(text)
	}
	for range 20_000 {
		text, word := invent(r.IntN(80)), invent(1+r.IntN(4))
		if e := (entry{foldedText: text, sieve: sieveOf(text)}); e.textHolds(needleOf(word)) != strings.Contains(text, word) {
			t.Fatalf("%q in %q", word, text)
		}
	}
}
