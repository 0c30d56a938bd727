// Package document finds the values in a file, whatever its format, and writes
// the file again around their placeholders. It tells the format from the content,
// and refuses what it cannot read. It says which kinds a value's title or key names.
// The search is package find's, and the caller spells the placeholders.
package document

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/dbf"
	"example.com/sigilo.git/service/internal/masking/document/fixed"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/office"
	"example.com/sigilo.git/service/internal/masking/document/pdf"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// headSize is how much of a text decides its format.
const headSize = 64 << 10

// Process does a job on the file in src. If dst is not nil, the masked file goes
// there.
func Process(ctx context.Context, job *stream.Job, opts api.FindOptions, dst io.Writer, src io.Reader) error {
	return file{job: job, format: opts.Format, isOneOfSeveral: opts.OptionalColumns, used: &budget{}}.process(ctx, dst, src)
}

type file struct {
	job            *stream.Job
	isOneOfSeveral bool
	format         api.Format
	depth          int        // the layers of gzip around it
	upload         *gunzipper // the outermost of those
	nesting        int        // the archives and mails around it
	used           *budget
}

func (f file) process(ctx context.Context, dst io.Writer, src io.Reader) error {
	in := bufio.NewReaderSize(src, sniff.HeadSize)
	head, err := in.Peek(sniff.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if sniff.IsPDF(head) {
		if err := f.job.Plan.ColumnlessError(); err != nil {
			return err
		}
		return pdf.Process(ctx, f.job, dst, in)
	}
	if dbf.Is(head) {
		return cmp.Or(dbf.Process(ctx, f.job, dst, in), f.checkColumns())
	}
	container, err := sniff.Kind(head)
	switch {
	case err != nil:
		return err
	case container == sniff.Gzip:
		return f.gzip(ctx, dst, in)
	case container == sniff.Zip:
		return f.zip(ctx, dst, in)
	}
	text := stream.New(ctx, f.job, dst, in)
	f.read(ctx, text)
	err = text.Close()
	if what := text.Unread(); what != "" {
		f.job.NotInspected(what)
	}
	return cmp.Or(err, f.checkColumns())
}

// checkColumns refuses a file that has been read, if the rules did not fit it.
func (f file) checkColumns() error {
	plan := f.job.Plan
	if !plan.HasColumns() {
		return plan.ColumnlessError()
	}
	// The only file must have every title, which the caller checks. A count lets nothing out.
	if title, ok := plan.Lacks(); ok && (f.nesting > 0 || f.isOneOfSeveral) && (f.job.Emit != nil || f.job.Placeholder != nil) {
		return api.Errorf(api.CodeUnreadable,
			"it has no column %q, and may have those values under another title, or under none; give its own columns rules too", f.job.SafeName(title))
	}
	return nil
}

func (f file) read(ctx context.Context, in *stream.Stream) {
	start := in.Peek(len(charset.BOM))
	in.Skip(len(start) - len(api.TrimBOM(start)))
	head := in.Peek(headSize + 1)
	whole := len(head) <= headSize
	head = head[:min(len(head), headSize)]

	guesses := f.format == "" || f.format == api.FormatAuto
	if guesses && isMail(head) {
		refuseColumnless(in)
		if in.Err() == nil {
			f.readMail(ctx, in)
		}
		return
	}
	if bytes.Contains(head, []byte("Content-Transfer-Encoding: base64")) { // a piece of a mail, however short
		in.NoteBase64()
	}

	switch f.format {
	case api.FormatText:
		refuseColumnless(in)
		in.Prose()
	case api.FormatJSON:
		readJSON(in)
	case api.FormatCSV:
		separator, fit := table.Separator(head, whole)
		if byTitles, ok := titledTable(in, head, whole); ok && fit != table.Headed {
			separator = byTitles
		}
		readCSV(in, separator, head, whole)
	default:
		readGuessed(in, head, whole)
	}
}

// refuseColumnless ends the reading of a text that has no columns, if it must have some.
func refuseColumnless(in *stream.Stream) { in.Fail(in.Job().Plan.ColumnlessError()) }

// titledTable returns the separator of a table that has a title for the plan to act on.
func titledTable(in *stream.Stream, head []byte, whole bool) (separator byte, ok bool) {
	if plan := in.Job().Plan; plan.Active() {
		return table.SeparatorByTitles(plan, head, whole)
	}
	return 0, false
}

// readGuessed reads a text in the format that its head suggests. The guess may
// be wrong, so it is crosschecked, given the bytes that part that format's values.
func readGuessed(in *stream.Stream, head []byte, whole bool) {
	job := in.Job()
	switch {
	case isJSON(head, whole):
		in.Crosscheck(`",\`, nil)
		readJSON(in)
	case office.IsFlatDocument(head):
		refuseColumnless(in)
		office.ReadFlatDocument(in)
	case markup.IsXML(head):
		refuseColumnless(in)
		in.Crosscheck(`<>&"'=`, markup.Speller(job))
		markup.Read(in)
	case isHL7(head):
		refuseColumnless(in)
		in.Crosscheck(`|^~&\`, nil)
		readHL7(in)
	case isSQL(head):
		in.Crosscheck("'\"`,()\t\\", nil)
		readSQL(in, head)
	default:
		readTableOrProse(in, head, whole)
	}
}

func readTableOrProse(in *stream.Stream, head []byte, whole bool) {
	byTitles, titled := titledTable(in, head, whole)
	if !titled && fixed.Is(head, in.Job().Searcher.Finder.Kinds()) {
		refuseColumnless(in)
		fixed.Read(in)
		return
	}
	separator, fit := table.Separator(head, whole)
	if titled && fit != table.Headed {
		separator, fit = byTitles, table.Headed
	}
	switch {
	case fit != table.Headed && isAligned(head, &in.Job().Names): // which may have a comma on every line
		refuseColumnless(in)
		in.Crosscheck("", nil)
		readAligned(in)
	case fit != table.None:
		in.Crosscheck(string(separator)+`"`, nil)
		readCSV(in, separator, head, whole)
	default:
		refuseColumnless(in)
		in.Prose()
	}
}
