// Package notes is the notes agent.
package notes

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "notes", App: "notes", Check: func(context.Context) []health.Check { return nil }}
}
