// Package diskindex keeps a worker's index in SQLite, for people who chose index = "disk".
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

// Trigrams find a word inside others, as every search of Kairos does. Texts are folded before
// they are stored. secure-delete takes a deleted text's trigrams out of the file at once.
const schema = `
CREATE TABLE records (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE text_keys (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
CREATE VIRTUAL TABLE texts USING fts5(folded, tokenize = 'trigram case_sensitive 1', detail = none);
INSERT INTO texts (texts, rank) VALUES ('secure-delete', 1);`

// Index is one worker's file. It holds records, which the worker encodes itself, and texts to search.
type Index struct {
	path    string
	version int
	enabled func() bool

	mu   sync.Mutex
	pool *sql.DB
	// file is the one that pool has open.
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
	if !x.ready() {
		return 0
	}
	return x.generation
}

// Remove deletes an index file, with SQLite's own beside it.
func Remove(path string) error {
	return errors.Join(os.RemoveAll(path), os.RemoveAll(path+"-journal"))
}

// ready opens or deletes the file, as the settings say now.
func (x *Index) ready() bool {
	if !x.enabled() {
		x.discard()
		return false
	}
	if x.pool != nil {
		present, err := os.Stat(x.path)
		if err == nil && os.SameFile(present, x.file) {
			return true
		}
		x.discard() // macOS and people clear the folder of caches
	}
	if x.open() == nil {
		return true
	}
	x.discard()
	if err := x.open(); err != nil {
		slog.Warn("the index cannot be kept on disk", "error", err)
		x.discard()
		return false
	}
	return true
}

func (x *Index) discard() {
	if x.pool != nil {
		_ = x.pool.Close()
		x.pool = nil
	}
	_ = Remove(x.path)
}

func (x *Index) open() error {
	if err := os.MkdirAll(filepath.Dir(x.path), 0o700); err != nil {
		return err
	}
	// A rollback journal, since a write-ahead log would keep deleted text around.
	const options = "_pragma=secure_delete(1)&_pragma=synchronous(normal)&_pragma=busy_timeout(5000)"
	var err error
	if x.pool, err = sql.Open("sqlite", (&url.URL{Scheme: "file", Path: x.path, RawQuery: options}).String()); err != nil {
		return err
	}
	x.pool.SetMaxOpenConns(1)
	var version int
	if err := x.pool.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	// The schema cannot be made in a file of another version, which is thereby refused.
	if version != x.version {
		if _, err := x.pool.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, x.version)); err != nil {
			return err
		}
	}
	x.generation++
	x.file, err = os.Stat(x.path)
	return err
}

// do runs work in one transaction, and reports whether it succeeded. After a failure the file
// is deleted, since it may still hold what was to be taken out.
func (x *Index) do(work func(*sql.Tx) error) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.ready() {
		return false
	}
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
