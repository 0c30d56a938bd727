package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/sigilo.git/sdk/api"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The journal stays in its default mode, because a database in WAL mode cannot
// be read in a read-only folder.
const sqliteOptions = "mode=rw" + // only create makes the file
	"&_txlock=immediate" + // a writer waits for its turn at BEGIN, where waiting cannot deadlock
	"&_pragma=busy_timeout(60000)" +
	"&_pragma=synchronous(extra)" + // a commit outlasts a power cut
	"&_pragma=secure_delete(on)" +
	"&_pragma=foreign_keys(on)" +
	"&_pragma=cache_size(-16384)" // KiB

const sqliteConnections = 4

type sqliteFile struct{ folder string }

func (s sqliteFile) path() string           { return filepath.Join(s.folder, "sigilo.db") }
func (s sqliteFile) String() string         { return "SQLite at " + s.path() }
func (s sqliteFile) dialect() goose.Dialect { return goose.DialectSQLite3 }

func (s sqliteFile) present() (bool, error) {
	if s.folder == "" {
		return false, nil
	}
	_, err := os.Stat(s.path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, api.Errorf(api.CodeUnavailable, "cannot read the database: %w; allow access to %s, or set SIGILO_HOME", err, s.folder)
	}
	return err == nil, nil
}

// create makes the file itself, since SQLite would let everyone read it.
func (s sqliteFile) create() error {
	if s.folder == "" {
		return api.Errorf(api.CodeInvalid, "this user has no home folder; set SIGILO_HOME to a folder for the database")
	}
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return WriteError(s.folder, err)
	}
	file, err := os.OpenFile(s.path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return WriteError(s.folder, err)
	}
	return file.Close()
}

func (s sqliteFile) pool() *sql.DB { return openSQLite(s.source()) }

func (s sqliteFile) source() string {
	source := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(s.path()), RawQuery: sqliteOptions}
	return source.String()
}

func openSQLite(source string) *sql.DB {
	pool, _ := sql.Open("sqlite", source) // fails only on an unknown driver
	return pool
}

// lockSchema changes the mode only once it has the lock. Two connections that
// waited in exclusive mode would each keep the other out.
func (s sqliteFile) lockSchema(ctx context.Context, pool *sql.DB, migrate func() error) error {
	pool.SetMaxOpenConns(1)
	if _, err := pool.ExecContext(ctx, "BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT"); err != nil {
		return err
	}
	return migrate()
}

// With BEGIN IMMEDIATE, every write runs alone.
func (s sqliteFile) lockWrites(*Tx, bool) error    { return nil }
func (s sqliteFile) markPending(*Tx) error         { return nil }
func (s sqliteFile) pending(*Tx) ([]string, error) { return nil, nil }

// insert fails the whole transaction, as PostgreSQL does. To be able to undo
// just one statement, SQLite would copy every page that it touches.
func (s sqliteFile) insert(tx *Tx, table string, columns []string, rows [][]any) error {
	const rowsPerStatement = 64
	var statement *sql.Stmt // closed with the transaction
	var args []any
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		var err error
		if statement == nil || len(chunk) < rowsPerStatement {
			row := "," + sqliteRow(len(columns))
			statement, err = tx.tx.PrepareContext(tx.ctx, "INSERT OR ROLLBACK "+intoClause(table, columns)+strings.Repeat(row, len(chunk))[1:])
			if err != nil {
				return err
			}
		}
		args = args[:0]
		for _, row := range chunk {
			args = append(args, row...)
		}
		// The driver would start a goroutine for each statement to watch the
		// context, which the transaction already watches.
		if _, err = statement.ExecContext(context.WithoutCancel(tx.ctx), args...); err != nil {
			return err
		}
	}
	return nil
}

func (s sqliteFile) oneOf(keys []any) iter.Seq2[string, []any] {
	return func(yield func(string, []any) bool) {
		for chunk := range slices.Chunk(keys, 1000) {
			if !yield("IN "+sqliteRow(len(chunk)), chunk) {
				return
			}
		}
	}
}

// sqliteRow has parameters without numbers, which SQLite binds faster.
func sqliteRow(n int) string { return "(?" + strings.Repeat(",?", n-1) + ")" }

func (s sqliteFile) timeArg(utc time.Time) any { return utc.Format(timeLayout) }

// backup gives the copy its name only once it is whole.
func (s sqliteFile) backup(ctx context.Context, pool *sql.DB, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return api.Errorf(api.CodeInvalid, "%s exists; give the backup a new name", path)
	}
	folder := filepath.Dir(path)
	partial, err := os.CreateTemp(folder, filepath.Base(path)+".partial-*")
	if err != nil {
		return api.Errorf(api.CodeInvalid, "cannot create the backup: %w; choose a folder that you can write to", err)
	}
	defer os.Remove(partial.Name())
	_, err = pool.ExecContext(ctx, "VACUUM INTO $1", partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "cannot write the backup: %w; check that %s has room, and try again", err, folder)
	}
	return nil
}

// scrub is needed despite secure_delete, which misses the stale copies that
// stay in a page when rows move out of it.
func (s sqliteFile) scrub(ctx context.Context, pool *sql.DB) error {
	_, err := pool.ExecContext(ctx, "VACUUM")
	return err
}

// explain may repeat SQLite's messages: they name tables, never values.
func (s sqliteFile) explain(err error) *api.Error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return api.Errorf(api.CodeInternal, "%s failed: %w", s, err)
	}
	if cause.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE || cause.Code() == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY {
		return errDuplicate()
	}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return api.Errorf(api.CodeUnavailable, "another process keeps %s locked; try again", s)
	case sqlite3.SQLITE_FULL:
		return WriteError(s.folder, syscall.ENOSPC)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return WriteError(s.folder, fmt.Errorf("%w: %w", errReadOnly, cause))
	case sqlite3.SQLITE_IOERR:
		return api.Errorf(api.CodeUnavailable, "%s: %w; if the disk is full or over a quota, free some space and try again", s, cause)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return api.Errorf(api.CodeUnavailable, "%s is damaged or is not a database; restore it from a backup", s)
	}
	if strings.Contains(cause.Error(), "no such table") {
		return api.Errorf(api.CodeInternal, "%s: %w (%s)", s, errNoTable, cause.Error())
	}
	return api.Errorf(api.CodeInternal, "%s failed: %w", s, cause)
}

// WriteError explains a failure to write in the service's folder.
func WriteError(folder string, err error) *api.Error {
	if errors.Is(err, syscall.ENOSPC) {
		return api.Errorf(api.CodeUnavailable, "the disk is full; free some space for %s and try again", folder)
	}
	return api.Errorf(api.CodeUnavailable, "this needs to write in %s: %w; allow writing to that folder", folder, err)
}
