package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/sdk/api"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// The advisory locks. Services in different schemas of one database do not share
// them. Each ends with its transaction, so a pooler may be in transaction mode.
const (
	writeLock   = "hashtext('sigilo'), hashtext(current_schema())"
	schemaLock  = "hashtext('sigilo schema'), hashtext(current_schema())"
	pendingLock = "hashtext('sigilo pending'), hashtext(current_schema())"
)

// Writes can take only some of the connections, so that reads always find one.
const postgresConnections, parallelWrites = 16, 12

type postgres struct{ config *pgx.ConnConfig }

func newPostgres(url string) (engine, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || !strings.HasPrefix(url, "postgres") {
		// The parser's error can quote the password.
		return nil, api.Errorf(api.CodeInvalid,
			"SIGILO_DATABASE_URL is not postgres://USER:PASSWORD@HOST/DATABASE, or names a file that cannot be read; correct it, or unset it to use SQLite")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	if !strings.Contains(url, "default_query_exec_mode=") {
		// A statement that is prepared by name would be lost behind a pooler.
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return postgres{config}, nil
}

func (p postgres) String() string {
	return fmt.Sprintf("PostgreSQL at %s:%d/%s", p.config.Host, p.config.Port, p.config.Database)
}

func (p postgres) dialect() goose.Dialect { return goose.DialectPostgres }
func (p postgres) present() (bool, error) { return true, nil }
func (p postgres) create() error          { return nil }
func (p postgres) pool() *sql.DB          { return stdlib.OpenDB(*p.config) }

// lockSchema holds the lock on one connection, while migrate uses another. It waits
// between transactions, or those who wait could take all that a pooler has.
func (p postgres) lockSchema(ctx context.Context, pool *sql.DB, migrate func() error) error {
	for ; ; time.Sleep(50 * time.Millisecond) {
		locked := false
		err := transact(ctx, p, pool, nil, func(tx *Tx) (err error) {
			locked, err = Value[bool](tx, "SELECT pg_try_advisory_xact_lock("+schemaLock+")")
			if !locked {
				return err
			}
			if err := tx.Exec("SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
				return err
			}
			return migrate()
		})
		if locked || err != nil {
			return err
		}
	}
}

// lockWrites sets a timeout, or a replica that froze would keep its locks for good.
func (p postgres) lockWrites(tx *Tx, alone bool) error {
	lock := "pg_advisory_xact_lock_shared"
	if alone {
		lock = "pg_advisory_xact_lock"
	}
	return tx.Exec("SET LOCAL idle_in_transaction_session_timeout = '30s'; SELECT " + lock + "(" + writeLock + ")")
}

// markPending takes a lock that nobody waits for: it is there to be seen.
func (p postgres) markPending(tx *Tx) error {
	return tx.Exec("SELECT pg_advisory_xact_lock_shared(" + pendingLock + ")")
}

func (p postgres) pending(tx *Tx) ([]string, error) {
	return Select(tx, Column[string], `SELECT virtualtransaction FROM pg_locks
		WHERE locktype = 'advisory' AND (classid::int, objid::int) = (`+pendingLock+`)
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
}

func (p postgres) insert(tx *Tx, table string, columns []string, rows [][]any) error {
	return tx.conn.Raw(func(conn any) error {
		_, err := conn.(*stdlib.Conn).Conn().CopyFrom(tx.ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(rows))
		return err
	})
}

func (p postgres) oneOf(keys []any) iter.Seq2[string, []any] {
	return func(yield func(string, []any) bool) {
		switch {
		case len(keys) == 1:
			yield("= $1", keys)
		case len(keys) > 1:
			yield("= ANY($1)", []any{keys})
		}
	}
}

func (p postgres) timeArg(utc time.Time) any { return utc }

func (p postgres) backup(context.Context, *sql.DB, string) error {
	return api.Errorf(api.CodeInvalid, "only SQLite is backed up this way; use pg_dump for %s", p)
}

func (p postgres) scrub(context.Context, *sql.DB) error { return nil }

// explain repeats a message only where it is about the connection or the
// schema. The others, the server's and the driver's, can quote a value.
func (p postgres) explain(err error) *api.Error {
	cause, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		if cause, ok := errors.AsType[*pgconn.ConnectError](err); ok {
			reason, _, _ := strings.Cut(cause.Unwrap().Error(), "\n")
			return api.Errorf(api.CodeUnavailable, "cannot reach %s (%s); check that it runs, and SIGILO_DATABASE_URL", p, reason)
		}
		if disconnected(err) {
			return api.Errorf(api.CodeUnavailable, "lost the connection to %s; try again", p)
		}
		return api.Errorf(api.CodeInternal, "the driver of %s refused a statement or its arguments (%T)", p, err)
	}
	switch code, class := cause.Code, cause.Code[:min(2, len(cause.Code))]; {
	case code == "42P01":
		return api.Errorf(api.CodeInternal, "%s: %w (%s)", p, errNoTable, cause.Message)
	case code == "23505":
		return errDuplicate()
	case code == "40P01":
		return api.Errorf(api.CodeUnavailable, "%w, in a deadlock; try again", ErrRaced)
	case code == "22021", code == "22003":
		return api.Errorf(api.CodeInvalid, "a text has a NUL character, or a number is too large for its column; correct the input")
	case code == "53100":
		return api.Errorf(api.CodeUnavailable, "the disk of %s is full; free some space and try again", p)
	case code == "42501", class == "28", class == "3D", class == "3F": // rights, login, database, schema
		return api.Errorf(api.CodeUnavailable, "%s refused: %s; check SIGILO_DATABASE_URL and its user's rights", p, cause.Message)
	case class == "08", class == "25", class == "40", class == "53", class == "55", class == "57", class == "58":
		return api.Errorf(api.CodeUnavailable, "%s is not available: %s; try again", p, cause.Message)
	case class == "42": // a mistake in the SQL
		return api.Errorf(api.CodeInternal, "%s failed: %s", p, cause.Message)
	}
	return api.Errorf(api.CodeInternal, "%s failed with SQLSTATE %s", p, strings.TrimSpace(cause.Code+" "+cause.ConstraintName))
}

func disconnected(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || slices.ContainsFunc([]error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed},
		func(target error) bool { return errors.Is(err, target) })
}
