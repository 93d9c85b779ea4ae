package search

import (
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

// operatorLike finds what other programs take as an operator: has:file, AND, a wildcard, a
// bracket, a quotation mark without its partner. "Re: lease" and 10:30 are not among them.
var operatorLike = lazy.Regexp(`^[a-z_]+:[^/]|^(&&?|\|\|?)$|^[+("]|[*)"]$`)

// Hint is for a search that found nothing. If its text looks as if it used an operator that
// does not exist, the hint names those that do. Otherwise it is empty.
func Hint(text string, operators ...string) string {
	suspect := slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word == "AND" || word == "NOT" })
	for _, term := range slices.Concat(Parse(text, operators...)...) {
		suspect = suspect || (term.Field == "" && operatorLike().MatchString(term.Text))
	}
	if !suspect {
		return ""
	}
	known := append([]string{`"a phrase"`, "OR", "-word"}, operators...)
	return "Part of the search looks like an operator, but was searched as text. Every word must occur, and the operators here are: " +
		strings.Join(known, ", ") + "."
}
