package rank

import (
	"slices"
	"strings"

	"kairos/shared/list"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/fold"
)

// Place says where an item matched. A row of a search embeds it.
type Place struct {
	MatchedIn []string `json:"matched_in,omitempty"`
	// Snippet is the passage that answers best. If only the title matched, it is the start of the text.
	Snippet string `json:"snippet,omitempty"`
	// Missing holds the words that a near item lacks.
	Missing []string `json:"missing,omitempty"`
}

// ForWholeRow drops the snippet if the row shows all of its item anyway.
func (p Place) ForWholeRow(isWhole bool) Place {
	if isWhole {
		p.Snippet = ""
	}
	return p
}

// spelling says that a word of a text stands for the question's word with this number.
type spelling struct {
	word  int
	worth float32
}

// mark is such a word at an offset of a folded text, and at a position among its words.
type mark struct {
	spelling
	at, position int
}

func (c *corpus) spellingsOf(words []*word) map[string][]spelling {
	all := map[string][]spelling{}
	for number, w := range words {
		for id, worth := range w.spellings {
			text, _ := c.words.spelling(id)
			all[string(text)] = append(all[string(text)], spelling{number, worth})
		}
	}
	return all
}

func (f *Found) marksIn(folded string) (marks []mark) {
	position := 0
	var before []token
	hasPieces := slices.ContainsFunc(f.words, func(w *word) bool { return len(w.inPieces) > 0 })
	tokenise(folded, func(t token) {
		for _, s := range f.spellings[t.text] {
			marks = append(marks, mark{s, t.at, position})
		}
		if t.joined {
			return
		}
		if hasPieces {
			before = append(before, t)
		}
		for number, w := range f.words {
			switch at, isInPieces := endsInPieces(before, w.text); {
			case isInPieces:
				marks = append(marks, mark{spelling{number, worthRespelt}, at, position})
			case len(w.text) < shortestPart && !w.isFiller && len(t.text) > len(w.text) && strings.Contains(t.text, w.text):
				marks = append(marks, mark{spelling{number, 0}, t.at, position}) // it makes a match, but no score
			}
		}
		position++
	})
	return marks
}

// closeness is from 0 to 1, and highest where the words stand together as they were asked for.
func (f *Found) closeness(item Item) float32 {
	const (
		mostBytes      = 100_000
		togetherShare  = 0.4
		wholeTitleGain = 0.25
	)
	// previous gives, for each word but fillers, the one before it.
	previous := map[int]int{}
	var asked []string
	before := -1
	for number, w := range f.words {
		asked = append(asked, w.text)
		if !w.isFiller {
			previous[number] = before
			before = number
		}
	}
	var gain float32
	together := make([]float32, len(f.words))
	for _, part := range item.Parts {
		if part.Kind == Title && strings.Join(strings.Fields(fold.Text(part.Text)), " ") == strings.Join(asked, " ") {
			gain = wholeTitleGain
		}
		if len(previous) < 2 {
			continue
		}
		text, _ := part.load()
		marks := f.marksIn(fold.Text(text[:min(len(text), mostBytes)]))
		for i, m := range marks {
			for _, other := range marks[max(0, i-len(f.words)):i] {
				f.pairUp(other, m, previous, together)
			}
		}
	}
	var sum, most float32
	for number, w := range f.words {
		if before, counts := previous[number]; counts && before >= 0 {
			weight := w.rarity + f.words[before].rarity
			sum += weight * together[number]
			most += weight
		}
	}
	if most == 0 {
		return gain
	}
	return gain + togetherShare*sum/most
}

// pairUp records how close two marks stand, if they are of neighbours in the question.
func (f *Found) pairUp(first, second mark, previous map[int]int, together []float32) {
	const far = 8
	distance := second.position - first.position
	if distance > far || min(first.worth, second.worth) < worthWhole {
		return
	}
	if before, counts := previous[second.word]; counts && before == first.word {
		together[second.word] = max(together[second.word], 2/float32(1+max(distance, 1)))
	}
	if before, counts := previous[first.word]; counts && before == second.word {
		together[first.word] = max(together[first.word], 2/float32(2+distance))
	}
}

// Place reads the item's texts, so it is for the rows that are shown.
func (f *Found) Place(number int) (place Place) {
	if len(f.query) == 0 {
		return place
	}
	if slices.Contains(f.Near, number) {
		place.Missing = missingFrom(number, f.query, f.words)
	}
	var best float32
	for _, part := range f.items.get(number).Parts {
		text, _ := part.load()
		at, worth := f.bestPassage(f.marksIn(fold.Text(text)))
		if worth > 0 {
			place.MatchedIn = list.AddNew(place.MatchedIn, part.In)
		}
		isFirstText := place.Snippet == "" && best == 0 && part.Kind == Text
		if part.Kind >= Detail && (worth > best || isFirstText) {
			best = worth
			place.Snippet = excerpt.Around(text, fold.Offset(text, at))
			if part.Label != "" {
				place.Snippet = part.Label + ": " + place.Snippet
			}
		}
	}
	return place
}

// bestPassage gives the offset of the stretch that has the most of the question, and its worth.
func (f *Found) bestPassage(marks []mark) (at int, best float32) {
	const passageWords, faintWorth = 15, 0.01
	marks = slices.DeleteFunc(marks, func(m mark) bool { return f.words[m.word].isFiller })
	worths := make([]float32, len(f.words))
	for i, first := range marks {
		clear(worths)
		for _, m := range marks[i:] {
			if m.position > first.position+passageWords {
				break
			}
			worths[m.word] = max(worths[m.word], m.worth, faintWorth)
		}
		var worth float32
		for number, w := range f.words {
			worth += worths[number] * w.rarity
		}
		if worth > best {
			at, best = first.at, worth
		}
	}
	return at, best
}
