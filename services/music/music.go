// Package music is the music agent.
package music

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "music", App: "music", Check: func(context.Context) []health.Check { return nil }}
}
