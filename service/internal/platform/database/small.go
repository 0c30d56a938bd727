package database

import (
	"database/sql"
	"io/fs"
	"log/slog"

	"example.com/sigilo.git/sdk/api"
)

const smallPool = 4

// NewSmall is [New] with only a few connections. It is a second way into the
// database, for quick reads that must not wait behind slow work.
func NewSmall(settings api.Settings, migrations fs.FS, log *slog.Logger) *DB {
	db := New(settings, migrations, log)
	db.engine = small{db.engine}
	return db
}

type small struct{ engine }

func (s small) pool() *sql.DB {
	pool := s.engine.pool()
	pool.SetMaxOpenConns(smallPool)
	return pool
}
