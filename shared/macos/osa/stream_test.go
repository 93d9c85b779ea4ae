//go:build !darwin || sim

package osa_test

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

func TestAStream(t *testing.T) {
	const two = `echo 'kairos-part:"a"'; echo 'kairos-part:"b"'; `
	for _, c := range []struct {
		name, shell, parts string
		code               fault.Code
	}{
		{"gives its parts in order", two + `echo 'kairos-answer:{}'`, "ab", ""},
		{"ignores what else is printed", `printf 'notice\n\n'; ` + two + `printf 'notice\nkairos-answer:{}\nnotice'`, "ab", ""},
		{"has no limit on a part", `printf 'kairos-part:"%200000s"\nkairos-answer:{}\n' a`, strings.Repeat(" ", 199_999) + "a", ""},
		{"keeps what came before an error", two + throws("-1712", ""), "ab", fault.Timeout},
		{"drops half a part", two + `printf 'kairos-part:"c'; kill -KILL $$`, "ab", fault.Internal},
		{"ends at a part of another type", `echo 'kairos-part:1'; ` + two + `echo 'kairos-answer:{}'`, "", fault.Internal},
		{"fails without an answer", two, "ab", fault.Internal},
	} {
		t.Run(c.name, func(t *testing.T) {
			var parts string
			stream := osa.ReadInParts[struct{}, string]("texts")
			err := stream.Run(fakeOsascript(t, c.shell), osa.NewApp("Notes", "com.apple.Notes"), struct{}{}, func(part string) { parts += part })
			if parts != c.parts || (err == nil) != (c.code == "") || (err != nil && !fault.Is(err, c.code)) {
				t.Errorf("got %.20q and %v", parts, err)
			}
		})
	}
}
