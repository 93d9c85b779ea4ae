package notes

import (
	"embed"

	"kairos/shared/macos/osa"
)

//go:embed scripts/*.js
var scripts embed.FS

func reading[In, Out any](name string) osa.Script[In, Out] {
	return osa.Read[In, Out](name, osa.Columns, osa.From(&scripts, "library", name))
}

// writing scripts return nothing: what they did is always read back.
func writing[In any](name string) osa.Script[In, nothing] {
	return osa.Write[In, nothing](name, osa.Columns, osa.From(&scripts, "library", name))
}

type nothing struct{}
