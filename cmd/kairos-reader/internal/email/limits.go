package email

import (
	"bytes"
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

// Real mail stays far below these: a long chain of forwards nests about 20 deep, and a digest
// has some hundred parts.
const (
	mostParts      = 2000
	deepestNesting = 50
	// deepestShown counts the messages inside messages whose text is shown.
	deepestShown = 5
)

var boundaryParameter = lazy.Regexp(`(?i)boundary\s*=\s*(?:"([^"\r\n]+)"|([^\s;"]+))`)

// withinLimits follows the boundaries in one pass, and refuses a source that nests too deeply:
// parsing reads each byte once for every level around it. It also closes the multiparts that
// their sender left open, since enmime's time multiplies with each of those.
func withinLimits(source []byte) (closed []byte, ok bool) {
	closed = make([]byte, 0, len(source))
	declared := map[string]bool{}
	var open []string
	for line := range bytes.Lines(source) {
		if bytes.Contains(line, []byte("oundary")) || bytes.Contains(line, []byte("OUNDARY")) {
			for _, match := range boundaryParameter().FindAllSubmatch(line, -1) {
				declared[string(match[1])+string(match[2])] = true
			}
		}
		if bytes.HasPrefix(line, []byte("--")) {
			var abandoned []string
			open, abandoned = afterBoundary(open, declared, string(bytes.TrimSpace(line[2:])))
			closed = append(closed, closings(abandoned)...)
		}
		if len(open) > deepestNesting {
			return nil, false
		}
		closed = append(closed, line...)
	}
	return append(closed, closings(open)...), true
}

// closings leaves a few open multiparts alone, as a message that is still arriving has them.
func closings(open []string) (lines string) {
	const harmless = 3
	if len(open) <= harmless {
		return ""
	}
	for _, boundary := range slices.Backward(open) {
		lines += "\n--" + boundary + "--\n"
	}
	return lines
}

// afterBoundary gives the boundaries that are open after a line. An outer one ends those inside it.
func afterBoundary(open []string, declared map[string]bool, line string) (stillOpen, abandoned []string) {
	for level, boundary := range open {
		if rest, found := strings.CutPrefix(line, boundary); found && rest == "" {
			return open[:level+1], open[level+1:]
		} else if found && rest == "--" {
			return open[:level], open[level+1:]
		}
	}
	if declared[line] {
		return append(open, line), nil
	}
	return open, nil
}
