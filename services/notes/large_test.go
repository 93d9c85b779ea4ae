package notes_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"kairos/shared/simtest"
)

var large = simtest.Setup{Apps: "notes", Generate: "large"}

func TestLargeWorldSearch(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, large)
	claude := mac.Client()
	search := func(what, query string, total int, most time.Duration) simtest.Stats {
		cost := mac.Cost(func() { claude.Call("notes_search", args{"query": query}).Want("total", total, "incomplete", "") })
		t.Logf("%s: %d ms simulated, %d processes, %d Apple Events", what, cost.SimulatedMS, cost.Processes, cost.AppleEvents)
		if time.Duration(cost.SimulatedMS)*time.Millisecond > most {
			t.Errorf("%s took more than %s", what, most)
		}
		return cost
	}
	search("first", "talked", 10_000, 12*time.Second)
	mac.Set("clock", "+11s")
	search("later", "04711", 1, 7*time.Second)

	var changed []string
	for i := range 5 {
		changed = append(changed, fmt.Sprintf("Notes/%05d", 40*i), "Changed\nZeppelin")
	}
	mac.Add(world("", changed...))
	mac.Set("clock", "+11s")
	search("after five changes", "zeppelin", 5, 7*time.Second)
	if cost := search("at once", "talked", 9_995, 0); cost.AppleEvents > 0 {
		t.Error("a fresh index asked Notes")
	}

	// The slowest write must still answer within a call's time.
	found := claude.Call("notes_search", args{"query": "04711"})
	edit := args{"id": found.Text("notes.0.id"), "old": "Talked to", "new": "Wrote to"}
	confirmed := simtest.Confirmed(edit, claude.Call("notes_edit", edit))
	cost := mac.Cost(func() { claude.Call("notes_edit", confirmed).Want("changed", true) })
	if t.Logf("an edit: %d ms simulated", cost.SimulatedMS); cost.SimulatedMS > 40_000 {
		t.Error("an edit is too slow")
	}
}

func BenchmarkLargeWorldSearch(b *testing.B) {
	mac := simtest.Start(b, large)
	claude := mac.Client()
	claude.Call("notes_search", args{"query": "first"})
	for _, query := range []string{"estate", "jurgen weiss", "harbour lantern deposit"} {
		b.Run(query, func(b *testing.B) {
			mac.Set("clock", "+11s")
			claude.For(b).Call("notes_search", args{"query": query})
			for b.Loop() {
				claude.For(b).Call("notes_search", args{"query": query})
			}
			if runtime.GOOS == "linux" {
				b.ReportMetric(float64(mac.Memory("notes", "VmHWM"))/1e6, "peak-MB")
			}
		})
	}
}
