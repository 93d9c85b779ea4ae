package notes_test

import (
	"fmt"
	"testing"
	"time"

	"kairos/shared/simtest"
)

var large = simtest.Setup{Apps: "notes", Generate: "large"}

func TestLargeWorldSearch(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, large)
	claude := mac.Client()
	search := func(what, query string, total int, most time.Duration) {
		mac.Within("notes: a search, "+what, most, func() { claude.Call("notes_search", args{"query": query}).Want("total", total, "incomplete", "") })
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
	search("at once", "talked", 9_995, 0)

	// The slowest write must still answer within a call's time.
	found := claude.Call("notes_search", args{"query": "04711"})
	edit := args{"id": found.Text("notes.0.id"), "old": "Talked to", "new": "Wrote to"}
	confirmed := simtest.Confirmed(edit, claude.Call("notes_edit", edit))
	mac.Within("notes: an edit", 40*time.Second, func() { claude.Call("notes_edit", confirmed).Want("changed", true) })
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
			simtest.Figure(b, "notes: a repeated search for "+query, "30 ms", "%.0f ms", simtest.LoopMS(b))
		})
	}
	simtest.Figure(b, "notes: the worker's peak memory", "100 MB", "%d MB", mac.Memory("notes", "VmHWM")>>20)
}
