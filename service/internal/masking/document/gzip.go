package document

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// maxGzipDepth allows for a file that was compressed twice by mistake.
const maxGzipDepth = 2

// One layer of gzip cannot shrink data more than 1,032 times. Two can a million
// times, which no real file needs, and a small upload would take hours.
const (
	maxExpansion  = 1100
	freeExpansion = 4 << 20
)

// readAhead is how much of an upload is taken in before any is unpacked. A server
// sees its caller leave only once it has read all that was sent, and a small
// upload can be minutes of work.
const readAhead = 4 << 20

// gzipCost is the memory for that, for the compressor, and for the windows, which
// even a tiny upload can fill.
const gzipCost = 3 * readAhead

// gzip processes the file inside a gzip stream. The output has no name or
// comment in its header: they often repeat an identifier from the file's name.
func (f file) gzip(ctx context.Context, dst io.Writer, src io.Reader) error {
	if f.depth++; f.depth > maxGzipDepth {
		return api.Errorf(api.CodeTooLarge, "the input has more than %d layers of gzip; unpack it first", maxGzipDepth)
	}
	ctx, release := memory.Scope(ctx)
	defer release()
	if err := memory.Reserve(ctx, gzipCost); err != nil {
		return err
	}
	if f.upload == nil {
		start, err := io.ReadAll(io.LimitReader(src, readAhead))
		if err != nil {
			return err
		}
		src = io.MultiReader(bytes.NewReader(start), src)
	}
	in := &gunzipper{ctx: ctx, job: f.job, packed: watchedReader{src: src}}
	if f.nesting > 0 {
		in.used = f.used
	}
	f.upload = cmp.Or(f.upload, in)
	in.upload = f.upload
	in.buffer = bufio.NewReaderSize(&in.packed, 64<<10)
	if dst == nil {
		return f.process(ctx, nil, in)
	}
	// The compressor writes a few hundred bytes at a time.
	blocks := bufio.NewWriterSize(dst, 256<<10)
	out := gzip.NewWriter(blocks)
	if err := f.process(ctx, out, in); err != nil {
		return err
	}
	return cmp.Or(out.Close(), blocks.Flush())
}

// A gunzipper reads each member of a gzip stream in turn, searching its header.
type gunzipper struct {
	ctx      context.Context
	job      *stream.Job
	upload   *gunzipper // the outermost layer
	packed   watchedReader
	buffer   *bufio.Reader
	member   gzip.Reader
	inside   bool // of a member
	unpacked int64
	used     *budget // nil unless it is within another file
}

func (g *gunzipper) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 { // a member may be empty
		if err = g.ctx.Err(); err == nil {
			n, err = g.readMember(p)
		}
	}
	used := g.upload.packed.size - int64(g.upload.buffer.Buffered())
	if g.unpacked += int64(n); g.unpacked > freeExpansion+maxExpansion*used {
		return 0, api.Errorf(api.CodeTooLarge, "the gzip data unpacks to over %d times its size; unpack it first", maxExpansion)
	}
	if g.used != nil {
		err = cmp.Or(g.used.spend(0, int64(n)), err)
	}
	return n, err
}

func (g *gunzipper) readMember(p []byte) (int, error) {
	if !g.inside {
		if err := g.member.Reset(g.buffer); err != nil {
			return 0, g.explain(err)
		}
		g.member.Multistream(false)
		g.inside = true
		header := []byte(g.member.Name + "|" + g.member.Comment)
		if err := g.job.Report("gzip header", g.job.Find(header, 0)); err != nil {
			return 0, err
		}
	}
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.inside, err = false, nil
	}
	return n, g.explain(err)
}

// explain tells damage to the data from a failure to fetch it.
func (g *gunzipper) explain(err error) error {
	switch {
	case g.packed.failure != nil:
		return g.packed.failure
	case err == nil || errors.Is(err, io.EOF):
		return err
	}
	return api.Errorf(api.CodeUnreadable, "the gzip data is damaged or cut short; fetch or compress the file again")
}

type watchedReader struct {
	src     io.Reader
	size    int64
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.src.Read(p)
	w.size += int64(n)
	if err != nil && err != io.EOF {
		w.failure = err
	}
	return n, err
}
