package daemon

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/contacts"
	"kairos/cmd/kairos-sim/internal/eventkit"
	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/mail"
	"kairos/cmd/kairos-sim/internal/music"
	"kairos/cmd/kairos-sim/internal/notes"
)

var installed = []app{
	{[]string{"calendar", "reminders"}, func(m *Machine) mac.App { return eventkit.Install(m.Mac, m.Host) }, eventkit.Generate},
	{[]string{"contacts"}, func(m *Machine) mac.App { return contacts.Install(m.Mac, m.Host) }, contacts.Generate},
	{[]string{"notes"}, func(m *Machine) mac.App { return notes.Install(m.Mac, m.Host, m.Programs, m.Opener) }, notes.Generate},
	{[]string{"mail"}, func(m *Machine) mac.App { return mail.Install(m.Mac, m.Host) }, mail.Generate},
	{[]string{"music"}, func(m *Machine) mac.App { return music.Install(m.Mac, m.Host) }, music.Generate},
}

type app struct {
	// keys are its names in mac.Apps.
	keys []string
	// start connects the app to the machine.
	start    func(*Machine) mac.App
	generate func(mac.Generator) error
}

// Invention describes a world to generate.
type Invention struct {
	// Apps is a comma list, or all.
	World, Apps   string
	Large, Packed bool
	Scale         int
}

// Generate invents a world. The same arguments give the same data, dated around today.
func Generate(wanted Invention) error {
	if wanted.Scale < 1 {
		return errors.New("--scale must be 1 or more")
	}
	if err := os.MkdirAll(wanted.World, 0o755); err != nil {
		return err
	}
	var packs mac.Packs
	if wanted.Packed {
		packs = mac.Packs{"mail": {}, "notes": {}}
	}
	now := time.Now().UTC()
	for _, app := range installed {
		if wanted.Apps != "all" && !slices.ContainsFunc(app.keys, func(key string) bool { return strings.Contains(wanted.Apps, key) }) {
			continue
		}
		err := app.generate(mac.Generator{
			World: mac.World(wanted.World), Packs: packs, Large: wanted.Large, Scale: wanted.Scale, Rand: rand.New(rand.NewPCG(1, 2)),
			Today: time.Date(now.Year(), now.Month(), now.Day(), 12, 0, 0, 0, time.UTC),
		})
		if err != nil {
			return err
		}
	}
	return packs.Save(mac.World(wanted.World))
}
