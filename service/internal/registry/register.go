package registry

import (
	"cmp"
	"context"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/registry/store"
)

// RegisterPatient creates a patient, or adds to a known one what is new.
func (r *Registry) RegisterPatient(ctx context.Context, in api.RegisterPatientInput) (api.Registered, error) {
	person, err := parsePerson(in)
	if err != nil {
		return api.Registered{}, err
	}
	return write(ctx, r, in, func(tx writeTx) (api.Registered, error) {
		outcomes, err := registerAll(tx, []store.Patient{person})
		if err != nil {
			return api.Registered{}, err
		}
		only := outcomes[0]
		return api.Registered{ID: store.PatientIDs.Format(only.id), Created: only.created}, only.conflict
	})
}

// An outcome is what became of one person.
type outcome struct {
	id       int64
	created  bool
	conflict error
}

// registerAll registers people, as if one after another. A conflict stops no other.
func registerAll(tx writeTx, people []store.Patient) ([]outcome, error) {
	m := newMatcher()
	owners, err := m.load(tx.Tx, identifiersOf(people))
	if err != nil {
		return nil, err
	}
	newID, err := tx.NewIDs(store.PatientIDs)
	if err != nil {
		return nil, err
	}

	changes := make([]store.Change, 0, len(people))
	position := make(map[int64]int, len(people)) // in changes, by patient
	for _, p := range owners {
		if _, seen := position[p.ID]; !seen {
			position[p.ID] = len(changes)
			changes = append(changes, store.Change{Old: p, New: p})
		}
	}
	outcomes := make([]outcome, len(people))
	for i, person := range people {
		owner, created, err := m.match(person)
		switch {
		case err != nil:
			outcomes[i].conflict = err
			continue
		case created:
			person.ID = newID()
			owner.ID = person.ID
			position[person.ID] = len(changes)
			changes = append(changes, store.Change{New: person})
		default:
			record := &changes[position[owner.ID]].New
			*record = absorb(*record, person)
		}
		outcomes[i] = outcome{id: owner.ID, created: created}
	}
	return outcomes, tx.save(changes...)
}

// absorb returns p with whatever other has and p lacks.
func absorb(p, other store.Patient) store.Patient {
	p.BirthDate = cmp.Or(p.BirthDate, other.BirthDate)
	p.CPF = cmp.Or(p.CPF, other.CPF)
	for _, cns := range other.CNS {
		if !slices.Contains(p.CNS, cns) {
			p.CNS = append(slices.Clip(p.CNS), cns)
		}
	}
	return p
}
