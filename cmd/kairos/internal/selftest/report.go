package selftest

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/program"
	"kairos/shared/version"
	"kairos/shared/worker/probe"
)

// Line is the finding as a row of a table, with its line end. Width 0 does not wrap it.
func Line(f probe.Finding, width int) string {
	figures := fmt.Sprintf("%-7s %-9s %6d ms", f.Status, f.App, f.Milliseconds)
	words := strings.TrimSuffix(f.Check+": "+f.Detail, ": ")
	return screen.Table([][]string{{figures, words}}, width)
}

// Report is the log with what it ran on.
type Report struct {
	probe.Log
	System  string       `json:"system"`
	Scripts []osa.Timing `json:"scripts"`
}

func newReport(ctx context.Context, progress func(probe.Finding)) *Report {
	macOS, _, _ := checkup.MacOS(ctx)
	system := fmt.Sprintf("Kairos %s on macOS %s, %s", version.Number, macOS, runtime.GOARCH)
	if program.Simulated {
		system += " (simulated)"
	}
	behaviour := probe.Behaviour{Switches: map[string]string{}, Prices: map[string]float64{}, NotTried: map[string]string{}}
	return &Report{System: system, Log: probe.Log{OK: true, Left: []string{}, Behaviour: behaviour, Progress: progress}}
}

func (r *Report) addTimings(app string, timings []osa.Timing) {
	for _, timing := range timings {
		timing.Script = app + " " + timing.Script
		r.Scripts = append(r.Scripts, timing)
	}
}

// Ending is what follows the findings, with its tables wrapped at width.
func (r *Report) Ending(width int) string {
	var text strings.Builder
	text.WriteString("\nScripts (runs, mean time):\n")
	for _, timing := range r.Scripts {
		fmt.Fprintf(&text, "  %-32s %4d %6d ms\n", timing.Script, timing.Runs, timing.TotalMS/int64(timing.Runs))
		if timing.Errors > 0 {
			fmt.Fprintf(&text, "    errors: %d; the last: %s\n", timing.Errors, timing.LastError)
		}
	}
	if len(r.Left) > 0 {
		text.WriteString("\nLeft for you to remove:\n  " + strings.Join(r.Left, "\n  ") + "\n")
	}
	text.WriteString(behaviourText(r.Behaviour, width))
	count := map[probe.Status]int{}
	for _, finding := range r.Findings {
		count[finding.Status]++
	}
	fmt.Fprintf(&text, "\nChecks: %d passed; %d failed; %d skipped.\n", count[probe.Passed], count[probe.Failed], count[probe.Skipped])
	return text.String()
}

// String is the report for a bug report.
func (r *Report) String() string {
	text := r.System + "\n\n"
	for _, finding := range r.Findings {
		text += Line(finding, 0)
	}
	return text + r.Ending(0)
}

func behaviourText(b probe.Behaviour, width int) string {
	var text strings.Builder
	text.WriteString("\nHow this Mac behaves (for `kairos-sim set DIR SWITCH VALUE`):\n")
	for _, name := range slices.Sorted(maps.Keys(b.Switches)) {
		fmt.Fprintf(&text, "  %-28s %s\n", name, b.Switches[name])
	}
	text.WriteString("\nIts prices (a column needs 200 items to be measured):\n")
	for _, what := range slices.Sorted(maps.Keys(b.Prices)) {
		fmt.Fprintf(&text, "  %-40s %7.2f ms\n", what, b.Prices[what])
	}
	text.WriteString("\nNot tried:\n")
	for _, name := range slices.Sorted(maps.Keys(b.NotTried)) {
		text.WriteString(screen.Table([][]string{{fmt.Sprintf("  %-27s", name), b.NotTried[name]}}, width))
	}
	return text.String()
}
