package search

import (
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

var mailOperators = []string{"from:", "to:", "subject:", "is:unread"}

// spell shows a query with & between groups and | between terms.
func spell(q Query) string {
	var groups []string
	for _, group := range q {
		var terms []string
		for _, term := range group {
			terms = append(terms, map[bool]string{true: "!"}[term.Not]+term.Field+"["+term.Text+"]")
		}
		groups = append(groups, strings.Join(terms, "|"))
	}
	return strings.Join(groups, "&")
}

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		`Gärten  fence`:                "[garten]&[fence]",
		`"garden   Fence" paint`:       "[garden fence]&[paint]",
		`“garden fence”, „alter Zaun“`: "[garden fence]&[alter zaun]",
		`'Bo's fence'`:                 "[bo's fence]",
		`rent lease OR flat OR "a b"`:  "[rent]&[lease]|[flat]|[a b]",
		`OR rent or OR`:                "[or]&[rent]&[or]&[or]",
		`"OR" a "OR" b`:                "[or]&[a]&[or]&[b]",
		`rent -flat -"a b"`:            "[rent]&![flat]&![a b]",
		`-5 a - b --force e-mail`:      "[-5]&[a]&[-]&[b]&[--force]&[e-mail]",
		`From:cy to: "Bo Lind"`:        "from[cy]&to[bo lind]",
		`-from:cy OR IS:unread`:        "!from[cy]|is[unread]",
		`Re: lease 10:30 is:new from:`: "[re:]&[lease]&[10:30]&[is:new]&[from:]",
		`27" screen "open`:             `[27"]&[screen]&["open]`,
		`""`:                           "",
	} {
		t.Run(typed, func(t *testing.T) {
			if got := spell(Parse(typed, mailOperators...)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestMatches(t *testing.T) {
	texts := []string{"The garden, the Garden\n fence", "Paint it"}
	for typed, want := range map[string]bool{
		`"garden fence"`: true, `"fence garden"`: false, `"fence paint"`: false, `fence paint`: true, `"den fen"`: true,
		`shed OR fence`: true, `shed OR gate`: false, `fence -paint`: false, `-shed`: true, `from:fence`: false, ``: true,
	} {
		t.Run(typed, func(t *testing.T) {
			if got := Parse(typed).Matches(texts...); got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestHint(t *testing.T) {
	for typed, want := range map[string]bool{
		"has:attachment": true, "a AND b": true, "leas*": true, `"open`: true, "(a OR b)": true,
		"from:cy": false, "Re: lease": false, "10:30": false, "https://example.net": false, "rock and roll": false,
	} {
		t.Run(typed, func(t *testing.T) {
			if got := Hint(typed, mailOperators...); strings.Contains(got, "is:unread") != want {
				t.Errorf("got %q", got)
			}
		})
	}
}

// A cheap filter on the required words must never lose a match.
func FuzzParse(f *testing.F) {
	f.Add(`"a b" OR c -d from:“e`, "a  b c")
	f.Fuzz(func(t *testing.T, typed, text string) {
		q := Parse(typed)
		if q.Matches(text) && !q.Required().Matches(text) {
			t.Errorf("%q matches %q without its required words", typed, text)
		}
		if slices.ContainsFunc(slices.Concat(Parse(typed, mailOperators...)...), func(term Term) bool { return term.Text == "" }) {
			t.Errorf("%q gives an empty term", typed)
		}
	})
}

func BenchmarkLinearParse(b *testing.B) {
	simtest.Linear(b, func(n int) func() {
		typed := strings.Repeat(`"open 'x -y OR from: z `, n/4)
		return func() { Parse(typed, mailOperators...) }
	})
}
