package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/shared/macos/clock"
)

// printKnowledge shows what each worker holds in memory, and how busy it kept its app.
func printKnowledge(states []checkup.AgentState) {
	rows := [][]string{{"APP", "OLDEST PART", "BUSY IN THE LAST HOUR", "LOADED"}}
	for _, state := range states {
		known := state.Knowledge
		if known == nil {
			continue
		}
		loaded := cmp.Or(known.Loaded, "nothing yet")
		if known.Loaded != "" && known.Loading {
			loaded += ", so far"
		}
		oldest := ""
		if known.Loaded != "" {
			oldest = age(known.AsOf)
		}
		rows = append(rows, []string{strings.TrimPrefix(state.Agent, "kairos."), oldest, fmt.Sprint(known.BusySeconds, " s"), loaded})
	}
	if len(rows) > 1 {
		fmt.Println()
		printTable(rows)
	}
}

func age(since time.Time) string {
	elapsed := max(clock.Now().Sub(since), 0)
	switch {
	case since.IsZero():
		return ""
	case elapsed < 2*time.Minute:
		return fmt.Sprintf("%.0f s", elapsed.Seconds())
	case elapsed < 2*time.Hour:
		return fmt.Sprintf("%.0f min", elapsed.Minutes())
	}
	return fmt.Sprintf("%.0f h", elapsed.Hours())
}
