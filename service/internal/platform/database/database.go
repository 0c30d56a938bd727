// Package database opens SQLite or PostgreSQL, keeps the schema current and
// runs transactions. The same SQL, with $1 parameters, runs on both.
//
// It opens lazily. A read creates nothing, and sees empty tables where there is
// no database yet; the first write creates one. Its errors are *api.Error and
// never quote a stored value. It knows nothing of the domain or of HTTP.
package database

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"log/slog"
	"sync/atomic"

	"example.com/sigilo.git/sdk/api"
	"golang.org/x/sync/semaphore"
)

// A DB is the service's database. It is safe for concurrent use.
type DB struct {
	engine      engine
	invalid     error // why the settings give no engine
	connections int   // the most that it opens
	schemas     []schema
	log         *slog.Logger

	current atomic.Pointer[sql.DB] // set once the schema is known to be current
	standIn standIn
	// Goroutines queue here to open the database, to write alone, and to write in parallel.
	opening, alone, parallel *semaphore.Weighted
}

// New returns the database that the settings name, and touches nothing. The
// migrations are the domain's goose files, in the root of their file system.
func New(settings api.Settings, migrations fs.FS, log *slog.Logger) *DB {
	db := &DB{engine: sqliteFile{folder: settings.Home}, connections: sqliteConnections, schemas: schemas(migrations), log: log}
	if url, ok := settings.Lookup("SIGILO_DATABASE_URL"); ok {
		db.engine, db.invalid = newPostgres(url)
		db.connections = postgresConnections
	}
	return db.withQueues()
}

// Spare returns the same database through four connections of its own, for quick
// reads that must not wait behind slow work.
func (db *DB) Spare() *DB {
	return (&DB{engine: db.engine, invalid: db.invalid, connections: 4, schemas: db.schemas, log: db.log}).withQueues()
}

func (db *DB) withQueues() *DB {
	db.opening, db.alone, db.parallel = semaphore.NewWeighted(1), semaphore.NewWeighted(1), semaphore.NewWeighted(parallelWrites)
	return db
}

// Describe says which database this is, without its password.
func (db *DB) Describe() string {
	if db.invalid != nil {
		return "SIGILO_DATABASE_URL"
	}
	return db.engine.String()
}

// Exists reports whether a write has created the database.
func (db *DB) Exists(ctx context.Context) (bool, error) {
	pool, err := db.open(ctx, false)
	return pool != nil, err
}

// Ping checks that the database answers, and that this program knows its
// schema. One that is yet to be created passes.
func (db *DB) Ping(ctx context.Context) error {
	pool, err := db.open(ctx, false)
	if pool == nil {
		return err
	}
	state, err := db.inspect(ctx, pool)
	if err == nil && state == absent {
		return api.Errorf(api.CodeUnavailable, "%s is gone; restore it, and restart the service", db.engine)
	}
	return err
}

// Read runs fn on one consistent view of the database.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	engine := db.engine
	pool, err := db.open(ctx, false)
	if errors.Is(err, errReadOnly) {
		pool, err = db.upgradedCopy(ctx, err)
	} else if pool == nil && err == nil {
		engine = sqliteFile{}
		pool, err = db.emptyTables(ctx)
	}
	if err != nil {
		return err
	}
	return transact(ctx, engine, pool, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, fn)
}

// Get is [DB.Read] for a function that has a result.
func Get[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.Read(ctx, func(tx *Tx) error {
		result, err = fn(tx)
		return err
	})
	return result, err
}

// Backup copies a SQLite database, as of one instant, to a new file.
func (db *DB) Backup(ctx context.Context, path string) error {
	pool, err := db.open(ctx, false)
	if err != nil {
		return err
	}
	if pool == nil {
		return api.Errorf(api.CodeNotFound, "nothing to back up: %s does not exist; check SIGILO_HOME", db.engine)
	}
	return explain(ctx, db.engine, db.engine.backup(ctx, pool, path))
}

// Scrub rewrites a SQLite file, so that it keeps no trace of deleted rows. On
// PostgreSQL, whose files are its operator's, it does nothing.
func (db *DB) Scrub(ctx context.Context) error {
	pool, err := db.open(ctx, false)
	if pool == nil {
		return err
	}
	if db.alone.Acquire(ctx, 1) != nil {
		return interrupted(ctx)
	}
	defer db.alone.Release(1)
	return explain(ctx, db.engine, db.engine.scrub(ctx, pool))
}

// Close releases the connections. Nothing may be using the database.
func (db *DB) Close() error {
	var err error
	for _, pool := range []*sql.DB{db.current.Load(), db.standIn.pool} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	return err
}
