package front

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kairos/shared/access"
	"kairos/shared/plain"
)

// dialogLines is about what fits a small screen. A longer plan shows each step without its fields.
const dialogLines = 40

// dialogText starts every line with Kairos' own words. An item's text follows on that same
// line, inside quotation marks that it cannot close.
func dialogText(connection string, p proposal, lacking []lack) string {
	head := []string{"The connection “" + connection + "” wants to make this change:"}
	if len(p.steps) > 1 {
		head[0] = fmt.Sprintf("The connection “%s” wants to make these %d changes:", connection, len(p.steps))
	}
	var brief, full []string
	for _, s := range p.steps {
		if s.answer != nil {
			continue
		}
		summary := "• " + access.Title(s.App) + ": " + plain.Line(s.Plan.Summary, 400)
		brief, full = append(brief, summary), append(full, "", summary)
		for _, field := range s.Plan.Changes {
			full = append(full, "    "+plain.Line(field.Field, 40)+": "+fieldChange(field.From, field.To))
		}
		for _, warning := range s.warnings() {
			full = append(full, "    Note: "+plain.Line(warning, 400))
		}
	}
	if len(full) > dialogLines && len(brief) > 1 {
		full = slices.Concat([]string{""}, brief, []string{"", "The fields of so many changes do not fit here. Deny, and ask for fewer at a time, to see them."})
	}
	var tail []string
	if p.left != nil {
		tail = append(tail, fmt.Sprintf("%d more steps of the plan cannot be undone, and stay.", len(p.left)))
	}
	for _, l := range lacking {
		tail = append(tail, fmt.Sprintf("It has no right to %s in %s.", l.Action, plain.Quote(l.where())))
	}
	slices.Sort(tail)
	if tail != nil {
		tail = append([]string{""}, slices.Compact(tail)...)
	}
	return strings.Join(slices.Concat(head, full, tail), "\n")
}

func fieldChange(from, to string) string {
	quote := func(value string) string {
		if value == "" {
			return "(empty)"
		}
		if length := utf8.RuneCountInString(value); length > 120 {
			return fmt.Sprintf("%s (%d characters)", plain.Quote(value), length)
		}
		return plain.Quote(value)
	}
	if from == "" {
		return quote(to)
	}
	return quote(from) + " → " + quote(to)
}
