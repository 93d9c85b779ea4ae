package across

import (
	"testing"
)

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
