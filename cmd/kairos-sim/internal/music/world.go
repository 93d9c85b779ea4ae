package music

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

// Load implements mac.App.
func (a *App) Load(world mac.World) error {
	var settings struct {
		Playlists []*playlist `json:"playlists"`
		Playing   string      `json:"playing"`
		Removed   []string    `json:"removed"`
	}
	if err := world.Section("music", &settings); err != nil {
		return err
	}
	for _, p := range settings.Playlists {
		p.app = a
		p.ID = cmp.Or(p.ID, fmt.Sprintf("%016X", 0xF000+len(a.playlists)))
		a.playlists = append(slices.DeleteFunc(a.playlists, func(old *playlist) bool { return old.ID == p.ID }), p)
	}
	if settings.Playing != "" {
		a.playing = settings.Playing
		a.mac.Put("music.player", "playing")
	}
	a.tracks = slices.DeleteFunc(a.tracks, func(t *track) bool { return slices.Contains(settings.Removed, t.ID) })
	return world.Files("music", ".json", func(_ string, data []byte) error {
		var tracks []*track
		if err := json.Unmarshal(data, &tracks); err != nil {
			return err
		}
		known := map[string]*track{}
		for _, t := range a.tracks {
			known[t.ID] = t
		}
		for _, t := range tracks {
			if earlier := known[t.ID]; earlier != nil {
				*earlier = *t
			} else if t.Outside {
				a.outside = append(a.outside, t)
			} else {
				known[t.ID] = t
				a.tracks = append(a.tracks, t)
			}
		}
		return nil
	})
}

// Generate invents a library.
func Generate(g mac.Generator) error {
	tracks := make([]track, g.Count(120, 20_000))
	for i := range tracks {
		t := track{
			ID:     fmt.Sprintf("%016X", g.Uint64()),
			Name:   g.Pick("Blue", "Late", "Paper", "Northern", "Été", "Quiet") + " " + g.Pick("Harbour", "Light", "Trains", "Orchard", "Signal", "Café"),
			Artist: fmt.Sprintf("%s %d", []string{"The Larks", "Maré", "Low Sun", "Björn Ek"}[i/40%4], i/160+1),
			Album:  fmt.Sprintf("Volume %d", i/10+1), Duration: float64(150 + g.IntN(200)), Plays: max(0, g.IntN(40)-8), Added: g.Today.AddDate(-2, 0, -g.IntN(900)),
		}
		t.Genre = []string{"Folk", "Jazz", "Indie Rock", "Electronic"}[i/40%4]
		t.Year = 1975 + i/10%50
		if t.Plays > 0 {
			t.LastPlayed = g.Today.Add(-12*time.Hour - time.Duration(g.IntN(len(tracks)*3))*time.Hour/4)
		}
		tracks[i] = t
	}
	data, err := json.Marshal(tracks)
	if err != nil {
		return err
	}
	return g.Write("music/library.json", string(data))
}
