package music

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var revealScript = osa.Read[string, string]("reveal", osa.Columns, osa.From(&scripts, "find", "reveal"))

// open shows a track or a playlist. It leaves a closed Music closed, as opening it can start sound.
func (s service) open(ctx context.Context, _ worker.Call, id string) (result.Opened, error) {
	name, err := revealScript.Run(ctx, s.music, id)
	return result.Opened{ID: id, Title: name}, err
}
