package notes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kairos/shared/simtest"
)

var large = simtest.Setup{NoBackground: true, Apps: "notes", Generate: "large", SlowClock: true}

func TestTheLargeWorld(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, large)
	claude := mac.Client()
	search := func(what, query string, total int, most time.Duration) (found simtest.JSON) {
		mac.Within("notes: a search, "+what, most, func() {
			found = claude.Call("notes_search", args{"query": query}).Want("total", total, "incomplete", "")
		})
		return found
	}
	var id string
	first := mac.Cost(func() { id = search("first", "04711", 1, 12*time.Second).Text("notes.0.id") })
	if first.Processes > 4 || first.AppleEvents > 130 {
		t.Errorf("the first search took %d scripts and %d Apple Events", first.Processes, first.AppleEvents)
	}
	search("second, for a word in every note", "talked", 10_000, 2*time.Second)
	mac.Set("clock", "+11s")
	search("later", "04711", 1, 2*time.Second)

	mac.Add(world("", "Notes/00000", "Changed\nZeppelin", "Notes/00040", "Other\nZeppelin"))
	mac.Set("clock", "+11s")
	plain := search("just after two changes", "zeppelin", 2, 3*time.Second).Text("notes.0.id")
	search("at once, which checks the locks of 25 rows", "talked", 9_998, 600*time.Millisecond)
	search("repeated", "talked", 9_998, 0)
	read := func() {
		claude.Call("notes_read", args{"id": plain}).Want("folder", "iCloud/Notes").Mentions("markdown", "Zeppelin")
	}
	if cost := mac.Cost(func() { mac.Within("notes: reading a plain note", 400*time.Millisecond, read) }); cost.AppleEvents > 10 {
		t.Errorf("reading a note took %d Apple Events", cost.AppleEvents)
	}

	_, rest, _ := strings.Cut(claude.Call("notes_read", args{"id": id}).Text("markdown"), "- [ ] ")
	item, _, _ := strings.Cut(rest, "\n")
	mac.Set("clock", "+2m")
	mac.Within("notes: ticking an item, with its preview", 15*time.Second, func() {
		claude.Do("notes_edit", args{"id": id, "old": "- [ ] " + item, "new": "- [x] " + item}).Want("changed", true)
	})

	mac.Kairos("install", "--yes", "--background", "on")
	claude.Call("notes_list", args{"limit": 1})
	mac.Wait("5m")
	busy := mac.Cost(func() { mac.Wait("1h") }).BusyMS["notes"]
	simtest.Figure(t, "notes: busy in an hour of background work", "60 s", "%.0f s simulated", float64(busy)/1000)
	if busy == 0 || busy > 60_000 {
		t.Errorf("an hour kept Notes busy for %d ms", busy)
	}
	mac.Add(world("", "Notes/00080", "Third\nZeppelin", "Notes/00120", "Fourth\nZeppelin"))
	mac.Wait("15m")
	search("after a pause", "zeppelin", 4, 2*time.Second)
}

func TestSixtyThousandNotesAtHarshPricesAreReadByAskingAgain(t *testing.T) {
	// Half are in one folder, whose texts would take longer than any event may.
	notes := simtest.Files{}
	for i := range 60_000 {
		notes[fmt.Sprintf("notes/iCloud/F%d/%d.md", max(i%20-9, 0), i)] = fmt.Sprintf("Note %d\nreceipt", i)
	}
	mac, claude := start(t, simtest.Setup{Files: notes, Switches: map[string]string{"prices": "harsh"}})
	mac.Set("clock", "+1m")
	total := 0
	for asked := 1; ; asked++ {
		found := claude.Call("notes_search", args{"query": "receipt", "limit": 1})
		if found.Int("total") < total || asked > 60 { // a call waits in real time, so a busy host takes more
			t.Fatalf("call %d, after %d notes: %s", asked, total, found)
		}
		total = found.Int("total")
		if !found.Has("incomplete") {
			t.Logf("it took %d calls", asked)
			break
		}
	}
	if longest := mac.Stats().LongestEventMS; total != 60_000 || longest > 10_000 {
		t.Errorf("it found %d notes, and the longest event took %d ms", total, longest)
	}
}

func TestAnImportIntoANewFolderIsFoundAtTheFirstTry(t *testing.T) {
	folderOf := func(name string, count int) simtest.Files {
		notes := simtest.Files{}
		for i := range count {
			notes[fmt.Sprintf("notes/iCloud/%s/%d.md", name, i)] = fmt.Sprintf("Note %d\n%s", i, name)
		}
		return notes
	}
	// In a library of this size a call compares only the dates.
	mac, claude := start(t, simtest.Setup{Files: folderOf("Work", 2000), NoBackground: true, SlowClock: true})
	mac.Set("clock", "+1m")
	claude.Call("notes_search", args{"query": "work"}).Want("total", 2000)
	mac.Add(folderOf("Imported", 500))
	mac.Set("clock", "+1m")
	cost := mac.Cost(func() {
		claude.Call("notes_search", args{"query": "imported"}).Want("total", 500, "incomplete", "", "notes.0.folder", "iCloud/Imported")
	})
	if cost.Processes > 4 || cost.AppleEvents > 100 {
		t.Errorf("it took %d scripts and %d Apple Events", cost.Processes, cost.AppleEvents)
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
			simtest.Figure(b, "notes: a repeated search for "+query, "30 ms", "%.0f ms", simtest.LoopMS(b))
		})
	}
	simtest.Figure(b, "notes: the worker's peak memory", "100 MB", "%d MB", mac.Memory("notes", "VmHWM")>>20)
}
