package api

import (
	"slices"
	"strings"
)

// A Kind is a kind of identifier.
type Kind string

// The kinds. Those from KindPhone on are found and masked, but not validated or
// generated.
const (
	KindCPF   Kind = "cpf"
	KindCNS   Kind = "cns"
	KindCNPJ  Kind = "cnpj"
	KindPIS   Kind = "pis"
	KindPhone Kind = "phone"
	KindEmail Kind = "email"

	KindName    Kind = "name" // a person's
	KindDate    Kind = "date"
	KindAddress Kind = "address"

	KindAll      Kind = "all"      // in FindOptions: every kind but names, dates and addresses
	KindPersonal Kind = "personal" // in FindOptions: every kind
	KindColumn   Kind = "column"   // in a Finding or Report: a value that its column's rule changes
	KindUnknown  Kind = "unknown"  // in a Verdict: the value looks like no kind
)

// ValidateOptions says what to validate values as.
type ValidateOptions struct {
	// Kind, if empty, follows from the value's length; 11 digits mean a CPF.
	Kind Kind `json:"kind,omitempty" enum:"cpf,cns,cnpj,pis" jsonschema:"What the values are; by default their length decides"`
}

// ValidateInput is one value to validate.
type ValidateInput struct {
	Value string `json:"value"`
	Kind  Kind   `json:"kind,omitempty" enum:"cpf,cns,cnpj,pis"` // as in ValidateOptions
}

// A Verdict says whether a value's check digits hold. It never says that the
// number was issued.
type Verdict struct {
	Line   int    `json:"line,omitempty"` // from 1, where the input has lines
	Kind   Kind   `json:"kind"`
	Valid  bool   `json:"valid"`
	Reason Reason `json:"reason,omitempty"`
}

// A Reason says why a value is invalid.
type Reason string

// The reasons.
const (
	ReasonLength         Reason = "length"
	ReasonCharacters     Reason = "characters"
	ReasonRepeatedDigits Reason = "repeated_digits"
	ReasonPrefix         Reason = "prefix"
	ReasonCheckDigits    Reason = "check_digits"
	ReasonDigitsLost     Reason = "digits_lost" // a spreadsheet rounded it: 7,0E+14
)

// GenerateInput asks for synthetic identifiers, none of them twice.
type GenerateInput struct {
	Kind Kind   `json:"kind" enum:"cpf,cns,cnpj,pis"`
	Seed string `json:"seed,omitempty" jsonschema:"The same seed gives the same numbers"`
	Paging
}

// A Format is the syntax of a text file.
type Format string

// The formats. Office files and gzip are always told by their content.
const (
	FormatAuto Format = "auto" // the default
	FormatText Format = "text"
	FormatCSV  Format = "csv"
	FormatJSON Format = "json"
)

// Enum implements [Enumerated].
func (Format) Enum() []string { return enum(FormatAuto, FormatText, FormatCSV, FormatJSON) }

// FindOptions says what to look for.
type FindOptions struct {
	Kinds     []Kind `json:"kinds,omitempty" enum:"cpf,cns,cnpj,pis,phone,email,all,name,date,address,personal" jsonschema:"What to look for; by default cpf and cns"`
	ValidOnly bool   `json:"valid_only,omitempty" jsonschema:"Pass over suspects, whose check digits fail"`
	Format    Format `json:"format,omitempty" jsonschema:"The file's syntax; by default its content decides"`
	// Columns gives rules to a table's columns and to JSON keys, each as TITLE=RULE.
	Columns []string `json:"column,omitempty" jsonschema:"TITLE=RULE for a column or JSON key: search, keep, blank, year or pseudonym; the title * is all others"`
	// OptionalColumns is for files that differ. One that lacks a title is still
	// refused if it has a personal column that nothing handles.
	OptionalColumns bool `json:"optional_columns,omitempty" jsonschema:"Allow a title that matches no column"`
}

// ScanOptions says what to look for, and whether to show it.
type ScanOptions struct {
	FindOptions
	// Reveal fills in Finding.Value. That is the caller's own input, so it
	// needs no scope.
	Reveal bool `json:"reveal,omitempty" jsonschema:"Show the identifiers, and the files' own names"`
}

// A Style is what takes an identifier's place.
type Style string

// The styles.
const (
	StyleRedact    Style = "redact"    // [CPF]; the default
	StylePartial   Style = "partial"   // ***.982.247-**
	StylePseudonym Style = "pseudonym" // [CPF:<16 letters>], the same wherever the key is
	StylePatient   Style = "patient"   // [<patient id>] if registered, else the pseudonym
	StyleSurrogate Style = "surrogate" // another number in the same layout, which may be someone's
)

