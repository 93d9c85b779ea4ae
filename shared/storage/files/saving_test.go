package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"kairos/shared/storage/files"
)

func TestAnInterruptedSavingIsRecognised(t *testing.T) {
	extract := func(stage files.Stage) (string, error) {
		path, err := stage.Path("plan.txt")
		return path, errors.Join(err, os.WriteFile(path, []byte("plan"), 0o600))
	}
	folder := files.Folder(filepath.Join(t.TempDir(), "new"))
	landed := files.Saving{Folder: folder}
	path, err := landed.Apply("plan.txt", extract, func() error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	stopped := files.Saving{Folder: folder}
	if _, err := stopped.Apply("plan.txt", extract, func() error { return errors.New("the journal is down") }); err == nil {
		t.Fatal("it saved without a checkpoint")
	}
	for name, test := range map[string]struct {
		saving files.Saving
		taken  []string
		want   string
	}{
		"written":                            {saving: landed, want: path},
		"written by another change":          {saving: landed, taken: []string{path}},
		"stopped beside an equal file":       {saving: stopped},
		"not begun":                          {saving: files.Saving{Folder: folder}},
		"first release, written":             {saving: files.Saving{Folder: folder, Size: 4, Since: time.Now().Add(-time.Hour)}, want: path},
		"first release, beside an older one": {saving: files.Saving{Folder: folder, Size: 4, Since: time.Now().Add(time.Hour)}},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := test.saving.Saved("plan.txt", test.taken); got != test.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
