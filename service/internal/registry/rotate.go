package registry

import (
	"cmp"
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
// keys now are. The new one is on disk, as FILE.new, before one transaction does all
// the rest, so a rotation that was cut short is finished by running it again.
func (r *Registry) RotateKey(ctx context.Context, how Rotation) (string, error) {
	old, next, err := r.rotationKeys(ctx, how)
	if err != nil {
		return "", err
	}
	err = r.db.Write(ctx, func(tx *database.Tx) error {
		switch inUse, err := store.Fingerprint(tx); {
		case err != nil || inUse == next.Fingerprint():
			return err
		case inUse != old.Fingerprint():
			return r.wrongKey(old, inUse)
		}
		return store.In(tx, old).Reseal(next)
	})
	if err != nil {
		return "", err
	}
	if err := r.db.Scrub(ctx); err != nil {
		return "", err
	}
	if how.Out != "" {
		return "the new key is " + how.Out + ", fingerprint " + next.Fingerprint() + "; set SIGILO_KEY_FILE to it in place of the old key, which only older backups need", next.MoveTo(how.Out)
	}
	retired, err := old.Retire(next)
	return "the new key is " + old.File() + ", fingerprint " + next.Fingerprint() + "; only older backups need the old one, which is now " + retired, err
}

// rotationKeys returns the key of the settings, and the one that is to replace it.
func (r *Registry) rotationKeys(ctx context.Context, how Rotation) (old, next *keyring.Key, err error) {
	if old, err = keyring.Load(r.settings); err != nil {
		return nil, nil, err
	}
	inUse, err := database.Get(ctx, r.db, store.Fingerprint)
	switch {
	case err != nil:
		return nil, nil, err
	case inUse == "":
		return nil, nil, api.Errorf(api.CodeNotFound, "nothing is sealed in %s; check the settings or, with no registry, just replace the key with one from `sigilod key generate`", r.db.Describe())
	case old == nil:
		return nil, nil, r.wrongKey(old, inUse)
	case how.Out == "" && old.File() == "":
		return nil, nil, api.Errorf(api.CodeInvalid, "the key is in SIGILO_KEY, which this cannot change; give --out a file for the new one")
	}

	if exists(how.Out) { // unless this rotation has finished, it may hold a key that was retired for a leak
		next, err = old.Successor(how.Out, !how.NewPseudonyms)
		if err == nil && next.Fingerprint() != inUse {
			err = api.Errorf(api.CodeInvalid, "%s holds another key already; give --out a new file", how.Out)
		}
		return old, next, err
	}
	path := cmp.Or(how.Out, old.File()) + ".new"
	if !exists(path) && old.Fingerprint() != inUse {
		return nil, nil, r.wrongKey(old, inUse)
	}
	next, err = old.Successor(path, !how.NewPseudonyms)
	return old, next, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
