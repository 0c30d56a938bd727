package store

import (
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
)

// AddNote stores a text that is already masked, and returns its id.
func (tx Tx) AddNote(patient int64, text string) (int64, error) {
	next, err := tx.NewIDs(NoteIDs)
	if err != nil {
		return 0, err
	}
	id := next()
	return id, tx.db.Exec("INSERT INTO notes (id, patient_id, text, created_at) VALUES ($1, $2, $3, $4)",
		id, patient, text, time.Now().UnixNano())
}

// Notes returns a patient's notes after the one with a given id, oldest first.
func (tx Tx) Notes(patient, after int64, limit int) ([]api.Note, error) {
	type row struct {
		id, createdAt int64
		text          string
	}
	rows, err := database.Select(tx.db, func(r *row) []any { return []any{&r.id, &r.text, &r.createdAt} },
		"SELECT id, text, created_at FROM notes WHERE patient_id = $1 AND id > $2 ORDER BY id LIMIT $3", patient, after, limit)
	notes := make([]api.Note, len(rows))
	for i, r := range rows {
		notes[i] = api.Note{
			ID:        NoteIDs.Format(r.id),
			PatientID: PatientIDs.Format(patient),
			Text:      r.text,
			CreatedAt: time.Unix(0, r.createdAt).UTC().Truncate(time.Millisecond),
		}
	}
	return notes, err
}

// NotesSize returns the bytes of text that [Tx.Notes] would.
func (tx Tx) NotesSize(patient, after int64, limit int) (int64, error) {
	return database.Value[int64](tx.db, `SELECT coalesce(sum(size), 0) FROM (
		SELECT octet_length(text) AS size FROM notes WHERE patient_id = $1 AND id > $2 ORDER BY id LIMIT $3) AS page`, patient, after, limit)
}

// RemoveNote deletes a note and returns its patient, or zero if there was none.
func (tx Tx) RemoveNote(id int64) (int64, error) {
	return database.Value[int64](tx.db, "DELETE FROM notes WHERE id = $1 RETURNING patient_id", id)
}

// RemoveNotes deletes all of a patient's notes.
func (tx Tx) RemoveNotes(patient int64) error {
	return tx.db.Exec("DELETE FROM notes WHERE patient_id = $1", patient)
}
