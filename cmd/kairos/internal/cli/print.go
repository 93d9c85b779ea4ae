package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// asJSON is embedded in the commands that print for people.
type asJSON struct {
	JSON bool `help:"Print JSON."`
}

// print prints value as JSON if that was asked for, and else calls forPeople.
func (a asJSON) print(value any, forPeople func()) {
	if a.JSON {
		printJSON(rawjson.Of(value))
	} else {
		forPeople()
	}
}

// printJSON indents on a terminal. Programs get one line.
func printJSON(value json.RawMessage) {
	var indented bytes.Buffer
	if screen.IsTerminal(os.Stdout) && json.Indent(&indented, value, "", "  ") == nil {
		value = indented.Bytes()
	}
	fmt.Printf("%s\n", value)
}

// printTable keeps each cell free of line breaks and terminal codes.
func printTable(rows [][]string) {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = safetext.Line(cell, 600)
		}
	}
	screen.PrintTable(rows)
}

func printGaps(gaps []tool.Gap) {
	for _, gap := range gaps {
		screen.Printf("%s %s. %s\n", screen.Yellow.Of("Not covered:"), safetext.Line(gap.What, 300), safetext.Line(gap.Why, 600))
	}
}

// title keeps an item's name on one line and free of terminal codes.
func title(text string) string {
	if line := safetext.Line(text, 200); line != "" {
		return line
	}
	return "(no title)"
}

// dayOf cuts the time off a result's date.
func dayOf(date string) string { return date[:min(len(date), len("Tue 2027-03-09"))] }
