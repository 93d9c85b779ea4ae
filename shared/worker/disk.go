package worker

import (
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/storage/diskindex"
)

// DiskIndex is an app's index file, which exists only while the settings say index = "disk".
func DiskIndex(app string, version int) *diskindex.Index {
	home := paths.Current()
	onDisk := false
	return diskindex.New(home.Index(app), version, func() bool {
		// A typing error in the settings does not cost the index.
		if settings, err := config.Load(home); err == nil {
			onDisk = settings.Index == config.IndexDisk
		}
		return onDisk
	})
}
