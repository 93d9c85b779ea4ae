// Package music is the Music worker. It opens Music only when asked to.
package music

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"

	"kairos/shared/api/health"
	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
	"kairos/shared/worker/probe"
)

//go:embed scripts/*.js
var scripts embed.FS

var musicScript = osa.Read[question, answer]("music", osa.Columns, osa.From(&scripts, "find", "music"))

type question struct {
	// Want is running, permission, now, playlists, playlist, entries (its tracks' names), library, log, or "library and log".
	Want     string `json:"want"`
	Playlist string `json:"playlist,omitempty"`
	Open     bool   `json:"open,omitempty"`
	// Wait is in seconds, before reading.
	Wait float64 `json:"wait,omitempty"`
}

type answer struct {
	State     string            `json:"state"`
	Volume    *int              `json:"volume"`
	Position  float64           `json:"position"`
	Tracks    []music.Track     `json:"tracks"`
	Playlists []result.Playlist `json:"playlists"`
	// Unread counts the items that are left out, and Lacks, by field, those in which it failed.
	Unread int            `json:"unread"`
	Lacks  map[string]int `json:"lacks"`
	// Doubtful has the ids of the tracks whose name, count or last play failed.
	Doubtful []string `json:"doubtful"`
}

// gaps names what is missing of the items, which are tracks or playlists.
func (a answer) gaps(items string) (gaps []tool.Gap) {
	const why = "Music answered with an error."
	if a.Unread > 0 {
		gaps = append(gaps, tool.Gap{What: fmt.Sprintf("%d of the %s", a.Unread, items), Why: why})
	}
	for _, field := range slices.Sorted(maps.Keys(a.Lacks)) {
		gaps = append(gaps, tool.Gap{What: fmt.Sprintf("the field %s in %d of the %s", field, a.Lacks[field], items), Why: why})
	}
	return gaps
}

type service struct {
	music  *osa.App
	memory *memory
	recent *recentChanges
}

// New describes the worker.
func New() worker.Service {
	app := osa.NewApp("Music", "com.apple.Music")
	s := service{app, newMemory(app), &recentChanges{}}
	permit := func(ctx context.Context) error {
		_, err := s.ask(ctx, question{Want: "permission"})
		return err
	}
	return worker.Service{
		Name: "music", App: "music",
		Limits: []string{
			"Music is opened only with open_if_closed.",
			"Only songs in the library can be played or added to a playlist. None is ever removed from the library.",
			"iCloud can take a change to a playlist back, even minutes later; music_playlists then says so in taken_back.",
			"A large library comes from memory and can be 30 minutes old; as_of says how old.",
			"Only tracks in the library have play counts; Music tells scripts nothing of stations, streamed songs or Up Next.",
		},
		Tools:      []worker.Tool{s.nowTool(), s.playedTool(), s.topTool(), s.searchTool(), s.playlistsTool(), s.controlTool(), s.playlistTool()},
		Operations: []worker.AnyOperation{s.controlling(), s.writePlaylist()},
		Across: worker.Across{
			Day: s.day, Search: s.searchAcross, Open: s.open,
			IDs: catalog.IDs{Pattern: `^[0-9A-F]{16}$`, Others: true},
		},
		Keeper: s.memory.keeper,
		Permit: permit,
		Check: func(ctx context.Context) []health.Check {
			return []health.Check{health.Of("music", "permission", "Kairos may control Music.", permit(ctx))}
		},
		Start: func(ctx context.Context, host worker.Host) error {
			music.Read.Handle(host.Server, s.memory.readForLog)
			return probe.Serve(s.music, osa.From(&scripts, "probes"))(ctx, host)
		},
	}
}

func (s service) ask(ctx context.Context, q question) (answer, error) {
	return musicScript.Run(ctx, s.music, q)
}

type openArg struct {
	OpenIfClosed bool `json:"open_if_closed" help:"Only if the user agrees: it may start playing"`
}

// asWriteError says how a write gets past a closed Music.
func asWriteError(err error) error {
	if fault.Is(err, fault.AppNotRunning) {
		return fault.From(err).WithFix("Open Music or, if the user agrees, call again with open_if_closed.")
	}
	return err
}

// statusOf turns a closed Music from an error into an answer.
func statusOf(err error) (result.MusicStatus, error) {
	if fault.Is(err, fault.AppNotRunning) {
		return result.MusicStatus{Message: "Music is closed, so nothing was read. If the user agrees, call again with open_if_closed."}, nil
	}
	return result.MusicStatus{Running: true}, err
}
