package notes

import (
	"context"
	"embed"
	"sync"

	"kairos/shared/osa"
)

//go:embed scripts/*.js
var scripts embed.FS

// script is read from its files at its first use.
type script[In, Out any] func() osa.Script[In, Out]

func (s script[In, Out]) Run(ctx context.Context, app *osa.App, in In) (Out, error) {
	return s().Run(ctx, app, in)
}

func reading[In, Out any](name string) script[In, Out] {
	return sync.OnceValue(func() osa.Script[In, Out] {
		return osa.Read[In, Out](name, osa.Sources(scripts, "library", name)...)
	})
}

// writing scripts return nothing: what they did is always read back.
func writing[In any](name string) script[In, nothing] {
	return sync.OnceValue(func() osa.Script[In, nothing] {
		return osa.Write[In, nothing](name, osa.Sources(scripts, "library", name)...)
	})
}

type nothing struct{}
