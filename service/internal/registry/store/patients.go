package store

import (
	"bytes"
	"slices"
	"strings"

	"example.com/sigilo.git/service/internal/platform/database"
)

// A Patient is a patient's record, unsealed. One whose ID is zero is not stored.
type Patient struct {
	ID        int64
	Name      string
	BirthDate string
	CPF       string
	CNS       []string

	version string // its sealed identifiers, which have a new nonce each time that it is saved
}

// Identifiers returns the CPF, if there is one, and each CNS.
func (p Patient) Identifiers() []string {
	if p.CPF == "" {
		return p.CNS
	}
	return append([]string{p.CPF}, p.CNS...)
}

// Equal reports whether two records are the same in every field.
func (p Patient) Equal(q Patient) bool {
	return p.ID == q.ID && p.Name == q.Name && p.BirthDate == q.BirthDate && p.CPF == q.CPF && slices.Equal(p.CNS, q.CNS)
}

type sealedPatient struct {
	Patient
	sealed string
}

const selectPatients = "SELECT p.id, p.name, p.birth_date, p.identifiers FROM patients p "

func (p *sealedPatient) fields() []any { return []any{&p.ID, &p.Name, &p.BirthDate, &p.sealed} }

func (tx Tx) seal(p Patient) []byte {
	return tx.key.Seal(string(PatientIDs.Format(p.ID)), strings.Join(append([]string{p.CPF}, p.CNS...), ","))
}

func (tx Tx) unseal(rows []sealedPatient, err error) ([]Patient, error) {
	patients := make([]Patient, len(rows))
	for i, row := range rows {
		text, err := tx.key.Open(string(PatientIDs.Format(row.ID)), []byte(row.sealed))
		if err != nil {
			return nil, err
		}
		identifiers := strings.Split(text, ",")
		row.CPF, row.CNS, row.version = identifiers[0], identifiers[1:], row.sealed
		patients[i] = row.Patient
	}
	return patients, err
}

func (tx Tx) patients(clause string, args ...any) ([]Patient, error) {
	return tx.unseal(database.Select(tx.db, (*sealedPatient).fields, selectPatients+clause, args...))
}

// Patient returns the patient who has an id, or into whom it was merged. If
// there is none, the result's ID is zero.
func (tx Tx) Patient(id int64) (Patient, error) {
	found, err := tx.patients("WHERE p.id = coalesce((SELECT survivor_id FROM merges WHERE duplicate_id = $1), $1)", id)
	if len(found) == 0 {
		return Patient{}, err
	}
	return found[0], err
}

// Owners returns the owner of each of the identifiers that has one, in no order.
func (tx Tx) Owners(identifiers ...string) ([]Patient, error) {
	digests := make([][]byte, len(identifiers))
	for i, identifier := range identifiers {
		digests[i] = tx.key.Index(identifier)
	}
	slices.SortFunc(digests, bytes.Compare) // reads each page of the index once
	keys := make([]any, len(digests))
	for i, digest := range digests {
		keys[i] = digest
	}
	return tx.unseal(database.SelectIn(tx.db, (*sealedPatient).fields,
		selectPatients+"JOIN identifiers i ON i.patient_id = p.id WHERE i.blind_index", keys))
}

// Lock keeps other writes from the patients until this one ends. If one of them has
// changed since it was read, the write is run again.
func (tx Tx) Lock(patients ...Patient) error {
	if tx.db.ForUpdate() == "" {
		return nil
	}
	read, ids := map[int64]string{}, []any{}
	for _, p := range patients {
		if version, twice := read[p.ID]; twice && version != p.version {
			return database.ErrRaced
		}
		read[p.ID], ids = p.version, append(ids, p.ID)
	}
	// All take their locks in one order, and so cannot deadlock.
	locked, err := database.SelectIn(tx.db, (*sealedPatient).fields, selectPatients+"WHERE p.id", ids, "ORDER BY p.id", tx.db.ForUpdate())
	if err == nil && (len(locked) != len(read) || slices.ContainsFunc(locked, func(p sealedPatient) bool { return p.sealed != read[p.ID] })) {
		return database.ErrRaced
	}
	return err
}
