package across

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// SearchQuestion asks for an app's best matches.
type SearchQuestion struct {
	Query string `json:"query"`
	// Asked is the caller's range, whose ends may be open. If it has one, items without a date do not match.
	Asked dates.Range `json:"asked"`
	// Window is Asked with both ends closed, for apps that cannot search all time.
	Window dates.Range `json:"window"`
	// Most is how many matches the front needs, to show the page that was asked for.
	Most int `json:"most"`
}

// In moves the question's times into the Mac's zone, which the bus does not carry.
func (q SearchQuestion) In(zone *time.Location) SearchQuestion {
	q.Asked = q.Asked.In(zone)
	q.Window = q.Window.In(zone)
	return q
}

// Admits reports whether an item with this date, or with none, is in the range that was asked for.
func (q SearchQuestion) Admits(when time.Time) bool {
	if q.Asked.Since.IsZero() && q.Asked.Until.IsZero() {
		return true
	}
	return !when.IsZero() && q.Asked.Contains(when)
}

// SearchAnswer holds an app's best matches, and what comes near, each in order.
type SearchAnswer struct {
	Matches []Match `json:"matches"`
	Near    []Match `json:"near,omitempty"`
	Total   int     `json:"total"`
	// NotSearched names what the app did not look through, and how to get it searched.
	NotSearched []string `json:"not_searched,omitempty"`
	// People are the cards that from: and to: were taken to mean.
	People []result.PersonTaken `json:"people,omitempty"`
	// IfEmpty is the note for a search in which no app has a match.
	IfEmpty string `json:"if_empty,omitempty"`
	// Searched is set by an app that looked beyond the Window, but not through all time.
	Searched dates.Range `json:"searched,omitzero"`
	Coverage
}

// Match is a hit with its place in the order.
type Match struct {
	Hit   result.Hit `json:"hit"`
	Score float64    `json:"score"`
	// Position is that among the app's own.
	Position int `json:"position"`
}

// Compare puts the better match first. No two matches are equal, so pages never overlap.
func Compare(a, b Match) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Hit.App, b.Hit.App), cmp.Compare(a.Position, b.Position))
}

// Shown is what a hit tells of its item.
type Shown struct {
	ID, Title string
	// Date is as results show times.
	Date string
	// Details stand before the passage in the snippet. Empty ones are left out.
	Details    []string
	FromOthers bool
}

// Answer shows the best that an app's search found. The front fills in the app.
func (q SearchQuestion) Answer(found *rank.Found, show func(number int) Shown) SearchAnswer {
	matchesOf := func(numbers []int) (matches []Match) {
		for position, number := range numbers {
			matches = append(matches, Match{hitOf(show(number), found.Place(number)), found.Score(number), position})
		}
		return matches
	}
	best, selection := tool.Select(found.Matches, 0, q.Most)
	return SearchAnswer{Matches: matchesOf(best), Near: matchesOf(found.Near), Total: selection.Total}
}

func hitOf(shown Shown, place rank.Place) result.Hit {
	const longestTitle, longestDetails = 200, 100
	joined := func(texts ...string) string {
		return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
	}
	details := safetext.Line(joined(shown.Details...), longestDetails)
	if strings.Contains(details, place.Snippet) {
		place.Snippet = ""
	}
	place.Snippet = joined(details, place.Snippet)
	return result.Hit{
		ID: shown.ID, Title: safetext.Shorten(shown.Title, longestTitle), Date: shown.Date, Place: place,
		Origin: tool.Others(shown.FromOthers, "title", "snippet"),
	}
}
