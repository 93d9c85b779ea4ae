package front

import (
	"fmt"
	"slices"
	"strings"

	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
)

// dialogLines is about what fits a small screen. A longer plan has one line for each step.
const dialogLines = 40

// dialogText starts every line with Kairos' own words. An item's text follows on that same
// line, inside quotation marks that it cannot close.
func dialogText(connection string, p proposal, lacking []missingRight) string {
	head := []string{"The connection “" + connection + "” wants to make this change:"}
	if len(p.steps) > 1 {
		head[0] = fmt.Sprintf("The connection “%s” wants to make these %d changes:", connection, len(p.steps))
	}
	var brief, full []string
	for _, s := range p.steps {
		if s.Answer != nil {
			continue
		}
		summary := "• " + access.Title(s.App) + ": " + safetext.Line(s.Plan.Summary, 400)
		brief = append(brief, summary)
		full = append(full, "", summary)
		var fields []string
		for _, field := range s.Plan.Changes {
			fields = append(fields, safetext.Line(field.Field, 40)+": "+fieldChange(field.From, field.To, 24))
			full = append(full, "    "+safetext.Line(field.Field, 40)+": "+fieldChange(field.From, field.To, 120))
		}
		if s.Plan.Removes == 0 {
			brief[len(brief)-1] += " (" + strings.Join(fields, "; ") + ")"
		}
		for _, warning := range s.warnings() {
			note := "    Note: " + safetext.Line(warning, 400)
			full = append(full, note)
			if !slices.Contains(brief, note) {
				brief = append(brief, note)
			}
		}
	}
	if len(full) > dialogLines && len(p.steps) > 1 {
		full = append([]string{""}, brief...)
	}
	var tail []string
	if p.left != nil {
		tail = append(tail, fmt.Sprintf("%d more steps of the plan cannot be undone, and stay.", len(p.left)))
	}
	if p.isLong() {
		tail = append(tail, "It may take "+roughly(p.takes)+".")
	}
	for _, l := range lacking {
		tail = append(tail, fmt.Sprintf("It has no right to %s in %s.", l.Action, safetext.Quote(l.where())))
	}
	slices.Sort(tail)
	if tail != nil {
		tail = append([]string{""}, slices.Compact(tail)...)
	}
	return strings.Join(slices.Concat(head, full, tail), "\n")
}

// fieldChange shows long values from just before the first place where they differ.
func fieldChange(from, to string, most int) string {
	before := []rune(from)
	after := []rune(to)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	quote := func(value []rune) string {
		switch start := max(0, same-most/3); {
		case len(value) == 0:
			return "(empty)"
		case len(value) <= most:
			return safetext.Quote(string(value))
		case start > 0:
			return fmt.Sprintf("%s (%d characters)", safetext.Quote(safetext.Line("…"+string(value[start:]), most)), len(value))
		}
		return fmt.Sprintf("%s (%d characters)", safetext.Quote(safetext.Line(string(value), most)), len(value))
	}
	if from == "" {
		return quote(after)
	}
	return quote(before) + " → " + quote(after)
}
