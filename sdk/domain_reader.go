package sdk

import (
	"context"
	"io"
	"iter"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// GetHealth says what the service is, and whether its store and key work.
func (r *Reader) GetHealth(ctx context.Context) (api.Health, error) {
	return call(ctx, r.client, api.GetHealth, struct{}{})
}

// Validate checks one value. An invalid value is a verdict, not an error.
func (r *Reader) Validate(ctx context.Context, in api.ValidateInput) (api.Verdict, error) {
	in.Value = strings.ToValidUTF8(in.Value, "\uFFFD") // which has a verdict too
	return call(ctx, r.client, api.Validate, in)
}

// ValidateLines calls each with the verdict on every line of src that is not blank.
func (r *Reader) ValidateLines(ctx context.Context, src io.Reader, opts api.ValidateOptions, each func(api.Verdict) error) error {
	_, err := lines(ctx, r.client, api.ValidateLines, opts, src, each)
	return err
}

// Generate yields synthetic valid identifiers. Some may have been issued to
// someone, so use them only as test data.
func (r *Reader) Generate(ctx context.Context, in api.GenerateInput) iter.Seq2[string, error] {
	return list(ctx, r.client, api.Generate, in, in.Paging)
}

// Count counts the identifiers in the file that src holds.
func (r *Reader) Count(ctx context.Context, src io.Reader, opts api.FindOptions) (api.Report, error) {
	return upload(ctx, r.client, api.Count, opts, src)
}

// Scan calls each with every identifier in the file that src holds, in order.
func (r *Reader) Scan(ctx context.Context, src io.Reader, opts api.ScanOptions, each func(api.Finding) error) (api.Report, error) {
	return lines(ctx, r.client, api.Scan, opts, src, each)
}

// ScanFiles is Scan for each file of the tar archive in src. For many small files
// it is much quicker than a call for each.
func (r *Reader) ScanFiles(ctx context.Context, src io.Reader, opts api.ScanOptions, each func(api.FileScan) error) error {
	_, err := lines(ctx, r.client, api.ScanFiles, opts, src, each)
	return err
}

// Mask copies the file that src holds to dst, with its identifiers masked.
// After an error dst holds only a part of it, and should be thrown away.
func (r *Reader) Mask(ctx context.Context, dst io.Writer, src io.Reader, opts api.MaskOptions) (api.Report, error) {
	return filter(ctx, r.client, api.Mask, opts, dst, src)
}

// MaskNames takes the names of files, one to a line of src, and calls each with
// those that have an identifier, masked.
func (r *Reader) MaskNames(ctx context.Context, src io.Reader, opts api.NameOptions, each func(api.MaskedName) error) (api.Report, error) {
	return lines(ctx, r.client, api.MaskNames, opts, src, each)
}

// ListPatients yields the patients that match.
func (r *Reader) ListPatients(ctx context.Context, in api.ListPatientsInput) iter.Seq2[api.Patient, error] {
	return list(ctx, r.client, api.ListPatients, in, in.Paging)
}

// GetPatient returns one patient. If the id was merged, the result has the survivor's.
func (r *Reader) GetPatient(ctx context.Context, in api.GetPatientInput) (api.Patient, error) {
	return call(ctx, r.client, api.GetPatient, in)
}

// ExportPatient returns a patient's record, notes and audit.
func (r *Reader) ExportPatient(ctx context.Context, in api.GetPatientInput) (api.PatientExport, error) {
	return call(ctx, r.client, api.ExportPatient, in)
}

// CheckImport says what [Writer.ImportPatients] would do, and changes nothing.
func (r *Reader) CheckImport(ctx context.Context, src io.Reader, opts api.ImportOptions, progress func(api.ImportProgress) error) (api.ImportTotals, error) {
	return lines(ctx, r.client, api.CheckImport, opts, src, progress)
}

// ListNotes yields a patient's notes, oldest first.
func (r *Reader) ListNotes(ctx context.Context, in api.ListNotesInput) iter.Seq2[api.Note, error] {
	return list(ctx, r.client, api.ListNotes, in, in.Paging)
}

// ListAudit yields the entries that match, newest first.
func (r *Reader) ListAudit(ctx context.Context, in api.ListAuditInput) iter.Seq2[api.AuditEntry, error] {
	return list(ctx, r.client, api.ListAudit, in, in.Paging)
}
