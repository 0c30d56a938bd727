package store

import (
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

// A Profile is what tells patients apart, in a form that says nothing of them.
type Profile struct {
	ID         int64 // not positive for a patient who is yet to be stored
	Name, Born int64 // hashes under a seed that is never stored; Born is zero if unknown
	HasCPF     bool

	drafted bool // it came from a draft
}

// A Draft holds what an import would have stored so far, for its preview. What
// outgrows a small cache goes to a temporary file that has no name, and holds
// identifiers only under a key that is never stored.
type Draft struct {
	db  *database.DB
	key *keyring.Key

	// saved has a bit for the hash of each identifier that was saved. Most of a file's
	// are new, and this spares looking them up.
	saved *[savedBits / 8]byte
	seed  maphash.Seed
}

const savedBits = 1 << 24

// DraftBytes is the most memory that a draft holds. One that was never saved to holds little.
const DraftBytes = database.ScratchBytes + savedBits/8

// NewDraft returns an empty draft, which must be closed.
func NewDraft(ctx context.Context) (*Draft, error) {
	db, err := database.Scratch(ctx, `
		CREATE TABLE owners (identifier INTEGER PRIMARY KEY, id INTEGER);
		CREATE TABLE profiles (id INTEGER PRIMARY KEY, name INTEGER, born INTEGER, has_cpf BOOLEAN)`)
	return &Draft{db: db, key: keyring.Ephemeral(), seed: maphash.MakeSeed()}, draftError(ctx, err)
}

// Close deletes the draft.
func (d *Draft) Close() error { return d.db.Close() }

// hide gives each identifier a number of its own.
func (d *Draft) hide(identifier string) int64 {
	digits := []byte(identifier)
	d.key.Shuffle("", 10, digits)
	n, _ := strconv.ParseInt("1"+string(digits), 10, 64) // 16 digits at most
	return n
}

func (d *Draft) savedBit(identifier string) (cell *byte, bit byte) {
	n := maphash.String(d.seed, identifier) % savedBits
	return &d.saved[n/8], 1 << (n % 8)
}

// Load returns the owners that it has for any of the identifiers, and the profiles
// that it has for those owners or any of the ids.
func (d *Draft) Load(ctx context.Context, identifiers []string, ids []int64) (owners map[string]int64, profiles []Profile, err error) {
	if d.saved == nil {
		return nil, nil, nil
	}
	owners, plain := map[string]int64{}, map[int64]string{}
	for _, identifier := range identifiers {
		if cell, bit := d.savedBit(identifier); *cell&bit != 0 {
			plain[d.hide(identifier)] = identifier
		}
	}
	err = d.db.Read(ctx, func(tx *database.Tx) error {
		rows, err := database.SelectIn(tx, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
			"SELECT identifier, id FROM owners WHERE identifier", sortedKeys(slices.Collect(maps.Keys(plain))))
		if err != nil {
			return err
		}
		for _, row := range rows {
			owners[plain[row[0]]], ids = row[1], append(ids, row[1])
		}
		profiles, err = database.SelectIn(tx, func(p *Profile) []any { return []any{&p.ID, &p.Name, &p.Born, &p.HasCPF, &p.drafted} },
			"SELECT id, name, born, has_cpf, TRUE FROM profiles WHERE id", sortedKeys(ids))
		return err
	})
	return owners, profiles, draftError(ctx, err)
}

// Save adds the owners of some new identifiers, and adds or replaces profiles.
func (d *Draft) Save(ctx context.Context, owners map[string]int64, profiles map[int64]*Profile) error {
	if d.saved == nil {
		d.saved = new([savedBits / 8]byte)
	}
	var ownerRows, profileRows [][]any
	for identifier, id := range owners {
		cell, bit := d.savedBit(identifier)
		*cell |= bit
		ownerRows = append(ownerRows, []any{d.hide(identifier), id})
	}
	var replaced []any
	for _, id := range slices.Sorted(maps.Keys(profiles)) {
		p := profiles[id]
		if p.drafted {
			replaced = append(replaced, id)
		}
		profileRows = append(profileRows, []any{p.ID, p.Name, p.Born, p.HasCPF})
	}
	slices.SortFunc(ownerRows, func(a, b []any) int { return cmp.Compare(a[0].(int64), b[0].(int64)) })
	return draftError(ctx, d.db.Write(ctx, func(tx *database.Tx) error {
		if err := tx.Insert("owners", []string{"identifier", "id"}, ownerRows); err != nil {
			return err
		}
		if err := tx.Delete("profiles", "id", replaced); err != nil {
			return err
		}
		return tx.Insert("profiles", []string{"id", "name", "born", "has_cpf"}, profileRows)
	}))
}

// sortedKeys has a query read each page of an index once.
func sortedKeys(numbers []int64) []any {
	keys := make([]any, len(numbers))
	for i, n := range slices.Sorted(slices.Values(numbers)) {
		keys[i] = n
	}
	return keys
}

func draftError(ctx context.Context, err error) error {
	if api.CodeOf(err) == api.CodeUnavailable && ctx.Err() == nil {
		return api.Errorf(api.CodeUnavailable, "the preview of a long file needs room in the service's temporary folder; free some, or set TMPDIR to a folder that it can write to")
	}
	return err
}
