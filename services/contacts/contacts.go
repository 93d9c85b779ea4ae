// Package contacts is the contacts agent.
package contacts

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "contacts", App: "contacts", Check: func(context.Context) []health.Check { return nil }}
}
