// Package musiclog is the music-log agent.
package musiclog

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "music-log", App: "music", Check: func(context.Context) []health.Check { return nil }}
}
