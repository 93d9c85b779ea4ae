package journal

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"

	"kairos/shared/macos/paths"
)

// The journal knows connections by name. When a name is given out, what stands under it belongs
// to a removed connection, and is renamed. A file asks for that, since the journal may be down.

func newNamesFolder(home paths.Home) string { return home.Data("run", "new-names") }

// NoteNewConnection has the journal set a namesake's entries apart before it does anything else.
func NoteNewConnection(home paths.Home, name string) error {
	if err := os.MkdirAll(newNamesFolder(home), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(newNamesFolder(home), name), nil, 0o600)
}

func (j *journal) retireNamesakes(ctx context.Context) error {
	j.retiring.Lock()
	defer j.retiring.Unlock()
	names, _ := os.ReadDir(newNamesFolder(j.home))
	for _, name := range names {
		if err := j.db.Do(ctx, func(sqlTx *sql.Tx) error { return tx{Tx: sqlTx}.retire(name.Name()) }); err != nil {
			return err
		}
		if err := os.Remove(filepath.Join(newNamesFolder(j.home), name.Name())); err != nil {
			return err
		}
	}
	return nil
}

// retire gives a connection's entries a name that none can have, and frees its idempotency keys.
func (t tx) retire(name string) error {
	return t.exec(`UPDATE changes SET connection = ?2, key = '' WHERE connection = ?1;
		UPDATE refusals SET connection = ?2 WHERE connection = ?1`, name, name+" (removed)")
}
