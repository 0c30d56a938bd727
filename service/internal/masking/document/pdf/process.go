// Package pdf reads and masks PDF files. A masked file is a new one, into which no
// object of the original is copied: each page is drawn as an image with its findings
// painted out, and given its remaining text, invisibly, so that it can be searched.
//
// Two readers share the work. PDFium, in a sandbox, decodes and draws the pages'
// text (engine.go). Package object finds all else that the file holds (parts.go) or
// a page shows (artwork.go). Neither touches a disk or the network.
package pdf

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// A PDF is held whole, and so is its masked copy.
const (
	maxSize       = 128 << 20
	maxNotes      = 16 << 20
	maxTime       = 10 * time.Minute
	maxTimeOfPage = time.Minute
)

// A document is one PDF while it is processed.
type document struct {
	job    *stream.Job
	file   *object.File
	pages  []*page
	sealed bool                    // it is a masked copy, unchanged
	drawn  map[*object.Stream]bool // what the pages use
	table  table                   // the last one, which may go on over a page
}

type page struct {
	number  int
	ref     *object.Ref
	dict    object.Dict
	artwork artwork
}

// Process does a job on a PDF. If dst is not nil the masked file goes there, once
// all of it is known to be readable.
func Process(ctx context.Context, job *stream.Job, dst io.Writer, src io.Reader) error {
	ctx, release := memory.Scope(ctx)
	defer release()
	data, err := readAll(ctx, src)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, object.TooLarge(int(maxTime.Seconds()), "seconds"))
	defer cancel()
	masked, err := process(ctx, job, data, dst != nil)
	if err != nil || dst == nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	_, err = dst.Write(masked)
	return err
}

func readAll(ctx context.Context, src io.Reader) (data []byte, err error) {
	for step := int64(64 << 10); len(data) <= maxSize; step = min(2*step, 8<<20) {
		if err := memory.Reserve(ctx, 2*step); err != nil { // the engine is given a copy
			return nil, err
		}
		more, err := io.ReadAll(io.LimitReader(src, step))
		if data = append(data, more...); err != nil || int64(len(more)) < step && len(data) <= maxSize {
			return data, err
		}
	}
	return nil, object.TooLarge(maxSize>>20, "MB")
}

func process(ctx context.Context, job *stream.Job, data []byte, masking bool) ([]byte, error) {
	d, err := open(ctx, job, data)
	if err != nil {
		return nil, err
	}
	parts, err := d.listParts(ctx)
	if err != nil {
		return nil, err
	}
	done, err := waitForTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	engineCtx, release := memory.Scope(ctx)
	defer release() // before the next file's turn
	e, err := startEngine(engineCtx, d.forEngine(), len(d.pages))
	if err != nil {
		return nil, err
	}
	defer e.close()
	var out *output
	if masking {
		out = newOutput()
	}
	for _, p := range d.pages {
		if err := d.processPage(ctx, e, p, out); err != nil {
			return nil, err
		}
	}
	if err := parts.search(ctx, job, masking); err != nil || !masking {
		return nil, err
	}
	return seal(object.Write(object.Catalog(out.pages))), nil
}

// open does all that needs no engine, so that most refusals come at once.
func open(ctx context.Context, job *stream.Job, data []byte) (*document, error) {
	d := &document{job: job, drawn: map[*object.Stream]bool{}}
	data, d.sealed = unseal(data)
	var err error
	if d.file, err = object.Read(ctx, data); err != nil {
		return nil, err
	}
	if object.As[bool](d.file.Trailer.Sub("Root")["NeedsRendering"]) {
		return nil, api.Errorf(api.CodeUnreadable, "cannot read a PDF whose pages are an XFA form; print it to a new PDF")
	}
	refs, err := d.file.Pages()
	if err != nil {
		return nil, err
	}
	notes := 0
	for i, ref := range refs {
		p := &page{number: i + 1, ref: ref, dict: object.As[object.Dict](ref)}
		if p.artwork, err = survey(d.file, p.dict); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		maps.Copy(d.drawn, p.artwork.streams)
		if notes += len(p.artwork.notes); notes > maxNotes {
			return nil, object.TooLarge(maxNotes>>20, "MB of tags")
		}
		if d.sealed {
			p.artwork = artwork{pictures: int(object.As[float64](p.dict[uninspectedKey]))}
		}
		if err := p.refuseUnseen(); err != nil {
			return nil, err
		}
		d.pages = append(d.pages, p)
	}
	return d, nil
}

// processPage searches a page and, if out is not nil, adds it there masked.
func (d *document) processPage(ctx context.Context, e *engine, p *page, out *output) error {
	timer := time.AfterFunc(maxTimeOfPage, func() { e.stop(object.TooLarge(int(maxTimeOfPage.Seconds()), "seconds for a page")) })
	defer timer.Stop()
	glyphs, err := e.readPage(p, out != nil)
	if err != nil {
		return err
	}
	rows := arrange(glyphs)
	if err := p.refuseUnreadable(glyphs, rows); err != nil {
		return err
	}
	hits := d.search(p, glyphs, rows)
	part := fmt.Sprintf("page %d", p.number)
	for _, h := range hits {
		if err := d.job.ReportOnPage(p.number, part, []decode.Finding{h.finding}); err != nil {
			return err
		}
	}
	uninspected := p.uninspected(glyphs)
	if d.job.Searcher.Unread {
		uninspected, d.job.Searcher.Unread = append(uninspected, "encoded data"), false
	}
	for _, what := range uninspected {
		d.job.NotInspected(what + " on " + part)
	}
	if out == nil {
		return nil
	}
	canvas, err := e.render(p)
	if err != nil {
		return err
	}
	pageCtx, release := memory.Scope(ctx)
	defer release()
	if err := memory.Reserve(pageCtx, int64(len(canvas.Pix))); err != nil {
		return err
	}
	spans, err := canvas.mask(glyphs, hits, d.job.Placeholder)
	if err != nil {
		return err
	}
	return out.addPage(ctx, p, canvas, spans, len(uninspected) > 0)
}
