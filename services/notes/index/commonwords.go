package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	mostCommon = 256
	// The common words are learnt from this many notes, and from this much of each.
	sampledNotes = 100
	sampledBytes = 2000
)

// wordSet has a bit for each common word.
type wordSet [mostCommon / 64]uint64

func (s *wordSet) add(number uint8) { s[number/64] |= 1 << (number % 64) }

func (s *wordSet) meets(other *wordSet) bool {
	for i := range s {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// commonWords numbers the library's most frequent words. The Bloom filter cannot spare a search the notes
// that hold a word, and fetching their text from memory is slow, so each entry says which of these it holds.
type commonWords struct {
	numbers map[string]uint8
	// notes is the size of the library that they were learnt from.
	notes int
}

func learnWords(notes []Note) *commonWords {
	counts := map[string]int{}
	for i := 0; i < len(notes); i += len(notes)/sampledNotes + 1 {
		text := notes[i].foldedText
		for word := range strings.FieldsSeq(text[:min(len(text), sampledBytes)]) {
			counts[word]++
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	common := &commonWords{numbers: map[string]uint8{}, notes: len(notes)}
	for number, word := range words[:min(len(words), mostCommon)] {
		common.numbers[strings.Clone(word)] = uint8(number)
	}
	return common
}

// markCommonWords marks the entries that are new. Once the library has doubled, it learns the words again.
func markCommonWords(notes []Note, common *commonWords) *commonWords {
	if common == nil || len(notes) > 2*common.notes {
		common = learnWords(notes)
	}
	for i := range notes {
		if e := &notes[i]; e.markedBy != common {
			e.markedBy = common
			e.common = wordSet{}
			for word := range strings.FieldsSeq(e.foldedText) {
				if number, ok := common.numbers[word]; ok {
					e.common.add(number)
				}
			}
		}
	}
	return common
}

// holding gives the common words that contain the text.
func (c *commonWords) holding(text string) (set wordSet) {
	for word, number := range c.numbers {
		if strings.Contains(word, text) {
			set.add(number)
		}
	}
	return set
}
