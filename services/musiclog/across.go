package musiclog

import (
	"context"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/worker"
)

// day lists the most played tracks. Without logged plays it passes, and Music tells what was last played.
func (s *service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	if s.log.wasNeverUsed() {
		return across.DayAnswer{Passes: true}, nil
	}
	call.Now = question.Now(call.Now)
	shown := question.Days.Shown()
	top, err := s.top(ctx, call, topArgs{rangeArgs: rangeArgs{Since: shown.Since, Until: shown.Until}, GroupBy: "track", Limit: result.TracksOfDay})
	if err != nil {
		return across.DayAnswer{}, err
	}
	if top.TotalPlays == 0 {
		return across.DayAnswer{Passes: true}, nil
	}
	parts := result.DayParts{Music: result.DayMusic{TotalPlays: top.TotalPlays}}
	for _, t := range top.Items {
		parts.Music.Tracks = append(parts.Music.Tracks, result.BriefTrack{Name: t.Name, Artist: t.Artist, Album: t.Album, Plays: t.Plays})
	}
	parts.LeaveOut("music", top.Total-len(top.Items))
	return across.DayAnswer{Parts: parts}, nil
}
