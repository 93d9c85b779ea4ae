package music

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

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
