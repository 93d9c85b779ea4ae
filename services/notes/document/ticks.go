package document

import (
	"slices"
	"strings"

	"kairos/shared/text/lazy"
)

// NeedsTicks reports whether the document may hold checklist items that it does not show.
func (d Document) NeedsTicks() bool {
	return slices.ContainsFunc(d, func(line Line) bool { return line.Guessed })
}

// Ticks spells the checklist items in order: x for ticked, o for open.
func (d Document) Ticks() string {
	var ticks strings.Builder
	for _, line := range d {
		switch line.Kind {
		case Open:
			ticks.WriteByte('o')
		case Ticked:
			ticks.WriteByte('x')
		default:
		}
	}
	return ticks.String()
}

var bodyItem = lazy.Regexp(`(?m)^\t([◦✓⁃•]|\d+\.)(?:\t(.*))?$`)

func kindOfMarker(marker string) Kind {
	switch marker {
	case "◦":
		return Open
	case "✓":
		return Ticked
	case "⁃":
		return Dash
	case "•":
		return Bullet
	}
	return Numbered
}

// WithTicks takes the kind of each list item from the text that Shortcuts gives as the note's
// Body. It returns false, and d as it is, when the items differ in number or text.
func (d Document) WithTicks(body string) (Document, bool) {
	items := bodyItem().FindAllStringSubmatch(body, -1)
	ticked := slices.Clone(d)
	for i, line := range ticked {
		if !line.Kind.IsItem() {
			continue
		}
		// Shortcuts may end the line at a break within the item.
		firstLine, _, _ := strings.Cut(line.Spans.String(), innerBreak)
		if len(items) == 0 || !slices.Contains([]string{gist(line.Spans.String()), gist(firstLine)}, gist(items[0][2])) {
			return d, false
		}
		ticked[i].Kind = kindOfMarker(items[0][1])
		ticked[i].Guessed = false
		items = items[1:]
	}
	if len(items) > 0 {
		return d, false
	}
	return ticked, true
}
