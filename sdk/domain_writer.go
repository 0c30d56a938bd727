package sdk

import (
	"context"
	"io"

	"example.com/sigilo.git/sdk/api"
)

// RegisterPatient registers a person. A known identifier with the same name is
// the same person: nothing is created, and any new identifier attaches.
func (w *Writer) RegisterPatient(ctx context.Context, in api.RegisterPatientInput) (api.Registered, error) {
	return call(ctx, w.client, api.RegisterPatient, in)
}

// UpdatePatient changes the fields that are set.
func (w *Writer) UpdatePatient(ctx context.Context, in api.UpdatePatientInput) (api.Ref, error) {
	return call(ctx, w.client, api.UpdatePatient, in)
}

// Merge folds a duplicate into the patient who is kept, and warns if their names
// are not alike.
func (w *Writer) Merge(ctx context.Context, in api.MergePatientsInput) (api.Merged, error) {
	return call(ctx, w.client, api.Merge, in)
}

// MergePatients is [Writer.Merge] without the warning.
func (w *Writer) MergePatients(ctx context.Context, in api.MergePatientsInput) (api.Ref, error) {
	return call(ctx, w.client, api.MergePatients, in)
}

// UnmergePatients gives a merged duplicate back its id, name, identifiers and notes.
// What was added since the merge stays with the other patient.
func (w *Writer) UnmergePatients(ctx context.Context, in api.UnmergePatientsInput) (api.Ref, error) {
	return call(ctx, w.client, api.UnmergePatients, in)
}

// ErasePatient deletes a patient's name, identifiers and notes for good.
func (w *Writer) ErasePatient(ctx context.Context, in api.Ref) (api.Ref, error) {
	return call(ctx, w.client, api.ErasePatient, in)
}

// AddNote stores a note, with its identifiers masked.
func (w *Writer) AddNote(ctx context.Context, in api.AddNoteInput) (api.NoteAdded, error) {
	return call(ctx, w.client, api.AddNote, in)
}

// RemoveNote deletes a note.
func (w *Writer) RemoveNote(ctx context.Context, in api.Ref) (api.Ref, error) {
	return call(ctx, w.client, api.RemoveNote, in)
}

// ImportPatients registers the rows of the CSV or XLSX file that src holds, and
// calls progress, if it is not nil, after each batch. A rejected row stops no
// other. After an error, import the file again: no row is added twice.
func (w *Writer) ImportPatients(ctx context.Context, src io.Reader, opts api.ImportOptions, progress func(api.ImportProgress) error) (api.ImportTotals, error) {
	return lines(ctx, w.client, api.ImportPatients, opts, src, progress)
}
