package music

import (
	"slices"
	"strings"
	"unicode"

	"kairos/shared/api/music"
	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// tracksNamed finds each track by its id, or by its whole name, with or without artist and album.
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
	words := wordsOf(name)
	var fitting, exact, spelledAlike []music.Track
	seen := map[string]bool{}
	for _, t := range among {
		isSpelledAlike := fold.Name(t.Name) == fold.Name(name)
		fits := len(words) > 0 && words.Matches(t.Name, t.Artist, t.Album)
		if seen[t.ID] || (!fits && !isSpelledAlike) {
			continue
		}
		seen[t.ID] = true
		fitting = append(fitting, t)
		if isSpelledAlike {
			spelledAlike = append(spelledAlike, t)
		} else if isCalled(t, words) {
			exact = append(exact, t)
		}
	}
	if spelledAlike != nil {
		exact = spelledAlike
	}
	missing := fault.New(fault.NotFound, "There is no track %s in %s.", safetext.Quote(name), fault.Term(where))
	switch {
	case len(exact) == 1:
		return exact[0], nil
	case len(exact) > 1:
		return music.Track{}, withCandidates(fault.New(fault.Ambiguous, "%d tracks are called %s.", len(exact), safetext.Quote(name)), exact)
	case len(fitting) > 1:
		return music.Track{}, withCandidates(fault.New(fault.Ambiguous, "%d tracks fit %s.", len(fitting), safetext.Quote(name)), fitting)
	case len(fitting) == 1:
		return music.Track{}, withCandidates(missing, fitting)
	}
	return music.Track{}, missing.WithFix("Take an id from music_search or music_playlists.")
}

// wordsOf gives the sorted words of a name, without the "by" before an artist.
func wordsOf(name string) fold.Query {
	words := strings.FieldsFunc(fold.Text(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	slices.Sort(words)
	return slices.DeleteFunc(words, func(word string) bool { return word == "by" })
}

func isCalled(t music.Track, words fold.Query) bool {
	wholeNames := []string{t.Name, t.Name + " " + t.Artist, t.Name + " " + t.Album, t.Name + " " + t.Artist + " " + t.Album}
	return slices.ContainsFunc(wholeNames, func(name string) bool { return slices.Equal(wordsOf(name), words) })
}

func withCandidates(refusal *fault.Error, tracks []music.Track) error {
	const mostCandidates = 10
	var shown []string
	for _, t := range tracks[:min(len(tracks), mostCandidates)] {
		refusal.Candidates = append(refusal.Candidates, t.ID)
		shown = append(shown, t.ID+" ("+describeTrack(t)+")")
	}
	return refusal.WithFix("Use an id, such as: %s.", strings.Join(shown, ", "))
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
