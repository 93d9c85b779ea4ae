package rank

import (
	"slices"
	"strings"

	"kairos/shared/text/fold"
)

// allowInPieces finds "wi fi" for wifi, and AC/DC for acdc. A word may be in two pieces, and
// a code, such as an IBAN, in many.
func (c *corpus) allowInPieces(w *word) {
	const shortestPiece = 2
	var starts, ends []string
	for cut := shortestPiece; cut <= min(len(w.text), longestJoined)-shortestPiece; cut++ {
		starts = append(starts, w.text[:cut])
		ends = append(ends, w.text[cut:])
	}
	if hasDigit(w.text) {
		c.readForPieces(w, c.wordsAmong(starts...), c.wordsAmong(ends...))
		return
	}
	for i := range starts {
		c.readForPieces(w, c.wordsAmong(starts[i]), c.wordsAmong(ends[i]))
	}
}

func (c *corpus) wordsAmong(texts ...string) (ids []wordID) {
	for _, text := range texts {
		for _, joined := range []bool{false, true} {
			if id, known := c.words.find(text, joined); known {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// readForPieces reads the texts that have a start and an end of the word, since the index has no positions.
func (c *corpus) readForPieces(w *word, starts, ends []wordID) {
	if len(starts) == 0 || len(ends) == 0 {
		return
	}
	hasStart, hasEnd := c.textsWithAny(starts), c.textsWithAny(ends)
	hasBoth := func(part indexedPart) bool { return hasStart[part.text] && hasEnd[part.text] }
	numbers := c.where(func(number int) bool { return slices.ContainsFunc(c.partsOf(number), hasBoth) })
	for _, number := range numbers[:min(len(numbers), fewItems)] {
		for _, part := range c.items.get(number).Parts {
			id, known := c.ids[part.digest()]
			if !known || !hasBoth(indexedPart{text: id}) || slices.Contains(w.inPieces, id) {
				continue
			}
			if text, _ := part.load(); hasInPieces(fold.Text(text), w.text) {
				w.inPieces = append(w.inPieces, id)
			}
		}
	}
}

func (c *corpus) textsWithAny(words []wordID) []bool {
	has := make([]bool, len(c.texts))
	for _, word := range words {
		for text := range c.words.postings[word].all {
			has[text] = true
		}
	}
	return has
}

func hasInPieces(folded, word string) (has bool) {
	var before []token
	tokenise(folded, func(t token) {
		if !has && !t.joined {
			before = append(before, t)
			_, has = endsInPieces(before, word)
		}
	})
	return has
}

// endsInPieces reports that the last tokens, two or more, spell the word, and where they start.
func endsInPieces(tokens []token, word string) (at int, ok bool) {
	for i, t := range slices.Backward(tokens) {
		if word, ok = strings.CutSuffix(word, t.text); !ok || word == "" {
			return t.at, ok && i < len(tokens)-1
		}
	}
	return 0, false
}
