package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"example.com/sigilo.git/cli/internal/batch/ordered"
	"example.com/sigilo.git/cli/internal/batch/progress"
	"example.com/sigilo.git/cli/internal/batch/walk"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

// maxWorkers bounds the files in hand at once. In embedded mode each has a
// process of its own.
const maxWorkers = 8

// An Input is one open file of a batch.
type Input struct {
	io.Reader
	Index  int
	Info   fs.FileInfo    // nil unless it is a regular file
	InTurn ordered.InTurn // the only way to the Env while files are read
}

// Seek lets the SDK send a file again, if the service was busy.
func (in Input) Seek(offset int64, whence int) (int64, error) {
	if file, ok := in.Reader.(io.Seeker); ok && in.Info != nil {
		return file.Seek(offset, whence)
	}
	return 0, errors.ErrUnsupported
}

// A ReadFunc sends one file to the service. Several run at once.
type ReadFunc func(ctx context.Context, in Input) (api.Report, error)

// Run reads every file of the batch, and names in order those that it could
// not. It stops only at an error that the other files would meet too.
func (b *Batch) Run(ctx context.Context, read ReadFunc) error {
	return b.run(ctx, len(b.Entries), func(ctx context.Context, i int, bar *progress.Bar, inTurn ordered.InTurn) {
		b.runOne(ctx, Input{Index: i, InTurn: inTurn}, bar, read)
	})
}

func (b *Batch) run(ctx context.Context, jobs int, job func(ctx context.Context, n int, bar *progress.Bar, inTurn ordered.InTurn)) error {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	if b.Raw {
		workers = 1
	}
	bar := b.startBar()
	defer bar.Stop()
	err := ordered.Run(ctx, jobs, workers, func(ctx context.Context, n int, next ordered.InTurn) {
		job(ctx, n, bar, func(step func() error) error {
			return next(func() error { return bar.Hidden(step) })
		})
	})
	if err == nil && b.read+b.left == 0 {
		b.env.Notef("no files to read")
	}
	return err
}

func (b *Batch) runOne(ctx context.Context, in Input, bar *progress.Bar, read ReadFunc) {
	var report api.Report
	err := b.Entries[in.Index].Err
	if b.Entries[in.Index].Readable() {
		report, err = b.readFile(ctx, in, bar, read)
	}
	_ = in.InTurn(func() error { return b.record(in.Index, report, err) }) // the run returns it
}

func (b *Batch) readFile(ctx context.Context, in Input, bar *progress.Bar, read ReadFunc) (api.Report, error) {
	src := b.env.Stdin
	if e := b.Entries[in.Index]; e.Path != walk.Stdin {
		file, err := open(ctx, e)
		if err != nil {
			return api.Report{}, err
		}
		defer file.Close()
		src = file
	} else if console.IsTerminal(src) {
		_ = in.InTurn(func() error { b.env.Notef("reading what you type; Ctrl-D ends it"); return nil })
	}
	if info := Stat(src); info != nil && info.Mode().IsRegular() {
		in.Info = info
		if os.SameFile(info, b.stdout) {
			return api.Report{}, errors.New("not read, since stdout goes to it; send the output elsewhere")
		}
	}
	in.Reader = bar.Reader(src)
	return read(ctx, in)
}

// open is os.Open, except that waiting for a named pipe's writer ends with ctx.
func open(ctx context.Context, e walk.Entry) (*os.File, error) {
	if e.Mode.IsRegular() {
		return os.Open(e.Path)
	}
	var file *os.File
	var err error
	opened := make(chan struct{})
	go func() {
		file, err = os.Open(e.Path)
		close(opened)
	}()
	select {
	case <-opened:
		return file, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// record takes in the outcome of entry i.
func (b *Batch) record(i int, report api.Report, err error) error {
	switch e := b.Entries[i]; {
	case err != nil:
		b.left++
		err = fmt.Errorf("%s: %w", b.Shown[i], api.WithoutPath(err))
		switch api.CodeOf(err) {
		case "", api.CodeUnreadable, api.CodeTooLarge, api.CodeInternal:
			b.env.Fail(err)
			return nil
		}
		if i < len(b.Entries)-1 {
			err = fmt.Errorf("stopped at %w", err)
		}
		return err
	case e.Mode.IsDir():
	case e.Mode&fs.ModeSymlink != 0:
		b.left++
		b.uninspected(i, "symbolic link, not followed")
	case !e.Readable():
		b.left++
		b.uninspected(i, "not a regular file, not read")
	default:
		b.read++
		for kind, tally := range report.Counts {
			sum := b.Totals[kind]
			b.Totals[kind] = api.Tally{Valid: sum.Valid + tally.Valid, Suspect: sum.Suspect + tally.Suspect}
		}
		for _, member := range report.LeftOut {
			b.env.Fail(api.Errorf(api.CodeUnreadable, "%s: left out %s", b.Shown[i], member))
		}
		// The first of these stands for those.
		if parts := report.Uninspected[min(len(report.LeftOut), len(report.Uninspected), 1):]; len(parts) > 0 {
			b.uninspected(i, "not inspected: "+strings.Join(parts, ", "))
		}
		if b.Left != nil && len(report.Unhandled)+len(report.Unsearched) > 0 {
			return b.Left(i, LeftIn(report))
		}
	}
	return nil
}

func (b *Batch) uninspected(i int, what string) {
	if b.Strict {
		b.env.Fail(api.Errorf(api.CodeUnreadable, "%s: %s", b.Shown[i], what))
	} else {
		b.env.Notef("%s: %s", b.Shown[i], what)
	}
}

// startBar draws only where nothing else may be in mid-line on the terminal: not
// a person typing, a masked file, or the next program of a pipeline.
func (b *Batch) startBar() *progress.Bar {
	show := console.IsTerminal(b.env.Stderr) && b.stdout != nil && b.stdout.Mode()&fs.ModeNamedPipe == 0 &&
		(!b.Raw || !console.IsTerminal(b.env.Stdout))
	var total int64
	known := true
	for _, e := range b.Entries {
		total += e.Size
		known = known && (e.Mode.IsRegular() || !e.Readable())
		show = show && (e.Path != walk.Stdin || !console.IsTerminal(b.env.Stdin))
	}
	if !show {
		return progress.Start(nil, 0)
	}
	if !known {
		total = 0
	}
	return progress.Start(b.env.Stderr, total)
}
