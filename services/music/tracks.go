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
	"kairos/shared/list"
	"kairos/shared/text/rank"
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
func (s service) list(ctx context.Context, call worker.Call, args listArgs, query string, order ordering) (result.Tracks, error) {
	all, asOf, err := s.memory.current(ctx, args.OpenIfClosed)
	status, err := statusOf(err)
	found := result.Tracks{MusicStatus: status, Clock: tool.ClockAt(call.Now), Tracks: []result.Track{}}
	if err != nil || !status.Running {
		return found, err
	}
	tracks := all.selected(order)
	if query == "" {
		found.Tracks, found.Selection = args.page(tracks, call.Now)
	} else {
		matching := s.search(tracks, query, call.Now)
		slices.Sort(matching.Matches) // in the order of tracks
		withPlace := func(t music.Track, place rank.Place) result.Track {
			shown := show(t, call.Now)
			shown.Place = place
			return shown
		}
		var page []int
		page, found.Selection = tool.Select(matching.Matches, args.Offset, args.Limit)
		found.Tracks = rank.Shown(matching, tracks, page, withPlace)
		found.Near = rank.Shown(matching, tracks, matching.NearFor(args.Offset), withPlace)
		if len(page) == 0 {
			found.NotSearched = []string{"genres and years: give genre or year"}
		}
	}
	found.AsOf = dates.Time(asOf.In(call.Now.Location()))
	found.Incomplete = all.gaps
	return found, nil
}

// ordering gives a higher number to a track that comes earlier, and a negative one to leave it out.
type ordering func(music.Track) int64

func byPlays(t music.Track) int64 { return int64(t.Plays) }

// byPlaysIfPlayed leaves out the tracks that were never played.
func byPlaysIfPlayed(t music.Track) int64 { return byPlays(t) - 1 }

// byLastPlayIn leaves out the tracks that were last played outside the range, or never.
func byLastPlayIn(span dates.Range) ordering {
	return func(t music.Track) int64 {
		if t.LastPlayed == 0 || !span.Contains(time.Unix(t.LastPlayed, 0)) {
			return -1
		}
		return t.LastPlayed
	}
}

// search finds tracks by their words or their id.
func (s service) search(tracks []music.Track, query string, now time.Time) *rank.Found {
	return s.memory.words.Search(rank.ItemsOf(tracks, func(t music.Track, item *rank.Item) {
		item.Add(rank.Title, "name", t.Name)
		item.Add(rank.People, "artist", t.Artist)
		item.Add(rank.People, "album", t.Album)
		item.When = lastPlayOf(t)
		if t.ID == query {
			item.Rule = rank.Match
		}
	}), rank.Ask(query, now))
}

// lastPlayOf is zero for a track that was never played.
func lastPlayOf(t music.Track) time.Time {
	if t.LastPlayed == 0 {
		return time.Time{}
	}
	return time.Unix(t.LastPlayed, 0)
}

// selected lists the tracks that the ordering keeps, highest first.
func (l library) selected(order ordering) []music.Track {
	kept := list.Drop(l.tracks, func(t music.Track) bool { return order(t) < 0 })
	slices.SortFunc(kept, func(a, b music.Track) int {
		return cmp.Or(cmp.Compare(order(b), order(a)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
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
		Otherwise: "Music keeps only all-time totals: for a period, call music_history_top with since and until.",
	}, func(ctx context.Context, call worker.Call, args topArgs) (result.Tracks, error) {
		order, err := args.narrow(byPlaysIfPlayed)
		if err != nil {
			return result.Tracks{}, err
		}
		return s.list(ctx, call, args.listArgs, "", order)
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
		if args.Query == "" && args.filterArgs == (filterArgs{}) {
			return result.Tracks{}, fault.New(fault.InvalidInput, "music_search needs query, artist, album, genre or year.")
		}
		order, err := args.narrow(byPlays)
		if err != nil {
			return result.Tracks{}, err
		}
		return s.list(ctx, call, args.listArgs, args.Query, order)
	})
}
