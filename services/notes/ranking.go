package notes

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"kairos/shared/text/safetext"
)

func points(applies bool, worth int) int {
	if applies {
		return worth
	}
	return 0
}

// ranking scores the notes of one search, newest first.
type ranking struct {
	words  []*needle
	phrase *needle
	hits   int
}

func rankingOf(words []string, common *commonWords) *ranking {
	r := &ranking{phrase: needleOf(strings.Join(words, " "), common)}
	for _, word := range words {
		r.words = append(r.words, needleOf(word, common))
	}
	return r
}

// phraseHits bounds the second scan, for the words in their order, when nearly all notes match.
const phraseHits = 300

func (r *ranking) score(e *entry) int {
	score := 1
	for _, word := range r.words {
		if word.in(e.foldedTitle) {
			score += 2
		} else if !e.textHolds(word) {
			return 0
		}
	}
	r.hits++
	return score + points(e.foldedTitle == r.phrase.text, 8) + points(r.phrase.in(e.foldedTitle), 4) +
		points(len(r.words) > 1 && r.hits <= phraseHits && e.textHolds(r.phrase), 1)
}

const excerptChars = 160

func opening(text string) string {
	const enough = 8 * excerptChars
	return safetext.Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), enough)], "")), " "), excerptChars)
}

// snippet is the text around the first of the needles that occurs. Folding changes lengths
// but keeps lines, so the place is found by line, and within that by proportion.
func (e *entry) snippet(needles []string) string {
	for _, needle := range needles {
		before, after, found := strings.Cut(e.foldedText, needle)
		if !found {
			continue
		}
		lines := strings.SplitN(e.text.String(), "\n", strings.Count(before, "\n")+1)
		rest := lines[len(lines)-1]
		line, _, _ := strings.Cut(rest, "\n")
		after, _, _ = strings.Cut(after, "\n")
		lead := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		runes := []rune(line)
		skip := len(runes)*lead/(lead+utf8.RuneCountInString(needle+after)) - excerptChars/3
		if skip <= 0 {
			return opening(rest)
		}
		return "…" + opening(rest[len(string(runes[:skip])):])
	}
	return cmp.Or(opening(e.text.String()), e.Title)
}
