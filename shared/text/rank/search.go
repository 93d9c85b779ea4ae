package rank

import (
	"cmp"
	"slices"
	"time"

	"kairos/shared/list"
	"kairos/shared/text/search"
)

// Rows is how many rows the matches and the near items make up together, if there are so many.
const Rows = 10

// reread is how many of the best are read, to see how close their words stand.
const reread = 30

// Question is a search.
type Question struct {
	// Query is what search.Parse made of Typed. Its terms with a field are the app's to apply.
	Query search.Query
	Typed string
	Now   time.Time
}

// Ask is the question of an app without operators.
func Ask(typed string, now time.Time) Question { return Question{search.Parse(typed), typed, now} }

// Found is the outcome of a search, as the numbers of its items, best first.
type Found struct {
	Matches []int
	// Near fills Matches up to Rows.
	Near []int

	items  Items
	query  search.Query
	words  []*word
	scores []float32
	// spellings tells which words of the question each word of a text stands for.
	spellings map[string][]spelling
}

// Search finds and orders the items.
func (x *Index) Search(items Items, question Question) *Found {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.forgetIfMostlyUnused(question.Now)
	c := x.corpusOf(items)
	query := list.Drop(question.Query, func(group []search.Term) bool {
		return slices.ContainsFunc(group, func(term search.Term) bool { return term.Field != "" })
	})
	f := &Found{items: items, query: query, words: wordsOf(query, question.Typed)}
	c.spell(f.words)
	f.scores = c.score(f.words)
	f.spellings = c.spellingsOf(f.words)
	for number, e := range c.entries {
		// The least score lets dates order the matches of a query without words.
		const least = 0.001
		f.scores[number] = (f.scores[number] + least) * (1 + recencyShare*recency(e.when, question.Now))
	}

	withRule := func(rule Rule) []int { return c.where(func(number int) bool { return c.entries[number].rule == rule }) }
	f.Matches = f.ordered(c, append(withRule(Match), c.matching(withRule(ByWords), query)...))
	if room := Rows - len(f.Matches); room > 0 {
		near := c.where(func(number int) bool { return f.hasAWord(number) && !slices.Contains(f.Matches, number) })
		near = f.ordered(c, c.matching(near, exclusionsOf(query)))
		f.Near = near[:min(room, len(near))]
	}
	return f
}

func (f *Found) hasAWord(number int) bool {
	return slices.ContainsFunc(f.words, func(w *word) bool { return w.isIn[number] && !w.isFiller })
}

// ordered puts the best first. Reading only raises a score, so those that are read stay ahead.
func (f *Found) ordered(c *corpus, numbers []int) []int {
	better := func(a, b int) int {
		if f.scores[a] != f.scores[b] {
			return cmp.Compare(f.scores[b], f.scores[a])
		}
		return cmp.Or(cmp.Compare(c.entries[b].when, c.entries[a].when), cmp.Compare(a, b))
	}
	slices.SortFunc(numbers, better)
	best := numbers[:min(reread, len(numbers))]
	for _, number := range best {
		f.scores[number] *= 1 + f.closeness(f.items.get(number))
	}
	slices.SortFunc(best, better)
	return numbers
}

// Score is higher for the better of two items, also if they are of different apps.
func (f *Found) Score(number int) float64 { return float64(f.scores[number]) }

// Shown makes the rows for the items with these numbers. list is what was searched.
func Shown[T, Row any](f *Found, list []T, numbers []int, show func(T, Place) Row) []Row {
	rows := make([]Row, len(numbers))
	for i, number := range numbers {
		rows[i] = show(list[number], f.Place(number))
	}
	return rows
}

// NearFor is Near on the first page, and empty on the others.
func (f *Found) NearFor(offset int) []int {
	if offset > 0 {
		return nil
	}
	return f.Near
}
