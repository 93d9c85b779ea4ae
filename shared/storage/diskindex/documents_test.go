package diskindex_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kairos/shared/storage/diskindex"
)

func TestDocuments(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mail.db")
	onDisk := false
	open := func() *diskindex.Index { return diskindex.New(path, 1, func() bool { return onDisk }) }
	letter := diskindex.Draft{Key: "a", Facts: []byte("bulk"), Texts: []diskindex.NamedText{{Text: "code\x004711"}, {Name: "empty.txt"}}}
	holdsLetter := func(t *testing.T, x *diskindex.Index) {
		t.Helper()
		document := x.Documents()["a"]
		if document == nil || string(document.Facts) != "bulk" || len(document.Texts) != 2 || document.Texts[1].Name != "empty.txt" {
			t.Fatalf("got %+v", document)
		}
		if text, ok := document.Texts[0].Load(); !ok || text != letter.Texts[0].Text {
			t.Errorf("got %q, %v", text, ok)
		}
	}
	x := open()
	t.Run("in memory they leave no file", func(t *testing.T) {
		x.Put(letter)
		holdsLetter(t, x)
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) > 0 {
			t.Errorf("there is %v", files)
		}
	})
	t.Run("on disk they outlast a restart", func(t *testing.T) {
		onDisk = true
		x.Put(letter, diskindex.Draft{Key: "without texts"})
		x = open()
		holdsLetter(t, x)
		if count := len(x.Documents()); count != 2 {
			t.Errorf("there are %d", count)
		}
	})
	t.Run("a deleted one leaves the file, but not a map that was handed out", func(t *testing.T) {
		before := x.Documents()
		x.Delete("a")
		file, _ := os.ReadFile(path)
		if _, ok := before["a"].Texts[0].Load(); ok || x.Documents()["a"] != nil || strings.Contains(string(file), "4711") {
			t.Error("it is still there")
		}
	})
}
