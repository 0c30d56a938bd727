package registry

import (
	"context"
	"os"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

// A Rotation says how to replace the key.
type Rotation struct {
	Out           string // the file for the new key; if empty, it takes the place of the old key's
	NewPseudonyms bool   // and new surrogates
}

// RotateKey seals and indexes everything under a new key, and says where the two
// keys now are. The new one is on disk before one transaction does all the rest, so
// a rotation that was cut short is finished by running it again.
func (r *Registry) RotateKey(ctx context.Context, how Rotation) (string, error) {
	old, err := keyring.Load(r.settings)
	if err != nil {
		return "", err
	}
	var inUse string
	err = r.db.Read(ctx, func(tx *database.Tx) (err error) {
		inUse, err = store.Fingerprint(tx)
		return err
	})
	path := how.Out
	switch {
	case err != nil:
		return "", err
	case inUse == "":
		return "", api.Errorf(api.CodeNotFound, "nothing is sealed in %s; check the settings or, with no registry, just replace the key with one from `sigilod key generate`", r.db.Describe())
	case old == nil:
		return "", r.refuse(old, inUse)
	case path == "" && old.File() == "":
		return "", api.Errorf(api.CodeInvalid, "the key is in SIGILO_KEY, which this cannot change; give --out a file for the new one")
	case path == "":
		path = old.File() + ".new"
	}
	if _, err := os.Stat(path); err != nil && old.Fingerprint() != inUse {
		return "", r.refuse(old, inUse)
	}
	next, err := old.Successor(path, !how.NewPseudonyms)
	if err != nil {
		return "", err
	}

	err = r.db.Write(ctx, func(tx *database.Tx) error {
		switch inUse, err := store.Fingerprint(tx); {
		case err != nil || inUse == next.Fingerprint():
			return err
		case inUse != old.Fingerprint():
			return r.refuse(old, inUse)
		}
		return store.In(tx, old).Reseal(next)
	})
	if err == nil {
		err = r.db.Scrub(ctx)
	}
	if err != nil {
		return "", err
	}
	if how.Out != "" {
		return "the new key is " + path + ", fingerprint " + next.Fingerprint() + "; set SIGILO_KEY_FILE to it in place of the old key, which only older backups need", nil
	}
	retired, err := old.Retire(next)
	return "the new key is " + old.File() + ", fingerprint " + next.Fingerprint() + "; only older backups need the old one, which is now " + retired, err
}
