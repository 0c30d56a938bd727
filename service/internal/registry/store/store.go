// Package store holds the registry's tables and all of its SQL, the same for
// SQLite and PostgreSQL. Identifiers are sealed on the way in and opened on the
// way out, so no statement ever carries one. It decides nothing: the rules are
// in package registry.
package store

import (
	"embed"
	"io/fs"

	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Migrations returns the registry's schema, for database.New.
func Migrations() fs.FS {
	files, _ := fs.Sub(migrations, "migrations") // fails only on a malformed name
	return files
}

// A Tx is the registry's tables within one transaction.
type Tx struct {
	db  *database.Tx
	key *keyring.Key
}

// In returns the tables of tx, which are sealed with key.
func In(tx *database.Tx, key *keyring.Key) Tx { return Tx{tx, key} }

// Fingerprint returns that of the database's key, or "" if it has none yet.
func Fingerprint(tx *database.Tx) (string, error) {
	return database.Value[string](tx, "SELECT fingerprint FROM master_key")
}

// Bind makes key the database's key, unless it has one.
func Bind(tx *database.Tx, key *keyring.Key) error {
	return tx.Exec("INSERT INTO master_key (fingerprint) SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM master_key)", key.Fingerprint())
}
