package notes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

var onDisk = []string{"--write", "all", "--index", "disk"}

func TestSearchAsPeopleTypeIt(t *testing.T) {
	mac, claude := start(t, simtest.Setup{Files: world("",
		"Notes/a", "Garden\nPaint the garden\nfence", "Notes/b", "Fence\nA garden needs one", "Notes/c", "Re: lease\nAt 10:30",
		"Notes/d", "Rooms\n| Room | Key |\n| - | - |\n| Cellar | blue |")})
	for query, titles := range map[string]string{
		`"garden fence"`: "Garden", `“garden fence”`: "Garden", "garden fence": "Garden|Fence", "garden -paint": "Fence",
		"paint OR lease": "Re: lease|Garden", `garden -"garden fence"`: "Fence", "Re: lease": "Re: lease", "10:30": "Re: lease",
		"cellar": "Rooms", "rooms -cellar": "",
	} {
		t.Run(query, func(t *testing.T) {
			claude.For(t).Call("notes_search", args{"query": query}).Want("notes.*.title", titles, "incomplete", "")
			claude.For(t).Call("kairos_search", args{"query": query}).Want("total", len(strings.FieldsFunc(titles, func(r rune) bool { return r == '|' })))
		})
	}
	t.Run("an unknown operator is named", func(t *testing.T) {
		claude.For(t).Call("notes_search", args{"query": "folder:work"}).Mentions("note", "OR")
	})
	t.Run("fresh looks again at once", func(t *testing.T) {
		mac.Add(world("", "Notes/e", "Shed\nNew"))
		claude.For(t).Call("notes_search", args{"query": "shed", "fresh": true}).Want("total", 1)
	})
	t.Run("tables that are not read yet are counted", func(t *testing.T) {
		mac.Kairos("install", "--yes", "--background", "off") // which would read them between the calls
		var many []string
		for i := range 100 {
			many = append(many, fmt.Sprintf("Notes/t%d", i), fmt.Sprintf("Plan %d\n| Room |\n| - |\n| Attic |", i))
		}
		mac.Add(world("", many...))
		mac.Set("clock", "+1m")
		attic := args{"query": "attic"}
		claude.For(t).Call("notes_search", attic).Want("total", 40).Mentions("incomplete.0.what", "tables", "60")
		claude.For(t).Call("notes_search", attic).Want("total", 80)
		claude.For(t).Call("notes_search", attic).Want("total", 100, "incomplete", "")
	})
}

func TestTheIndexOnDisk(t *testing.T) {
	var notes []string
	for i := range 60 {
		notes = append(notes, fmt.Sprintf("Work/%d", i), fmt.Sprintf("Receipt %d\nPaid", i))
	}
	mac, claude := start(t, simtest.Setup{NoBackground: true, Flags: onDisk, Files: world("", append(notes,
		"Notes/a", "Doorway\nThe code is 4711", "Notes/b", "Diaryland\nsecret", "Notes/c", "Scrapheap\nold")...)})
	file := mac.Home.Index("notes")
	search := func(t *testing.T, query string, total int) {
		claude.For(t).Call("notes_search", args{"query": query}).Want("total", total, "incomplete", "")
	}
	search(t, "4711", 1)
	t.Run("a restart costs one check", func(t *testing.T) {
		mac.Kairos("restart", "notes")
		if cost := mac.Cost(func() { search(t, "4711", 1) }); cost.Processes != 1 {
			t.Errorf("it took %d scripts", cost.Processes)
		}
	})
	t.Run("locked and deleted notes leave it", func(t *testing.T) {
		held := func() (titles []string) {
			for _, title := range []string{"Doorway", "Diaryland", "Scrapheap"} {
				if strings.Contains(mac.ReadFile(file), title) {
					titles = append(titles, title)
				}
			}
			return titles
		}
		before := held()
		mac.Add(world(`{"notes":{"iCloud/Notes/b.md":{"locked":true},"iCloud/Notes/c.md":{"folder":"iCloud/Recently Deleted"}}}`))
		mac.Kairos("restart", "notes")
		search(t, "secret", 0)
		if after := held(); len(before) != 3 || strings.Join(after, "") != "Doorway" {
			t.Errorf("the file held %v, and holds %v", before, after)
		}
	})
	t.Run("a damaged file is built anew", func(t *testing.T) {
		mac.WriteFile(file, strings.Repeat("damage", 1000))
		mac.Kairos("restart", "notes")
		search(t, "paid", 60)
		if !strings.Contains(mac.ReadFile(file), "Doorway") {
			t.Error("the file lacks the notes")
		}
	})
	t.Run("switching it off deletes it", func(t *testing.T) {
		mac.Kairos("install", "--yes", "--index", "memory")
		search(t, "paid", 60)
		if _, err := os.Stat(file); err == nil {
			t.Error("the file is still there")
		}
	})
}

