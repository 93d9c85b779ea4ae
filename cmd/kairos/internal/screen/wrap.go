package screen

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

func columnsOf(text string) int { return displaywidth.Options{ControlSequences: true}.String(text) }

// Wrap breaks each line that is too long, and indents the rest of it as its start is. Width 0 breaks nothing.
func Wrap(text string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if width == 0 || columnsOf(line) <= width {
			continue
		}
		body := strings.TrimLeft(line, " ")
		for _, bullet := range []string{"- ", "→ "} {
			body = strings.TrimPrefix(body, bullet)
		}
		margin := strings.TrimSuffix(line, body)
		indent := columnsOf(margin)
		lines[i] = margin + strings.Join(fill(body, width-indent), "\n"+strings.Repeat(" ", indent))
	}
	return strings.Join(lines, "\n")
}

// fill breaks at spaces. A word that is longer than a line, such as a path, stays whole for copying.
func fill(text string, width int) []string {
	var lines []string
	for _, word := range wordsOf(text, width) {
		last := len(lines) - 1
		if last >= 0 && columnsOf(lines[last])+1+columnsOf(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// wordsOf takes a `command` for one word if it fits a line, and so the one path with a space in it.
func wordsOf(text string, width int) []string {
	var words []string
	rest := strings.Split(text, " ")
	for len(rest) > 0 {
		length := 1
		for length < len(rest) && goesOn(strings.Join(rest[:length], " ")) {
			length++
		}
		if columnsOf(strings.Join(rest[:length], " ")) > width {
			length = 1
		}
		words = append(words, strings.Join(rest[:length], " "))
		rest = rest[length:]
	}
	return words
}

func goesOn(start string) bool {
	return strings.Count(start, "`")%2 == 1 || strings.HasSuffix(start, "/Application")
}

// Table sets rows in columns. The last cell of a row wraps in its column, or goes under the row
// where that column is too narrow.
func Table(rows [][]string, width int) string {
	const gap, narrowest, under = 2, 28, 6
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], columnsOf(cell))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		var line string
		for i, cell := range row[:len(row)-1] {
			line += cell + strings.Repeat(" ", widths[i]+gap-columnsOf(cell))
		}
		last := row[len(row)-1]
		indent := columnsOf(line)
		if width > 0 && indent+columnsOf(last) > width {
			if width-indent < narrowest {
				indent = under
				line = strings.TrimRight(line, " ") + "\n" + strings.Repeat(" ", indent)
			}
			last = strings.Join(fill(last, width-indent), "\n"+strings.Repeat(" ", indent))
		}
		table.WriteString(strings.TrimRight(line+last, " \n") + "\n")
	}
	return table.String()
}
