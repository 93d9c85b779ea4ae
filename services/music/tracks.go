package music

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/music"
	"kairos/shared/dates"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type shownTrack struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Artist     string `json:"artist,omitempty"`
	Album      string `json:"album,omitempty"`
	Plays      int    `json:"plays"`
	LastPlayed string `json:"last_played,omitempty"`
}

func show(t music.Track, now time.Time) shownTrack {
	shown := shownTrack{ID: t.ID, Name: t.Name, Artist: t.Artist, Album: t.Album, Plays: t.Plays}
	if t.LastPlayed != 0 {
		shown.LastPlayed = dates.Time(time.Unix(t.LastPlayed, 0).In(now.Location()))
	}
	return shown
}

type listArgs struct {
	openArg
	Limit  int `json:"limit" default:"25" max:"5000"`
	Offset int `json:"offset"`
}

type tracksResult struct {
	presence
	tool.Clock
	Range dates.ShownRange `json:"range,omitzero"`
	tool.Selection
	Tracks []shownTrack `json:"tracks"`
	AsOf   string       `json:"as_of,omitempty"`
}

func (a listArgs) page(tracks []music.Track, now time.Time) ([]shownTrack, tool.Selection) {
	page, selection := tool.Select(tracks, a.Offset, a.Limit)
	shown := make([]shownTrack, len(page))
	for i, t := range page {
		shown[i] = show(t, now)
	}
	return shown, selection
}

// list selects the tracks with the search's words or id, highest rank first. A negative rank leaves a track out.
func (s service) list(ctx context.Context, call worker.Call, args listArgs, search string, rank func(music.Track) int64) (result tracksResult, err error) {
	all, asOf, err := s.shelf(ctx, args.OpenIfClosed)
	result = tracksResult{Clock: tool.ClockAt(call.Now), Tracks: []shownTrack{}}
	if result.presence, err = presenceOf(err); err != nil || !result.Running {
		return result, err
	}
	ranks := map[string]int64{}
	var kept []music.Track
	words := fold.NewQuery(search)
	for i, t := range all.tracks {
		if r := rank(t); r >= 0 && (len(words) == 0 || t.ID == search || words.MatchesFolded(all.texts()[i])) {
			ranks[t.ID], kept = r, append(kept, t)
		}
	}
	slices.SortFunc(kept, func(a, b music.Track) int {
		return cmp.Or(cmp.Compare(ranks[b.ID], ranks[a.ID]), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	result.Tracks, result.Selection = args.page(kept, call.Now)
	result.AsOf, result.Incomplete = dates.Time(asOf.In(call.Now.Location())), all.gaps
	return result, nil
}

type playedArgs struct {
	Since string `json:"since"`
	Until string `json:"until"`
	listArgs
}

func (s service) playedTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_played", Title: "Last played", Example: `{"since":"yesterday"}`,
		Description: "Tracks by their last play, newest first. plays is all-time, and a replay hides earlier days: for those use music_history_top.",
	}, func(ctx context.Context, call worker.Call, args playedArgs) (tracksResult, error) {
		span, err := dates.ParseRange(args.Since, args.Until, call.Now)
		if err != nil {
			return tracksResult{}, err
		}
		result, err := s.list(ctx, call, args.listArgs, "", func(t music.Track) int64 {
			if t.LastPlayed == 0 || !span.Contains(time.Unix(t.LastPlayed, 0)) {
				return -1
			}
			return t.LastPlayed
		})
		result.Range = span.Shown()
		return result, err
	})
}

func (s service) topTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_top", Title: "Most played ever", Example: `{"limit":10}`, Description: "Tracks by all-time plays. For a period use music_history_top.",
	}, func(ctx context.Context, call worker.Call, args listArgs) (tracksResult, error) {
		return s.list(ctx, call, args, "", func(t music.Track) int64 { return int64(t.Plays) - 1 })
	})
}

type searchArgs struct {
	Query string `json:"query" is:"required"`
	listArgs
}

func (s service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_search", Title: "Search the library", Example: `{"query":"harbour"}`, Description: "Library tracks by name, artist, album or id, most played first.",
	}, func(ctx context.Context, call worker.Call, args searchArgs) (tracksResult, error) {
		return s.list(ctx, call, args.listArgs, args.Query, func(t music.Track) int64 { return int64(t.Plays) })
	})
}
