package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"

	"example.com/sigilo.git/sdk/api"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var baseMigrations embed.FS

// A schema is a series of migrations, and the table that records their progress.
type schema struct {
	table string
	files fs.FS
}

// schemas numbers the base tables and the domain's apart, so that either can
// gain a migration without regard to the other.
func schemas(domain fs.FS) []schema {
	base, _ := fs.Sub(baseMigrations, "migrations") // fails only on a malformed name
	if domain == nil {
		return []schema{{"base_version", base}}
	}
	return []schema{{"base_version", base}, {"domain_version", domain}}
}

func (s schema) latest() (latest int64) {
	names, _ := fs.Glob(s.files, "*.sql") // fails only on a malformed pattern
	for _, name := range names {
		version, _ := goose.NumericComponent(name) // goose reports a bad name when it migrates
		latest = max(latest, version)
	}
	return latest
}

type state int

const (
	absent state = iota
	outdated
	upToDate
)

// open returns the pool, with its schema brought up to date. If there is no
// database and create is false, it returns nil.
func (db *DB) open(ctx context.Context, create bool) (*sql.DB, error) {
	if pool := db.current.Load(); pool != nil || db.invalid != nil {
		return pool, db.invalid
	}
	if db.opening.Acquire(ctx, 1) != nil {
		return nil, interrupted(ctx)
	}
	defer db.opening.Release(1)
	if pool := db.current.Load(); pool != nil {
		return pool, nil
	}

	pool := limited(db.engine.pool(), db.connections)
	state, err := db.inspect(ctx, pool)
	if err == nil && (state == outdated || state == absent && create) {
		state, err = upToDate, explain(ctx, db.engine, db.migrate(ctx))
	}
	if err != nil || state == absent {
		pool.Close()
		return nil, err
	}
	db.current.Store(pool)
	return pool, nil
}

// inspect reads the versions without goose, which would create its table.
func (db *DB) inspect(ctx context.Context, pool *sql.DB) (state, error) {
	if present, err := db.engine.present(); !present {
		return absent, err
	}
	state := upToDate
	for _, s := range db.schemas {
		var version int64
		row := pool.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+s.table)
		if err := explain(ctx, db.engine, row.Scan(&version)); err != nil && !errors.Is(err, errNoTable) {
			return absent, err
		}
		switch latest := s.latest(); {
		case version > latest:
			return absent, api.Errorf(api.CodeUnavailable,
				"%s is newer than this program (%s is %d, not %d); upgrade sigilod, or restore a backup from before the upgrade",
				db.engine, s.table, version, latest)
		case version == 0:
			state = absent
		case version < latest:
			state = min(state, outdated)
		}
	}
	return state, nil
}

// migrate is safe in several processes at once: one does the work while the
// others wait, and then find none left.
func (db *DB) migrate(ctx context.Context) error {
	if err := db.engine.create(); err != nil {
		return err
	}
	pool := db.engine.pool()
	defer pool.Close()
	return db.engine.lockSchema(ctx, pool, func() error {
		state, err := db.inspect(ctx, pool)
		if err != nil || state == upToDate {
			return err
		}
		if err := db.apply(ctx, db.engine.dialect(), pool); err != nil {
			return err
		}
		if state == absent {
			db.log.Warn("created a new database", "database", db.engine.String())
		} else {
			db.log.Warn("upgraded the database", "database", db.engine.String())
		}
		return nil
	})
}

// apply runs the migrations that a database has not had.
func (db *DB) apply(ctx context.Context, dialect goose.Dialect, pool *sql.DB) error {
	for _, s := range db.schemas {
		if dialect == goose.DialectPostgres {
			s.files = postgresMigrations{s.files}
		}
		provider, err := goose.NewProvider(dialect, pool, s.files, goose.WithTableName(s.table))
		if err != nil {
			return api.Errorf(api.CodeInternal, "cannot load the migrations: %w", err)
		}
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
	}
	return nil
}
