// Package diskindex keeps a worker's index in SQLite: in a file for people who chose index = "disk".
// For the others its documents are in memory, and it keeps no records.
//
// It is a cache. A file that is damaged or of another version is deleted, and the worker reads
// the app again. So no method fails: what cannot be stored is simply not there later.
package diskindex

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const schema = `
CREATE TABLE records (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE documents (key TEXT PRIMARY KEY, facts BLOB);
CREATE TABLE parts (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, name TEXT NOT NULL, digest INTEGER NOT NULL, text BLOB NOT NULL);
CREATE INDEX parts_by_key ON parts (key);`

// schemaVersion is added to the worker's own version, and raised by 100 with each change of the schema.
const schemaVersion = 200

// Index is one worker's file. It holds records, which the worker encodes itself, and documents.
type Index struct {
	path    string
	version int
	enabled func() bool

	mu   sync.Mutex
	pool *sql.DB
	// documents is nil until they are first asked for.
	documents map[string]*Document
	// isHandedOut says that a caller holds that map, so that a change needs a copy.
	isHandedOut bool
	// file is the one that pool has open. It is nil for a pool in memory.
	file       os.FileInfo
	generation int
}

// New touches nothing. version is raised whenever the worker's records change their meaning.
func New(path string, version int, enabled func() bool) *Index {
	return &Index{path: path, version: version, enabled: enabled}
}

// Generation is 0 while the index is switched off, and changes whenever the file was opened
// anew. The worker must then assume nothing about what it stored before.
func (x *Index) Generation() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.ready() || x.file == nil {
		return 0
	}
	return x.generation
}

// Remove deletes an index file, with SQLite's own beside it.
func Remove(path string) error {
	return errors.Join(os.RemoveAll(path), os.RemoveAll(path+"-journal"))
}

// ready opens the index where the settings say now, and deletes the file if that is in memory.
func (x *Index) ready() bool {
	onDisk := x.enabled()
	if x.pool != nil && x.isWhereItBelongs(onDisk) {
		return true
	}
	if x.pool != nil || !onDisk {
		x.discard()
	}
	if x.open(onDisk) == nil {
		return true
	}
	x.discard()
	if err := x.open(onDisk); err != nil {
		slog.Warn("the index cannot be kept", "error", err)
		x.discard()
		return false
	}
	return true
}

func (x *Index) isWhereItBelongs(onDisk bool) bool {
	if !onDisk || x.file == nil {
		return !onDisk && x.file == nil
	}
	present, err := os.Stat(x.path) // macOS and people clear the folder of caches
	return err == nil && os.SameFile(present, x.file)
}

func (x *Index) discard() {
	if x.pool != nil {
		_ = x.pool.Close()
		x.pool = nil
	}
	x.file = nil
	x.documents = nil
	_ = Remove(x.path)
}

func (x *Index) open(onDisk bool) (err error) {
	source := ":memory:?_pragma=temp_store(memory)"
	if onDisk {
		if err := os.MkdirAll(filepath.Dir(x.path), 0o700); err != nil {
			return err
		}
		// A rollback journal, since a write-ahead log would keep deleted text around.
		const options = "_pragma=secure_delete(1)&_pragma=synchronous(normal)&_pragma=busy_timeout(5000)"
		source = (&url.URL{Scheme: "file", Path: x.path, RawQuery: options}).String()
	}
	if x.pool, err = sql.Open("sqlite", source); err != nil {
		return err
	}
	x.pool.SetMaxOpenConns(1)
	var version int
	if err := x.pool.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	// The schema cannot be made in a file of another version, which is thereby refused.
	if version != x.version+schemaVersion {
		if _, err := x.pool.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, x.version+schemaVersion)); err != nil {
			return err
		}
	}
	x.generation++
	if onDisk {
		x.file, err = os.Stat(x.path)
	}
	return err
}

// do runs work on the file in one transaction, and reports whether it succeeded. After a failure the file
// is deleted, since it may still hold what was to be taken out.
func (x *Index) do(work func(*sql.Tx) error) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.ready() && x.file != nil && x.transact(work)
}

func (x *Index) transact(work func(*sql.Tx) error) bool {
	tx, err := x.pool.Begin()
	if err == nil {
		if err = work(tx); err == nil {
			err = tx.Commit()
		}
		_ = tx.Rollback()
	}
	if err != nil {
		code := codes.SQLITE_ERROR
		if failure, ok := errors.AsType[*sqlite.Error](err); ok {
			code = failure.Code()
		}
		slog.Warn("the index on disk failed, and is built anew", "sqlite_code", code)
		x.discard()
	}
	return err == nil
}
