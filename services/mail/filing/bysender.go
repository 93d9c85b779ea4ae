package filing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/list"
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
	var others []filed
	var flagged []change.Field
	for _, m := range all {
		if m.Flagged && !allAreFlagged {
			m.line.Field += ", which is flagged"
			flagged = append(flagged, m.line)
			continue
		}
		others = append(others, m)
	}
	keyOf := func(m filed) string {
		return rawjson.Hash(strings.ToLower(senderOf(m).Address), m.line.From, m.line.To)
	}
	for _, group := range list.Groups(others, keyOf) {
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
