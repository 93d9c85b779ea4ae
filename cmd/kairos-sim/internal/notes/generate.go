package notes

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

var (
	topics = []string{"Budget", "Garden", "Trip", "Recipe", "Meeting", "Reading", "Workshop", "Renovation", "Concert", "Invoice"}
	words  = strings.Fields(`agenda answer autumn balcony bicycle bread café ceiling colour contract deadline deposit dinner
		draft estimate evening ferry friday harbour insurance kitchen ladder lantern letter library market meadow museum
		orchard paint parcel passport piano question rehearsal river schedule shelf station summer ticket timber train window`)
	demoNotes = [][2]string{
		{"Notes/packing", "Packing list\n- [x] Passport\n- [ ] Tent\n    - [ ] Pegs\n- [ ] Stove"},
		{"Home/Flat/lease", "Lease\nRenew by the end of the month. Ask Jürgen Weiß about the deposit.\n![plan](floor plan.png)"},
		{"Home/soup", "Lentil soup\n## Ingredients\n| What | Amount |\n| --- | --- |\n| Lentils | 250 g |\n| Carrots | 2 |\n## Steps\n1. Chop\n2. Simmer"},
		{"Work/roadmap", "Roadmap review\nWith **Ines Carvalho** and Amara Okafor.\n- Ship the [beta](https://example.com/beta)\n- Hire a designer"},
		{"Recently Deleted/old", "Old shopping list\nMilk\nEggs"},
	}
)

// Generate invents the app's part of a world.
func Generate(g mac.Generator) error {
	s := settings{Notes: map[string]noteSettings{}}
	folders := []string{"Notes", "Work", "Home"}
	files := map[string]string{}
	if g.Large {
		for i := len(folders); i < 40; i++ {
			folders = append(folders, fmt.Sprintf("%s%s %d", []string{"", "Work/", "Home/"}[i%3], topics[i%len(topics)], i))
		}
	} else {
		for _, demo := range demoNotes {
			files["iCloud/"+demo[0]+".md"] = demo[1]
		}
	}
	for i := range g.Count(15, 10_000) {
		file := fmt.Sprintf("iCloud/%s/%05d.md", folders[i%len(folders)], i)
		files[file] = inventNote(g, i)
		s.Notes[file] = noteSettings{Modified: g.Today.Add(-time.Duration(13+g.IntN(24*g.Count(30, 1800)/g.Scale)) * time.Hour)}
	}
	for file, content := range files {
		if err := g.Write("notes/"+file, content); err != nil {
			return err
		}
	}
	return writeSection(g, s)
}

// writeSection keeps what other apps have put into world.json.
func writeSection(g mac.Generator, s settings) error {
	sections := map[string]any{}
	if data, err := os.ReadFile(filepath.Join(string(g.World), "world.json")); err == nil {
		if err := json.Unmarshal(data, &sections); err != nil {
			return err
		}
	}
	sections["notes"] = s
	data, err := json.Marshal(sections)
	if err != nil {
		return err
	}
	return g.Write("world.json", string(data))
}

func inventNote(g mac.Generator, number int) string {
	var text strings.Builder
	person := mac.People[g.IntN(len(mac.People))]
	fmt.Fprintf(&text, "%s %s %05d\nTalked to %s %s.\n", g.Pick(topics...), g.Pick(words...), number+1, person.First, person.Last)
	for text.Len() < g.Count(300, 2000)/g.Scale {
		text.WriteString(g.Pick("", "", "", "", "- ", "- [ ] ", "- [x] "))
		for range 5 + g.IntN(10) {
			text.WriteString(g.Pick(words...) + " ")
		}
		text.WriteString(g.Pick(words...) + ".\n")
	}
	return text.String()
}
