package rank

import (
	"math"
	"slices"
	"time"
)

// The constants of BM25F: how soon repeats stop counting, how much length counts against a
// text, and what a match in each kind of part weighs.
const (
	saturation    = 2
	lengthPenalty = 0.6
)

var weights = [kinds]float32{Title: 2.5, People: 2, Detail: 1, Text: 1, File: 0.8}

const (
	// fillerShare is how much of its rarity a filler keeps.
	fillerShare = 0.1
	// recencyShare is the most that being new adds to a score.
	recencyShare = 0.05
)

// score gives each item the share of the question that it answers. A share can be compared
// between apps, whose statistics differ.
func (c *corpus) score(words []*word) []float32 {
	scores := make([]float32, len(c.entries))
	counts := make([]float32, len(c.texts))
	isWhole := make([]bool, len(c.texts))
	frequencies := make([]float32, len(c.entries))
	var most float32
	for _, w := range words {
		c.count(w, counts, isWhole)
		w.isIn = make([]bool, len(c.entries))
		withWhole, withAny := 0, 0
		for number := range c.entries {
			frequency, hasWhole := c.frequency(number, counts, isWhole)
			frequencies[number] = frequency
			w.isIn[number] = frequency > 0
			if hasWhole {
				withWhole++
			}
			if frequency > 0 {
				withAny++
			}
		}
		if withWhole == 0 {
			withWhole = withAny
		}
		w.rarity = rarityOf(withWhole, len(c.entries))
		if w.isFiller {
			w.rarity *= fillerShare
		}
		most += w.rarity
		for number, frequency := range frequencies {
			scores[number] += w.rarity * frequency / (frequency + saturation)
		}
	}
	for number := range scores {
		scores[number] /= max(most, math.SmallestNonzeroFloat32)
	}
	return scores
}

// count writes down for each text how often it has the word, and whether as a whole word.
func (c *corpus) count(w *word, counts []float32, isWhole []bool) {
	clear(counts)
	clear(isWhole)
	// In order, so that the sums are rounded alike for each page.
	spellings := make([]wordID, 0, len(w.spellings))
	for spelling := range w.spellings {
		spellings = append(spellings, spelling)
	}
	slices.Sort(spellings)
	for _, spelling := range spellings {
		worth := w.spellings[spelling]
		for text, count := range c.words.postings[spelling].all {
			counts[text] += worth * float32(count)
			isWhole[text] = isWhole[text] || worth >= worthWhole
		}
	}
	for _, text := range w.inPieces {
		counts[text] += worthRespelt
		isWhole[text] = true
	}
}

// frequency weighs an item's occurrences by their parts. Parts of words never add up to a whole one.
func (c *corpus) frequency(number int, counts []float32, isWhole []bool) (frequency float32, hasWhole bool) {
	for _, part := range c.partsOf(number) {
		if count := counts[part.text]; count > 0 {
			length := float32(c.texts[part.text].words) / c.usualLength[part.kind]
			frequency += weights[part.kind] * count / (1 - lengthPenalty + lengthPenalty*length)
			hasWhole = hasWhole || isWhole[part.text]
		}
	}
	if !hasWhole {
		frequency = worthStart * frequency / (frequency + 1)
	}
	return frequency, hasWhole
}

// rarityOf counts a small app as if it had more items, where else any word would seem common.
func rarityOf(with, items int) float32 {
	const fewest = 20
	return float32(math.Log(1 + (float64(max(items, fewest)-with)+0.5)/(float64(max(with, 1))+0.5)))
}

// recency is from 0 to 1. It counts whole days, so that the order does not shift between pages.
func recency(when int64, now time.Time) float32 {
	const day, halfAfterDays = 24 * 60 * 60, 90
	if when == undated {
		return 0.9
	}
	_, offset := now.Zone()
	days := (when+int64(offset))/day - (now.Unix()+int64(offset))/day
	return 1 / (1 + float32(max(days, -days))/halfAfterDays)
}
