package osa

import (
	"embed"
	"strings"
)

// Source is a part of a script.
type Source struct {
	files *embed.FS
	names []string
}

// From names the embedded files scripts/NAME.js.
func From(files *embed.FS, names ...string) Source { return Source{files, names} }

//go:embed scripts/*.js
var scripts embed.FS

// Columns lets a script read in bulk so that a failure costs only its part, and coerce values.
var Columns = From(&scripts, "columns")

func assemble(sources []Source) (string, error) {
	var text strings.Builder
	text.WriteString(prelude)
	for _, source := range sources {
		for _, name := range source.names {
			file, err := source.files.ReadFile("scripts/" + name + ".js")
			if err != nil {
				return "", err
			}
			text.Write(file)
		}
	}
	return text.String(), nil
}
