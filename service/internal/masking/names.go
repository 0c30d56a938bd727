package masking

import (
	"bufio"
	"context"
	"errors"
	"io"

	"example.com/sigilo.git/sdk/api"
)

// MaskNames masks the names of files, one to a line, and emits those that have a
// finding.
func (m Masker) MaskNames(ctx context.Context, src io.Reader, opts api.NameOptions, emit func(api.MaskedName) error) (report api.Report, err error) {
	job, err := newJob(api.FindOptions{Kinds: opts.Kinds, ValidOnly: opts.ValidOnly})
	if err != nil {
		return report, err
	}
	if job.Placeholder, err = m.speller(ctx, opts.Style); err != nil {
		return report, err
	}
	lines := bufio.NewScanner(src)
	for line := 1; lines.Scan() && lines.Err() == nil; line++ {
		masked, found, err := job.MaskName("", lines.Bytes())
		if found && err == nil {
			err = emit(api.MaskedName{Line: line, Name: masked})
		}
		if err != nil {
			return report, err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return report, api.Errorf(api.CodeTooLarge, "a name is over the limit of 64 KiB; give one name per line")
	}
	return api.Report{Counts: job.Counts()}, lines.Err()
}
