package diskindex

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func filled(t *testing.T) (index *Index, path string, enabled *bool) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "Kairos", "mail.db")
	enabled = new(true)
	index = New(path, 1, func() bool { return *enabled })
	drafts := []Draft{{Key: "rent", Texts: []NamedText{{Text: "rent is due"}}}, {Key: "zoo", Texts: []NamedText{{Text: "xylophone"}}}}
	if !index.Save(map[string][]byte{"inbox": []byte("rows")}) || !index.Put(drafts...) {
		t.Fatal("nothing was stored")
	}
	return index, path, enabled
}

func TestItIsACache(t *testing.T) {
	on := func() bool { return true }
	t.Run("it outlasts a restart", func(t *testing.T) {
		_, path, _ := filled(t)
		if got := New(path, 1, on).Load("inbox"); string(got) != "rows" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("another version starts empty", func(t *testing.T) {
		_, path, _ := filled(t)
		next := New(path, 2, on)
		if next.Generation() == 0 || next.Keys() != nil {
			t.Errorf("it holds %v", next.Keys())
		}
	})
	t.Run("a damaged file starts empty", func(t *testing.T) {
		_, path, _ := filled(t)
		if err := os.WriteFile(path, bytes.Repeat([]byte("junk"), 4000), 0o600); err != nil {
			t.Fatal(err)
		}
		next := New(path, 1, on)
		if !next.Put(Draft{Key: "new"}) || len(next.Documents()) != 1 {
			t.Errorf("it holds %v", next.Documents())
		}
	})
	t.Run("a deleted file is noticed", func(t *testing.T) {
		index, path, _ := filled(t)
		before := index.Generation()
		if err := os.RemoveAll(filepath.Dir(path)); err != nil {
			t.Fatal(err)
		}
		if index.Generation() == before || index.Load("inbox") != nil {
			t.Error("the old file is still in use")
		}
	})
	t.Run("switching it off deletes it", func(t *testing.T) {
		index, path, enabled := filled(t)
		*enabled = false
		generation := index.Generation()
		if left, _ := filepath.Glob(path + "*"); generation != 0 || left != nil {
			t.Errorf("generation %d, files %v", generation, left)
		}
	})
	t.Run("a deleted text leaves the file", func(t *testing.T) {
		index, path, _ := filled(t)
		index.Delete("zoo")
		data, err := os.ReadFile(path)
		if err != nil || bytes.Contains(data, []byte("xyl")) || !bytes.Contains(data, []byte("rent is due")) {
			t.Errorf("the file is not as it should be: %v", err)
		}
	})
}
