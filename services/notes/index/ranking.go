package index

import (
	"cmp"
	"slices"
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

// Ranking scores the notes of one search, newest first.
type Ranking struct {
	groups [][]condition
	words  []*needle
	phrase *needle
	hits   int
}

// condition is a term with its words.
type condition struct {
	search.Term
	words []*needle
}

// Ranking prepares a search of the snapshot's notes.
func (s *Snapshot) Ranking(query search.Query) *Ranking {
	needles := func(words []string) (all []*needle) {
		for _, word := range words {
			all = append(all, needleOf(word, s.common))
		}
		return all
	}
	r := &Ranking{words: needles(query.Words()), phrase: needleOf(strings.Join(query.Words(), " "), s.common)}
	for _, group := range query {
		var conditions []condition
		for _, term := range group {
			conditions = append(conditions, condition{term, needles(strings.Fields(term.Text))})
		}
		r.groups = append(r.groups, conditions)
	}
	return r
}

func (c condition) occursIn(n *Note) bool {
	for _, word := range c.words {
		if !word.in(n.foldedTitle) && !n.textHolds(word) {
			return false
		}
	}
	return len(c.words) == 1 || c.In(n.foldedTitle) || c.In(n.foldedText)
}

// phraseHits bounds the second scan, for the words in their order, when nearly all notes match.
const phraseHits = 300

// Score is 0 for a note that does not match.
func (r *Ranking) Score(n *Note) int {
	for _, group := range r.groups {
		if !slices.ContainsFunc(group, func(c condition) bool { return c.occursIn(n) != c.Not }) {
			return 0
		}
	}
	score := 1
	if len(r.words) == 0 {
		return score
	}
	for _, word := range r.words {
		score += points(word.in(n.foldedTitle), 2)
	}
	r.hits++
	return score + points(n.foldedTitle == r.phrase.text, 8) + points(r.phrase.in(n.foldedTitle), 4) +
		points(len(r.words) > 1 && r.hits <= phraseHits && n.textHolds(r.phrase), 1)
}

// Preview is the start of the text.
func (n *Note) Preview() string { return PreviewOf(n.text.String()) }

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
		lines := strings.SplitN(n.text.String(), "\n", strings.Count(before, "\n")+1)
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
	return cmp.Or(PreviewOf(n.text.String()), n.Title)
}
