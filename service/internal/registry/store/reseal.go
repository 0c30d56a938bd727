package store

import (
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/keyring"
)

const resealBatch = 32000 // patients in memory at once

// Reseal seals and indexes everything under next, and makes that the database's
// key. The write must run alone.
func (tx Tx) Reseal(next *keyring.Key) error {
	to := In(tx.db, next)
	if err := tx.db.Exec("DELETE FROM identifiers"); err != nil {
		return err
	}
	for after := int64(0); ; {
		patients, err := tx.Search(Search{After: after, Limit: resealBatch})
		if err != nil {
			return err
		}
		if len(patients) == 0 {
			break
		}
		replaced, added := make([]Change, len(patients)), make([]Change, len(patients))
		for i, p := range patients {
			replaced[i], added[i], after = Change{Old: p, New: p}, Change{New: p}, p.ID
		}
		if err := to.saveRecords(replaced); err != nil {
			return err
		}
		if err := to.saveIdentifiers(added); err != nil {
			return err
		}
	}

	duplicates, err := database.Select(tx.db, database.Column[int64], "SELECT id FROM merged_patients")
	if err != nil {
		return err
	}
	for _, id := range duplicates {
		m, err := tx.Merge(id)
		if err != nil {
			return err
		}
		if err := to.SaveMerge(m); err != nil {
			return err
		}
	}
	return tx.db.Exec("UPDATE master_key SET fingerprint = $1", next.Fingerprint())
}
