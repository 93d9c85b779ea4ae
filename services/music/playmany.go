package music

import (
	"kairos/shared/api/music"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/fold"
)

// trackAmong finds the one track to play. A script cannot queue songs, so several play in a row
// only from a playlist, and Kairos makes none unasked.
func (args controlArgs) trackAmong(library []music.Track) (music.Track, error) {
	differs := func(wanted, has string) bool { return wanted != "" && fold.Name(wanted) != fold.Name(has) }
	tracks := list.Drop(library, func(t music.Track) bool {
		return differs(args.Artist, t.Artist) || differs(args.Album, t.Album) || !fold.NewQuery(args.Genre).Matches(t.Genre)
	})
	switch {
	case args.Track != "":
		return trackNamed(args.Track, tracks, "the library")
	case len(tracks) == 0:
		return music.Track{}, fault.New(fault.NotFound, "The library has no track of this artist, album or genre.").WithFix("music_search finds names from a part of them.")
	case len(tracks) == 1:
		return tracks[0], nil
	}
	const mostCandidates = 50
	refusal := fault.New(fault.Unsupported, "%d tracks fit, and a script can play several in a row only from a playlist.", len(tracks)).
		WithFix("If the user wants one, pass the candidates to music_playlist (create) and play that playlist; kairos_undo removes it again. " +
			"Or play one with track, or show it with kairos_open, to play the rest in Music.")
	refusal.Candidates = idsOf(tracks[:min(len(tracks), mostCandidates)])
	return music.Track{}, refusal
}
