package dialog

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"kairos/services/front/preview"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
)

// A page of a dialog has about the rows and columns that fit a small screen.
const pageRows, pageColumns = 40, 70

// pages hold the whole preview. Every line starts with Kairos' own words. An item's text
// follows on that same line, inside quotation marks that it cannot close.
func (c Change) pages() []string {
	shown := c.Preview
	var lines []string
	if shown.Steps == nil {
		lines = stepLines("•", shown.StepPreview)
	}
	shown.Warnings = nil
	shown.Steps = list.Drop(shown.Steps, func(s result.StepPreview) bool { return s.Preview == result.NothingToDo })
	preview.GroupWarnings(&shown)
	for _, s := range shown.Steps {
		lines = append(lines, stepLines(fmt.Sprint(s.Step, "."), s)...)
	}
	head := "The connection “" + c.Connection + "” wants to make this change"
	if len(shown.Steps) > 1 {
		head = fmt.Sprintf("The connection “%s” wants to make these %d changes", c.Connection, len(shown.Steps))
	}
	lines = append(lines, closingLines(shown, c.Rights)...)
	if c.OverLimit {
		lines = append(lines, "", fmt.Sprintf("It removes %d items, which passes the limit of %d in an hour. Allowing it holds for this list alone.", shown.Removes, change.RemovalsPerHour))
	}
	pages := paginate(lines)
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

func stepLines(mark string, s result.StepPreview) []string {
	lines := []string{mark + " " + access.Title(s.App) + ": " + safetext.WholeLine(s.Preview)}
	for _, field := range s.Changes {
		for _, piece := range preview.InPieces(withSpacingShown(field), pageRows*pageColumns/4) {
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

// closingLines say what holds for the whole plan.
func closingLines(shown result.Preview, lacking []Right) (lines []string) {
	for _, warning := range shown.Warnings {
		lines = append(lines, safetext.WholeLine(warning))
	}
	for _, left := range shown.Left {
		lines = append(lines, "This cannot be undone, and stays: "+safetext.WholeLine(left.Summary))
	}
	if shown.EstimatedSeconds > 0 {
		lines = append(lines, "It may take "+preview.Roughly(time.Duration(shown.EstimatedSeconds)*time.Second)+".")
	}
	for _, right := range lacking {
		lines = list.AddNew(lines, fmt.Sprintf("It has no right to %s in %s.", right.Action, safetext.Quote(right.Where)))
	}
	if lines == nil {
		return nil
	}
	return append([]string{""}, lines...)
}
