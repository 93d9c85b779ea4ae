package music

import (
	"context"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s service) nowTool() worker.Tool {
	return worker.Read(tool.Def{Name: "music_now", Title: "Now playing", Example: `{}`, Description: "The player's state and its track."}, s.nowPlaying)
}

func (s service) nowPlaying(ctx context.Context, call worker.Call, args openArg) (result.NowPlaying, error) {
	read, err := s.ask(ctx, question{Want: "now", Open: args.OpenIfClosed})
	status, err := statusOf(err)
	return read.player(status, call.Now), err
}

func (a answer) player(status result.MusicStatus, now time.Time) result.NowPlaying {
	playing := result.NowPlaying{MusicStatus: status, Clock: tool.ClockAt(now), State: a.State, Volume: a.Volume}
	playing.Incomplete = a.gaps("tracks")
	switch {
	case len(a.Tracks) > 0:
		playing.Track = new(show(a.Tracks[0], now))
		playing.Position = int(a.Position)
		playing.Duration = int(a.Tracks[0].Seconds)
	case playing.Running && a.State != "stopped":
		playing.Message = "The track is unknown: Music does not tell scripts about a radio station, or a streamed song outside the library."
	}
	return playing
}

type playlistsArgs struct {
	Name string `json:"name" help:"A playlist's name or id"`
	openArg
	Limit  int `json:"limit" default:"200" max:"5000"`
	Offset int `json:"offset"`
}

func (s service) playlistsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_playlists", Title: "Playlists", Example: `{"name":"Road trip"}`, Description: "The playlists, or with name that one's tracks.",
	}, s.playlists)
}

func (s service) playlists(ctx context.Context, call worker.Call, args playlistsArgs) (found result.Playlists, err error) {
	read, err := s.ask(ctx, question{Want: "playlists", Open: args.OpenIfClosed})
	found.Clock = tool.ClockAt(call.Now)
	found.MusicStatus, err = statusOf(err)
	found.Incomplete = read.gaps("playlists")
	if err == nil && found.Running {
		found.TakenBack = s.takenBack(ctx, call.Now)
	}
	if err != nil || !found.Running || args.Name == "" {
		found.Playlists, found.Selection = tool.Select(read.Playlists, args.Offset, args.Limit)
		return found, err
	}
	found.Playlist, err = read.playlistNamed(args.Name)
	if err != nil {
		return found, err
	}
	read, err = s.ask(ctx, question{Want: "playlist", Playlist: found.Playlist.ID})
	found.Incomplete = append(found.Incomplete, read.gaps("tracks")...)
	found.Tracks, found.Selection = listArgs{Limit: args.Limit, Offset: args.Offset}.page(read.Tracks, call.Now)
	return found, err
}

func (a answer) playlistNamed(name string) (result.Playlist, error) {
	found, err := names.Find("playlist", name, a.Playlists, func(p result.Playlist) access.Collection {
		return access.Collection{ID: p.ID, Name: p.Name, Path: p.Name}
	})
	return found, withGaps(err, a.gaps("playlists"))
}
