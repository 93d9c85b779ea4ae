package email

import (
	"bytes"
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

// nestsTooDeeply follows the boundaries in one pass. Parsing reads each byte once for every
// level around it.
func nestsTooDeeply(source []byte) bool {
	declared := map[string]bool{}
	var open []string
	for line := range bytes.Lines(source) {
		if bytes.Contains(line, []byte("oundary")) || bytes.Contains(line, []byte("OUNDARY")) {
			for _, match := range boundaryParameter().FindAllSubmatch(line, -1) {
				declared[string(match[1])+string(match[2])] = true
			}
		}
		if !bytes.HasPrefix(line, []byte("--")) {
			continue
		}
		if open = afterBoundary(open, declared, string(bytes.TrimSpace(line[2:]))); len(open) > deepestNesting {
			return true
		}
	}
	return false
}

// afterBoundary gives the boundaries that are open after a line. An outer one ends those inside it.
func afterBoundary(open []string, declared map[string]bool, line string) []string {
	for level, boundary := range open {
		if rest, found := strings.CutPrefix(line, boundary); found && rest == "" {
			return open[:level+1]
		} else if found && rest == "--" {
			return open[:level]
		}
	}
	if declared[line] {
		return append(open, line)
	}
	return open
}
