package registry

import (
	"context"
	"strings"
	"unicode/utf8"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/memory"
	"example.com/sigilo.git/service/internal/registry/store"
)

const (
	maxNoteBytes    = 256 << 10
	maxNotesPerPage = 50 // bounds a page's size, since notes can be long
)

// AddNote stores a note with its identifiers masked, suspects included.
func (r *Registry) AddNote(ctx context.Context, in api.AddNoteInput) (api.NoteAdded, error) {
	switch {
	case strings.TrimSpace(in.Text) == "":
		return api.NoteAdded{}, api.Invalidf("text", "is empty; give the note's text")
	case len(in.Text) > maxNoteBytes:
		return api.NoteAdded{}, &api.Error{Code: api.CodeTooLarge, Field: "text", Detail: "is over 256 KiB; split it into several notes"}
	case !utf8.ValidString(in.Text) || strings.Contains(in.Text, "\x00"):
		return api.NoteAdded{}, api.Invalidf("text", "holds a NUL or is not UTF-8; give plain text")
	}
	text, findings := masking.Text(in.Text)
	return writeExisting(ctx, r, in, noPatient("patient_id"), func(tx writeTx) (api.NoteAdded, error) {
		p, err := tx.lock("patient_id", in.PatientID)
		if err != nil {
			return api.NoteAdded{}, err
		}
		tx.audit(p.ID)
		id, err := tx.AddNote(p.ID, text)
		return api.NoteAdded{ID: store.NoteIDs.Format(id), Masked: findings}, err
	})
}

// RemoveNote deletes a note.
func (r *Registry) RemoveNote(ctx context.Context, in api.Ref) (api.Ref, error) {
	missing := &api.Error{Code: api.CodeNotFound, Field: "id", Detail: "no such note; find the id with `sigilo notes PATIENT_ID --json`"}
	id := store.NoteIDs.Parse(in.ID)
	return writeExisting(ctx, r, in, missing, func(tx writeTx) (api.Ref, error) {
		patient, err := tx.RemoveNote(id)
		if err != nil {
			return api.Ref{}, err
		}
		if patient == 0 {
			return api.Ref{}, missing
		}
		tx.audit(patient)
		return api.Ref{ID: store.NoteIDs.Format(id)}, nil
	})
}

// ListNotes returns a patient's notes, oldest first.
func (r *Registry) ListNotes(ctx context.Context, in api.ListNotesInput) (page api.Page[api.Note], err error) {
	size, after, err := paging(in.Paging, store.NoteIDs)
	if err != nil {
		return page, err
	}
	size = min(size, maxNotesPerPage)
	if err := r.reserveNotes(ctx, "patient_id", in.PatientID, after, size+1); err != nil {
		return page, err
	}
	var p store.Patient
	notes, err := read(ctx, r, func(tx store.Tx) (_ []api.Note, err error) {
		if p, err = findPatient(tx, "patient_id", in.PatientID); err != nil {
			return nil, err
		}
		return tx.Notes(p.ID, after, size+1)
	})
	if err != nil {
		return page, err
	}
	return database.Page(notes, size, func(n api.Note) string { return string(n.ID) }), r.auditReads(ctx, p.ID)
}

// reserveNotes makes room for notes before they are read. It may wait, so it cannot
// share their transaction.
func (r *Registry) reserveNotes(ctx context.Context, field string, patient api.ID, after int64, limit int) error {
	size, err := read(ctx, r, func(tx store.Tx) (int64, error) {
		p, err := findPatient(tx, field, patient)
		if err != nil {
			return 0, err
		}
		return tx.NotesSize(p.ID, after, limit)
	})
	if err != nil {
		return err
	}
	return memory.Reserve(ctx, 2*size)
}
