package across

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/text/fold"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
)

// Candidate is an item that matches a search, with its whole title.
type Candidate struct {
	ID    string
	Title string
	// When is zero for an item without a date.
	When time.Time
	// Show describes the item. It is called only for those that are returned.
	Show func() Shown
}

// Rank answers the question from all of an app's candidates. The front fills in the app.
func (q SearchQuestion) Rank(candidates []Candidate, now time.Time) SearchAnswer {
	words := search.Parse(q.Query).Words()
	score := func(c Candidate) float64 { return titleScore(words, c.Title) + nearness(c.When, now) }
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(score(b), score(a)) })
	answer := SearchAnswer{Total: len(candidates)}
	for position, best := range candidates[:min(q.Most, len(candidates))] {
		shown := best.Show()
		shown.ID = best.ID
		shown.Title = best.Title
		answer.Matches = append(answer.Matches, Match{hitOf(shown, rank.Place{}), score(best) / 5, position})
	}
	return answer
}

// titleScore is highest for the whole title, then whole words of it, then parts of words.
func titleScore(words fold.Query, title string) float64 {
	title = fold.Text(title)
	phrase := strings.Join(words, " ")
	switch {
	case title == phrase:
		return 4
	case strings.Contains(" "+title+" ", " "+phrase+" "):
		return 3
	case words.MatchesFolded(title):
		return 2
	}
	return 0
}

// nearness is at most 1, so it orders only equally good titles. It counts whole days, so that
// the order does not shift between one page and the next.
func nearness(when, now time.Time) float64 {
	const undated = 0.9
	const halfAfterDays = 30
	if when.IsZero() {
		return undated
	}
	days := math.Abs(float64(dates.DaysBetween(now, when.In(now.Location()))))
	return 1 / (1 + days/halfAfterDays)
}
