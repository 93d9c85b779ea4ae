// Package search is the one parser of what people type into a search, in every app: words,
// "a phrase", this OR that, -not, and the operators of an app, such as from:.
package search

import (
	"slices"
	"strings"
	"unicode"

	"kairos/shared/text/fold"
)

// Term is one condition.
type Term struct {
	// Text is folded. In a phrase, one space stands between the words.
	Text string
	// Field is the operator without its colon, or empty for text that may be anywhere.
	Field string
	Not   bool
}

// Query holds if each of its groups has a term that holds. The empty Query matches everything.
type Query [][]Term

// Holds decides with found, which says whether an item has a term's text in its field.
func (q Query) Holds(found func(Term) bool) bool {
	for _, group := range q {
		if !slices.ContainsFunc(group, func(term Term) bool { return found(term) != term.Not }) {
			return false
		}
	}
	return true
}

// Matches is for a query without fields: a term may be in any of the texts.
func (q Query) Matches(texts ...string) bool {
	if len(q) == 0 {
		return true
	}
	folded := make([]string, len(texts))
	for i, text := range texts {
		folded[i] = fold.Text(text)
	}
	return q.MatchesFolded(folded...)
}

// MatchesFolded is Matches for texts that fold.Text has already folded.
func (q Query) MatchesFolded(texts ...string) bool {
	return q.Holds(func(term Term) bool { return slices.ContainsFunc(texts, term.In) })
}

// In reports whether a folded text holds the term's text, also inside words. Any white space
// may stand between the words of a phrase.
func (t Term) In(folded string) bool {
	first, others, isPhrase := strings.Cut(t.Text, " ")
	if !isPhrase {
		return strings.Contains(folded, first)
	}
	for {
		at := strings.Index(folded, first)
		if at < 0 {
			return false
		}
		if continuesWith(folded[at+len(first):], others) {
			return true
		}
		folded = folded[at+1:]
	}
}

func continuesWith(text, words string) bool {
	for word := range strings.SplitSeq(words, " ") {
		trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
		rest, found := strings.CutPrefix(trimmed, word)
		if !found || len(trimmed) == len(text) {
			return false
		}
		text = rest
	}
	return true
}

// Required lists the words outside fields that every match holds, for narrowing a search cheaply.
func (q Query) Required() fold.Query {
	var words fold.Query
	for _, group := range q {
		if len(group) == 1 {
			words = append(words, Query{group}.Words()...)
		}
	}
	return words
}

// Words lists all that a match may hold outside fields, for ranking and for snippets.
func (q Query) Words() fold.Query {
	var words fold.Query
	for _, term := range slices.Concat(q...) {
		if !term.Not && term.Field == "" {
			words = append(words, strings.Fields(term.Text)...)
		}
	}
	return words
}