// Enum implements [Enumerated].
func (Style) Enum() []string {
	return enum(StyleRedact, StylePartial, StylePseudonym, StylePatient, StyleSurrogate)
}

// MaskOptions says what to mask, and how.
type MaskOptions struct {
	FindOptions
	Style Style `json:"style,omitempty" jsonschema:"What takes an identifier's place; by default redact"`
}

// Scopes implements [Scoped].
func (o MaskOptions) Scopes() []Scope {
	isKeyed := func(rule string) bool {
		return strings.HasSuffix(strings.ToLower(strings.TrimSpace(rule)), "pseudonym")
	}
	if slices.ContainsFunc(o.Columns, isKeyed) {
		return []Scope{ScopePseudonym}
	}
	return o.Style.scopes()
}

func (s Style) scopes() []Scope {
	if s == StylePseudonym || s == StylePatient || s == StyleSurrogate {
		return []Scope{ScopePseudonym}
	}
	return nil
}

// NameOptions is MaskOptions for the names of files, which have no format.
type NameOptions struct {
	Kinds     []Kind `json:"kinds,omitempty" enum:"cpf,cns,cnpj,pis,phone,email,all,name,date,address,personal"`
	ValidOnly bool   `json:"valid_only,omitempty"`
	Style     Style  `json:"style,omitempty"`
}

// Scopes implements [Scoped].
func (o NameOptions) Scopes() []Scope { return o.Style.scopes() }

// A MaskedName is a name that had an identifier, as a file can be named.
type MaskedName struct {
	Line int    `json:"line"` // from 1
	Name string `json:"name"`
}

// A Status says how sure a finding is.
type Status string

// The statuses.
const (
	// StatusValid means that the check digits hold.
	StatusValid Status = "valid"
	// StatusSuspect means that they fail, but the value has the identifier's
	// own layout, follows its label, or sits in a column or key named for it.
	StatusSuspect Status = "suspect"
)

// Enum implements [Enumerated].
func (Status) Enum() []string { return enum(StatusValid, StatusSuspect) }

// A Finding is one identifier in a file.
type Finding struct {
	*Position        // nil unless in a text
	Part      string `json:"part,omitempty"` // Sheet1!B3, page 2, or a member of an archive
	Page      int    `json:"page,omitempty"` // in a PDF, from 1
	Kind      Kind   `json:"kind"`
	Status    Status `json:"status"`
	Value     string `json:"value,omitempty"` // only with ScanOptions.Reveal
}

// A Position is a place in a text file.
type Position struct {
	Line      int64 `json:"line"`       // from 1
	Column    int64 `json:"column"`     // in characters, from 1
	ByteStart int64 `json:"byte_start"` // into the input, after gunzipping
	ByteEnd   int64 `json:"byte_end"`   // exclusive
}

// A Report sums up one file.
type Report struct {
	// Counts has an entry for each kind that was looked for.
	Counts map[Kind]Tally `json:"counts"`
	// Uninspected names the parts that could hide an identifier and were not
	// read, such as images. A file that has any is not known to be clean. A
	// long list ends with an entry that counts the rest.
	Uninspected []string `json:"uninspected,omitempty"`
	// LeftOut names the members of an archive that could not be read, each with the
	// reason. The masked archive does not have them. Uninspected then starts with an
	// entry for them all.
	LeftOut []string `json:"left_out,omitempty"`
	// Unsearched names the columns that the rule keep passed over.
	Unsearched []string `json:"unsearched,omitempty"`
	// Unhandled has the columns that are titled as names, birth dates or addresses,
	// and that no kind or rule was asked for.
	Unhandled []Unhandled `json:"unhandled,omitempty"`
	// Missing has the optional titles that matched no column. Only Count gives it.
	Missing []string `json:"missing_columns,omitempty"`
}

// Unhandled is a personal column that was left as it is.
type Unhandled struct {
	Column string `json:"column"`
	Kind   Kind   `json:"kind"` // that would find its values
}

// A FileScan is one thing about one of several files. Each file has its findings,
// and then its report or the error that it was refused with.
type FileScan struct {
	File    int      `json:"file"` // from 0
	Finding *Finding `json:"finding,omitempty"`
	Report  *Report  `json:"report,omitempty"`
	Error   *Error   `json:"error,omitempty"`
}

// A Tally counts the findings of one kind.
type Tally struct {
	Valid   int64 `json:"valid"`
	Suspect int64 `json:"suspect"`
}
