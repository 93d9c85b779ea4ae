package screen_test

import (
	"testing"

	"kairos/cmd/kairos/internal/screen"
)

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		name, text string
		width      int
		want       string
	}{
		{"at spaces", "one two three four\n", 9, "one two\nthree\nfour\n"},
		{"not into a pipe", "one two three four", 0, "one two three four"},
		{"under a bullet's text", "  - one two three", 12, "  - one two\n    three"},
		{"a command stays whole", "Now run `kairos health` again", 18, "Now run\n`kairos health`\nagain"},
		{"a path stays whole", "In ~/Application Support/x now", 24, "In\n~/Application Support/x\nnow"},
		{"wide letters count twice", "会議 会議 会議", 10, "会議 会議\n会議"},
		{"colour counts nothing", "\x1b[1mone\x1b[0m two", 7, "\x1b[1mone\x1b[0m two"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := screen.Wrap(c.text, c.width); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTable(t *testing.T) {
	rows := [][]string{{"é", "aaaaaaaaaa bbbbbbbbbb cccccccccc"}, {"会議", "d"}}
	for name, c := range map[string]struct {
		width int
		want  string
	}{
		"the last column wraps":      {35, "é     aaaaaaaaaa bbbbbbbbbb\n      cccccccccc\n会議  d\n"},
		"a narrow one goes under it": {30, "é\n      aaaaaaaaaa bbbbbbbbbb\n      cccccccccc\n会議  d\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := screen.Table(rows, c.width); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
