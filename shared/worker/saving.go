package worker

import (
	"kairos/shared/api/change"
	"kairos/shared/storage/files"
)

// SettleSaving is the Settle of an operation that saves an attachment. With Landed it gives the file's path.
func SettleSaving(saving files.Saving, name string, createdByOthers []string) (change.Verdict, string) {
	path, err := saving.Saved(name, createdByOthers)
	switch {
	case err != nil:
		return change.Unclear, ""
	case path == "":
		return change.NotLanded, ""
	}
	return change.Landed, path
}
