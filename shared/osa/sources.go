package osa

import "embed"

// Sources reads scripts/NAME.js for each name. It is for declarations, so a missing file panics.
func Sources(files embed.FS, names ...string) (texts []string) {
	for _, name := range names {
		text, err := files.ReadFile("scripts/" + name + ".js")
		if err != nil {
			panic(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}
