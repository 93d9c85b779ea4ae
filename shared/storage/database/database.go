// Package database opens Kairos' SQLite files and keeps their format current.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"kairos/shared/fault"
)

// DB is one database file. It opens at first use and tries again after a failure, so an
// agent stays up and can say what is wrong.
type DB struct {
	// MayMigrate, if set, can put off the migration of a file that holds data.
	MayMigrate func() error

	path       string
	migrations fs.FS

	mu   sync.Mutex
	pool *sql.DB
	// file is the database as the last transaction left it, and log its write-ahead log.
	file, log os.FileInfo
	openings  atomic.Int64
}

// New names a database and its migrations: schema/001_name.sql and so on. A released
// migration's SQL never changes.
func New(path string, migrations fs.FS) *DB { return &DB{path: path, migrations: migrations} }

// Do runs work in one transaction, which is durable and in the file itself when Do returns nil.
func (db *DB) Do(ctx context.Context, work func(*sql.Tx) error) error {
	return db.DoUpTo(ctx, InFile, work)
}

// DoUpTo is Do for a transaction that others follow at once, and that need not get as far.
func (db *DB) DoUpTo(ctx context.Context, depth Depth, work func(*sql.Tx) error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if db.pool != nil && db.wasReplaced() {
		db.letGo()
	}
	if db.pool == nil {
		if err := db.open(); err != nil {
			return db.explain(err)
		}
	}
	defer db.noteFiles()
	if err := transact(db.pool, work); err != nil {
		return db.explain(err)
	}
	return db.flush(depth)
}

// TryWriting fails if a transaction could not be stored now. It changes nothing.
func (db *DB) TryWriting(ctx context.Context) error {
	return db.Do(ctx, func(tx *sql.Tx) error {
		var format int
		if err := tx.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
			return err
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", format))
		return err
	})
}

// Close folds the write-ahead log into the file.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.pool == nil {
		return nil
	}
	return db.pool.Close()
}

func transact(pool *sql.DB, work func(*sql.Tx) error) error {
	tx, err := pool.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (db *DB) connect(query string) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: db.path, RawQuery: query}).String())
	if err == nil {
		pool.SetMaxOpenConns(1)
	}
	return pool, err
}

func (db *DB) open() error {
	steps, err := fs.Glob(db.migrations, "schema/*.sql")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(db.path), 0o700); err != nil {
		return err
	}
	format, err := db.inspect()
	if err != nil {
		return err
	}
	if format > len(steps) {
		return fault.New(fault.Unavailable, "%s was written by a newer Kairos, and is left as it is.", db.path).
			WithFix("Install that version of Kairos again.")
	}
	if isOld := format > 0 && format < len(steps); isOld && db.MayMigrate != nil {
		if err := db.MayMigrate(); err != nil {
			return err
		}
	}
	pool, err := db.connect("_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)" +
		"&_pragma=synchronous(normal)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=wal_autocheckpoint(0)")
	if err != nil {
		return err
	}
	for ; format < len(steps); format++ {
		if err := db.migrate(pool, steps[format], format+1); err != nil {
			return errors.Join(err, pool.Close())
		}
	}
	db.pool = pool
	db.openings.Add(1)
	return db.flush(InFile)
}

// Look runs work on a database that another process may be using, and writes nothing.
// Where there is no file, work is not run.
func Look(path string, work func(*sql.Tx) error) error {
	db := &DB{path: path}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	pool, err := db.connect("mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer pool.Close()
	return db.explain(transact(pool, work))
}

var errDamaged = errors.New("damaged")

// inspect reads the format without the right to write, so that a damaged or newer file stays as it is.
func (db *DB) inspect() (format int, err error) {
	if _, err := os.Stat(db.path); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	pool, err := db.connect("mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return 0, err
	}
	defer pool.Close()
	var verdict string
	if err := pool.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return 0, err
	}
	if verdict != "ok" {
		return 0, errDamaged
	}
	err = pool.QueryRow("PRAGMA user_version").Scan(&format)
	return format, err
}

func (db *DB) migrate(pool *sql.DB, file string, format int) error {
	statements, err := fs.ReadFile(db.migrations, file)
	if err != nil {
		return err
	}
	return transact(pool, func(tx *sql.Tx) error {
		_, err := tx.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", statements, format))
		return err
	})
}

func (db *DB) explain(err error) error {
	code := 0
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code = failure.Code() & 0xff
	}
	switch {
	case errors.Is(err, errDamaged) || code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB:
		return fault.New(fault.Unavailable, "%s is damaged. Kairos has left it as it is.", db.path).
			WithFix("Restore it from a backup, or move it away with its -wal and -shm files to start an empty one. Then run `kairos restart`.")
	case code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR || code == codes.SQLITE_CANTOPEN || code == codes.SQLITE_READONLY:
		return db.errUnwritable()
	}
	return err
}

// Rows runs a query and scans each row with scan.
func Rows[T any](tx *sql.Tx, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := scan(rows, &row); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// Column runs a query that selects one column.
func Column[T any](tx *sql.Tx, query string, args ...any) ([]T, error) {
	return Rows(tx, func(rows *sql.Rows, value *T) error { return rows.Scan(value) }, query, args...)
}
