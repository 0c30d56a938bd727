package stream

import (
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/find"
)

// A Job is what to do with one file, and what came of it.
type Job struct {
	Searcher decode.Searcher
	// Placeholder is nil unless masking.
	Placeholder decode.Speller
	// Emit is given each finding. It is nil unless scanning.
	Emit   func(api.Finding) error
	Reveal bool
	// BlockSize, if not 0, lets a test put the window's edge everywhere.
	BlockSize int

	// Plan says what to do with the file's columns. It may be nil.
	Plan *column.Plan
	// Pseudonym spells a whole value for the rule of that name, when masking.
	Pseudonym func(c *column.Column, value []byte) []byte
	// Keyed is set if the placeholders tell values apart, so that files can be joined.
	Keyed bool

	Names       field.Names
	tallies     []tally
	Uninspected []string
	LeftOut     []string
}

// NotInspected names something in the file that could hide an identifier.
func (j *Job) NotInspected(what string) {
	if n := len(j.Uninspected); n == 0 || j.Uninspected[n-1] != what {
		j.Uninspected = append(j.Uninspected, what)
	}
}

type tally struct {
	kind api.Kind
	api.Tally
}

func (j *Job) count(m *find.Match) {
	i := 0
	for i < len(j.tallies) && j.tallies[i].kind != m.Kind {
		i++
	}
	if i == len(j.tallies) {
		j.tallies = append(j.tallies, tally{kind: m.Kind})
	}
	if m.Status == api.StatusValid {
		j.tallies[i].Valid++
	} else {
		j.tallies[i].Suspect++
	}
}

// Counts returns the tally of each kind that was looked for.
func (j *Job) Counts() map[api.Kind]api.Tally {
	counts := map[api.Kind]api.Tally{}
	for _, kind := range j.Searcher.Finder.Kinds().List() {
		counts[kind] = api.Tally{}
	}
	if j.Plan != nil && j.Plan.Any() {
		counts[api.KindColumn] = api.Tally{}
	}
	for _, t := range j.tallies {
		counts[t.kind] = t.Tally
	}
	return counts
}

func (j *Job) finding(f *decode.Finding) api.Finding {
	finding := api.Finding{Kind: f.Match.Kind, Status: f.Match.Status}
	if j.Reveal {
		finding.Value = charset.String(f.Text[f.Match.Start:f.Match.End])
	}
	return finding
}

// Find returns the findings in a whole value that is named for the given kinds.
func (j *Job) Find(text []byte, named ident.Kinds) []decode.Finding {
	return j.search(nil, text, named, 0)
}

// search finds no one in a title such as "Nascimento", which is a surname too.
func (j *Job) search(dst []decode.Finding, text []byte, named, ignore ident.Kinds) []decode.Finding {
	if dst = j.Searcher.Append(dst, text, named); len(dst) == 0 {
		return dst
	}
	if j.Plan.Wanted() != 0 && named&ident.Personal == 0 && len(text) <= field.MaxName && field.Digits(text) == 0 && j.Plan.Lookup(text).Known {
		ignore = ident.Personal
	}
	return Without(dst, ignore)
}

// Without removes the findings of some kinds.
func Without(findings []decode.Finding, kinds ident.Kinds) []decode.Finding {
	if kinds == 0 {
		return findings
	}
	return slices.DeleteFunc(findings, func(f decode.Finding) bool { return kinds.Has(f.Match.Kind) })
}

// Report counts and emits findings that have no position, only a part.
func (j *Job) Report(part string, findings []decode.Finding) error {
	return j.ReportOnPage(0, part, findings)
}

// ReportOnPage is Report for a part that is on a page, counted from 1.
func (j *Job) ReportOnPage(page int, part string, findings []decode.Finding) error {
	for i := range findings {
		j.count(&findings[i].Match)
		if j.Emit != nil {
			f := j.finding(&findings[i])
			f.Part, f.Page = part, page
			if err := j.Emit(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// Replace returns text with each finding replaced by what spell appends. Line
// ends inside a finding are kept.
func Replace(text []byte, findings []decode.Finding, spell decode.Speller) ([]byte, error) {
	var editor decode.Editor
	edits, err := editor.Mask(findings, spell)
	return decode.Apply(nil, text, edits), err
}

// Redact appends the placeholder that tells nothing but the kind: [CPF].
func Redact(dst, _ []byte, m find.Match) ([]byte, error) {
	return append(AppendKind(append(dst, '['), m.Kind), ']'), nil
}

// KindOnly is Redact for a name, which cannot hold brackets: CPF.
func KindOnly(dst, _ []byte, m find.Match) ([]byte, error) { return AppendKind(dst, m.Kind), nil }

// AppendKind appends a kind's name in capitals.
func AppendKind(dst []byte, kind api.Kind) []byte {
	for _, letter := range []byte(kind) {
		dst = append(dst, letter-'a'+'A')
	}
	return dst
}

// SafeName returns the name of a part or a sheet, redacted so that it may be shown.
func (j *Job) SafeName(name string) string {
	text := []byte(name)
	safe, _ := Replace(text, j.FindInName(text), Redact) // Redact cannot fail
	return charset.String(safe)
}
