package api

import "net/http"

// Scopes that an input can call for, beyond its operation's own.
const (
	ScopePseudonym Scope = "pseudonym" // the keyed mask styles
	ScopeReveal    Scope = "reveal"    // the registry's identifiers
)

// ReaderScopes returns the scopes that a reader can use. A writer uses
// ScopeWrite alone.
func ReaderScopes() []Scope { return []Scope{ScopeRead, ScopePseudonym, ScopeReveal} }

// The reads. Each has a CLI command.
var (
	GetHealth = call[struct{}, Health](Operation{
		Name: "get_health", Method: http.MethodGet, Path: "/v1/health", Scope: ScopeRead, Retry: true,
		Summary: "Check the service's store and key.",
	})
	Validate = call[ValidateInput, Verdict](Operation{
		Name: "validate", Method: http.MethodPost, Path: "/v1/validate", Scope: ScopeRead, Retry: true,
		Summary: "Check an identifier's check digits.",
	})
	ValidateLines = lines[ValidateOptions, Verdict, struct{}](Operation{
		Name: "validate_lines", Method: http.MethodPost, Path: "/v1/validate/lines", Scope: ScopeRead,
		Summary: "Check one identifier per line.",
	})
	Generate = call[GenerateInput, Page[string]](Operation{
		Name: "generate", Method: http.MethodGet, Path: "/v1/generate", Scope: ScopeRead, Retry: true,
		Summary: "Make synthetic valid identifiers.",
	})
	Count = upload[FindOptions, Report](Operation{
		Name: "count", Method: http.MethodPost, Path: "/v1/count", Scope: ScopeRead,
		Summary: "Count the identifiers in a file.",
	})
	Scan = lines[ScanOptions, Finding, Report](Operation{
		Name: "scan", Method: http.MethodPost, Path: "/v1/scan", Scope: ScopeRead,
		Summary: "Locate the identifiers in a file.",
	})
	ScanFiles = lines[ScanOptions, FileScan, Empty](Operation{
		Name: "scan_files", Method: http.MethodPost, Path: "/v1/scan/files", Scope: ScopeRead,
		Summary: "Locate the identifiers in each file of a tar archive.",
	})
	Mask = filter[MaskOptions, Report](Operation{
		Name: "mask", Method: http.MethodPost, Path: "/v1/mask", Scope: ScopeRead,
		Summary: "Mask the identifiers in a file.",
	})
	MaskNames = lines[NameOptions, MaskedName, Report](Operation{
		Name: "mask_names", Method: http.MethodPost, Path: "/v1/mask/names", Scope: ScopeRead,
		Summary: "Mask the identifiers in file names, one per line.",
	})
	// ListPatients is a POST because identifiers never travel in a URL.
	ListPatients = call[ListPatientsInput, Page[Patient]](Operation{
		Name: "list_patients", Method: http.MethodPost, Path: "/v1/patients/search", Scope: ScopeRead, Retry: true,
		Summary: "Find patients by name, CPF or CNS.",
	})
	GetPatient = call[GetPatientInput, Patient](Operation{
		Name: "get_patient", Method: http.MethodGet, Path: "/v1/patients/{id}", Scope: ScopeRead, Retry: true,
		Summary: "Get a patient.",
	})
	ExportPatient = call[GetPatientInput, PatientExport](Operation{
		Name: "export_patient", Method: http.MethodGet, Path: "/v1/patients/{id}/export", Scope: ScopeRead, Retry: true,
		Summary: "Get a patient's record, notes and audit.",
	})
	CheckImport = lines[ImportOptions, ImportProgress, ImportTotals](Operation{
		Name: "check_import", Method: http.MethodPost, Path: "/v1/imports/check", Scope: ScopeRead,
		Summary: "Preview an import.",
	})
	ListNotes = call[ListNotesInput, Page[Note]](Operation{
		Name: "list_notes", Method: http.MethodGet, Path: "/v1/patients/{patient_id}/notes", Scope: ScopeRead, Retry: true,
		Summary: "List a patient's notes, oldest first.",
	})
	ListAudit = call[ListAuditInput, Page[AuditEntry]](Operation{
		Name: "list_audit", Method: http.MethodGet, Path: "/v1/audit", Scope: ScopeRead, Retry: true,
		Summary: "List changes and reveals, newest first.",
	})
)

// The writes. Each has an MCP tool. Its idempotency key makes it safe to retry.
var (
	RegisterPatient = call[RegisterPatientInput, Registered](Operation{
		Name: "register_patient", Method: http.MethodPost, Path: "/v1/patients", Scope: ScopeWrite,
		Retry: true, Idempotent: true,
		Summary: "Register a patient. Needs cpf or cns.",
	})
	UpdatePatient = call[UpdatePatientInput, Ref](Operation{
		Name: "update_patient", Method: http.MethodPatch, Path: "/v1/patients/{id}", Scope: ScopeWrite,
		Retry: true, Idempotent: true, Destructive: true,
		Summary: "Change a patient. An omitted field stays; an empty one is cleared.",
	})
	Merge = call[MergePatientsInput, Merged](Operation{
		Name: "merge_patients", Method: http.MethodPost, Path: "/v1/patients/{keep_id}/merge", Scope: ScopeWrite,
		Retry: true, Idempotent: true, Destructive: true,
		Summary: "Merge a duplicate patient.",
	})
	// MergePatients is Merge with only the id for a result.
	MergePatients   = Call[MergePatientsInput, Ref](Merge)
	UnmergePatients = call[UnmergePatientsInput, Ref](Operation{
		Name: "unmerge_patients", Method: http.MethodPost, Path: "/v1/patients/{duplicate_id}/unmerge", Scope: ScopeWrite,
		Retry: true, Idempotent: true, Destructive: true,
		Summary: "Undo a merge.",
	})
	ErasePatient = call[Ref, Ref](Operation{
		Name: "erase_patient", Method: http.MethodDelete, Path: "/v1/patients/{id}", Scope: ScopeWrite,
		Retry: true, Idempotent: true, Destructive: true,
		Summary: "Erase a patient and their notes, irreversibly.",
	})
	AddNote = call[AddNoteInput, NoteAdded](Operation{
		Name: "add_note", Method: http.MethodPost, Path: "/v1/patients/{patient_id}/notes", Scope: ScopeWrite,
		Retry:   true,
		Summary: "Add a note to a patient. Masks identifiers.",
	})
	RemoveNote = call[Ref, Ref](Operation{
		Name: "remove_note", Method: http.MethodDelete, Path: "/v1/notes/{id}", Scope: ScopeWrite,
		Retry: true, Idempotent: true, Destructive: true,
		Summary: "Delete a note.",
	})
	ImportPatients = lines[ImportOptions, ImportProgress, ImportTotals](Operation{
		Name: "import_patients", Method: http.MethodPost, Path: "/v1/imports", Scope: ScopeWrite,
		Idempotent: true,
		Summary:    "Import patients from CSV or XLSX.",
	})
)
