package api

import (
	"strings"
	"time"
)

// An ID names a patient (pat_…) or a note (note_…). It has no digits, so it
// never scans as an identifier.
type ID string

// MarshalText refuses an ID with a digit. IDs travel in URLs, and a CPF that
// was passed for one must not get that far.
func (id ID) MarshalText() ([]byte, error) {
	if strings.ContainsAny(string(id), "0123456789") {
		return nil, Errorf(CodeNotFound, "no such id: ids have no digits; find a patient's with `sigilo patients list --cpf`, --cns or --name")
	}
	return []byte(id), nil
}

// A Ref names one record.
type Ref struct {
	ID ID `json:"id"`
}

// A Patient is a person in the registry. Unless they were revealed, CPF is
// "[CPF]" and each of CNS is "[CNS]".
type Patient struct {
	ID        ID       `json:"id"`
	Name      string   `json:"name"`
	BirthDate string   `json:"birth_date,omitempty"` // YYYY-MM-DD
	CPF       string   `json:"cpf,omitempty"`
	CNS       []string `json:"cns,omitempty"`
}

// Disclosure is part of the input of each read that can show identifiers.
type Disclosure struct {
	// Reveal shows the identifiers' digits, and writes an audit row for each
	// patient shown.
	Reveal bool `json:"reveal,omitempty" jsonschema:"Show the identifiers; needs the reveal scope, and is audited"`
}

// Scopes implements [Scoped].
func (d Disclosure) Scopes() []Scope {
	if d.Reveal {
		return []Scope{ScopeReveal}
	}
	return nil
}

// GetPatientInput names a patient. A merged-away ID gives the survivor.
type GetPatientInput struct {
	ID ID `json:"id"`
	Disclosure
}

// ListPatientsInput selects the patients that match every field that is set.
type ListPatientsInput struct {
	Name string `json:"name,omitempty" jsonschema:"Words of the name, ignoring case and accents"`
	CPF  string `json:"cpf,omitempty" jsonschema:"The patient's CPF"`
	CNS  string `json:"cns,omitempty" jsonschema:"Any CNS of the patient's"`
	Disclosure
	Paging
	Similar bool `json:"similar,omitempty" jsonschema:"Also near spellings and initials of the name"`
}

// A PatientExport is all that the registry holds on a patient.
type PatientExport struct {
	Patient Patient      `json:"patient"`
	Notes   []Note       `json:"notes"` // oldest first
	Audit   []AuditEntry `json:"audit"` // newest first, reads included
}

// RegisterPatientInput describes a person, who needs at least one identifier.
type RegisterPatientInput struct {
	Name      string `json:"name"`
	BirthDate string `json:"birth_date,omitempty" jsonschema:"YYYY-MM-DD"`
	CPF       string `json:"cpf,omitempty"`
	CNS       string `json:"cns,omitempty"`
}

// Registered is the result of registering a person.
type Registered struct {
	ID      ID   `json:"id"`
	Created bool `json:"created"` // false if the person was known
}

// UpdatePatientInput changes a patient. A nil field stays; an empty one is cleared.
type UpdatePatientInput struct {
	ID        ID      `json:"id"`
	Name      *string `json:"name,omitempty"`
	BirthDate *string `json:"birth_date,omitempty" jsonschema:"YYYY-MM-DD"`
	CPF       *string `json:"cpf,omitempty"`
	AddCNS    string  `json:"add_cns,omitempty"`
	RemoveCNS string  `json:"remove_cns,omitempty"`
}

// MergePatientsInput moves a duplicate's identifiers and notes to the patient
// who is kept. The duplicate's ID keeps resolving.
type MergePatientsInput struct {
	KeepID      ID `json:"keep_id"`
	DuplicateID ID `json:"duplicate_id"`
}

// Merged is the result of a merge.
type Merged struct {
	ID      ID     `json:"id"`                // of the patient who is kept
	Warning string `json:"warning,omitempty"` // why they may be two people after all
}

// UnmergePatientsInput names the duplicate whose merge is to be undone.
type UnmergePatientsInput struct {
	DuplicateID ID `json:"duplicate_id"`
}

// A Note is free text about a patient, stored with its identifiers masked.
type Note struct {
	ID        ID        `json:"id"`
	PatientID ID        `json:"patient_id"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

// AddNoteInput is a note to store.
type AddNoteInput struct {
	PatientID ID     `json:"patient_id"`
	Text      string `json:"text"`
}

// NoteAdded is the result of adding a note.
type NoteAdded struct {
	ID     ID  `json:"id"`
	Masked int `json:"masked"` // how many identifiers were masked
}

// ListNotesInput selects a patient's notes.
type ListNotesInput struct {
	PatientID ID `json:"patient_id"`
	Paging
}

// An AuditEntry records one change to a patient, one reveal or one read.
type AuditEntry struct {
	Time      time.Time `json:"time"`
	Actor     string    `json:"actor"`
	Operation string    `json:"operation"`
	PatientID ID        `json:"patient_id"`
	// Refused marks a look-up past the caller's allowance. It has no patient.
	Refused bool `json:"refused,omitempty"`
}

// ListAuditInput selects the entries that match every field that is set.
type ListAuditInput struct {
	PatientID ID        `json:"patient_id,omitempty" jsonschema:"Only those about the patient with this id"`
	Since     time.Time `json:"since,omitzero" jsonschema:"Only from this time on"`
	Paging
	Reads bool `json:"reads,omitempty" jsonschema:"Also who looked, on a listening service"`
}

// ImportOptions says how to read a sheet of patients.
type ImportOptions struct {
	// Columns maps name, birth_date, cpf and cns to headers, where the header
	// row leaves doubt.
	Columns string `json:"columns,omitempty" jsonschema:"If ambiguous: name=Header,cpf=Header"`
}

// ImportTotals counts the rows of an import by their outcome.
type ImportTotals struct {
	Created  int `json:"created"`
	Existing int `json:"existing"`
	Rejected int `json:"rejected"`
}

// ImportProgress follows each batch of rows.
type ImportProgress struct {
	ImportTotals            // so far
	Errors       []RowError `json:"errors"` // of this batch
}

// A RowError says why a row was rejected.
type RowError struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}
