// Package mail is the mail agent.
package mail

import (
	"context"

	"kairos/shared/health"
	"kairos/shared/worker"
)

// New describes the worker.
func New() worker.Service {
	return worker.Service{Name: "mail", App: "mail", Check: func(context.Context) []health.Check { return nil }}
}
