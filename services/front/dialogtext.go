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
	steps := slices.DeleteFunc(slices.Clone(p.steps), func(s step) bool { return s.ReadyResult != nil })
	head := "The connection “" + connection + "” wants to make this change:"
	if len(steps) > 1 {
		head = fmt.Sprintf("The connection “%s” wants to make these %d changes:", connection, len(steps))
	}
	body := fullLines(steps)
	if len(body) > dialogLines && len(steps) > 1 {
		body = briefLines(steps)
	}
	return strings.Join(slices.Concat([]string{head}, body, closingLines(p, lacking)), "\n")
}

func summaryLine(s step) string {
	return "• " + access.Title(s.App) + ": " + safetext.Line(s.Plan.Summary, 400)
}

func warningLine(warning string) string { return "    Note: " + safetext.Line(warning, 400) }

// fullLines gives each field and each warning a line.
func fullLines(steps []step) (lines []string) {
	for _, s := range steps {
		lines = append(lines, "", summaryLine(s))
		for _, field := range s.Plan.Changes {
			lines = append(lines, "    "+safetext.Line(field.Field, 40)+": "+fieldChange(field.From, field.To, 120))
		}
		for _, warning := range s.warnings() {
			lines = append(lines, warningLine(warning))
		}
	}
	return lines
}

// briefLines gives each step one line, and each warning once.
func briefLines(steps []step) []string {
	lines := []string{""}
	for _, s := range steps {
		var fields []string
		for _, field := range s.Plan.Changes {
			fields = append(fields, safetext.Line(field.Field, 40)+": "+fieldChange(field.From, field.To, 24))
		}
		line := summaryLine(s)
		if s.Plan.Removes == 0 && fields != nil {
			line += " (" + strings.Join(fields, "; ") + ")"
		}
		lines = append(lines, line)
		for _, warning := range s.warnings() {
			if !slices.Contains(lines, warningLine(warning)) {
				lines = append(lines, warningLine(warning))
			}
		}
	}
	return lines
}

// closingLines say what holds for the whole proposal.
func closingLines(p proposal, lacking []missingRight) (lines []string) {
	if p.notUndoable != nil {
		lines = append(lines, fmt.Sprintf("%d more steps of the plan cannot be undone, and stay.", len(p.notUndoable)))
	}
	if p.isLong() {
		lines = append(lines, "It may take "+roughly(p.estimate)+".")
	}
	for _, right := range lacking {
		lines = append(lines, fmt.Sprintf("It has no right to %s in %s.", right.Action, safetext.Quote(right.where())))
	}
	if lines == nil {
		return nil
	}
	slices.Sort(lines)
	return append([]string{""}, slices.Compact(lines)...)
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
