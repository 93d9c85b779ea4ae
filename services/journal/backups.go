package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kairos/shared/api/health"
	"kairos/shared/storage/database"
	"kairos/shared/tool"
)

// A note's backup is erased with its change. These stay: that of an undecided change, which may be
// all that is left of a text; a text that a restore displaced, which no change names as its backup;
// and those of releases that promised to keep every backup, whose changes lack backup_expires.

const (
	backupPath = `plan ->> '$.backup'`
	// backupExpires is SQL for a change whose backup goes with it.
	backupExpires = `(stage <> 'undecided' AND coalesce(plan ->> '$.backup_expires', 0))`
)

// eraseBackups deletes the backups of the changes that meet a condition, unless another change names the same file.
func (t tx) eraseBackups(condition string) error {
	erased := condition + ` AND ` + backupExpires
	paths, err := database.Column[string](t.Tx, `SELECT `+backupPath+` FROM changes WHERE `+erased+`
		AND NOT EXISTS (SELECT 1 FROM changes other WHERE other.app = changes.app AND other.time BETWEEN changes.time - ?1 AND changes.time + ?1
			AND other.plan ->> '$.backup' = changes.plan ->> '$.backup' AND NOT (`+erased+`))`, day.Milliseconds())
	for _, markdown := range paths {
		// One that cannot be deleted is counted by checkBackups.
		_ = os.Remove(strings.TrimSuffix(markdown, ".md") + ".html")
		_ = os.Remove(markdown)
	}
	return err
}

// checkBackups says where the backups are that Kairos will never delete. It names no file, since
// their names hold titles, and every connection may ask for health.
func (t tx) checkBackups(folder string) ([]health.Check, error) {
	files, _ := os.ReadDir(folder)
	if len(files) == 0 {
		return nil, nil
	}
	expiring, err := database.Column[string](t.Tx, `SELECT `+backupPath+` FROM changes WHERE app = 'notes' AND `+backupExpires)
	staying := slices.DeleteFunc(files, func(file os.DirEntry) bool {
		return filepath.Ext(file.Name()) != ".md" || slices.Contains(expiring, filepath.Join(folder, file.Name()))
	})
	if err != nil || len(staying) == 0 {
		return nil, err
	}
	return []health.Check{{
		App: tool.Own, Check: "note backups", Status: health.OK,
		Detail: fmt.Sprintf("Backups that stay until you delete them: %d, in %s. They are from an earlier release, or hold text that may exist nowhere else.", len(staying), folder),
	}}, nil
}
