package rank

import (
	"slices"
	"strings"
	"unicode"

	"kairos/shared/list"
	"kairos/shared/text/fold"
	"kairos/shared/text/search"
)

// mostWords of a question are ranked by. The others still decide what is a match.
const mostWords = 48

// word is one word of a question, with the ways in which texts have it.
type word struct {
	text string
	// typed is what the person typed around it, such as Wi-Fi for wi. group numbers its term of the query.
	typed string
	group int
	// isFiller marks a word such as "the" or "where", which says little of what is sought.
	isFiller bool
	// spellings gives the worth of each word that stands for it: 1 for itself.
	spellings map[wordID]float32
	// inPieces holds the texts that have it with spaces or punctuation inside.
	inPieces []textID
	// rarity is BM25's inverse document frequency, and isIn says which items have it.
	rarity float32
	isIn   []bool
}

// wordsOf gives the words that the query asks for, in their order and each once.
func wordsOf(query search.Query, typed string) (all []*word) {
	asTyped := map[string]string{}
	for _, field := range strings.Fields(typed) {
		field = strings.TrimFunc(field, unicode.IsPunct)
		asTyped[fold.Text(field)] = field
	}
	for group, terms := range query {
		for _, field := range (search.Query{terms}).Words() {
			field = strings.TrimFunc(field, unicode.IsPunct)
			if original, known := asTyped[field]; known {
				field = original
			}
			for _, t := range tokensOf(fold.Text(field)) {
				isKnown := slices.ContainsFunc(all, func(w *word) bool { return w.text == t.text })
				if !t.joined && !isKnown && len(all) < mostWords {
					all = append(all, &word{text: t.text, typed: field, group: group, isFiller: isFiller(t.text), spellings: map[wordID]float32{}})
				}
			}
		}
	}
	if !slices.ContainsFunc(all, func(w *word) bool { return !w.isFiller }) {
		for _, w := range all {
			w.isFiller = false
		}
	}
	return all
}

// Starts gives the first letters of the query's telling words. Most items that come near hold one.
func Starts(query search.Query) (starts []string) {
	const letters = 3
	for _, w := range wordsOf(query, "") {
		if chars := []rune(w.text); !w.isFiller {
			starts = append(starts, string(chars[:min(len(chars), letters)]))
		}
	}
	return starts
}

// exclusionsOf is the part of the query that also holds for what is only near.
func exclusionsOf(query search.Query) search.Query {
	return list.Drop(query, func(group []search.Term) bool {
		return slices.ContainsFunc(group, func(term search.Term) bool { return !term.Not })
	})
}

// missingFrom names the words that an item lacks, as they were typed. Of "this OR that", one is enough.
func missingFrom(number int, query search.Query, words []*word) (missing []string) {
	for group, terms := range query {
		balance := map[string]int{}
		var typed []string
		for _, w := range words {
			if w.group != group || w.isFiller {
				continue
			}
			typed = append(typed, w.typed)
			if w.isIn[number] {
				balance[w.typed]++
			} else {
				balance[w.typed]--
			}
		}
		typed = slices.Compact(typed)
		lacking := list.Drop(typed, func(field string) bool { return balance[field] > 0 })
		if len(terms) == 1 || len(lacking) == len(typed) {
			missing = append(missing, lacking...)
		}
	}
	return missing
}

// fillers are the folded words of English, German, French and Spanish that questions are built
// from. One that means something in another of these, such as "war" or "son", is left out.
const fillers = ` about after again all also am an and any are as at be because been before being both but by can could did do does doing
	for from had has have he her here hers him his how if in into is it its just ll me much my no nor not of on or our out over re she should
	so some such than that the their them then there these they this those to too up us ve very was we were what whats when where which while
	who whom whose why with would you your
	aber als auch auf aus bei bis das dass dem den der des die doch du ein eine einem einen einer eines er es fur habe haben hatte ich ihr im ist
	mein meine meinem meinen meiner mich mir mit nach nicht noch oder sich sie sind uber um und uns vom von wann warum welche welcher welches
	wer wie wir wird wo zu zum zur
	au aux avec ce ces cette dans de elle est et il je la le les ma mes mon ne nous ou par pas pour qu quand que quel quelle quels qui quoi
	sont sur un une vous
	al como con cual cuando cuanto del donde el en esta estan las lo los mi mis para por quien se su sus una yo `

func isFiller(text string) bool {
	return (len(text) == 1 && !isDigit(text[0])) || slices.Contains(strings.Fields(fillers), text)
}
