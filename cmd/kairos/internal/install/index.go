package install

import (
	"errors"
	"slices"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/storage/diskindex"
)

func (in *installer) askAboutIndex() error {
	hasIndex := slices.Contains(in.settings.Apps, "mail") || slices.Contains(in.settings.Apps, "notes")
	if in.Index != "" || !hasIndex {
		return nil
	}
	screen.Println("\nAn index on disk finds words in the bodies of mail at once, but keeps the text of your mail and notes in ~/Library/Caches, where any program that you run can read it.")
	onDisk, err := in.person.YesNo("Keep the index on disk?", in.settings.Index == config.IndexDisk)
	in.settings.Index = config.IndexMemory
	if onDisk {
		in.settings.Index = config.IndexDisk
	}
	return err
}

// removeUnwantedIndexes does at once what a worker would do at its next call, and what one
// that was switched off no longer can.
func (in *installer) removeUnwantedIndexes() error {
	var left error
	for _, app := range access.Apps {
		if in.settings.Index != config.IndexDisk || !slices.Contains(in.settings.Apps, app) {
			left = errors.Join(left, diskindex.Remove(in.home.Index(app)))
		}
	}
	return left
}
