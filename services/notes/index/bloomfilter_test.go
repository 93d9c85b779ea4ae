package index

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheQuickSearchAgreesWithAPlainOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	letters := []rune("ab ez東я")
	invent := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = letters[r.IntN(len(letters))]
		}
		return string(text)
	}
	// The library grows and its notes change, so that words are learnt again and marks are kept.
	var notes []Note
	var common *commonWords
	for range 200 {
		for _, replaces := range []bool{false, true} {
			text := invent(r.IntN(80))
			e := (Note{foldedText: text, filter: bloomFilterOf(text)})
			if replaces {
				notes[r.IntN(len(notes))] = e
			} else {
				notes = append(notes, e)
			}
		}
		common = markCommonWords(notes, common)
		for range 5 {
			word := needleOf(invent(1+r.IntN(4)), common)
			for _, e := range notes {
				if e.textHolds(word) != strings.Contains(e.foldedText, word.text) {
					t.Fatalf("%q in %q", word.text, e.foldedText)
				}
			}
		}
	}
}

func TestACommonWordIsFoundWithoutTheText(t *testing.T) {
	notes := []Note{{foldedText: "the harbour."}}
	common := markCommonWords(notes, nil)
	if e := (Note{common: notes[0].common, filter: bloomFilterOf("")}); !e.textHolds(needleOf("harbour", common)) {
		t.Error("the search needed the text")
	}
}
