package masking

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"io"

	"example.com/sigilo.git/sdk/api"
)

// ScanFiles scans each file of a tar archive in turn. A file that is refused does
// not stop the others.
func ScanFiles(ctx context.Context, src io.Reader, opts api.ScanOptions, emit func(api.FileScan) error) (none api.Empty, err error) {
	if _, err := newJob(opts.FindOptions); err != nil {
		return none, err
	}
	archive := tar.NewReader(bufio.NewReaderSize(src, 64<<10))
	for file := 0; ; file++ {
		if _, err := archive.Next(); errors.Is(err, io.EOF) {
			return none, nil
		} else if err != nil {
			return none, explainTarError(err)
		}
		report, err := Scan(ctx, archive, opts, func(f api.Finding) error { return emit(api.FileScan{File: file, Finding: &f}) })
		end := api.FileScan{File: file, Report: &report}
		if problem, ok := errors.AsType[*api.Error](err); ok && (problem.Code == api.CodeUnreadable || problem.Code == api.CodeTooLarge) {
			end = api.FileScan{File: file, Error: &api.Error{Code: problem.Code, Detail: problem.Detail, Layer: "service"}}
		} else if err != nil {
			return none, explainTarError(err)
		}
		if err := emit(end); err != nil {
			return none, err
		}
	}
}

func explainTarError(err error) error {
	if api.CodeOf(err) == "" && (errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return api.Errorf(api.CodeUnreadable, "the body is not a whole tar archive; send one, or use scan for a single file")
	}
	return err
}
