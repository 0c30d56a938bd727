package store

import "example.com/sigilo.git/service/internal/platform/database"

// A Merge is what it takes to give a duplicate back.
type Merge struct {
	Into          int64   // the patient who was kept, and may since have been merged too
	Record        Patient // the duplicate, as it was; zero if an older release merged it
	GaveBirthDate bool
}

// Redirect makes a duplicate's id, and those merged into it before, resolve to
// the patient who is kept, who also gets its notes.
func (tx Tx) Redirect(m Merge) error {
	for _, statement := range []string{
		"UPDATE notes SET patient_id = $2, origin_id = coalesce(origin_id, patient_id) WHERE patient_id = $1",
		"UPDATE merges SET survivor_id = $2 WHERE survivor_id = $1",
		"INSERT INTO merges (duplicate_id, survivor_id, into_id) VALUES ($1, $2, $2)",
	} {
		if err := tx.db.Exec(statement, m.Record.ID, m.Into); err != nil {
			return err
		}
	}
	return tx.SaveMerge(m)
}

// SaveMerge stores or replaces what is kept of a duplicate.
func (tx Tx) SaveMerge(m Merge) error {
	return tx.db.Exec(`INSERT INTO merged_patients (id, name, birth_date, identifiers, gave_birth_date) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET birth_date = $3, identifiers = $4, gave_birth_date = $5`,
		m.Record.ID, m.Record.Name, m.Record.BirthDate, tx.seal(m.Record), m.GaveBirthDate)
}

// Merge returns how a duplicate was merged.
func (tx Tx) Merge(duplicate int64) (Merge, error) {
	var m Merge
	records, err := tx.unseal(database.Select(tx.db, func(p *sealedPatient) []any { return append(p.fields(), &m.Into, &m.GaveBirthDate) },
		`SELECT id, name, birth_date, identifiers, into_id, gave_birth_date
		FROM merged_patients JOIN merges ON duplicate_id = id WHERE id = $1`, duplicate))
	if len(records) > 0 {
		m.Record = records[0]
	}
	return m, err
}

// CreditBirthDate is for a merge that gave a birth date, and is being undone. It
// reports whether another duplicate of the same patient has that date too, and from
// then on counts that one as its giver.
func (tx Tx) CreditBirthDate(m Merge, date string, survivor int64) (bool, error) {
	if !m.GaveBirthDate || date == "" {
		return false, nil
	}
	other, err := database.Value[int64](tx.db, `UPDATE merged_patients SET gave_birth_date = TRUE WHERE id = (
		SELECT min(id) FROM merges JOIN merged_patients ON id = duplicate_id
		WHERE survivor_id = $1 AND into_id = $2 AND id <> $3 AND birth_date = $4) RETURNING id`, survivor, m.Into, m.Record.ID, date)
	return other != 0, err
}

// Detach undoes Redirect. The duplicates that were merged into this one go with it.
func (tx Tx) Detach(duplicate, survivor int64) error {
	const family = `WITH RECURSIVE family (id) AS (
		SELECT duplicate_id FROM merges WHERE duplicate_id = $1 UNION
		SELECT duplicate_id FROM merges JOIN family ON into_id = family.id WHERE survivor_id = $2) `
	for _, statement := range []string{
		family + "UPDATE notes SET patient_id = $1 WHERE patient_id = $2 AND origin_id IN (SELECT id FROM family)",
		family + "UPDATE merges SET survivor_id = $1 WHERE duplicate_id IN (SELECT id FROM family)",
	} {
		if err := tx.db.Exec(statement, duplicate, survivor); err != nil {
			return err
		}
	}
	if err := tx.db.Exec("DELETE FROM merges WHERE duplicate_id = $1", duplicate); err != nil {
		return err
	}
	return tx.db.Exec("DELETE FROM merged_patients WHERE id = $1", duplicate)
}

// ForgetDuplicates deletes all that was kept of a patient's duplicates but their ids.
func (tx Tx) ForgetDuplicates(survivor int64) error {
	return tx.db.Exec("DELETE FROM merged_patients WHERE id IN (SELECT duplicate_id FROM merges WHERE survivor_id = $1)", survivor)
}

// Duplicates returns the ids that were merged into a patient, even one who has
// since been erased.
func (tx Tx) Duplicates(survivor int64) ([]int64, error) {
	return database.Select(tx.db, database.Column[int64], "SELECT duplicate_id FROM merges WHERE survivor_id = $1", survivor)
}
