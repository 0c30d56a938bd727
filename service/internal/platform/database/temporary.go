package database

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
)

// ScratchBytes is the most memory that a scratch database holds.
const ScratchBytes = 20 << 20

// Scratch returns a private SQLite database with the tables that schema creates,
// for work that could outgrow memory. Nothing in it can be rolled back, and Close
// deletes it.
func Scratch(ctx context.Context, schema string) (*DB, error) {
	db := (&DB{engine: sqliteFile{folder: os.TempDir()}}).withQueues()
	db.current.Store(temporary())
	if err := db.Write(ctx, func(tx *Tx) error { return tx.Exec(schema) }); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// temporary returns a SQLite database that lives in its cache and, beyond that, in a
// file with no name. It has one connection, since each would be a database of its own.
func temporary() *sql.DB {
	return limited(openSQLite("file:?_pragma=journal_mode(off)&_pragma=cache_size(-16384)"), 1)
}

// A standIn is a temporary database that serves reads when the real one cannot.
type standIn struct {
	pool     *sql.DB
	modified time.Time // of the file that it is a copy of, if any
}

// emptyTables spares every query a special case for a database that does not exist.
func (db *DB) emptyTables(ctx context.Context) (*sql.DB, error) {
	pool, err := db.openStandIn(ctx, "", time.Time{})
	return pool, explain(ctx, sqliteFile{}, err)
}

// upgradedCopy lets a read see a file that needs a migration and cannot be written
// to, as in a sandbox. If there is no room for a copy, it returns cause.
func (db *DB) upgradedCopy(ctx context.Context, cause error) (*sql.DB, error) {
	file := db.engine.(sqliteFile) // no other engine gives errReadOnly
	if info, err := os.Stat(file.path()); err == nil {
		if pool, err := db.openStandIn(ctx, file.source(), info.ModTime()); err == nil {
			return pool, nil
		}
	}
	return nil, cause
}

// openStandIn copies source, if there is one, and migrates the copy. It does so
// again only for a source that has been modified since.
func (db *DB) openStandIn(ctx context.Context, source string, modified time.Time) (_ *sql.DB, err error) {
	if err := db.opening.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer db.opening.Release(1)
	old := db.standIn
	if old.pool != nil && old.modified.Equal(modified) {
		return old.pool, nil
	}
	pool := temporary()
	if source != "" {
		err = restore(ctx, pool, source)
	}
	if err == nil {
		err = db.apply(ctx, goose.DialectSQLite3, pool)
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	if old.pool != nil {
		old.pool.Close()
	}
	db.standIn = standIn{pool, modified}
	return pool, nil
}

// restore fills the database of a pool's one connection from another.
func restore(ctx context.Context, pool *sql.DB, source string) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(conn any) error {
		backup, err := conn.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(source)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return cmp.Or(err, backup.Finish())
	})
}
