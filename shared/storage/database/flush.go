package database

import (
	"os"

	"kairos/shared/fault"
)

// Depth is how far a transaction gets before it is reported as made. On a Mac, each flush waits for the drive.
type Depth int

const (
	// InFile folds the write-ahead log into the file, with two flushes, and a third when the log begins anew.
	// So a copy of the file alone is whole, and no log is left to be written into a file that is put in its place.
	InFile Depth = iota
	// InLog outlasts a loss of power, with one flush.
	InLog
	// Unflushed outlasts the process. It becomes durable with the next transaction.
	Unflushed
)

func (db *DB) flush(depth Depth) error {
	if depth == Unflushed || (depth == InFile && db.fold()) {
		return nil
	}
	// SQLite locks the other two files, so closing this one releases nothing.
	log, err := os.Open(db.path + "-wal")
	if err == nil {
		defer log.Close()
		err = log.Sync()
	}
	if err != nil {
		return db.errUnwritable()
	}
	return nil
}

// fold reports false if a reader or a full disk has kept some of the log out of the file.
func (db *DB) fold() bool {
	var busy, pages, folded int
	err := db.pool.QueryRow("PRAGMA wal_checkpoint(PASSIVE)").Scan(&busy, &pages, &folded)
	return err == nil && busy == 0 && folded == pages
}

func (db *DB) errUnwritable() error {
	return fault.New(fault.Unavailable, "%s cannot be written; the disk may be full, or read-only.", db.path).
		WithFix("Free some disk space, then try again. `kairos health` checks the disk.")
}
