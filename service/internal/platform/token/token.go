// Package token issues and checks the bearer tokens of a listening service. It
// stores only a hash of each, and caches nothing, so a revocation holds at once
// on every replica. It knows nothing of HTTP.
package token

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

// A Token is what is known of a token that is not revoked. Its secret is not.
type Token struct {
	Name      string // the actor of its audit rows
	Scopes    []api.Scope
	Allowance int64 // look-ups a day, or 0 for any number
	CreatedAt time.Time
	ExpiresAt time.Time // zero for never
}

// Expired reports whether the token's time is up.
func (t Token) Expired() bool { return !t.ExpiresAt.IsZero() && !time.Now().Before(t.ExpiresAt) }

// A Store holds the tokens.
type Store struct{ db *database.DB }

// New returns the store of the tokens in db.
func New(db *database.DB) *Store { return &Store{db} }

// Create issues a token, whose scopes have been checked, and returns its secret. It
// may take the name of one that has expired.
func (s *Store) Create(ctx context.Context, t Token) (string, error) {
	if t.Name == "" || len(t.Name) > 64 || strings.ContainsFunc(t.Name, notInName) {
		return "", api.Invalidf("name", "use 1 to 64 letters, digits and . _ @ -")
	}
	secret, now, expiresAt := "sigilo_"+rand.Text(), time.Now().UnixNano(), int64(0)
	if !t.ExpiresAt.IsZero() {
		expiresAt = t.ExpiresAt.UnixNano()
	}
	err := s.db.WriteParallel(ctx, func(tx *database.Tx) error {
		err := tx.Exec("UPDATE tokens SET revoked_at = expires_at WHERE name = $1 AND revoked_at IS NULL AND expires_at BETWEEN 1 AND $2", t.Name, now)
		if err != nil {
			return err
		}
		return tx.Exec("INSERT INTO tokens (digest, name, scopes, allowance, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)",
			digest(secret), t.Name, join(t.Scopes), t.Allowance, now, expiresAt)
	})
	if api.CodeOf(err) == api.CodeConflict {
		err = api.Errorf(api.CodeConflict, "a token has this name; revoke it, or choose another")
	}
	if err != nil {
		return "", err
	}
	return secret, nil
}

// List returns the tokens that are not revoked, oldest first.
func (s *Store) List(ctx context.Context) ([]Token, error) {
	return s.find(ctx, "ORDER BY created_at")
}

// Revoke ends a token, and frees its name. Its row stays, as the record of who
// could act under that name and when.
func (s *Store) Revoke(ctx context.Context, name string) error {
	return s.set(ctx, name, "revoked_at", time.Now().UnixNano())
}

// Limit gives a token another allowance.
func (s *Store) Limit(ctx context.Context, name string, allowance int64) error {
	return s.set(ctx, name, "allowance", allowance)
}

func (s *Store) set(ctx context.Context, name, column string, value int64) error {
	found, err := s.find(ctx, "AND name = $1", name)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return api.Errorf(api.CodeNotFound, "no token has this name; see `sigilod token list`")
	}
	return s.db.WriteParallel(ctx, func(tx *database.Tx) error {
		return tx.Exec("UPDATE tokens SET "+column+" = $1 WHERE name = $2 AND revoked_at IS NULL", value, name)
	})
}

// Authenticate returns the caller who holds a secret.
func (s *Store) Authenticate(ctx context.Context, secret string) (caller.Caller, error) {
	const remedy = "; set SIGILO_TOKEN to one from `sigilod token create`"
	found, err := s.find(ctx, "AND digest = $1", digest(secret))
	switch {
	case err != nil:
		return caller.Caller{}, err
	case len(found) == 0:
		return caller.Caller{}, api.Errorf(api.CodeUnauthenticated, "the token is missing, unknown or revoked"+remedy)
	case found[0].Expired():
		return caller.Caller{}, api.Errorf(api.CodeUnauthenticated, "the token expired at %s"+remedy, found[0].ExpiresAt.Format(time.RFC3339))
	}
	return caller.Caller{Name: found[0].Name, Scopes: found[0].Scopes, Allowance: found[0].Allowance}, nil
}

// find returns the tokens that are not revoked, and that a clause selects.
func (s *Store) find(ctx context.Context, clause string, args ...any) ([]Token, error) {
	type row struct {
		name, scopes                    string
		allowance, createdAt, expiresAt int64
	}
	rows, err := database.Get(ctx, s.db, func(tx *database.Tx) ([]row, error) {
		return database.Select(tx, func(r *row) []any { return []any{&r.name, &r.scopes, &r.allowance, &r.createdAt, &r.expiresAt} },
			"SELECT name, scopes, allowance, created_at, expires_at FROM tokens WHERE revoked_at IS NULL "+clause, args...)
	})
	tokens := make([]Token, len(rows))
	for i, r := range rows {
		tokens[i] = Token{Name: r.name, Allowance: r.allowance, CreatedAt: time.Unix(0, r.createdAt).UTC()}
		if r.expiresAt != 0 {
			tokens[i].ExpiresAt = time.Unix(0, r.expiresAt).UTC()
		}
		for scope := range strings.SplitSeq(r.scopes, ",") {
			tokens[i].Scopes = append(tokens[i].Scopes, api.Scope(scope))
		}
	}
	return tokens, err
}

// digest needs no salt or stretching: a secret is 130 random bits.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func join(scopes []api.Scope) string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = string(scope)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

func notInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._@-", r)
}
