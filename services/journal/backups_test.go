package journal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/api/change"
)

// backUp starts a change that has a backup with that name, and ends it in a stage.
func (f *fixture) backUp(folder, id, name, stage string) {
	f.Helper()
	stem := filepath.Join(folder, name)
	f.must(os.WriteFile(stem+".md", nil, 0o600))
	f.must(os.WriteFile(stem+".html", nil, 0o600))
	f.start(step(id))
	f.must(f.try(func(t tx) error {
		return t.checkpoint(change.CheckpointData{ID: id, Data: json.RawMessage(`{}`), Backup: stem + ".md"})
	}))
	f.must(f.try(func(t tx) error { return t.checkpoint(change.CheckpointData{ID: id, Data: json.RawMessage(`{}`)}) }))
	f.must(f.try(func(t tx) error { return t.exec(`UPDATE changes SET stage = ? WHERE id = ?`, stage, id) }))
}

func (f *fixture) wantBackups(folder, want string) {
	f.Helper()
	files, err := os.ReadDir(folder)
	f.must(err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	if got := strings.Join(names, " "); got != want {
		f.Errorf("the backups are %q, want %q", got, want)
	}
}

func TestBackups(t *testing.T) {
	run(t, "one goes with its change, and not before", func(f *fixture) {
		folder := f.TempDir()
		f.backUp(folder, "a", "done", "done")
		f.backUp(folder, "b", "failed", "failed")
		if checks := query(f, tx.checkBackups, folder); checks != nil {
			f.Errorf("health says %+v", checks)
		}
		f.useFor(90)
		f.wantBackups(folder, "done.html done.md failed.html failed.md")
		f.useFor(10)
		f.wantStage("a", "")
		f.wantBackups(folder, "")
	})
	run(t, "one that may be all that is left of a text stays, also if another change names it", func(f *fixture) {
		folder := f.TempDir()
		f.backUp(folder, "a", "shared", "failed")
		f.backUp(folder, "b", "shared", "undecided")
		f.backUp(folder, "c", "unsettled", "started")
		f.useFor(100)
		f.wantBackups(folder, "shared.html shared.md unsettled.html unsettled.md")
	})
	run(t, "one of an earlier release stays, and health says where", func(f *fixture) {
		folder := f.TempDir()
		f.backUp(folder, "a", "earlier", "done")
		f.must(f.try(func(t tx) error { return t.exec(`UPDATE changes SET plan = json_remove(plan, '$.backup_expires')`) }))
		f.useFor(100)
		f.wantStage("a", "")
		f.wantBackups(folder, "earlier.html earlier.md")
		if checks := query(f, tx.checkBackups, folder); len(checks) != 1 || !strings.Contains(checks[0].Detail, "1, in "+folder) {
			f.Errorf("health says %+v", checks)
		}
	})
}
