package selftest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/program"
	"kairos/shared/version"
)

// Status is how a check came out.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Finding is the outcome of one check.
type Finding struct {
	App          string `json:"app"`
	Check        string `json:"check"`
	Status       Status `json:"status"`
	Detail       string `json:"detail,omitempty"`
	Milliseconds int64  `json:"ms"`
}

// Line is the finding as a row of a table, with its line end. Width 0 does not wrap it.
func (f Finding) Line(width int) string {
	figures := fmt.Sprintf("%-7s %-9s %6d ms", f.Status, f.App, f.Milliseconds)
	words := strings.TrimSuffix(f.Check+": "+f.Detail, ": ")
	return screen.Table([][]string{{figures, words}}, width)
}

// Report holds nothing from the user's own items, accounts or folders.
type Report struct {
	OK       bool         `json:"ok"`
	System   string       `json:"system"`
	Findings []Finding    `json:"findings"`
	Scripts  []osa.Timing `json:"scripts"`
	// Left lists what the user has to remove by hand.
	Left      []string  `json:"left"`
	Behaviour Behaviour `json:"behaviour"`

	progress func(Finding)
}

func newReport(ctx context.Context, progress func(Finding)) *Report {
	macOS, _, _ := checkup.MacOS(ctx)
	system := fmt.Sprintf("Kairos %s on macOS %s, %s", version.Number, macOS, runtime.GOARCH)
	if program.Simulated {
		system += " (simulated)"
	}
	return &Report{OK: true, System: system, Left: []string{}, Behaviour: newBehaviour(), progress: progress}
}

func (r *Report) add(finding Finding) {
	r.Findings = append(r.Findings, finding)
	r.OK = r.OK && finding.Status != Failed
	r.progress(finding)
}

func (r *Report) last() Finding { return r.Findings[len(r.Findings)-1] }

func (r *Report) leave(what string) {
	if !slices.Contains(r.Left, what) {
		r.Left = append(r.Left, what)
	}
}

// since gives the scripts that ran between two readings, with only that time's runs and errors.
func since(before, after []osa.Timing) (ran []osa.Timing) {
	for _, timing := range after {
		if at := slices.IndexFunc(before, func(b osa.Timing) bool { return b.Script == timing.Script }); at >= 0 && before[at].Runs <= timing.Runs {
			timing.Runs = timing.Runs - before[at].Runs
			timing.TotalMS = timing.TotalMS - before[at].TotalMS
			timing.Errors -= before[at].Errors
		}
		if timing.Errors <= 0 {
			timing.Errors = 0
			timing.LastError = ""
		}
		if timing.Runs > 0 {
			ran = append(ran, timing)
		}
	}
	return ran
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
	text.WriteString(r.Behaviour.text(width))
	count := map[Status]int{}
	for _, finding := range r.Findings {
		count[finding.Status]++
	}
	fmt.Fprintf(&text, "\nChecks: %d passed; %d failed; %d skipped.\n", count[Passed], count[Failed], count[Skipped])
	return text.String()
}

// String is the report for a bug report.
func (r *Report) String() string {
	text := r.System + "\n\n"
	for _, finding := range r.Findings {
		text += finding.Line(0)
	}
	return text + r.Ending(0)
}