// The library is large enough for the dates alone to be checked, and for folders to be read in parts.
func TestRandomChangesLeaveTheAnswersOfAFreshWorker(t *testing.T) {
	const count = 1600
	folders := []string{"Notes", "Notes", "Notes", "Notes", "Work", "Work/Plans"}
	path := func(i int) string { return fmt.Sprintf("%s/%d", folders[i%len(folders)], i) }
	var notes []string
	for i := range count {
		notes = append(notes, path(i), fmt.Sprintf("Note %d\nplain", i))
	}
	mac, claude := start(t, simtest.Setup{Flags: onDisk, Files: world("", notes...), Switches: map[string]string{"notes.nesting": "all"}})
	answers := func() string {
		list := claude.Call("notes_list", args{"limit": 60, "include_deleted": true}).Want("incomplete", "")
		found := claude.Call("notes_search", args{"query": "zebra OR okapi", "limit": 30}).Want("incomplete", "")
		inWork := claude.Call("notes_search", args{"query": "plain", "folder": "Work", "limit": 1})
		return strings.Join([]string{list.Text("total"), list.Text("notes"), found.Text("total"), found.Text("notes"), inWork.Text("total")}, "\n")
	}
	claude.Call("notes_list", nil)
	random := rand.New(rand.NewPCG(7, 16))
	set := func(i int, setting string) {
		mac.Add(world(fmt.Sprintf(`{"notes":{"iCloud/%s.md":{%s}}}`, path(i), setting)))
	}
	changes := []func(i int){
		func(i int) { mac.Add(world("", path(i), fmt.Sprintf("Edit %d\nzebra", random.Int()))) },
		func(i int) { mac.Add(world("", fmt.Sprintf("New %d/%d", i%2, i), "Table\n| a |\n| - |\n| okapi |")) },
		func(i int) { set(i, fmt.Sprintf(`"locked":%v`, random.IntN(3) > 0)) },
		func(i int) { set(i, `"folder":"iCloud/Recently Deleted"`) },
		func(i int) { set(i, `"folder":"iCloud/Work/Plans"`) },
		func(i int) {
			var many []string
			for j := range 50 {
				many = append(many, path(i+j*7), fmt.Sprintf("Synced %d\nzebra %d", j, i))
			}
			mac.Add(world("", many...))
		},
		func(int) { mac.Wait(fmt.Sprintf("%ds", 5+random.IntN(400))) },
		func(int) { mac.Set("clock", "+2h") },
		func(int) { mac.Kairos("restart", "notes") },
		func(int) { claude.Call("notes_search", args{"query": "zebra"}) },
		func(i int) {
			claude.Call("notes_create", args{"title": fmt.Sprint("Own ", i), "markdown": "okapi", "folder": "Work"})
		},
	}
	for round := range 3 {
		for _, kind := range append(random.Perm(len(changes)), random.Perm(len(changes))[:4]...) {
			changes[kind](random.IntN(30))
		}
		mac.Wait("6m")
		kept := answers()
		restart := mac.Stop("notes")
		if err := os.Remove(mac.Home.Index("notes")); err != nil {
			t.Fatal(err)
		}
		restart()
		if fresh := answers(); kept != fresh {
			t.Fatalf("round %d: the worker said\n%s\na fresh one says\n%s", round, kept, fresh)
		}
	}
}

func TestReadingANoteTakesItsFolderFromTheIndex(t *testing.T) {
	mac, claude := start(t, simtest.Setup{NoBackground: true, SlowClock: true, Files: world("", "Work/a", "Plan\nA", "Work/b", "Memo\nB")})
	id := claude.Call("notes_search", args{"query": "plan"}).Text("notes.0.id")
	readsIn := func(t *testing.T, id, folder string) {
		claude.For(t).Call("notes_read", args{"id": id}).Want("folder", folder)
	}
	t.Run("a note that has moved to a new folder shows there at once", func(t *testing.T) {
		mac.Add(world(`{"notes":{"iCloud/Work/b.md":{"folder":"iCloud/Later"}}}`))
		readsIn(t, mac.id("Memo"), "iCloud/Later")
	})
	t.Run("Kairos' own renaming shows at once", func(t *testing.T) {
		claude.For(t).Call("notes_list", nil)
		claude.For(t).Do("notes_manage", args{"action": "rename_folder", "folder": "Work", "name": "Job"})
		readsIn(t, id, "iCloud/Job")
	})
	t.Run("the user's renaming shows as soon as in a list", func(t *testing.T) {
		claude.For(t).Call("notes_list", nil)
		mac.Script(`Application("Notes").folders.byName("Job").name = "Office"`)
		mac.Set("clock", "+11s")
		readsIn(t, id, "iCloud/Office")
	})
}
