package database

import (
	"context"
	"database/sql"
	"errors"
	"iter"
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
	// lockWrites keeps out, until tx ends, the writes that run alone and, if
	// tx is one of those, all others.
	lockWrites(tx *Tx, alone bool) error
	// markPending puts tx, until it ends, among those that pending names.
	markPending(tx *Tx) error
	pending(tx *Tx) ([]string, error)
	insert(tx *Tx, table string, columns []string, rows [][]any) error
	// oneOf yields conditions like "IN (?,?)", with their arguments, that
	// together match the keys.
	oneOf(keys []any) iter.Seq2[string, []any]
	// timeArg returns a time as the driver should be given it.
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

// limited gives a pool its number of connections.
func limited(pool *sql.DB, connections int) *sql.DB {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool
}

// explain makes any error an *api.Error that is safe to show.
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
