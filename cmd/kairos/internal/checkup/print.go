package checkup

import (
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/api/health"
	"kairos/shared/list"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// PrintTrouble shows the problems and the warnings, and then the summary.
func PrintTrouble(r health.Report) {
	printChecks(trouble(r))
	screen.Println(safetext.Line(r.Summary, 2000))
}

// Print shows the summary, what needs attention, and the apps. Of Kairos' own checks that
// found nothing it gives only the number, unless all is set.
func Print(r health.Report, all bool) {
	screen.Println(screen.Bold.Of(safetext.Line(r.Summary, 2000)))
	shown := trouble(r)
	var own []health.Check
	for _, check := range r.Checks {
		switch {
		case check.Status == health.Problem || check.Status == health.Warning:
		case check.App != tool.Own || check.Check == remoteCheck:
			shown = append(shown, check)
		default:
			own = append(own, check)
		}
	}
	screen.Println()
	if all {
		printChecks(append(shown, own...))
		return
	}
	printChecks(shown)
	screen.Printf("`kairos health --all` lists %d more checks, of Kairos itself.\n", len(own))
}

func trouble(r health.Report) []health.Check {
	return slices.Concat(withStatus(r.Checks, health.Problem), withStatus(r.Checks, health.Warning))
}

func withStatus(checks []health.Check, status health.Status) []health.Check {
	return list.Keep(checks, func(c health.Check) bool { return c.Status == status })
}

func printChecks(checks []health.Check) {
	styles := map[health.Status]screen.Style{health.OK: screen.Green, health.Warning: screen.Yellow, health.Problem: screen.Red, health.Skipped: screen.Faint}
	var rows [][]string
	for _, check := range checks {
		name := strings.TrimPrefix(check.App+" "+check.Check, tool.Own+" ")
		rows = append(rows, []string{styles[check.Status].Of(string(check.Status)), name, safetext.Line(check.Detail, 2000)})
		if check.Fix != "" {
			rows = append(rows, []string{"", "", "→ " + safetext.Line(screen.Addressed(check.Fix), 2000)})
		}
	}
	screen.PrintTable(rows)
}
