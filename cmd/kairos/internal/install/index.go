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
	screen.Println("\nKairos searches the text of mail and notes through an index, which it fills in the background.")
	screen.Println("  In memory: nothing is stored. It holds 10,000 messages, takes up to 200 MB, and is read anew after each restart, for hours in a large mailbox.")
	screen.Println("  On disk:   it holds all mail and outlasts restarts, but the text lies in ~/Library/Caches, about 3 MB for 1,000 messages, where any program that you run can read it.")
	screen.Println("With more than 10,000 messages, the disk is recommended.")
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
