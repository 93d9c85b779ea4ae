package result

import (
	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// MusicStatus starts every result of Music. It says whether Music could be read.
type MusicStatus struct {
	Running    bool       `json:"running"`
	Message    string     `json:"message,omitempty"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

// NowPlaying is the result of music_now.
type NowPlaying struct {
	MusicStatus
	tool.Clock
	State    string `json:"state,omitempty"`
	Track    *Track `json:"track,omitempty"`
	Position int    `json:"position_s,omitempty"`
	Duration int    `json:"duration_s,omitempty"`
	Volume   *int   `json:"volume,omitempty"`
}

// Tracks is the result of music_played, music_top and music_search.
type Tracks struct {
	MusicStatus
	tool.Clock
	Range dates.ShownRange `json:"range,omitzero"`
	tool.Selection
	Tracks      []Track  `json:"tracks"`
	Near        []Track  `json:"near,omitempty"`
	NotSearched []string `json:"not_searched,omitempty"`
	AsOf        string   `json:"as_of,omitempty"`
}

// Track is a song in the library.
type Track struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Artist     string `json:"artist,omitempty"`
	Album      string `json:"album,omitempty"`
	Genre      string `json:"genre,omitempty"`
	Year       int    `json:"year,omitempty"`
	Plays      int    `json:"plays"`
	LastPlayed string `json:"last_played,omitempty"`
	rank.Place
}

// Playlists is the result of music_playlists: all playlists, or one with its tracks.
type Playlists struct {
	MusicStatus
	tool.Clock
	tool.Selection
	Playlists []Playlist `json:"playlists,omitzero"`
	Playlist  Playlist   `json:"playlist,omitzero"`
	Tracks    []Track    `json:"tracks,omitzero"`
	// TakenBack tells of Kairos' recent changes that iCloud or someone else has reverted.
	TakenBack []string `json:"taken_back,omitempty"`
}

// Playlist is a playlist without its tracks.
type Playlist struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// PlaylistWrite is the result of music_playlist. Deleted comes from an undo.
type PlaylistWrite struct {
	Playlist Playlist `json:"playlist"`
	Deleted  bool     `json:"deleted,omitempty"`
	// Total counts the tracks that it has now.
	Total        int        `json:"total"`
	Added        int        `json:"added,omitempty"`
	Removed      int        `json:"removed,omitempty"`
	AlreadyThere int        `json:"already_there,omitempty"`
	Incomplete   []tool.Gap `json:"incomplete,omitempty"`
}

// TracksOfDay is the most tracks that a day shows, from Music or from the play log.
const TracksOfDay = 10
