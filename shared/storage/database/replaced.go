package database

import (
	"log/slog"
	"os"
	"path/filepath"
)

// Openings changes whenever the file is opened anew. What was read from it before is void then.
func (db *DB) Openings() int64 { return db.openings.Load() }

func (db *DB) noteFiles() {
	db.file, _ = os.Stat(db.path)
	db.log, _ = os.Stat(db.path + "-wal")
}

// wasReplaced reports whether the file was deleted, swapped or written over since the last
// transaction. SQLite would go on writing to the one that it has open.
func (db *DB) wasReplaced() bool {
	now, err := os.Stat(db.path)
	if err != nil || db.file == nil {
		return true
	}
	isUntouched := os.SameFile(now, db.file) && now.Size() == db.file.Size() && now.ModTime().Equal(db.file.ModTime())
	return !isUntouched || (db.log != nil && !db.hasOwnLog())
}

func (db *DB) hasOwnLog() bool {
	log, err := os.Stat(db.path + "-wal")
	return err == nil && db.log != nil && os.SameFile(log, db.log)
}

// letGo closes the former file, and takes its log with it, which SQLite leaves behind a file that moved.
func (db *DB) letGo() {
	slog.Warn("a database was deleted or replaced, and is opened anew", "file", filepath.Base(db.path))
	isOwnLog := db.hasOwnLog()
	if now, err := os.Stat(db.path); isOwnLog && err == nil && db.file != nil && os.SameFile(now, db.file) {
		_ = os.Truncate(db.path+"-wal", 0) // closing would fold it into what was written over the file
	}
	_ = db.pool.Close()
	db.pool = nil
	if isOwnLog {
		_ = os.Remove(db.path + "-wal")
		_ = os.Remove(db.path + "-shm")
	}
}
