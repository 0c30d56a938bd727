package registry

import (
	"cmp"
	"hash/maphash"
	"strings"

	"example.com/sigilo.git/service/internal/registry/names"
	"example.com/sigilo.git/service/internal/registry/store"
)

// A matcher decides whether a person is a known patient, and remembers its
// answers. Registering, importing and previewing an import all go through it,
// so they cannot disagree.
type matcher struct {
	owners    map[string]*store.Profile // by identifier: a CPF and a CNS are never the same number
	seed      maphash.Seed
	anonymous bool // its conflicts give no patient's id
}

func newMatcher() *matcher { return &matcher{seed: maphash.MakeSeed()} }

// profileOf ignores the name's case, accents and spacing.
func (m *matcher) profileOf(p store.Patient) *store.Profile {
	profile := &store.Profile{ID: p.ID, Name: int64(maphash.String(m.seed, strings.Join(names.Words(p.Name), ""))), HasCPF: p.CPF != ""}
	if p.BirthDate != "" {
		profile.Born = int64(maphash.String(m.seed, p.BirthDate)) | 1
	}
	return profile
}

func (m *matcher) describe(p *store.Profile) string {
	switch {
	case p.ID <= 0:
		return "the patient of an earlier line"
	case m.anonymous:
		return "a registered patient"
	}
	return string(store.PatientIDs.Format(p.ID))
}

func identifiersOf(people []store.Patient) (identifiers []string) {
	for _, p := range people {
		identifiers = append(identifiers, p.Identifiers()...)
	}
	return identifiers
}

// load starts afresh from the stored patients who own any of the identifiers, and
// returns them.
func (m *matcher) load(tx store.Tx, identifiers []string) ([]store.Patient, error) {
	m.owners = make(map[string]*store.Profile, len(identifiers))
	owners, err := tx.Owners(identifiers...)
	for _, p := range owners {
		if m.owners[p.Identifiers()[0]] == nil {
			m.remember(m.profileOf(p), p)
		}
	}
	return owners, err
}

func (m *matcher) remember(owner *store.Profile, p store.Patient) {
	for _, identifier := range p.Identifiers() {
		m.owners[identifier] = owner
	}
}

// match returns the patient who the person is, new or known, or a conflict.
func (m *matcher) match(person store.Patient) (owner *store.Profile, created bool, err error) {
	var field string
	for _, identifier := range person.Identifiers() {
		switch other := m.owners[identifier]; {
		case other == nil:
		case owner != nil && other != owner:
			second := "the cns"
			if field == "cns" {
				second = "another"
			}
			return nil, false, conflict("", "the %s belongs to %s and %s to %s; check both, or merge the two if they are one person", field, m.describe(owner), second, m.describe(other))
		case owner == nil && identifier == person.CPF:
			owner, field = other, "cpf"
		case owner == nil:
			owner, field = other, "cns"
		}
	}

	given, differs := m.profileOf(person), ""
	switch {
	case owner == nil:
		m.remember(given, person)
		return given, true, nil
	case owner.Name != given.Name:
		differs = "name"
	case owner.Born != 0 && given.Born != 0 && owner.Born != given.Born:
		differs = "birth date"
	case owner.HasCPF && given.HasCPF && field != "cpf":
		differs = "CPF"
	}
	if differs != "" {
		return nil, false, conflict(field, "belongs to %s, who has another %s; check it, or update that patient", m.describe(owner), differs)
	}
	owner.Born = cmp.Or(owner.Born, given.Born)
	owner.HasCPF = owner.HasCPF || given.HasCPF
	m.remember(owner, person)
	return owner, false, nil
}
