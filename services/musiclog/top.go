package musiclog

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"kairos/shared/storage/database"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type topArgs struct {
	rangeArgs
	GroupBy string `json:"group_by" enum:"track,artist,album" default:"track"`
	Limit   int    `json:"limit" default:"25" max:"5000"`
	Offset  int    `json:"offset"`
}

type topResult struct {
	history
	tool.Selection
	Items []topItem `json:"items"`
}

type topItem struct {
	Name      string `json:"name"`
	Artist    string `json:"artist,omitempty"`
	Album     string `json:"album,omitempty"`
	Plays     int    `json:"plays"`
	Uncertain int    `json:"uncertain_day_plays,omitempty"`
	Late      int    `json:"late_sync_plays,omitempty"`
	LastPlay  string `json:"last_play"`

	aliases string
	last    int64
}

func (s *service) topTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_history_top", Title: "Most played in a period", Example: `{"since":"yesterday","group_by":"artist"}`,
		Description: "What was played most in a range of days, from the play log. Tell the user when coverage is not complete.",
	}, s.top)
}

func (s *service) top(ctx context.Context, call worker.Call, args topArgs) (result topResult, err error) {
	span, err := args.days(call.Now)
	if err != nil {
		return result, err
	}
	var sums []topItem
	err = s.log.do(ctx, func(tx *sql.Tx) (err error) {
		if result.history, err = s.describe(tx, span, call.Now); err != nil {
			return err
		}
		sums, err = database.Rows(tx, func(rows *sql.Rows, i *topItem) error {
			return rows.Scan(&i.Name, &i.Artist, &i.Album, &i.aliases, &i.Plays, &i.Uncertain, &i.Late, &i.last)
		}, `SELECT name, artist, album, aliases, plays, uncertain, late, newest FROM (
			SELECT track, sum(plays) AS plays, sum(uncertain) AS uncertain, sum(late) AS late, max(time) AS newest
			FROM changes WHERE day BETWEEN ? AND ? AND plays > 0 GROUP BY track) JOIN tracks ON number = track`, span.first, span.last)
		return err
	})
	items := group(sums, fold.NewQuery(args.Query), args.GroupBy)
	for _, item := range items {
		result.TotalPlays += item.Plays
	}
	result.Items, result.Selection = tool.Select(items, args.Offset, args.Limit)
	for i, item := range result.Items {
		result.Items[i].LastPlay = shownTime(item.last, call.Now)
	}
	return result, err
}

// group joins by name, since Music can hold one song as several tracks.
func group(sums []topItem, words fold.Query, by string) (items []topItem) {
	place := make(map[string]int, len(sums))
	items = make([]topItem, 0, len(sums))
	for _, sum := range sums {
		if !words.Matches(sum.Name, sum.Artist, sum.Album, sum.aliases) {
			continue
		}
		named := topItem{Name: sum.Name, Artist: sum.Artist, Album: sum.Album}
		switch by {
		case "album":
			named.Name = sum.Album
		case "artist":
			named.Name, named.Album = sum.Artist, ""
		}
		key := fold.Text(named.Name + "\n" + named.Artist + "\n" + named.Album)
		at, seen := place[key]
		if !seen {
			at, place[key], items = len(items), len(items), append(items, named)
		}
		item := &items[at]
		item.Plays, item.Uncertain, item.Late, item.last = item.Plays+sum.Plays, item.Uncertain+sum.Uncertain, item.Late+sum.Late, max(item.last, sum.last)
	}
	slices.SortFunc(items, func(a, b topItem) int {
		return cmp.Or(b.Plays-a.Plays, cmp.Compare(b.last, a.last), cmp.Compare(a.Name, b.Name))
	})
	return items
}
