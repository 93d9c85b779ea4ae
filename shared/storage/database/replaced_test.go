package database

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestAFileThatIsTakenAwayIsNoticedBeforeTheNextWrite(t *testing.T) {
	schema := fstest.MapFS{"schema/001.sql": {Data: []byte(`CREATE TABLE words (word TEXT)`)}}
	for name, row := range map[string]struct {
		meddle func(path string, earlier []byte) error
		want   string
	}{
		"deleted":                 {func(path string, _ []byte) error { return os.Remove(path) }, "c"},
		"deleted with its folder": {func(path string, _ []byte) error { return os.RemoveAll(filepath.Dir(path)) }, "c"},
		"written over":            {func(path string, earlier []byte) error { return os.WriteFile(path, earlier, 0o600) }, "a c"},
		"swapped": {func(path string, earlier []byte) error {
			return errors.Join(os.WriteFile(path+".new", earlier, 0o600), os.Rename(path+".new", path))
		}, "a c"},
		"only its log is deleted": {func(path string, _ []byte) error { return os.Remove(path + "-wal") }, "a b c"},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			path := filepath.Join(t.TempDir(), "data", "words.db")
			db := New(path, schema)
			defer db.Close()
			write := func(word string) {
				must(db.Do(t.Context(), func(tx *sql.Tx) error {
					_, err := tx.Exec(`INSERT INTO words VALUES (?)`, word)
					return err
				}))
			}
			write("a")
			earlier, err := os.ReadFile(path)
			must(err)
			write("b")
			// File times are coarser than this test is quick.
			time.Sleep(20 * time.Millisecond)
			must(row.meddle(path, earlier))
			write("c")
			must(db.Close())
			must(Look(path, func(tx *sql.Tx) error {
				words, err := Column[string](tx, `SELECT word FROM words`)
				if got := strings.Join(words, " "); got != row.want {
					t.Errorf("the file holds %q, want %q", got, row.want)
				}
				return err
			}))
		})
	}
}

func TestWhatIsOnlyInTheLogStaysOutOfAFileThatWasWrittenOver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.db")
	db := New(path, fstest.MapFS{"schema/001.sql": {Data: []byte(`CREATE TABLE words (word TEXT)`)}})
	defer db.Close()
	write := func(depth Depth, word string) (all string) {
		t.Helper()
		err := db.DoUpTo(t.Context(), depth, func(tx *sql.Tx) error {
			_, err := tx.Exec(`INSERT INTO words VALUES (?)`, word)
			return errors.Join(err, tx.QueryRow(`SELECT group_concat(word, ' ') FROM words`).Scan(&all))
		})
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	write(Unflushed, "a")
	write(InLog, "b")
	write(InFile, "c")
	backup, _ := os.ReadFile(path)
	write(InLog, "d")
	time.Sleep(20 * time.Millisecond)
	if err := os.WriteFile(path, backup, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := write(InFile, "e"); got != "a b c e" {
		t.Errorf("the file holds %q", got)
	}
}
