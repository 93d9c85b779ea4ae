// Package music is the Music worker. It only reads, and opens Music only when asked to.
package music

import (
	"context"
	_ "embed"
	"time"

	"kairos/shared/fault"
	"kairos/shared/health"
	"kairos/shared/library"
	"kairos/shared/osa"
	"kairos/shared/recent"
	"kairos/shared/wire"
	"kairos/shared/worker"
)

//go:embed scripts/music.js
var musicSource string

var musicScript = osa.Read[question, answer]("music", musicSource)

type question struct {
	// Want is running, permission, now, playlists, playlist, library or log.
	Want     string `json:"want"`
	Playlist string `json:"playlist,omitempty"`
	Open     bool   `json:"open,omitempty"`
}

type answer struct {
	State     string          `json:"state"`
	Position  float64         `json:"position"`
	Tracks    []library.Track `json:"tracks"`
	Playlists []playlist      `json:"playlists"`
}

type service struct {
	music   *osa.App
	library *recent.Value[[]library.Track]
}

// New describes the worker.
func New() worker.Service {
	s := service{osa.NewApp("Music"), recent.New[[]library.Track](10 * time.Second)}
	permit := func(ctx context.Context) error {
		_, err := s.ask(ctx, question{Want: "permission"})
		return err
	}
	return worker.Service{
		Name: "music", App: "music",
		Limits: []string{
			"Music is read only, and is opened only with open_if_closed.",
			"Only tracks in the library have play counts; Music tells scripts nothing of stations, streamed songs or Up Next.",
		},
		Tools:  []worker.Tool{s.nowTool(), s.playedTool(), s.topTool(), s.searchTool(), s.playlistsTool()},
		Permit: permit,
		Check: func(ctx context.Context) []health.Check {
			return []health.Check{health.Of("music", "permission", "Kairos may control Music.", permit(ctx))}
		},
		Start: func(_ context.Context, host worker.Host) error {
			library.Read.Handle(host.Server, func(ctx context.Context, _ wire.Nothing) ([]library.Track, error) {
				s.library.Forget()
				read, err := s.ask(osa.Metered(ctx), question{Want: "log"})
				return read.Tracks, err
			})
			return nil
		},
	}
}

func (s service) ask(ctx context.Context, q question) (answer, error) {
	return musicScript.Run(ctx, s.music, q)
}

// tracks must not be changed by its caller.
func (s service) tracks(ctx context.Context, open bool) ([]library.Track, time.Time, error) {
	loaded := false
	tracks, asOf, err := s.library.Get(ctx, func() ([]library.Track, error) {
		read, err := s.ask(ctx, question{Want: "library", Open: open})
		loaded = true
		return read.Tracks, err
	})
	if err == nil && !loaded && !open {
		_, err = s.ask(ctx, question{Want: "running"})
	}
	return tracks, asOf, err
}

type openArg struct {
	OpenIfClosed bool `json:"open_if_closed" help:"Only if the user agrees: it may start playing"`
}

// presence starts every result.
type presence struct {
	Running bool   `json:"running"`
	Message string `json:"message,omitempty"`
}

// presenceOf turns a closed Music from an error into an answer.
func presenceOf(err error) (presence, error) {
	if fault.Is(err, fault.AppNotRunning) {
		return presence{Message: "Music is closed, so nothing was read. If the user agrees, call again with open_if_closed."}, nil
	}
	return presence{Running: true}, err
}
