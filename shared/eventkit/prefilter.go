package eventkit

import (
	"slices"
	"strings"
	"unicode"

	"kairos/shared/text/fold"
	"kairos/shared/text/search"
)

// Prefilter lets a script skip the items that a search cannot match. Reading all of an item takes
// some forty calls across the JavaScript bridge, and its texts a few. It passes every item that
// matches and some that do not, so the search itself stays in Go.
type Prefilter struct {
	// AnyOf passes an item that holds all words of one of these queries.
	AnyOf   []fold.Query    `json:"any_of"`
	Letters map[rune]string `json:"letters"`
}

// PrefilterFor is nil for a query that requires no word.
func PrefilterFor(query search.Query) *Prefilter {
	// A script does not fold the digits of other scripts.
	words := slices.DeleteFunc(query.Required(), func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	if len(words) == 0 {
		return nil
	}
	return &Prefilter{AnyOf: []fold.Query{words}, Letters: fold.SpelledOut}
}

// PrefilterForNames passes the items that hold one of the names or addresses, whatever their
// punctuation: "Berg, Ines" for Ines Berg.
func PrefilterForNames(names ...string) *Prefilter {
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }
	filter := &Prefilter{AnyOf: []fold.Query{}, Letters: fold.SpelledOut}
	for _, name := range names {
		if words := strings.FieldsFunc(fold.Text(name), isSeparator); len(words) > 0 {
			filter.AnyOf = append(filter.AnyOf, words)
		}
	}
	return filter
}
