package notes

import (
	"fmt"
	"slices"
	"strings"

	"kairos/shared/api/change"
)

// diff shows the lines that differ, as one change for each stretch of them.
func diff(from, to string) (changes []change.Field) {
	const mostChanges = 5
	old, fresh := strings.Split(from, "\n"), strings.Split(to, "\n")
	for len(old) > 0 && len(fresh) > 0 && old[len(old)-1] == fresh[len(fresh)-1] {
		old = old[:len(old)-1]
		fresh = fresh[:len(fresh)-1]
	}
	for line := 1; len(old)+len(fresh) > 0; {
		if len(old) > 0 && len(fresh) > 0 && old[0] == fresh[0] {
			old = old[1:]
			fresh = fresh[1:]
			line = line + 1
			continue
		}
		gone, added := len(old), len(fresh)
		if len(changes) < mostChanges-1 {
			gone, added = nextCommon(old, fresh)
		}
		changes = append(changes, change.Field{
			Field: fmt.Sprintf("line %d", line), From: shownLines(old[:gone]), To: shownLines(fresh[:added]),
		})
		old = old[gone:]
		fresh = fresh[added:]
		line = line + gone
	}
	return changes
}

// shownLines tells one empty line from none.
func shownLines(lines []string) string {
	if len(lines) == 1 && lines[0] == "" {
		return "\n"
	}
	return strings.Join(lines, "\n")
}

// nextCommon finds the first line with text that both have nearby, or else their ends.
func nextCommon(old, fresh []string) (inOld, inFresh int) {
	const nearby = 500
	for i, line := range old[:min(len(old), nearby)] {
		if j := slices.Index(fresh[:min(len(fresh), nearby)], line); j >= 0 && line != "" {
			return i, j
		}
	}
	return len(old), len(fresh)
}
