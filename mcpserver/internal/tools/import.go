package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/sigilo.git/mcpserver/internal/bind"
	"example.com/sigilo.git/sdk/api"
)

// maxErrors is how many rejected rows a model is shown. `sigilo patients check`
// lists them all.
const maxErrors = 20

// importArgs has a path in place of the file, which keeps the rows out of the
// model's context.
type importArgs struct {
	Path string `json:"path" jsonschema:"Absolute"`
	api.ImportOptions
}

type importResult api.ImportProgress

func (r importResult) Partial() bool { return r.Rejected > 0 }

func importPatients(ctx context.Context, call bind.Call, args importArgs) (importResult, error) {
	result := importResult{Errors: []api.RowError{}}
	file, err := open(args.Path, call.FromShell)
	if err != nil {
		return result, api.Invalidf("path", "%w", api.WithoutPath(err))
	}
	defer file.Close()

	_, err = call.Writer.ImportPatients(ctx, file, args.ImportOptions, func(batch api.ImportProgress) error {
		result.Errors = append(result.Errors, batch.Errors[:min(len(batch.Errors), maxErrors-len(result.Errors))]...)
		result.ImportTotals = batch.ImportTotals
		rows := batch.Created + batch.Existing + batch.Rejected
		call.Progress(rows, fmt.Sprintf("%d rows, %d rejected", rows, batch.Rejected))
		return nil
	})
	// The service says how many rows are in. If its word did not arrive, a bare
	// error would read as "nothing was written".
	if e, ok := errors.AsType[*api.Error](err); ok && e.Layer == "sdk" && (e.Code == api.CodeUnavailable || e.Code == api.CodeUnreadable) {
		e.Detail += " (some rows may be in already; importing again adds nobody twice)"
	}
	return result, err
}

func open(path string, fromShell bool) (*os.File, error) {
	if fromShell {
		return os.Open(path)
	}
	if !filepath.IsAbs(path) {
		return nil, errors.New("must be absolute, with no ~")
	}
	// A pipe could block for ever, and /dev/stdin is the protocol's own stream.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("must be one CSV or XLSX file, not a folder or a pipe")
	}
	return os.Open(path)
}
