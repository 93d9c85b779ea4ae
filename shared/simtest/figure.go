package simtest

import (
	"fmt"
	"testing"
	"time"
)

// FigureMark starts the log lines from which `make bench` builds its table.
const FigureMark = "figure: "

// Figure logs a row of that table.
func Figure(tb testing.TB, what, target, format string, values ...any) {
	tb.Helper()
	tb.Logf(FigureMark+"%s\t%s\t%s", what, fmt.Sprintf(format, values...), target)
}

// Within fails the test if work takes more simulated time than most, and logs the figure.
func (m *Mac) Within(what string, most time.Duration, work func()) Stats {
	m.Helper()
	cost := m.Cost(work)
	took := time.Duration(cost.SimulatedMS) * time.Millisecond
	Figure(m, what, most.String(), "%.2f s simulated; %d scripts, %d Apple Events", took.Seconds(), cost.Processes, cost.AppleEvents)
	if took > most {
		m.Errorf("%s takes %s, more than %s", what, took, most)
	}
	return cost
}

// LoopMS is the time of one round of a benchmark whose loop has ended.
func LoopMS(b *testing.B) float64 { return b.Elapsed().Seconds() * 1000 / float64(b.N) }
