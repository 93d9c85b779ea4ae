package across

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/tool"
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

// Shown is what a hit tells besides its title.
type Shown struct {
	// Date is Candidate.When as results show it.
	Date string
	// Details make up the snippet. Empty ones are left out.
	Details    []string
	FromOthers bool
}

// Match is a hit with its place in the order.
type Match struct {
	Hit   result.Hit `json:"hit"`
	Score float64    `json:"score"`
	When  time.Time  `json:"when"`
}

// Compare puts the better match first. No two matches are equal, so pages never overlap.
func Compare(a, b Match) int {
	return cmp.Or(
		cmp.Compare(b.Score, a.Score),
		b.When.Compare(a.When),
		cmp.Compare(a.Hit.App, b.Hit.App),
		cmp.Compare(a.Hit.ID, b.Hit.ID),
	)
}

// Admits reports whether an item with this date, or with none, is in the range that was asked for.
func (q SearchQuestion) Admits(when time.Time) bool {
	if q.Asked.Since.IsZero() && q.Asked.Until.IsZero() {
		return true
	}
	return !when.IsZero() && q.Asked.Contains(when)
}

// Rank answers the question from all of an app's candidates. The front fills in the app.
func (q SearchQuestion) Rank(candidates []Candidate, now time.Time) SearchAnswer {
	type ranked struct {
		Match
		show func() Shown
	}
	words := search.Parse(q.Query).Words()
	all := make([]ranked, len(candidates))
	for i, candidate := range candidates {
		score := titleScore(words, candidate.Title) + nearness(candidate.When, now)
		hit := result.Hit{ID: candidate.ID, Title: candidate.Title}
		all[i] = ranked{Match{Hit: hit, Score: score, When: candidate.When}, candidate.Show}
	}
	slices.SortFunc(all, func(a, b ranked) int { return Compare(a.Match, b.Match) })

	answer := SearchAnswer{Total: len(all)}
	for _, best := range all[:min(q.Most, len(all))] {
		best.Hit = describe(best.Hit, best.show())
		answer.Matches = append(answer.Matches, best.Match)
	}
	return answer
}

func describe(hit result.Hit, shown Shown) result.Hit {
	details := slices.DeleteFunc(shown.Details, func(detail string) bool { return detail == "" })
	hit.Title = safetext.Shorten(hit.Title, 200)
	hit.Date = shown.Date
	hit.Snippet = safetext.Line(strings.Join(details, " · "), 160)
	hit.Origin = tool.Others(shown.FromOthers, "title", "snippet")
	return hit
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
