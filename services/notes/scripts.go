package notes

import (
	"embed"

	"kairos/shared/osa"
)

//go:embed scripts/*.js
var scripts embed.FS

func sources(name string) []string {
	var texts []string
	for _, file := range []string{"library", name} {
		text, err := scripts.ReadFile("scripts/" + file + ".js")
		if err != nil {
			panic(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func reading[In, Out any](name string) osa.Script[In, Out] {
	return osa.Read[In, Out](name, sources(name)...)
}

// writing scripts return nothing: what they did is always read back.
func writing[In any](name string) osa.Script[In, nothing] {
	return osa.Write[In, nothing](name, sources(name)...)
}

type nothing struct{}
