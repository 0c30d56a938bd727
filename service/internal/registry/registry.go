// Package registry holds the rules of the patient registry: who is the same
// person, what may change, what is audited, and which key opens the database. It has
// one method for each operation. It knows neither HTTP nor SQL, and expects the
// operation's scope to have been checked. Its errors name ids, never names or
// identifiers.
package registry

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync/atomic"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/journal"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

// A Registry is the patients of one database. It is safe for concurrent use.
type Registry struct {
	db       *database.DB
	spare    *database.DB // for masking to check the key on; open as long as the process lives
	settings api.Settings
	log      *slog.Logger
	bound    atomic.Pointer[keyring.Key] // the key, once it is known to be the database's
}

// New returns the registry in db, which has store.Migrations. It touches nothing.
func New(db *database.DB, settings api.Settings, log *slog.Logger) *Registry {
	return &Registry{db: db, spare: db.Spare(), settings: settings, log: log}
}

// read runs a query on one consistent view of the tables.
func read[Out any](ctx context.Context, r *Registry, query func(store.Tx) (Out, error)) (Out, error) {
	return database.Get(ctx, r.db, func(tx *database.Tx) (none Out, err error) {
		key, err := r.keyOf(tx)
		if err != nil {
			return none, err
		}
		if key == nil { // nothing is stored yet
			key = keyring.Blank()
		}
		return query(store.In(tx, key))
	})
}

// A writeTx is the tables during a write, and its audit.
type writeTx struct {
	store.Tx
	journal *journal.Tx
}

func (tx writeTx) audit(patient int64) { tx.journal.Audit(string(store.PatientIDs.Format(patient))) }

// save stores and audits those of the changes that change something.
func (tx writeTx) save(changes ...store.Change) error {
	effective := make([]store.Change, 0, len(changes))
	for _, c := range changes {
		if !c.Old.Equal(c.New) {
			effective = append(effective, c)
			tx.audit(max(c.Old.ID, c.New.ID))
		}
	}
	return tx.Save(effective...)
}

// write runs a change, creating the key and the database if need be. A request
// that is not nil can be repeated under its idempotency key.
//
// Changes to different patients run in parallel. One that loses a race is run again.
func write[Out any](ctx context.Context, r *Registry, request any, change func(writeTx) (Out, error)) (out Out, err error) {
	if err := r.Prepare(ctx); err != nil {
		return out, err
	}
	key := r.bound.Load()
	if request != nil {
		// Even with a guessable idempotency key, the journal must not offer a
		// hash to try every CPF against.
		body, err := json.Marshal(request)
		if err != nil {
			return out, err
		}
		request = key.Index(string(body))
	}
	return journal.WriteParallel(ctx, r.db, request, func(tx *journal.Tx) (Out, error) {
		// A rotation runs alone, so the key that is right now stays right.
		if _, err := r.keyOf(tx.Tx); err != nil {
			return out, err
		}
		return change(writeTx{store.In(tx.Tx, key), tx})
	})
}

// writeExisting is write for a change to what is stored. Where nothing is, it answers
// with missing and creates nothing.
func writeExisting[Out any](ctx context.Context, r *Registry, request any, missing error, change func(writeTx) (Out, error)) (out Out, err error) {
	switch exists, err := r.db.Exists(ctx); {
	case err != nil:
		return out, err
	case !exists:
		return out, missing
	}
	return write(ctx, r, request, change)
}

// findPatient returns the patient whom an input's field names.
func findPatient(tx store.Tx, field string, id api.ID) (store.Patient, error) {
	p, err := tx.Patient(store.PatientIDs.Parse(id))
	if err == nil && p.ID == 0 {
		err = noPatient(field)
	}
	return p, err
}

// lock is findPatient for a write, which then has the patient to itself.
func (tx writeTx) lock(field string, id api.ID) (store.Patient, error) {
	p, err := findPatient(tx.Tx, field, id)
	if err != nil {
		return p, err
	}
	return p, tx.Lock(p)
}

// refuseMerged is for what would take a whole patient away. Whoever gives a
// merged-away id may not know that it now stands for another record.
func refuseMerged(field string, given api.ID, found store.Patient) error {
	if found.ID != store.PatientIDs.Parse(given) {
		return conflict(field, "was merged into %s; give that id if you mean the whole merged record", ref(found).ID)
	}
	return nil
}

func noPatient(field string) error {
	return &api.Error{Code: api.CodeNotFound, Field: field, Detail: "no such patient; find the id with `sigilo patients list`"}
}

func conflict(field, format string, args ...any) error {
	err := api.Errorf(api.CodeConflict, format, args...)
	err.Field = field
	return err
}

// paging returns the size of a page, and the id that it comes after.
func paging(p api.Paging, ids store.Series) (size int, after int64, err error) {
	after = ids.Parse(api.ID(p.Cursor))
	if after == 0 && p.Cursor != "" {
		return 0, 0, database.BadCursor()
	}
	size, err = database.PageSize(p)
	return size, after, err
}
