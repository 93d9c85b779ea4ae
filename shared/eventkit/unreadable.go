package eventkit

import (
	"maps"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/tool"
)

// Unreadable names the parts of an item that JXA's Objective-C bridge failed to read.
type Unreadable []string

// wholeItem is the part that stands for an item of which only its calendar is known.
const wholeItem = "item"

// IsWholeItem reports that the item cannot be shown at all.
func (u Unreadable) IsWholeItem() bool { return slices.Contains(u, wholeItem) }

// Refusal is the error, or nil, for a change: what was not read could be neither checked nor restored.
func (u Unreadable) Refusal() error {
	if len(u) == 0 {
		return nil
	}
	return fault.New(fault.Unsupported, "macOS failed to hand over this item's %s, so Kairos does not change it.", fault.Term(strings.Join(u, " and ")))
}

// UnreadableCounts counts items by the part that could not be read.
type UnreadableCounts map[string]int

// Add counts one item.
func (c UnreadableCounts) Add(u Unreadable) {
	for _, part := range u {
		c[part]++
	}
}

// Gaps are for a result's incomplete. noun is "event" or "reminder".
func (c UnreadableCounts) Gaps(noun string) (gaps []tool.Gap) {
	for _, part := range slices.Sorted(maps.Keys(c)) {
		what := list.Count(c[part], noun)
		if part != wholeItem {
			what = "the " + part + " of " + what
		}
		gaps = append(gaps, tool.Gap{What: what, Why: "macOS failed to hand that over. Look in the app; `kairos selftest` may tell why."})
	}
	return gaps
}
