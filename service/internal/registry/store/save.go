package store

import (
	"bytes"
	"maps"
	"slices"

	"example.com/sigilo.git/service/internal/registry/names"
)

// A Change replaces a patient's record. Old is zero for a new patient, and New
// for one who is removed.
type Change struct{ Old, New Patient }

// Save makes any number of changes, each to another patient, and keeps the two
// indexes in step. An identifier may move from one of the patients to another.
//
// It is safe beside other writes: it locks the patients who change, and the key of
// the identifiers' index refuses a second owner.
func (tx Tx) Save(changes ...Change) error {
	var stored []Patient
	for _, c := range changes {
		if c.Old.ID != 0 {
			stored = append(stored, c.Old)
		}
	}
	if err := tx.Lock(stored...); err != nil {
		return err
	}
	if err := tx.saveRecords(changes); err != nil {
		return err
	}
	if err := tx.saveIdentifiers(changes); err != nil {
		return err
	}
	return tx.saveWords(changes)
}

func (tx Tx) saveRecords(changes []Change) error {
	var gone []any
	rows := make([][]any, 0, len(changes))
	for _, c := range changes {
		if c.Old.ID != 0 {
			gone = append(gone, c.Old.ID)
		}
		if c.New.ID != 0 {
			rows = append(rows, []any{c.New.ID, c.New.Name, c.New.BirthDate, tx.seal(c.New)})
		}
	}
	if err := tx.db.Delete("patients", "id", gone); err != nil {
		return err
	}
	return tx.db.Insert("patients", []string{"id", "name", "birth_date", "identifiers"}, rows)
}

// saveIdentifiers, like saveWords, inserts in the order of the index, and so
// writes each of its pages once.
func (tx Tx) saveIdentifiers(changes []Change) error {
	var gone []any
	var rows [][]any
	for _, c := range changes {
		before, after := c.Old.Identifiers(), c.New.Identifiers()
		for _, identifier := range missing(before, after) {
			gone = append(gone, tx.key.Index(identifier))
		}
		for _, identifier := range missing(after, before) {
			rows = append(rows, []any{tx.key.Index(identifier), c.New.ID})
		}
	}
	if err := tx.db.Delete("identifiers", "blind_index", gone); err != nil {
		return err
	}
	slices.SortFunc(rows, func(a, b []any) int { return bytes.Compare(a[0].([]byte), b[0].([]byte)) })
	return tx.db.Insert("identifiers", []string{"blind_index", "patient_id"}, rows)
}

func (tx Tx) saveWords(changes []Change) error {
	rowsByWord := map[string][][]any{}
	for _, c := range changes {
		if c.Old.Name == c.New.Name {
			continue
		}
		for _, word := range names.IndexWords(c.Old.Name) {
			if err := tx.db.Exec("DELETE FROM name_words WHERE word = $1 AND patient_id = $2", []byte(word), c.Old.ID); err != nil {
				return err
			}
		}
		words := names.IndexWords(c.New.Name)
		// With the top bit it has 19 digits, and so never passes for an identifier in a dump.
		var id, bits any = c.New.ID, signature(words) | 1<<62
		for _, word := range words {
			rowsByWord[word] = append(rowsByWord[word], []any{nil, id, bits})
		}
	}
	var rows [][]any
	for _, word := range slices.Sorted(maps.Keys(rowsByWord)) {
		var key any = []byte(word)
		for _, row := range rowsByWord[word] {
			row[0], rows = key, append(rows, row)
		}
	}
	return tx.db.Insert("name_words", []string{"word", "patient_id", "signature"}, rows)
}

// missing returns those of want that are not in have.
func missing(want, have []string) []string {
	if len(have) == 0 {
		return want
	}
	return slices.DeleteFunc(slices.Clone(want), func(s string) bool { return slices.Contains(have, s) })
}
