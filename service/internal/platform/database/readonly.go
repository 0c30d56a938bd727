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

// A fileCopy is a temporary copy of the SQLite file, as it was at some time.
type fileCopy struct {
	pool     *sql.DB
	modified time.Time
}

// upgradedCopy lets a read see a file that needs a migration and cannot be written
// to, as in a sandbox. If there is no room for a copy, it returns cause.
func (db *DB) upgradedCopy(ctx context.Context, cause error) (*sql.DB, error) {
	file, ok := db.engine.(sqliteFile)
	info, err := os.Stat(file.path())
	if !ok || err != nil || db.opening.take(ctx) != nil {
		return nil, cause
	}
	defer db.opening.release()
	if db.copy.modified.Equal(info.ModTime()) {
		return db.copy.pool, nil
	}
	pool := sqliteTemporary()
	if restore(ctx, pool, file.source()) != nil || db.apply(ctx, goose.DialectSQLite3, pool) != nil {
		pool.Close()
		return nil, cause
	}
	if db.copy.pool != nil {
		db.copy.pool.Close()
	}
	db.copy = fileCopy{pool, info.ModTime()}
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
