package music

import (
	"fmt"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

func (a *App) commands() map[string]jxa.Command {
	return map[string]jxa.Command{
		"reveal":        {Run: reveal},
		"play":          {Writes: true, Parameters: []string{"once"}, Run: a.play},
		"pause":         {Writes: true, Run: a.pause},
		"nextTrack":     {Writes: true, Run: a.skip(1)},
		"previousTrack": {Writes: true, Run: a.skip(-1)},
		"duplicate":     {Writes: true, Parameters: []string{"to"}, Run: a.duplicate},
		"delete":        {Writes: true, Run: a.delete},
	}
}

// reactionTime is how long the player's state lags behind a command.
const reactionTime = 300 * time.Millisecond

func (a *App) play(_ *jxa.Event, direct any, _ jxa.Record) (any, error) {
	id := a.playing
	switch item := direct.(type) {
	case song:
		id = item.inLibrary().ID
		a.queue = nil
	case *playlist:
		songs := item.songs()
		if len(songs) == 0 {
			return nil, nil
		}
		id = songs[0].(song).inLibrary().ID
		a.queue = item
	case nil:
		state := a.mac.Switch("music.player")
		staysStopped := state == "stopped" && a.mac.Switch("music.play") == "needs-item"
		if staysStopped || (state != "stopped" && state != "paused") {
			return nil, nil
		}
	default:
		return nil, jxa.ErrCoercion
	}
	a.mac.Later(reactionTime, func() {
		a.playing = id
		if direct != nil {
			a.started = a.mac.Now()
		}
		a.mac.Put("music.player", "playing")
	})
	return nil, nil
}

// position stands still in a track that was playing when the Mac booted.
func (a *App) position() float64 {
	if a.started.IsZero() {
		return 42.5
	}
	return a.mac.Now().Sub(a.started).Seconds()
}

func (a *App) pause(*jxa.Event, any, jxa.Record) (any, error) {
	if a.mac.Switch("music.player") != "stopped" {
		a.mac.Later(reactionTime, func() { a.mac.Put("music.player", "paused") })
	}
	return nil, nil
}

// skip stops the player beyond either end of its queue.
func (a *App) skip(step int) func(*jxa.Event, any, jxa.Record) (any, error) {
	return func(*jxa.Event, any, jxa.Record) (any, error) {
		if state := a.mac.Switch("music.player"); state != "playing" && state != "paused" {
			return nil, nil
		}
		queue := a.library().songs()
		if a.queue != nil {
			queue = a.queue.songs()
		}
		next := step + max(0, slices.IndexFunc(queue, func(o jxa.Object) bool { return o.(song).inLibrary().ID == a.playing }))
		a.mac.Later(reactionTime, func() {
			if next < 0 || next >= len(queue) {
				a.mac.Put("music.player", "stopped")
			} else {
				a.playing = queue[next].(song).inLibrary().ID
			}
		})
		return nil, nil
	}
}

func makePlaylist(_ *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
	a, isApp := in.(*App)
	name, isNamed := properties["name"].(string)
	if !isApp || !isNamed || len(properties) > 1 {
		return nil, jxa.ErrHandlerFailed
	}
	a.made++
	p := &playlist{app: a, ID: fmt.Sprintf("%016X", 0xA0000+a.made), Name: name, Tracks: []string{}, scripted: true}
	a.playlists = append(a.playlists, p)
	return p, nil
}

// edit reads back as made, and is then taken back by iCloud as music.revert says.
func (p *playlist) edit(change func()) {
	m := p.app.mac
	name, tracks := p.Name, slices.Clone(p.Tracks)
	change()
	mode := m.Switch("music.revert")
	if mode == "never" || p.reverting {
		return
	}
	wait := 2 * time.Second
	if mode == "late" {
		wait = 5 * time.Minute
	}
	p.reverting = true
	m.Later(wait, func() {
		p.Name = name
		p.Tracks = tracks
		p.reverting = false
		if mode != "always" {
			m.Put("music.revert", "never")
		}
	})
}

func rename(_ *jxa.Event, o jxa.Object, value any) error {
	name, isText := value.(string)
	if !isText {
		return jxa.ErrCoercion
	}
	p := o.(*playlist)
	p.edit(func() { p.Name = name })
	return nil
}

// duplicate lists a track again that the playlist has already.
func (a *App) duplicate(_ *jxa.Event, direct any, params jxa.Record) (any, error) {
	added, isSong := direct.(song)
	to, isPlaylist := params["to"].(*playlist)
	switch {
	case !isSong || !isPlaylist:
		return nil, jxa.ErrCoercion
	case to.Kind != "" || added.inLibrary().Outside:
		return nil, jxa.ErrNotModifiable
	}
	to.edit(func() { to.Tracks = append(to.Tracks, added.inLibrary().ID) })
	return &entry{added.inLibrary(), to, len(to.Tracks) - 1}, nil
}

func (a *App) delete(_ *jxa.Event, direct any, _ jxa.Record) (any, error) {
	switch item := direct.(type) {
	case *entry:
		p := item.in
		if p.Kind != "" || item.row >= len(p.Tracks) || p.Tracks[item.row] != item.ID {
			return nil, jxa.ErrNotModifiable
		}
		p.edit(func() { p.Tracks = slices.Delete(p.Tracks, item.row, item.row+1) })
	case *track:
		a.mac.Stats.Destroyed++
		a.tracks = slices.DeleteFunc(a.tracks, func(t *track) bool { return t == item })
	case *playlist:
		if !item.scripted {
			a.mac.Stats.Destroyed++
		}
		a.playlists = slices.DeleteFunc(a.playlists, func(p *playlist) bool { return p == item })
	default:
		return nil, jxa.ErrCoercion
	}
	return nil, nil
}
