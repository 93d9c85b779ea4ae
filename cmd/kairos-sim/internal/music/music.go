// Package music is the simulated Music.
package music

import (
	"slices"
	"strconv"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// App is the player and its library.
type App struct {
	mac       *mac.Mac
	tracks    []*track
	playlists []*playlist
	playing   string
	listings  int
	// outside holds the songs that playlists have and the library lacks.
	outside []*track
	// queue is the playlist that is playing, or nil for the library.
	queue *playlist
	// started is when a script last started a track.
	started time.Time
	volume  int
	made    int
}

type track struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Artist     string    `json:"artist"`
	Album      string    `json:"album"`
	Genre      string    `json:"genre,omitempty"`
	Year       int       `json:"year,omitempty"`
	Outside    bool      `json:"outside_library,omitempty"`
	Duration   float64   `json:"duration_s"`
	Plays      int       `json:"plays"`
	LastPlayed time.Time `json:"last_played,omitzero"`
	Added      time.Time `json:"added,omitzero"`
}

type playlist struct {
	app    *App
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Tracks []string `json:"tracks"`
	// scripted says that a script made it, and reverting that iCloud is about to take a change back.
	scripted, reverting bool
}

// The kinds of playlist, beside the ordinary one.
const (
	kindLibrary      = "library"
	kindSmart        = "smart"
	kindGenius       = "genius"
	kindFolder       = "folder"
	kindSubscription = "subscription"
)

func (*App) Class() *jxa.Class   { return appClass }
func (*track) Class() *jxa.Class { return trackClass }
func (p *playlist) Class() *jxa.Class {
	switch p.Kind {
	case kindLibrary:
		return libraryClass
	case kindSubscription:
		return subscriptionClass
	}
	return userClass
}

// song is a track of the library, or an entry of a playlist.
type song interface {
	jxa.Object
	inLibrary() *track
}

func (t *track) inLibrary() *track { return t }

// entry is a row of a playlist.
type entry struct {
	*track
	in  *playlist
	row int
}

func ofTrack[V any](get func(*track) V) jxa.Property {
	return jxa.Get(func(s song) V { return get(s.inLibrary()) })
}

var trackClass = &jxa.Class{Name: "track", NoOr: true, HarshColumn: harshColumn, Properties: map[string]jxa.Property{
	"persistentID": {Get: persistentID}, "name": ofTrack(func(t *track) string { return t.Name }),
	"artist": ofTrack(func(t *track) string { return t.Artist }), "album": ofTrack(func(t *track) string { return t.Album }),
	"albumArtist": ofTrack(func(t *track) string { return t.Artist }), "genre": ofTrack(func(t *track) string { return t.Genre }),
	"year":     ofTrack(func(t *track) int { return t.Year }),
	"duration": ofTrack(func(t *track) float64 { return t.Duration }), "playedCount": ofTrack(func(t *track) int { return t.Plays }),
	"playedDate": ofTrack(func(t *track) time.Time { return t.LastPlayed }), "dateAdded": ofTrack(func(t *track) time.Time { return t.Added }),
}}

func harshColumn(property string) time.Duration {
	if property == "persistentID" {
		return 1400 * time.Microsecond
	}
	return 0
}

func persistentID(e *jxa.Event, o jxa.Object) (any, error) {
	if id := o.(song).inLibrary().ID; id != e.Mac.Switch("music.broken") {
		return id, nil
	}
	return nil, jxa.ErrNoSuchObject
}

func playlistClass(name string) *jxa.Class {
	class := &jxa.Class{Name: name, Properties: map[string]jxa.Property{
		"persistentID": jxa.Get(func(p *playlist) string { return p.ID }), "name": jxa.Get(func(p *playlist) string { return p.Name }),
		"specialKind": jxa.Get(func(p *playlist) string {
			return map[string]string{"": "none", kindSmart: "none", kindGenius: "none", kindSubscription: "none", kindFolder: "folder", kindLibrary: "Library"}[p.Kind]
		}),
	}, Elements: map[string]jxa.Elements{"tracks": {List: func(_ *jxa.Event, in jxa.Object) ([]jxa.Object, error) {
		return in.(*playlist).songs(), nil
	}, FailsEmpty: true}}}
	if name == "userPlaylist" {
		class.Properties["smart"] = jxa.Get(func(p *playlist) bool { return p.Kind == kindSmart })
		class.Properties["genius"] = jxa.Get(func(p *playlist) bool { return p.Kind == kindGenius })
		class.Properties["name"] = jxa.Property{Get: class.Properties["name"].Get, Set: rename}
		class.Make = makePlaylist
	}
	return class
}

var libraryClass, userClass, subscriptionClass = playlistClass("libraryPlaylist"), playlistClass("userPlaylist"), playlistClass("subscriptionPlaylist")

