package across

import (
	"strings"
	"testing"
	"time"
)

func TestRank(t *testing.T) {
	now := time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC)
	candidate := func(title string, daysAgo int) Candidate {
		return Candidate{ID: title, Title: title, When: now.AddDate(0, 0, -daysAgo), Show: func() Shown { return Shown{} }}
	}
	all := []Candidate{candidate("In the body", 0), candidate("Released", 1), candidate("Old lease", 90), candidate("New lease", 2), candidate("Léase", 300)}
	for name, c := range map[string]struct {
		most int
		want string
	}{
		"the title decides, then the date":   {9, "Léase|New lease|Old lease|Released|In the body"},
		"a short page is the long one's top": {2, "Léase|New lease"},
	} {
		t.Run(name, func(t *testing.T) {
			answer := SearchQuestion{Query: "lease", Most: c.most}.Rank(all, now)
			var titles []string
			for _, match := range answer.Matches {
				titles = append(titles, match.Hit.Title)
			}
			if got := strings.Join(titles, "|"); got != c.want || answer.Total != len(all) {
				t.Errorf("got %s of %d", got, answer.Total)
			}
		})
	}
}

func TestIsNamedIn(t *testing.T) {
	for name, c := range map[string]struct {
		person, text string
		want         bool
	}{
		"whole words in any order":  {"Ines Berg", "Call BERG, Inés.", true},
		"inside other words":        {"Ines Berg", "Business with Lindberg", false},
		"half of the name":          {"Ines Berg", "Ines Holm", false},
		"a script without spaces":   {"山田 太郎", "山田太郎さんと会議", true},
		"a name that has no letter": {"?", "Who?", false},
	} {
		t.Run(name, func(t *testing.T) {
			if got := (Person{Name: c.person}).IsNamedIn(c.text); got != c.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
