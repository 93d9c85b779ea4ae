package list_test

import (
	"encoding/json"
	"testing"

	"kairos/shared/list"
)

func TestListsAsJSONShowsThem(t *testing.T) {
	fruit := []string{"pear", "apple", "fig", "apricot"}
	initial := func(name string) string { return name[:1] }
	always := func(string) bool { return true }
	for name, c := range map[string]struct {
		got  any
		want string
	}{
		"nothing kept is nil":        {list.Keep(fruit, func(string) bool { return false }), `null`},
		"all dropped is empty":       {list.Drop(fruit, always), `[]`},
		"without others":             {list.Without(fruit, []string{"fig", "plum"}), `["pear","apple","apricot"]`},
		"in common, in its order":    {list.Common(fruit, []string{"fig", "plum", "pear"}), `["pear","fig"]`},
		"each added once":            {list.AddNew([]string{"fig"}, "plum", "fig", "plum"), `["fig","plum"]`},
		"the largest group is first": {list.Groups(fruit, initial), `[["apple","apricot"],["pear"],["fig"]]`},
		"the original is untouched":  {fruit, `["pear","apple","fig","apricot"]`},
	} {
		t.Run(name, func(t *testing.T) {
			if got, _ := json.Marshal(c.got); string(got) != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
