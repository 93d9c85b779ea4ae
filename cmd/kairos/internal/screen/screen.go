// Package screen prints for people. On a terminal it wraps and colours; into a pipe or a file it
// does neither, so that a line stays a line for grep.
package screen

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// widest keeps sentences readable in a very wide window.
const widest = 110

// IsTerminal reports whether a person sees what is written to the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Width is the columns to wrap at, or 0 for no wrapping.
func Width(file *os.File) int {
	columns, _, err := term.GetSize(int(file.Fd()))
	switch {
	case err != nil:
		return 0
	case columns == 0:
		return 80
	}
	return min(columns, widest)
}

// Printf is fmt.Printf with wrapping.
func Printf(format string, args ...any) { Fprintf(os.Stdout, format, args...) }

// Println is fmt.Println with wrapping.
func Println(args ...any) { Printf("%s", fmt.Sprintln(args...)) }

// Fprintf is fmt.Fprintf with wrapping.
func Fprintf(file *os.File, format string, args ...any) {
	fmt.Fprint(file, Wrap(fmt.Sprintf(format, args...), Width(file)))
}

// PrintTable prints rows in columns.
func PrintTable(rows [][]string) { fmt.Print(Table(rows, Width(os.Stdout))) }

// Addressed turns a fix that was written for a model to the person who reads it.
func Addressed(fix string) string { return strings.Replace(fix, "The user can ", "You can ", 1) }

// Style is a way to set text off on standard output. It never carries meaning alone.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Of is the text in this style, unless colour is unwanted.
func (s Style) Of(text string) string {
	isUnwanted := os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
	if text == "" || isUnwanted || !IsTerminal(os.Stdout) {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
