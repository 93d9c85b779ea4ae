package music

import (
	"context"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/music"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

// loadIfOpen never opens Music. While that is closed the library is empty, and the coverage says so.
func (s service) loadIfOpen(ctx context.Context, now time.Time) (library, across.Coverage, error) {
	all, asOf, err := s.memory.current(ctx, false)
	if fault.Is(err, fault.AppNotRunning) {
		return library{}, across.Coverage{Closed: true}, nil
	}
	return all, across.Coverage{AsOf: dates.Time(asOf.In(now.Location())), Incomplete: all.gaps}, err
}

// day lists the tracks that were last played in the range.
func (s service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	if question.Days.Since.After(call.Now) {
		return across.DayAnswer{}, nil
	}
	all, coverage, err := s.loadIfOpen(ctx, call.Now)
	if err != nil {
		return across.DayAnswer{}, err
	}
	parts := result.DayParts{Music: result.DayMusic{Tracks: []result.BriefTrack{}}}
	played := all.selected(byLastPlayIn(question.Days))
	for _, t := range result.KeepFirst(&parts, "music", played, result.TracksOfDay) {
		// Plays are left out: all-time counts say nothing of this day.
		brief := result.BriefTrack{ID: t.ID, Name: t.Name, Artist: t.Artist, Album: t.Album, LastPlayed: show(t, question.Now(call.Now)).LastPlayed}
		parts.Music.Tracks = append(parts.Music.Tracks, brief)
	}
	return across.DayAnswer{Parts: parts, Coverage: coverage}, nil
}

func (s service) searchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	all, coverage, err := s.loadIfOpen(ctx, call.Now)
	if err != nil {
		return across.SearchAnswer{}, err
	}
	tracks := list.Drop(all.tracks, func(t music.Track) bool { return !question.Admits(lastPlayOf(t)) })
	answer := question.Answer(s.search(tracks, question.Query, call.Now), func(number int) across.Shown {
		t := show(tracks[number], call.Now)
		return across.Shown{ID: t.ID, Title: t.Name, Date: t.LastPlayed, Details: []string{t.Artist, t.Album}}
	})
	answer.Coverage = coverage
	return answer, nil
}

type revealed struct {
	ID   string         `json:"id"`
	Rows map[string]int `json:"rows"`
}

var revealScript = osa.Read[revealed, string]("reveal", osa.Columns, osa.From(&scripts, "find", "reveal"))

// open shows a track or a playlist. It leaves a closed Music closed, as opening it can start sound.
func (s service) open(ctx context.Context, _ worker.Call, id string) (result.Opened, error) {
	name, err := revealScript.Run(ctx, s.music, revealed{id, s.memory.rowsOf(id)})
	return result.Opened{ID: id, Title: name}, err
}
