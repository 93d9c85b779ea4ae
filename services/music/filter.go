package music

import (
	"cmp"
	"strconv"
	"strings"

	"kairos/shared/api/music"
	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

type filterArgs struct {
	Artist string `json:"artist"`
	Album  string `json:"album"`
	Genre  string `json:"genre"`
	Year   string `json:"year" help:"1994, 1990s or 1990-1995"`
}

// narrow leaves out of an ordering the tracks of other artists, albums, genres and years. Rock finds Indie Rock too.
func (f filterArgs) narrow(order ordering) (ordering, error) {
	first, last, err := parseYears(f.Year)
	genre := fold.NewQuery(strings.ReplaceAll(f.Genre, "-", " "))
	artist, album := fold.NewQuery(f.Artist), fold.NewQuery(f.Album)
	return func(t music.Track) int64 {
		inYears := f.Year == "" || (t.Year >= first && t.Year <= last)
		if !inYears || !genre.Matches(t.Genre) || !artist.Matches(t.Artist) || !album.Matches(t.Album) {
			return -1
		}
		return order(t)
	}, err
}

var (
	yearSpan = lazy.Regexp(`^(\d{4})(?: ?(?:-|to|\.\.) ?(\d{4}))?$`)
	// The 10s and the 20s could be of either century.
	decade = lazy.Regexp(`^(?:the )?'?(\d{3}0|[3-9]0)'?s$`)
)

func parseYears(text string) (first, last int, err error) {
	if parts := decade().FindStringSubmatch(fold.Text(text)); parts != nil {
		first, _ = strconv.Atoi(parts[1])
		if first < 100 {
			first += 1900
		}
		return first, first + 9, nil
	}
	if parts := yearSpan().FindStringSubmatch(fold.Text(text)); parts != nil {
		first, _ = strconv.Atoi(parts[1])
		last, _ = strconv.Atoi(cmp.Or(parts[2], parts[1]))
	}
	if text != "" && (first == 0 || last < first) {
		err = fault.New(fault.InvalidInput, "year: %s is not a year or a span of years.", safetext.Quote(text)).WithFix("Write it as 1994, 1990s or 1990-1995.")
	}
	return first, last, err
}
