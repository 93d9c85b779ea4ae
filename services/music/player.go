package music

import (
	"context"

	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type nowResult struct {
	presence
	tool.Clock
	State    string      `json:"state,omitempty"`
	Track    *shownTrack `json:"track,omitempty"`
	Position int         `json:"position_s,omitempty"`
	Duration int         `json:"duration_s,omitempty"`
}

func (s service) nowTool() worker.Tool {
	return worker.Read(tool.Def{Name: "music_now", Title: "Now playing", Example: `{}`, Description: "The player's state and its track."},
		func(ctx context.Context, call worker.Call, args openArg) (result nowResult, err error) {
			read, err := s.ask(ctx, question{Want: "now", Open: args.OpenIfClosed})
			result = nowResult{Clock: tool.ClockAt(call.Now), State: read.State}
			if result.presence, err = presenceOf(err); len(read.Tracks) > 0 {
				result.Track, result.Position, result.Duration = new(show(read.Tracks[0], call.Now)), int(read.Position), int(read.Tracks[0].Seconds)
			} else if result.Running && read.State != "stopped" {
				result.Message = "The track is unknown: Music does not tell scripts about a radio station, or a streamed song outside the library."
			}
			result.Incomplete = read.gaps("tracks")
			return result, err
		})
}

type playlist struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type playlistsArgs struct {
	Name string `json:"name" help:"A playlist's name or id"`
	openArg
	Limit  int `json:"limit" default:"200" max:"5000"`
	Offset int `json:"offset"`
}

type playlistsResult struct {
	presence
	tool.Clock
	tool.Selection
	Playlists []playlist   `json:"playlists,omitzero"`
	Playlist  playlist     `json:"playlist,omitzero"`
	Tracks    []shownTrack `json:"tracks,omitzero"`
}

func (s service) playlistsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_playlists", Title: "Playlists", Example: `{"name":"Road trip"}`, Description: "The playlists, or with name that one's tracks.",
	}, s.playlists)
}

func (s service) playlists(ctx context.Context, call worker.Call, args playlistsArgs) (result playlistsResult, err error) {
	read, err := s.ask(ctx, question{Want: "playlists", Open: args.OpenIfClosed})
	result.Clock = tool.ClockAt(call.Now)
	result.presence, err = presenceOf(err)
	if result.Incomplete = read.gaps("playlists"); err != nil || !result.Running || args.Name == "" {
		result.Playlists, result.Selection = tool.Select(read.Playlists, args.Offset, args.Limit)
		return result, err
	}
	result.Playlist, err = names.Find("playlist", args.Name, read.Playlists, func(p playlist) access.Collection {
		return access.Collection{ID: p.ID, Name: p.Name, Path: p.Name}
	})
	if err != nil {
		return result, err
	}
	read, err = s.ask(ctx, question{Want: "playlist", Playlist: result.Playlist.ID})
	result.Incomplete = read.gaps("tracks")
	result.Tracks, result.Selection = listArgs{Limit: args.Limit, Offset: args.Offset}.page(read.Tracks, call.Now)
	return result, err
}
