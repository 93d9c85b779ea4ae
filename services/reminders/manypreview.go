package reminders

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/list"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// shownChange is one of many changes, with the preview that it would have alone.
type shownChange struct {
	reminderChange
	id    string
	alone change.Intent
}

func (c shownChange) title() string {
	if c.Before != nil {
		return safetext.Quote(c.Before.Title)
	}
	return safetext.Quote(c.Want.Title)
}

func (c shownChange) list() string { return cmp.Or(c.listBefore().Path, c.listAfter().Path) }

// groupKey is the same for the reminders of a list that get the same values.
func (c shownChange) groupKey() string {
	key := c.list()
	if c.Before != nil && c.Want != nil {
		for _, field := range c.alone.Changes {
			key = rawjson.Hash(key, field.Field, field.To)
		}
	}
	return key
}

// mostNamed is the size of a group up to which its reminders are named.
const mostNamed = 50

func named(group []shownChange) string {
	if len(group) > mostNamed {
		return ""
	}
	var titles []string
	for _, c := range group {
		titles = append(titles, c.title())
	}
	return " (" + strings.Join(titles, ", ") + ")"
}

// changesByList gives the reminders of a list that get the same values together. One that differs from the others stands alone,
// and a few are each shown whole.
func changesByList(all []shownChange) (fields []change.Field) {
	const few = 5
	if len(all) <= few {
		for _, c := range all {
			for i, field := range c.alone.Changes {
				if i == 0 {
					field.Field = c.alone.Summary + ": " + field.Field
				}
				fields = append(fields, field)
			}
		}
		return fields
	}
	for _, group := range list.Groups(all, shownChange.groupKey) {
		fields = append(fields, changesOfGroup(group)...)
	}
	return fields
}

func changesOfGroup(group []shownChange) (fields []change.Field) {
	first := group[0]
	label := fmt.Sprintf("%d in %s%s", len(group), first.list(), named(group))
	if len(group) == 1 {
		label = first.title() + " in " + first.list()
	}
	if first.Want == nil || first.Before == nil {
		fields = []change.Field{{Field: label, To: "deleted"}}
		if first.Before == nil {
			fields[0].To = "back as before"
		}
		for _, c := range group {
			for _, subtask := range c.Subtasks {
				fields = append(fields, change.Field{Field: safetext.Quote(subtask.Title) + ", a subtask of " + c.title(), To: fields[0].To})
			}
		}
		return fields
	}
	for i, field := range first.alone.Changes {
		var earlier []string
		for _, c := range group {
			earlier = append(earlier, cmp.Or(c.alone.Changes[i].From, "none"))
		}
		slices.Sort(earlier)
		earlier = slices.Compact(earlier)
		// Old texts are shown, since they would be lost. Old dates are what the search has just listed.
		if isText := slices.Contains([]string{"title", "notes", "url"}, field.Field); len(earlier) > 3 && !isText {
			field.From = fmt.Sprintf("%d different values", len(earlier))
		} else if len(earlier) > 1 {
			field.From = strings.Join(earlier, " | ")
		}
		field.Field = label + ": " + field.Field
		fields = append(fields, field)
		if len(group) > 1 {
			label = fmt.Sprintf("those %d", len(group))
		}
	}
	return fields
}

// warningsOnce gives each warning with the reminders that it concerns.
func warningsOnce(all []shownChange) (warnings []string) {
	concerned := map[string][]shownChange{}
	for _, c := range all {
		for _, warning := range c.alone.Warnings {
			if concerned[warning] == nil {
				warnings = append(warnings, warning)
			}
			concerned[warning] = append(concerned[warning], c)
		}
	}
	for i, warning := range warnings {
		if group := concerned[warning]; len(group) < len(all) {
			warnings[i] = list.Count(len(group), "reminder") + named(group) + ": " + warning
		}
	}
	return warnings
}
