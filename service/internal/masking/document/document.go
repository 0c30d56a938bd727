// Package document finds the values in a file, whatever its format, and writes
// the file again around their placeholders. It tells the format from the content,
// and refuses what it cannot read. What an identifier is, and what takes its
// place, is not its business.
package document

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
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
func Process(ctx context.Context, job *stream.Job, format api.Format, dst io.Writer, src io.Reader) error {
	return file{job: job, format: format}.process(ctx, dst, src)
}

type file struct {
	job    *stream.Job
	format api.Format
	depth  int        // the layers of gzip around it
	upload *gunzipper // the outermost of those
}

func (f file) process(ctx context.Context, dst io.Writer, src io.Reader) error {
	in := bufio.NewReaderSize(src, sniff.HeadSize)
	head, err := in.Peek(sniff.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if sniff.IsPDF(head) {
		return pdf.Process(ctx, f.job, dst, in)
	}
	container, err := sniff.Kind(head)
	switch {
	case err != nil:
		return err
	case container == sniff.Gzip:
		return f.gzip(ctx, dst, in)
	case container == sniff.Zip:
		return office.Process(ctx, f.job, dst, in)
	}
	text := stream.New(ctx, f.job, dst, in)
	f.read(text)
	err = text.Close()
	if what := text.Unread(); what != "" {
		f.job.NotInspected(what)
	}
	return err
}

func (f file) read(in *stream.Stream) {
	if bytes.HasPrefix(in.Peek(len(charset.BOM)), []byte(charset.BOM)) {
		in.Skip(len(charset.BOM))
	}
	head := in.Peek(headSize + 1)
	whole := len(head) <= headSize
	head = head[:min(len(head), headSize)]

	if bytes.Contains(head, []byte("Content-Transfer-Encoding: base64")) { // an e-mail, however short
		in.NoteBase64()
	}

	switch f.format {
	case api.FormatText:
		in.Prose()
	case api.FormatJSON:
		readJSON(in)
	case api.FormatCSV:
		separator, _ := table.Separator(head, whole)
		readCSV(in, separator, table.FirstColumn(head, separator, whole))
	default:
		readGuessed(in, head, whole)
	}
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
		office.ReadFlatDocument(in)
	case markup.IsXML(head):
		in.Crosscheck(`<>&"'=`, markup.Speller(job))
		markup.Read(in)
	case isHL7(head):
		in.Crosscheck(`|^~&\`, nil)
		readHL7(in)
	case isSQL(head):
		in.Crosscheck("'\"`,()\t\\", nil)
		readSQL(in, head)
	case fixed.Is(head, job.Searcher.Finder.Kinds()):
		fixed.Read(in)
	default:
		readTableOrProse(in, head, whole)
	}
}

func readTableOrProse(in *stream.Stream, head []byte, whole bool) {
	switch separator, fit := table.Separator(head, whole); {
	case fit != table.Headed && isAligned(head, &in.Job().Names): // which may have a comma on every line
		in.Crosscheck("", nil)
		readAligned(in)
	case fit != table.None:
		in.Crosscheck(string(separator)+`"`, nil)
		readCSV(in, separator, table.FirstColumn(head, separator, whole))
	default:
		in.Prose()
	}
}
