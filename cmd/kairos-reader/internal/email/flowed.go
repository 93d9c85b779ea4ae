package email

import "strings"

// unflow joins the lines that a sender wrapped and marked with a space at the end (RFC 3676).
// With deletesSpace, that space is no part of the text.
func unflow(text string, deletesSpace bool) string {
	var out strings.Builder
	continues := false
	lastDepth := 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		words := strings.TrimLeft(line, ">")
		depth := len(line) - len(words)
		words = strings.TrimPrefix(words, " ")
		isSignatureMark := words == "-- "
		if !continues || depth != lastDepth || isSignatureMark {
			out.WriteByte('\n')
			if depth > 0 {
				out.WriteString(line[:depth] + " ")
			}
		}
		continues = strings.HasSuffix(words, " ") && strings.TrimSpace(words) != "" && !isSignatureMark
		if continues && deletesSpace {
			words = words[:len(words)-1]
		}
		out.WriteString(words)
		lastDepth = depth
	}
	return out.String()
}
