package index

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
)

func points(applies bool, worth int) int {
	if applies {
		return worth
	}
	return 0
}

// Score is 0 for a note that does not match.
func (n *Note) Score(query search.Query) int {
	if !query.MatchesFolded(n.foldedTitle, n.foldedText) {
		return 0
	}
	score := 1
	phrase := strings.Join(query.Words(), " ")
	for _, word := range query.Words() {
		score += points(strings.Contains(n.foldedTitle, word), 2)
	}
	return score + points(n.foldedTitle == phrase, 8) + points(strings.Contains(n.foldedTitle, phrase), 4) + points(strings.Contains(n.foldedText, phrase), 1)
}

// Preview is the start of the text.
func (n *Note) Preview() string { return PreviewOf(n.text) }

const excerptChars = 160

// PreviewOf is the start of a text, on one line.
func PreviewOf(text string) string {
	const enough = 8 * excerptChars
	return safetext.Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), enough)], "")), " "), excerptChars)
}

// Snippet is the text around the query's words, or the first of them that occurs. Folding changes lengths
// but keeps lines, so the place is found by line, and within that by proportion.
func (n *Note) Snippet(query search.Query) string {
	needles := append([]string{strings.Join(query.Words(), " ")}, query.Words()...)
	for _, needle := range needles {
		before, after, found := strings.Cut(n.foldedText, needle)
		if !found || needle == "" {
			continue
		}
		lines := strings.SplitN(n.text, "\n", strings.Count(before, "\n")+1)
		rest := lines[len(lines)-1]
		line, _, _ := strings.Cut(rest, "\n")
		after, _, _ = strings.Cut(after, "\n")
		lead := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		runes := []rune(line)
		skip := len(runes)*lead/(lead+utf8.RuneCountInString(needle+after)) - excerptChars/3
		if skip <= 0 {
			return PreviewOf(rest)
		}
		return "…" + PreviewOf(rest[len(string(runes[:skip])):])
	}
	return cmp.Or(PreviewOf(n.text), n.Title)
}
