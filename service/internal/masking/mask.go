// Package masking counts, locates and masks the identifiers in a file. It joins
// package find, which knows identifiers, to package document, which knows
// formats, and decides what takes an identifier's place. It knows nothing of HTTP
// or SQL, and no error of its own quotes the input.
package masking

import (
	"context"
	"io"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
)

// Count counts the findings in a file.
func Count(ctx context.Context, src io.Reader, opts api.FindOptions) (api.Report, error) {
	job, err := newJob(opts)
	if err != nil {
		return api.Report{}, err
	}
	report, err := run(ctx, job, opts, nil, src)
	for _, title := range job.Plan.Missing() {
		report.Missing = append(report.Missing, redacted(title, api.KindAll))
	}
	return report, err
}

// Scan hands each finding in a file to emit, in order.
func Scan(ctx context.Context, src io.Reader, opts api.ScanOptions, emit func(api.Finding) error) (api.Report, error) {
	job, err := newJob(opts.FindOptions)
	if err != nil {
		return api.Report{}, err
	}
	job.Emit, job.Reveal = emit, opts.Reveal
	return run(ctx, job, opts.FindOptions, nil, src)
}

// A Masker masks files. The zero value serves the styles that need no key.
type Masker struct {
	// Pseudonyms returns the function that gives an identifier's 16 letters.
	Pseudonyms func(ctx context.Context) (func(kind api.Kind, canonical string) string, error)
	// Surrogates returns the keyed shuffle that surrogates are made with.
	Surrogates func(ctx context.Context) (ident.Shuffle, error)
	// PatientID returns the patient who has an identifier, or "".
	PatientID func(ctx context.Context, kind api.Kind, canonical string) (api.ID, error)
}

// Mask writes src to dst with its findings replaced. After an error, what dst
// was given is incomplete, and must be thrown away.
func (m Masker) Mask(ctx context.Context, dst io.Writer, src io.Reader, opts api.MaskOptions) (api.Report, error) {
	// Options come first, so that a mistyped one makes no key.
	job, err := newJob(opts.FindOptions)
	if err != nil {
		return api.Report{}, err
	}
	if job.Placeholder, err = m.speller(ctx, opts.Style); err != nil {
		return api.Report{}, err
	}
	job.Keyed = opts.Style == api.StylePseudonym || opts.Style == api.StylePatient
	if job.Plan.Uses(column.Pseudonym) {
		letters, err := m.Pseudonyms(ctx)
		if err != nil {
			return api.Report{}, err
		}
		job.Pseudonym = wholePseudonym(letters)
	}
	if opts.OptionalColumns || len(job.Plan.Missing()) == 0 {
		return run(ctx, job, opts.FindOptions, dst, src)
	}
	held := &gate{ctx: ctx, dst: dst, rules: job.Plan.Rules}
	report, err := run(ctx, job, opts.FindOptions, held, src)
	if err == nil {
		err = held.open()
	}
	return report, err
}

// Text redacts the CPFs and CNS in plain text, and says how many there were.
func Text(s string) (masked string, findings int) {
	finder, _ := find.New(api.FindOptions{}) // the defaults are valid
	searcher, editor := decode.Searcher{Finder: finder}, decode.Editor{NoQuotes: true}
	text := []byte(s)
	found := searcher.Append(nil, text, 0)
	edits, _ := editor.Mask(found, stream.Redact) // which cannot fail
	return string(decode.Apply(nil, text, edits)), len(found)
}

// newJob checks the options, and returns a job that counts.
func newJob(opts api.FindOptions) (*stream.Job, error) {
	if opts.Format != "" && !slices.Contains(opts.Format.Enum(), string(opts.Format)) {
		return nil, api.Invalidf("format", "unknown format; use auto, text, csv or json")
	}
	finder, err := find.New(opts)
	if err != nil {
		return nil, err
	}
	rules, err := column.Parse(opts.Columns, finder.Kinds())
	if err != nil {
		return nil, err
	}
	return &stream.Job{Searcher: decode.Searcher{Finder: finder}, Plan: rules.NewPlan()}, nil
}

func run(ctx context.Context, job *stream.Job, opts api.FindOptions, dst io.Writer, src io.Reader) (api.Report, error) {
	if err := document.Process(ctx, job, opts, dst, src); err != nil {
		return api.Report{}, err
	}
	if missing := job.Plan.Missing(); len(missing) > 0 && !opts.OptionalColumns {
		return api.Report{}, noSuchColumn(missing, "")
	}
	return newReport(job), nil
}
