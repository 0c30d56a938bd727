package database

import (
	"context"
	"os"
)

// ScratchBytes is the most memory that a scratch database holds.
const ScratchBytes = 20 << 20

// Scratch returns a private SQLite database with the tables that schema creates,
// for work that could outgrow memory. Beyond its cache it goes to a temporary file
// that has no name. Nothing in it can be rolled back, and Close deletes it.
func Scratch(ctx context.Context, schema string) (*DB, error) {
	db := &DB{engine: sqliteFile{folder: os.TempDir()}, writing: make(turn, 1)}
	db.current.Store(sqliteTemporary())
	if err := db.Write(ctx, func(tx *Tx) error { return tx.Exec(schema) }); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}
