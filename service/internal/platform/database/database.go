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
	"iter"
	"log/slog"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/sdk/api"
	"github.com/pressly/goose/v3"
)

// An engine is all that differs between SQLite and PostgreSQL.
type engine interface {
	// String names the database, without its password.
	String() string
	dialect() goose.Dialect
	// present reports whether there is anything to connect to.
	present() (bool, error)
	// create makes present true.
	create() error
	// pool returns a new pool, which connects on first use.
	pool() *sql.DB
	// lockSchema runs migrate while no other process can. The pool is for
	// that alone, and is closed afterwards.
	lockSchema(ctx context.Context, pool *sql.DB, migrate func() error) error
	// writers is how many of a process's writes can run at once.
	writers() int
	// lockWrites keeps out, until tx ends, the writes that run alone and, if
	// tx is one of those, all others.
	lockWrites(tx *Tx, alone bool) error
	markPending(tx *Tx) error
	// pending names the transactions that markPending has marked.
	pending(tx *Tx) ([]string, error)
	insert(tx *Tx, table string, columns []string, rows [][]any) error
	// oneOf yields conditions like "IN (?,?)", with their arguments, that
	// together match the keys.
	oneOf(keys []any) iter.Seq2[string, []any]
	timeArg(utc time.Time) any
	backup(ctx context.Context, pool *sql.DB, path string) error
	scrub(ctx context.Context, pool *sql.DB) error
	// explain turns a driver's error into one that is safe to show.
	explain(err error) *api.Error
}

// The causes that an engine gives for errors that this package acts on.
var (
	errNoTable   = errors.New("no such table")
	errReadOnly  = errors.New("refused")
	errUniqueKey = errors.New("another record has a value that must be unique")
)

// errDuplicate is the error for a broken unique key. A domain that can say
// more, such as which field is at fault, tests for its code.
func errDuplicate() *api.Error {
	return api.Errorf(api.CodeConflict, "%w; change that value, or use that record", errUniqueKey)
}

// A DB is the service's database. It is safe for concurrent use.
type DB struct {
	engine  engine
	invalid error // why the settings give no engine
	schemas []schema
	log     *slog.Logger

	current  atomic.Pointer[sql.DB] // set once the schema is known to be current
	opening  turn
	writing  turn // of the writes that run alone
	parallel turn // of the others
	copy     fileCopy
	empty    *sql.DB // in memory; stands in for a database that does not exist
}

// New returns the database that the settings name, and touches nothing. The
// migrations are the domain's goose files, in the root of their file system.
func New(settings api.Settings, migrations fs.FS, log *slog.Logger) *DB {
	db := &DB{schemas: schemas(migrations), log: log, opening: make(turn, 1), writing: make(turn, 1)}
	if url, ok := settings.Lookup("SIGILO_DATABASE_URL"); ok {
		db.engine, db.invalid = newPostgres(url)
	} else {
		db.engine = sqliteFile{folder: settings.Home}
	}
	if db.invalid == nil {
		db.parallel = make(turn, db.engine.writers())
	}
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
	pool, err := db.open(ctx, false)
	if errors.Is(err, errReadOnly) {
		pool, err = db.upgradedCopy(ctx, err)
	}
	if err != nil {
		return err
	}
	engine := db.engine
	if pool == nil {
		engine = sqliteFile{}
		if pool, err = db.standIn(ctx); err != nil {
			return err
		}
	}
	return transact(ctx, engine, pool, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, fn)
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
	if err := db.writing.take(ctx); err != nil {
		return err
	}
	defer db.writing.release()
	return explain(ctx, db.engine, db.engine.scrub(ctx, pool))
}

// Close releases the connections. Nothing may be using the database.
func (db *DB) Close() error {
	var err error
	for _, pool := range []*sql.DB{db.current.Load(), db.empty, db.copy.pool} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	return err
}

func explain(ctx context.Context, engine engine, err error) error {
	switch {
	case err == nil, api.CodeOf(err) != "":
		return err
	case ctx.Err() != nil:
		return interrupted(ctx)
	}
	return engine.explain(err)
}

func interrupted(ctx context.Context) error {
	return api.Errorf(api.CodeUnavailable, "stopped waiting for the database: %w; try again", ctx.Err())
}

// A turn is a semaphore that a caller can stop waiting for.
type turn chan struct{}

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return interrupted(ctx)
	}
}

func (t turn) release() { <-t }
