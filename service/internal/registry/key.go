package registry

import (
	"context"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

// CheckKey says which key is in use, and refuses one that is missing or is not
// the database's. It creates nothing.
func (r *Registry) CheckKey(ctx context.Context) (string, error) {
	key, err := database.Get(ctx, r.db, r.keyOf)
	switch {
	case err != nil:
		return "", err
	case key == nil:
		return "none yet; the first write or keyed mask makes " + keyring.Path(r.settings), nil
	}
	return key.Source() + ", fingerprint " + key.Fingerprint(), nil
}

// Prepare creates the key and the database where they do not exist, and binds
// the database to the key. Every write begins with it.
func (r *Registry) Prepare(ctx context.Context) error {
	if r.bound.Load() != nil {
		return nil
	}
	key, err := r.ensureKey(ctx)
	if err != nil || r.bound.Load() != nil {
		return err
	}
	err = r.db.Write(ctx, func(tx *database.Tx) error { return store.Bind(tx, key) })
	if err == nil {
		_, err = database.Get(ctx, r.db, r.keyOf) // a replica with another key may have come first
	}
	return err
}

// Pseudonyms returns the function that gives an identifier's pseudonym.
func (r *Registry) Pseudonyms(ctx context.Context) (func(kind api.Kind, canonical string) string, error) {
	key, err := r.maskingKey(ctx)
	if err != nil {
		return nil, err
	}
	return key.Pseudonym, nil
}

// Surrogates returns the shuffle that surrogates are made with.
func (r *Registry) Surrogates(ctx context.Context) (ident.Shuffle, error) {
	key, err := r.maskingKey(ctx)
	if err != nil {
		return nil, err
	}
	return key.Shuffle, nil
}

// maskingKey asks the database only if it must make the key, or has one already that
// may have been rotated away. Masking does not queue behind the registry's work.
func (r *Registry) maskingKey(ctx context.Context) (*keyring.Key, error) {
	if r.bound.Load() != nil {
		if caller.From(ctx).Remote {
			return database.Get(ctx, r.spare, r.keyOf)
		}
	} else if key, err := keyring.Load(r.settings); key != nil || err != nil {
		return key, err
	}
	return r.ensureKey(ctx)
}

func (r *Registry) ensureKey(ctx context.Context) (*keyring.Key, error) {
	key, err := database.Get(ctx, r.db, r.keyOf)
	if key == nil && err == nil {
		return keyring.Create(r.settings, r.log)
	}
	return key, err
}

// keyOf returns the key that opens a database, or nil if there is no key and
// the database expects none. Every transaction asks, since a rotation may have come
// before it.
func (r *Registry) keyOf(tx *database.Tx) (*keyring.Key, error) {
	key := r.bound.Load()
	// Another process writes the key and then its fingerprint. Reading them in
	// the other order never finds the second without the first.
	want, err := store.Fingerprint(tx)
	switch {
	case err != nil:
		return nil, err
	case key != nil && (want == "" || want == key.Fingerprint()):
		return key, nil
	case key != nil:
		return nil, api.Errorf(api.CodeKeyRefused,
			"the key of %s was rotated (fingerprint %s, not %s); restart this service with the new key", r.db.Describe(), want, key.Fingerprint())
	}
	if key, err = keyring.Load(r.settings); err != nil || want == "" {
		return key, err
	}
	if key == nil || key.Fingerprint() != want {
		return nil, r.wrongKey(key, want)
	}
	r.bound.Store(key)
	return key, nil
}

// wrongKey explains that the settings' key, which may be nil, is not the database's.
func (r *Registry) wrongKey(key *keyring.Key, want string) error {
	if key == nil {
		return api.Errorf(api.CodeKeyRefused,
			"the key of %s is missing (fingerprint %s); restore %s, or set SIGILO_KEY or SIGILO_KEY_FILE",
			r.db.Describe(), want, keyring.Path(r.settings))
	}
	return api.Errorf(api.CodeKeyRefused,
		"%s is the wrong key for %s (fingerprint %s, not %s); set SIGILO_KEY or SIGILO_KEY_FILE to its key or, if `sigilod key rotate` was cut short, run that again",
		key.Source(), r.db.Describe(), key.Fingerprint(), want)
}
