package musiclog

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/storage/database"
	"kairos/shared/text/fold"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type topArgs struct {
	rangeArgs
	GroupBy string `json:"group_by" enum:"track,artist,album" default:"track"`
	Limit   int    `json:"limit" default:"25" max:"5000"`
	Offset  int    `json:"offset"`
}

func (s *service) topTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_history_top", Title: "Most played in a period", Example: `{"since":"yesterday","group_by":"artist"}`,
		Description: "What was played most in a range of days, from the play log. Tell the user when coverage is not complete.",
	}, s.top)
}

func (s *service) top(ctx context.Context, call worker.Call, args topArgs) (top result.PlayLogTop, err error) {
	span, err := args.days(call.Now)
	if err != nil {
		return top, err
	}
	var tallies []tally
	err = s.log.do(ctx, func(tx *sql.Tx) (err error) {
		if top.PlayLogSummary, _, err = s.describe(tx, span, call.Now); err != nil {
			return err
		}
		tallies, err = tallyTracks(tx, span)
		return err
	})
	tallies = group(tallies, search.Parse(args.Query), args.GroupBy)
	for _, t := range tallies {
		top.TotalPlays += t.Plays
	}
	tallies, top.Selection = tool.Select(tallies, args.Offset, args.Limit)
	top.Items = []result.PlayLogItem{}
	for _, t := range tallies {
		t.LastPlay = shownTime(t.last, call.Now)
		top.Items = append(top.Items, t.PlayLogItem)
	}
	return top, err
}

// tally is the plays of a track, an artist or an album, with what searching and sorting need.
type tally struct {
	result.PlayLogItem
	aliases string
	last    int64
}

func tallyTracks(tx *sql.Tx, span days) ([]tally, error) {
	return database.Rows(tx, func(rows *sql.Rows, t *tally) error {
		return rows.Scan(&t.Name, &t.Artist, &t.Album, &t.aliases, &t.Plays, &t.Uncertain, &t.Late, &t.last)
	}, `SELECT name, artist, album, aliases, plays, uncertain, late, newest FROM (
		SELECT track, sum(plays) AS plays, sum(uncertain) AS uncertain, sum(late) AS late, max(time) AS newest
		FROM changes WHERE day BETWEEN ? AND ? AND plays > 0 GROUP BY track) JOIN tracks ON number = track`, span.first, span.last)
}

// group joins by name, since Music can hold one song as several tracks. The most played come first.
func group(tracks []tally, words search.Query, by string) []tally {
	indexOf := make(map[string]int, len(tracks))
	groups := make([]tally, 0, len(tracks))
	for _, t := range tracks {
		if !words.Matches(t.Name, t.Artist, t.Album, t.aliases) {
			continue
		}
		named := result.PlayLogItem{Name: t.Name, Artist: t.Artist, Album: t.Album}
		switch by {
		case "album":
			named.Name = t.Album
		case "artist":
			named = result.PlayLogItem{Name: t.Artist, Artist: t.Artist}
		}
		key := fold.Text(named.Name + "\n" + named.Artist + "\n" + named.Album)
		if _, seen := indexOf[key]; !seen {
			indexOf[key] = len(groups)
			groups = append(groups, tally{PlayLogItem: named})
		}
		sum := &groups[indexOf[key]]
		sum.Plays += t.Plays
		sum.Uncertain += t.Uncertain
		sum.Late += t.Late
		sum.last = max(sum.last, t.last)
	}
	slices.SortFunc(groups, func(a, b tally) int {
		return cmp.Or(b.Plays-a.Plays, cmp.Compare(b.last, a.last), cmp.Compare(a.Name, b.Name))
	})
	return groups
}
