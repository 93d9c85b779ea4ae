package front

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
)

// A page of a dialog has about the rows and columns that fit a small screen.
const pageRows, pageColumns = 40, 70

// dialogPages holds the whole preview. Every line starts with Kairos' own words. An item's text
// follows on that same line, inside quotation marks that it cannot close.
func dialogPages(connection string, p proposal, lacking []missingRight) []string {
	shown := p.preview()
	shown.Warnings = nil
	groupWarnings(&shown)
	var lines []string
	changes := 0
	for i, s := range p.steps {
		if s.ReadyResult != nil {
			continue
		}
		changes++
		if p.isSingleWrite() {
			lines = stepLines("•", s.App, s.preview())
		} else {
			lines = append(lines, stepLines(fmt.Sprint(shown.Steps[i].Step, "."), s.App, shown.Steps[i])...)
		}
	}
	head := "The connection “" + connection + "” wants to make this change"
	if changes > 1 {
		head = fmt.Sprintf("The connection “%s” wants to make these %d changes", connection, changes)
	}
	pages := paginate(append(lines, closingLines(p, shown.Warnings, lacking)...))
	for i, page := range pages {
		if len(pages) > 1 {
			pages[i] = fmt.Sprintf("%s (page %d of %d):\n%s", head, i+1, len(pages), page)
		} else {
			pages[i] = head + ":\n" + page
		}
	}
	return pages
}

func paginate(lines []string) (pages []string) {
	free := 0
	for _, line := range lines {
		rows := 1 + utf8.RuneCountInString(line)/pageColumns
		if rows > free {
			pages = append(pages, "")
			free = pageRows
		}
		free -= rows
		pages[len(pages)-1] += "\n" + line
	}
	return pages
}

func stepLines(mark, app string, s result.StepPreview) []string {
	lines := []string{mark + " " + access.Title(app) + ": " + safetext.WholeLine(s.Preview)}
	for _, field := range s.Changes {
		for _, piece := range inPieces(withSpacingShown(field), pageRows*pageColumns/4) {
			lines = append(lines, "    "+fieldLine(piece))
		}
	}
	for _, warning := range s.Warnings {
		lines = append(lines, "    Note: "+safetext.WholeLine(warning))
	}
	return lines
}

// withSpacingShown marks the spaces and line breaks of values that differ in nothing else, since a line would hide that.
func withSpacingShown(field change.Field) change.Field {
	if safetext.WholeLine(field.From) == safetext.WholeLine(field.To) {
		marks := strings.NewReplacer(" ", "␣", "\n", "↵", "\t", "⇥", "\u00a0", "⍽")
		field.From, field.To = marks.Replace(field.From), marks.Replace(field.To)
	}
	return field
}

func fieldLine(field change.Field) string {
	line := safetext.WholeLine(field.Label()) + ": "
	switch {
	case field.From == "":
		return line + safetext.WholeQuote(field.To)
	case field.To == "":
		return line + safetext.WholeQuote(field.From) + " is removed"
	}
	return line + safetext.WholeQuote(field.From) + " → " + safetext.WholeQuote(field.To)
}

// closingLines say what holds for the whole proposal.
func closingLines(p proposal, warnings []string, lacking []missingRight) (lines []string) {
	for _, warning := range warnings {
		lines = append(lines, safetext.WholeLine(warning))
	}
	for _, left := range p.notUndoable {
		lines = append(lines, "This cannot be undone, and stays: "+safetext.WholeLine(left.Summary))
	}
	if p.isLong() {
		lines = append(lines, "It may take "+roughly(p.estimate)+".")
	}
	for _, right := range lacking {
		if line := fmt.Sprintf("It has no right to %s in %s.", right.Action, safetext.Quote(right.where())); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return nil
	}
	return append([]string{""}, lines...)
}
