package batch

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"example.com/sigilo.git/cli/internal/batch/ordered"
	"example.com/sigilo.git/cli/internal/batch/progress"
	"example.com/sigilo.git/sdk/api"
)

// A request costs more than scanning a small file, so those go many at a time.
const (
	smallFile = 32 << 10
	maxGroup  = 128
)

// Scan is Run for the commands that write no file. It calls found, in order, with
// each finding and the index of its entry. If found is nil, it only counts.
func (b *Batch) Scan(ctx context.Context, opts api.ScanOptions, found func(i int, f api.Finding) error) error {
	alone := func(ctx context.Context, in Input) (api.Report, error) {
		if found == nil {
			return b.env.Reader.Count(ctx, in, opts.FindOptions)
		}
		return b.env.Reader.Scan(ctx, in, opts, func(f api.Finding) error {
			return in.InTurn(func() error { return found(in.Index, f) })
		})
	}
	starts := b.groups()
	return b.run(ctx, len(starts)-1, func(ctx context.Context, n int, bar *progress.Bar, inTurn ordered.InTurn) {
		if from, to := starts[n], starts[n+1]; to-from == 1 {
			b.runOne(ctx, Input{Index: from, InTurn: inTurn}, bar, alone)
		} else {
			g := group{Batch: b, next: from, end: to, inTurn: inTurn, failed: map[int]error{}}
			g.scan(ctx, bar, opts, found)
		}
	})
}

// groups returns where each group of entries starts, and where the last one ends.
func (b *Batch) groups() (starts []int) {
	wasSmall := false
	for i, e := range b.Entries {
		// A size of 0 may be one that is not known, as in /proc.
		small := !e.Readable() || e.Mode.IsRegular() && 0 < e.Size && e.Size <= smallFile
		if !small || !wasSmall || i-starts[len(starts)-1] == maxGroup {
			starts = append(starts, i)
		}
		wasSmall = small
	}
	return append(starts, len(b.Entries))
}

// A group is entries whose files go to the service in one archive.
type group struct {
	*Batch
	next, end int // the entries that are still to be recorded
	inTurn    ordered.InTurn
	sent      []int         // the entry of each file in the archive
	failed    map[int]error // the entries that could not be put in it
}

func (g *group) scan(ctx context.Context, bar *progress.Bar, opts api.ScanOptions, found func(i int, f api.Finding) error) {
	err := g.env.Reader.ScanFiles(ctx, g.pack(ctx, bar), opts, func(s api.FileScan) error {
		if s.File < 0 || s.File >= len(g.sent) {
			return errNoReport
		}
		i := g.sent[s.File]
		g.recordUpTo(i, errNoReport)
		switch {
		case s.Error != nil:
			return g.recordNext(api.Report{}, s.Error)
		case s.Report != nil:
			return g.recordNext(*s.Report, nil)
		case s.Finding != nil && found != nil:
			return g.inTurn(func() error { return found(i, *s.Finding) })
		}
		return nil
	})
	g.recordUpTo(g.end, cmp.Or(err, errNoReport))
}

var errNoReport = errors.New("the service did not report on it")

func (g *group) pack(ctx context.Context, bar *progress.Bar) io.Reader {
	var archive, content bytes.Buffer
	w := tar.NewWriter(&archive)
	for i := g.next; i < g.end; i++ {
		if !g.Entries[i].Readable() {
			continue
		}
		_, g.failed[i] = g.readFile(ctx, Input{Index: i, InTurn: g.inTurn}, bar, func(_ context.Context, in Input) (none api.Report, err error) {
			content.Reset()
			_, err = content.ReadFrom(in)
			return none, err
		})
		if g.failed[i] == nil { // and a Buffer takes any header that is well formed
			_ = w.WriteHeader(&tar.Header{Name: "file", Size: int64(content.Len()), Format: tar.FormatUSTAR})
			_, _ = w.Write(content.Bytes())
			g.sent = append(g.sent, i)
		}
	}
	_ = w.Close()
	return bytes.NewReader(archive.Bytes())
}

// recordUpTo records the entries before end, which have had no report. Those that
// were sent get the given error.
func (g *group) recordUpTo(end int, unanswered error) {
	for g.next < end {
		err := g.Entries[g.next].Err
		if g.Entries[g.next].Readable() {
			err = cmp.Or(g.failed[g.next], unanswered)
		}
		_ = g.recordNext(api.Report{}, err) // the run returns it
	}
}

func (g *group) recordNext(report api.Report, err error) error {
	i := g.next
	g.next++
	return g.inTurn(func() error { return g.record(i, report, err) })
}
