package reader

import (
	"strings"
	"sync"
	"unicode"
)

var oddSpace = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ", "\ufffc", "", "\ufeff", "", "\x00", "")
})

// Tidy unifies line ends, and drops attachment placeholders and runs of empty lines.
func Tidy(text string) string {
	var tidied strings.Builder
	blank := true
	for line := range strings.Lines(oddSpace().Replace(strings.ToValidUTF8(text, "\ufffd"))) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" || !blank {
			tidied.WriteString(line + "\n")
		}
		blank = line == ""
	}
	return strings.TrimRight(tidied.String(), "\n")
}
