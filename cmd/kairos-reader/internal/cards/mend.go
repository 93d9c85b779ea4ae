package cards

import (
	"strings"

	"kairos/shared/text/lazy"
)

var (
	property  = lazy.Regexp(`^([A-Z][A-Z0-9-]*)((?:;[\w-]+=(?:"[^"]*"|[^;:"])*)*):`)
	parameter = lazy.Regexp(`;([\w-]+)=((?:"[^"]*"|[^;:"])*)`)
	fold      = lazy.Regexp(`\r?\n[ \t]`)
)

// Unfolded joins folded lines. Programs fold by bytes, also inside a character.
func Unfolded(source []byte) []byte { return fold().ReplaceAll(source, nil) }

// mended rewrites what booking sites get wrong in a calendar: bare line breaks in a text, and
// quotation marks inside a parameter.
func mended(source string) string {
	var out strings.Builder
	for line := range strings.Lines(string(Unfolded([]byte(source)))) {
		line = strings.TrimRight(line, "\r\n")
		head := property().FindStringSubmatch(line)
		if head == nil {
			if line != "" {
				out.WriteString(`\n` + line)
			}
			continue
		}
		out.WriteString("\n" + head[1])
		for _, match := range parameter().FindAllStringSubmatch(head[2], -1) {
			out.WriteString(";" + match[1] + `="` + strings.ReplaceAll(match[2], `"`, "") + `"`)
		}
		out.WriteString(":" + line[len(head[0]):])
	}
	return out.String()
}