func (p *playlist) songs() []jxa.Object {
	if p.Kind == kindLibrary {
		return jxa.Objects(p.app.list())
	}
	var entries []jxa.Object
	for row, id := range p.Tracks {
		if t := p.app.track(id); t != nil {
			entries = append(entries, &entry{t, p, row})
		}
	}
	return entries
}

func (a *App) list() (listed []*track) {
	percent, _ := strconv.Atoi(a.mac.Switch("music.loaded"))
	listed = a.tracks[:len(a.tracks)*min(max(percent, 0), 100)/100]
	// The order changes after a few events, in the middle of a script.
	if a.mac.On("music.reorder") {
		a.listings++
		if a.listings%4 == 0 && len(a.tracks) > 1 {
			a.tracks = slices.Concat(a.tracks[1:], a.tracks[:1])
		}
	}
	return listed
}

func (a *App) track(id string) *track {
	for _, tracks := range [][]*track{a.tracks, a.outside} {
		if at := slices.IndexFunc(tracks, func(t *track) bool { return t.ID == id }); at >= 0 {
			return tracks[at]
		}
	}
	return nil
}

func (a *App) library() *playlist {
	return &playlist{app: a, ID: "0000000000000005", Name: "Mediathek", Kind: kindLibrary}
}

func playlists(keep func(*playlist) bool) jxa.Elements {
	return jxa.List(func(a *App) []*playlist {
		return slices.DeleteFunc(append([]*playlist{a.library()}, a.playlists...), func(p *playlist) bool { return !keep(p) })
	})
}

// currentTrack fails for a station or a streamed song, as with nothing loaded.
func currentTrack(e *jxa.Event, o jxa.Object) (any, error) {
	a := o.(*App)
	switch state := e.Mac.Switch("music.player"); {
	case state == "streamed":
		return nil, &jxa.Error{Number: -1731, Text: "Unknown object type."}
	case state == "stopped" || state == "station" || len(a.tracks) == 0:
		return nil, jxa.ErrNoSuchObject
	case a.track(a.playing) != nil:
		return a.track(a.playing), nil
	}
	return a.tracks[0], nil
}

var appClass = &jxa.Class{
	Name: "application",
	Properties: map[string]jxa.Property{
		"name": jxa.Get(func(*App) string { return "Music" }), "version": jxa.Get(func(*App) string { return "1.6" }),
		"soundVolume":  jxa.Field(func(a *App) *int { return &a.volume }),
		"currentTrack": {Get: currentTrack}, "playerPosition": jxa.Get((*App).position),
		"playerState": jxa.Get(func(a *App) string {
			if state := a.mac.Switch("music.player"); state == "stopped" || state == "paused" {
				return state
			}
			return "playing"
		}),
	},
	Elements: map[string]jxa.Elements{
		"tracks":                jxa.List((*App).list),
		"playlists":             playlists(func(*playlist) bool { return true }),
		"libraryPlaylists":      playlists(func(p *playlist) bool { return p.Kind == kindLibrary }),
		"userPlaylists":         playlists(func(p *playlist) bool { return p.Kind != kindLibrary && p.Kind != kindSubscription }),
		"subscriptionPlaylists": playlists(func(p *playlist) bool { return p.Kind == kindSubscription }),
	},
}

func reveal(e *jxa.Event, direct any, _ jxa.Record) (any, error) {
	switch item := direct.(type) {
	case song:
		e.Mac.Show("music", item.inLibrary().ID)
	case *playlist:
		e.Mac.Show("music", item.ID)
	default:
		return nil, jxa.ErrCoercion
	}
	return nil, nil
}

// Install adds the app to the host.
func Install(m *mac.Mac, host *jxa.Host) *App {
	m.Define("music.player", "stopped", "playing", "paused", "station", "streamed")
	m.Define("music.broken", "none")
	m.Define("music.loaded", "100")
	m.Define("music.reorder", "false", "true")
	m.Define("music.revert", "never", "once", "always", "late")
	m.DefineDoubt("music.play", "works", "needs-item")
	app := &App{mac: m, volume: 50}
	host.Applications = append(host.Applications, &jxa.Application{
		Name: "Music", BundleID: "com.apple.Music", Key: "music", Root: app,
		Classes:  []*jxa.Class{appClass, trackClass, libraryClass, userClass, subscriptionClass},
		Commands: app.commands(),
	})
	return app
}

// Dump implements mac.App.
func (a *App) Dump() map[string]any {
	return map[string]any{"music": map[string]any{
		"running": a.mac.On("running.music"), "tracks": a.tracks, "playlists": a.playlists,
		"player": a.mac.Switch("music.player"), "playing": a.playing, "volume": a.volume,
	}}
}
