package music

import (
	"slices"
	"strings"

	"kairos/shared/api/music"
	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// tracksNamed finds each track by its id, its whole name, or words that fit only that one.
// where says what was searched, as in "the library".
func tracksNamed(wanted []string, among []music.Track, where string) (found []music.Track, err error) {
	for _, name := range wanted {
		t, err := trackNamed(name, among, where)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other music.Track) bool { return other.ID == t.ID }) {
			found = append(found, t)
		}
	}
	return found, nil
}

func trackNamed(name string, among []music.Track, where string) (music.Track, error) {
	if at := slices.IndexFunc(among, func(t music.Track) bool { return t.ID == name }); at >= 0 {
		return among[at], nil
	}
	words := fold.NewQuery(name)
	var fitting, exact []music.Track
	seen := map[string]bool{}
	for _, t := range among {
		if len(words) == 0 || seen[t.ID] || !words.Matches(t.Name, t.Artist, t.Album) {
			continue
		}
		seen[t.ID] = true
		fitting = append(fitting, t)
		if fold.Name(t.Name) == fold.Name(name) {
			exact = append(exact, t)
		}
	}
	if exact != nil {
		fitting = exact
	}
	switch len(fitting) {
	case 0:
		return music.Track{}, fault.New(fault.NotFound, "There is no track %s in %s.", safetext.Quote(name), fault.Term(where)).
			WithFix("Take an id from music_search or music_playlists.")
	case 1:
		return fitting[0], nil
	}
	const mostCandidates = 10
	several := fault.New(fault.Ambiguous, "%d tracks fit %s.", len(fitting), safetext.Quote(name))
	var shown []string
	for _, t := range fitting[:min(len(fitting), mostCandidates)] {
		several.Candidates = append(several.Candidates, t.ID)
		shown = append(shown, t.ID+" ("+describeTrack(t)+")")
	}
	return music.Track{}, several.WithFix("Use an id, such as: %s.", strings.Join(shown, ", "))
}

// withGaps adds to a not_found what could not be read, since the item may be there all the same.
func withGaps(err error, gaps []tool.Gap) error {
	if !fault.Is(err, fault.NotFound) || len(gaps) == 0 {
		return err
	}
	unsure := *fault.From(err)
	unsure.Message += " But this is not certain, since Kairos lacks " + gaps[0].What + ". " + gaps[0].Why
	return &unsure
}

func describeTrack(t music.Track) string {
	if t.Artist == "" {
		return safetext.Quote(t.Name)
	}
	return safetext.Quote(t.Name) + " by " + safetext.Line(t.Artist, 80)
}

func idsOf(tracks []music.Track) []string {
	ids := make([]string, len(tracks))
	for i, t := range tracks {
		ids[i] = t.ID
	}
	return ids
}
