// Package reminders is the reminders agent.
package reminders

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "reminders", App: "reminders", Check: func(context.Context) []health.Check { return nil }}
}
