package filing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// filed is one message of a preview, with its line.
type filed struct {
	*store.Message
	line change.Field
}

// bySender counts the messages of each sender that get the same change. It names the odd ones out:
// those of a sender with only one or two, and the flagged ones, unless all are.
func bySender(all []filed) (lines []change.Field) {
	const leastGroup = 3
	allAreFlagged := !slices.ContainsFunc(all, func(m filed) bool { return !m.Flagged })
	var groups [][]filed
	var flagged []change.Field
	at := map[string]int{}
	for _, m := range all {
		if m.Flagged && !allAreFlagged {
			m.line.Field += ", which is flagged"
			flagged = append(flagged, m.line)
			continue
		}
		key := rawjson.Hash(strings.ToLower(senderOf(m).Address), m.line.From, m.line.To)
		if _, isKnown := at[key]; !isKnown {
			at[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], m)
	}
	slices.SortStableFunc(groups, func(a, b []filed) int { return len(b) - len(a) })
	for _, group := range groups {
		if len(group) >= leastGroup {
			line := group[0].line
			line.Field = fmt.Sprintf("%d from %s", len(group), safetext.Line(senderOf(group[0]).String(), 80))
			lines = append(lines, line)
			continue
		}
		for _, m := range group {
			lines = append(lines, m.line)
		}
	}
	return append(lines, flagged...)
}

func senderOf(m filed) message.Address { return cmp.Or(m.Header.From...) }
