package rank

import (
	"cmp"
	"slices"

	"kairos/shared/text/fold"
	"kairos/shared/text/search"
)

// Matching gives the numbers of the items for which the query holds, in rising order. It answers
// as query.Matches would for their texts, whatever their Rule.
func (x *Index) Matching(items Items, query search.Query) []int {
	x.mu.Lock()
	defer x.mu.Unlock()
	c := x.corpusOf(items)
	return c.matching(c.where(func(int) bool { return true }), query)
}

func (c *corpus) where(keep func(number int) bool) (numbers []int) {
	for number := range c.entries {
		if keep(number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// fewItems are read in less time than the index takes for a short word, which is in most others.
const fewItems = 100

// matching narrows the candidates by the index, and reads the texts only where that cannot decide.
func (c *corpus) matching(candidates []int, query search.Query) []int {
	shortest := func(group []search.Term) int {
		return len(slices.MinFunc(group, func(a, b search.Term) int { return len(a.Text) - len(b.Text) }).Text)
	}
	groups := slices.Clone(query)
	slices.SortStableFunc(groups, func(a, b []search.Term) int { return cmp.Compare(shortest(b), shortest(a)) })
	isUnsure := make([]bool, len(c.entries))
	for _, group := range groups {
		if len(candidates) <= fewItems && shortest(group) < shortestPart {
			return slices.DeleteFunc(candidates, func(number int) bool { return !c.holds(number, query) })
		}
		var terms []indexedTerm
		for _, term := range group {
			terms = append(terms, c.lookUp(term))
		}
		candidates = slices.DeleteFunc(candidates, func(number int) bool {
			holds, mayHold := c.judge(number, terms)
			isUnsure[number] = isUnsure[number] || !holds
			return !mayHold
		})
	}
	return slices.DeleteFunc(candidates, func(number int) bool { return isUnsure[number] && !c.holds(number, query) })
}

func (c *corpus) holds(number int, query search.Query) bool {
	var folded []string
	for _, part := range c.items.get(number).Parts {
		text, _ := part.load()
		folded = append(folded, fold.Text(text))
	}
	return query.MatchesFolded(folded...)
}

// indexedTerm says which texts may hold a term. isSure says that they do: a phrase, or a word
// with punctuation, is known to the index only by its pieces.
type indexedTerm struct {
	mayBeIn     []bool
	isSure, not bool
}

func (c *corpus) lookUp(term search.Term) indexedTerm {
	pieces := slices.DeleteFunc(tokensOf(term.Text), func(t token) bool { return t.joined })
	found := indexedTerm{mayBeIn: slices.Clone(c.isRead), isSure: len(pieces) == 1 && pieces[0].text == term.Text, not: term.Not}
	slices.SortStableFunc(pieces, func(a, b token) int { return len(b.text) - len(a.text) })
	const telling = 4
	for i, piece := range pieces[:min(len(pieces), telling)] {
		if i > 0 && len(piece.text) < 2 {
			break
		}
		has := make([]bool, len(c.texts))
		for word := range c.words.holding(piece.text) {
			if _, joined := c.words.spelling(word); joined {
				continue
			}
			for text := range c.words.postings[word].all {
				has[text] = found.mayBeIn[text]
			}
		}
		found.mayBeIn = has
	}
	return found
}

// judge says whether one of the terms is known to hold for the item, and whether one may.
func (c *corpus) judge(number int, terms []indexedTerm) (holds, mayHold bool) {
	for _, term := range terms {
		mayBeIn := slices.ContainsFunc(c.partsOf(number), func(part indexedPart) bool { return term.mayBeIn[part.text] })
		switch {
		case mayBeIn && !term.isSure:
			mayHold = true
		case mayBeIn != term.not:
			return true, true
		}
	}
	return false, mayHold
}
