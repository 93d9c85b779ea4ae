package music

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func show(t music.Track, now time.Time) result.Track {
	shown := result.Track{ID: t.ID, Name: t.Name, Artist: t.Artist, Album: t.Album, Genre: t.Genre, Year: t.Year, Plays: t.Plays}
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

func (a listArgs) page(tracks []music.Track, now time.Time) ([]result.Track, tool.Selection) {
	page, selection := tool.Select(tracks, a.Offset, a.Limit)
	shown := make([]result.Track, len(page))
	for i, t := range page {
		shown[i] = show(t, now)
	}
	return shown, selection
}

// list answers with a page of the tracks that selected gives.
func (s service) list(ctx context.Context, call worker.Call, args listArgs, query string, rank ranking) (result.Tracks, error) {
	all, asOf, err := s.memory.current(ctx, args.OpenIfClosed)
	status, err := statusOf(err)
	found := result.Tracks{MusicStatus: status, Clock: tool.ClockAt(call.Now), Tracks: []result.Track{}}
	if err != nil || !status.Running {
		return found, err
	}
	found.Tracks, found.Selection = args.page(all.selected(query, rank), call.Now)
	found.AsOf = dates.Time(asOf.In(call.Now.Location()))
	found.Incomplete = all.gaps
	return found, nil
}

// ranking gives a higher number to a track that comes earlier, and a negative one to leave it out.
type ranking func(music.Track) int64

func byPlays(t music.Track) int64 { return int64(t.Plays) }

// byPlaysIfPlayed leaves out the tracks that were never played.
func byPlaysIfPlayed(t music.Track) int64 { return byPlays(t) - 1 }

// byLastPlayIn leaves out the tracks that were last played outside the range, or never.
func byLastPlayIn(span dates.Range) ranking {
	return func(t music.Track) int64 {
		if t.LastPlayed == 0 || !span.Contains(time.Unix(t.LastPlayed, 0)) {
			return -1
		}
		return t.LastPlayed
	}
}

// selected lists the tracks with the search's words or id, highest rank first.
func (l library) selected(query string, rank ranking) (kept []music.Track) {
	words := search.Parse(query)
	for i, t := range l.tracks {
		matches := len(words) == 0 || t.ID == query || words.MatchesFolded(l.texts()[i])
		if matches && rank(t) >= 0 {
			kept = append(kept, t)
		}
	}
	slices.SortFunc(kept, func(a, b music.Track) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return kept
}

type playedArgs struct {
	Since string `json:"since"`
	Until string `json:"until"`
	listArgs
}

func (s service) playedTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_played", Title: "Last played", FromMemory: true, Example: `{"since":"yesterday"}`,
		Description: "Tracks by their last play, newest first. plays is all-time, and a replay hides earlier days: for those use music_history_top.",
	}, func(ctx context.Context, call worker.Call, args playedArgs) (result.Tracks, error) {
		span, err := dates.ParseRange(args.Since, args.Until, call.Now)
		if err != nil {
			return result.Tracks{}, err
		}
		found, err := s.list(ctx, call, args.listArgs, "", byLastPlayIn(span))
		found.Range = span.Shown()
		return found, err
	})
}

type topArgs struct {
	filterArgs
	listArgs
}

func (s service) topTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_top", Title: "Most played ever", FromMemory: true, Example: `{"limit":10}`, Description: "Tracks by all-time plays. For a period use music_history_top.",
	}, func(ctx context.Context, call worker.Call, args topArgs) (result.Tracks, error) {
		rank, err := args.narrow(byPlaysIfPlayed)
		if err != nil {
			return result.Tracks{}, err
		}
		return s.list(ctx, call, args.listArgs, "", rank)
	})
}

type searchArgs struct {
	Query string `json:"query" is:"search"`
	filterArgs
	listArgs
}

func (s service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "music_search", Title: "Search the library", FromMemory: true, Example: `{"query":"harbour"}`, Description: "Library tracks by name, artist, album or id, most played first.",
	}, func(ctx context.Context, call worker.Call, args searchArgs) (result.Tracks, error) {
		if args.Query+args.Genre+args.Year == "" {
			return result.Tracks{}, fault.New(fault.InvalidInput, "music_search needs query, genre or year.")
		}
		rank, err := args.narrow(byPlays)
		if err != nil {
			return result.Tracks{}, err
		}
		return s.list(ctx, call, args.listArgs, args.Query, rank)
	})
}
