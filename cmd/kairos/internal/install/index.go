package install

import (
	"errors"
	"slices"
	"strings"

	"kairos/cmd/kairos/internal/screen"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/storage/diskindex"
)

// applyIndexFlags takes --background and --index.
func (in *installer) applyIndexFlags() error {
	// The setting is stored only once it is chosen.
	if in.Background != "" {
		in.settings.Background = new(bool)
		if err := setSwitch(in.settings.Background, "--background", in.Background); err != nil {
			return err
		}
	}
	switch place := config.Index(strings.ToLower(in.Index)); place {
	case config.IndexMemory, config.IndexDisk:
		in.setIndex(place)
	case "":
	default:
		return badFlag("--index", "must be memory or disk")
	}
	return nil
}

// setIndex does not write down the default, which an older `kairos mcp` would stumble over.
func (in *installer) setIndex(place config.Index) {
	if place == config.IndexDisk || in.settings.Index != "" {
		in.settings.Index = place
	}
}

func (in *installer) askAboutIndex() error {
	hasIndex := slices.Contains(in.settings.Apps, "mail") || slices.Contains(in.settings.Apps, "notes")
	if in.Index != "" || !hasIndex {
		return nil
	}
	screen.Println("\nAn index on disk finds words in the bodies of mail at once, but keeps the text of your mail and notes in ~/Library/Caches, where any program that you run can read it.")
	onDisk, err := in.person.YesNo("Keep the index on disk?", in.settings.Index == config.IndexDisk)
	if onDisk {
		in.setIndex(config.IndexDisk)
	} else {
		in.setIndex(config.IndexMemory)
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
