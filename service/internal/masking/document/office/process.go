package office

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
	"example.com/sigilo.git/service/internal/masking/find"
)

// A file is what the parts of one Office file share while it is processed.
type file struct {
	job    *stream.Job
	book   *Workbook         // empty for a document
	sheets map[string]string // the name to show, by part

	uses     []use                    // of each shared string
	byColumn map[string]ident.Kinds   // the values that only their column gave away
	fields   map[string][]ident.Kinds // of a pivot cache, by the part with its records
	standIns map[string]int
	serial   int

	removed  bool                    // a column's rule has taken a value from a cell
	unlinked map[string]map[int]bool // the relationships that are to lead nowhere, by part
}

func newFile(job *stream.Job) *file {
	return &file{
		job: job, book: &Workbook{}, sheets: map[string]string{}, standIns: map[string]int{},
		byColumn: map[string]ident.Kinds{}, fields: map[string][]ident.Kinds{}, unlinked: map[string]map[int]bool{},
	}
}

// Process does a job on an Office file. If dst is not nil the masked file goes
// there, once all of it is known to be readable.
func Process(ctx context.Context, job *stream.Job, dst io.Writer, src *zipfile.File) error {
	a, err := openArchive(ctx, src)
	if err != nil {
		return err
	}
	f := newFile(job)
	if a.isBook {
		if f.book, err = openWorkbook(ctx, a); err != nil {
			return err
		}
		f.uses = make([]use, len(f.book.ends))
	} else if err := job.Plan.ColumnlessError(); err != nil {
		return err
	}
	masked := map[*zip.File]*zipfile.Packer{}
	var deflater *zipfile.Deflater
	if dst != nil {
		if deflater, err = zipfile.NewDeflater(ctx); err != nil {
			return err
		}
	}
	for _, entry := range f.order(a) {
		if masked[entry], err = f.processPart(ctx, a, entry, deflater); err != nil {
			return err
		}
	}
	return f.write(dst, a, masked)
}

// order puts the sheets first, since they decide what is masked in the caches and
// the shared strings. By name, a pivot cache's fields come before its records.
func (f *file) order(a *archive) []*zip.File {
	rank := map[string]int{f.book.stringsPart: 1}
	for i, sheet := range f.book.Sheets {
		f.sheets[sheet.part], rank[sheet.part] = f.job.SafeName(sheet.Name), i-len(f.book.Sheets)
	}
	if !a.isBook {
		rank[a.main] = -1
	}
	return slices.SortedStableFunc(slices.Values(a.File), func(x, y *zip.File) int {
		return cmp.Or(cmp.Compare(rank[key(x.Name)], rank[key(y.Name)]), cmp.Compare(x.Name, y.Name))
	})
}

// processPart returns the part masked, or nil if it stays as it is.
func (f *file) processPart(ctx context.Context, a *archive, entry *zip.File, deflater *zipfile.Deflater) (*zipfile.Packer, error) {
	name, shown := key(entry.Name), f.job.SafeName(entry.Name)
	sheet, isSheet := f.sheets[name]
	switch extension := path.Ext(name); {
	case entry.UncompressedSize64 == 0, extension == ".odttf", strings.Contains(name, "/printersettings/"):
		return nil, nil // folders, fonts and printer drivers' settings hold nothing of the user's
	case !isSheet && !slices.Contains([]string{".xml", ".rels", ".vml", ".psmdcp"}, extension):
		f.job.Uninspected = append(f.job.Uninspected, shown) // masked names may be alike
		return nil, nil
	}

	if err := f.checkCopies(name); err != nil {
		return nil, err
	}
	var out *zipfile.Packer
	var dst io.Writer
	if deflater != nil {
		out = deflater.Start(ctx)
		dst = out
	}
	in := stream.New(ctx, f.job, dst, zipfile.Open(entry))
	in.Part = func() string { return shown }
	if strings.HasPrefix(name, "customxml/") { // anyone's XML
		markup.Read(in)
	} else {
		p := newPart(f, in)
		p.sheet, p.fields = cmp.Or(sheet, shown), f.fields[name]
		in.Part = func() string { return p.locate(shown) }
		p.dead = f.unlinked[name]
		if isSheet {
			p.titles = f.readTitles(ctx, name)
		}
		p.read()
		p.titles.close(f.job.Plan)
		in.Fail(f.unlink(ctx, a, name, p.deadLinks))
		if p.definesFields {
			links, err := a.links(ctx, name)
			in.Fail(err)
			f.fields[links.target("pivotCacheRecords")] = p.fields
		}
	}
	err := in.Close()
	if what := in.Unread(); what != "" {
		f.job.NotInspected(what + " in " + shown)
	}
	if err != nil || !in.Edited() {
		return nil, err
	}
	return out, out.Close()
}

// write searches the list of parts itself and, if dst is not nil, writes the
// parts in their first order. Zip comments are left out.
func (f *file) write(dst io.Writer, a *archive, masked map[*zip.File]*zipfile.Packer) error {
	list := []byte(a.Comment)
	for _, entry := range a.File {
		list = append(list, "|"+entry.Name+"|"+entry.Comment...)
	}
	if err := f.job.Report("zip directory", stream.Without(f.job.Find(list, 0), ident.Personal)); err != nil || dst == nil {
		return err
	}
	buffer := bufio.NewWriterSize(dst, 256<<10)
	out := zip.NewWriter(buffer)
	for _, entry := range a.File {
		header := entry.FileHeader
		name, _ := stream.Replace([]byte(entry.Name), stream.Without(f.job.Find([]byte(entry.Name), 0), ident.Personal), f.standIn)
		header.Name, header.Comment, header.Extra = string(name), "", nil
		content, err := entry.OpenRaw()
		if err != nil {
			return zipfile.Damaged()
		}
		if p := masked[entry]; p != nil {
			content = p.Packed(&header)
		}
		if strings.HasSuffix(header.Name, "/") {
			content, header = &bytes.Buffer{}, zip.FileHeader{Name: header.Name}
		}
		header.Flags &^= 1 << 3 // the sizes are known, so no descriptor follows the data
		w, err := out.CreateRaw(&header)
		if err != nil {
			return err
		}
		if _, err := io.Copy(w, content); err != nil {
			return err
		}
	}
	return cmp.Or(out.Close(), buffer.Flush())
}

// standIn spells a match in the name of a sheet, range or part, where brackets
// are not allowed. The same text gets the same number throughout the file, so
// names stay apart and references still hold.
func (f *file) standIn(dst, text []byte, m find.Match) ([]byte, error) {
	found := charset.String(text[m.Start:m.End])
	if f.standIns[found] == 0 {
		f.standIns[found] = len(f.standIns) + 1
	}
	return strconv.AppendInt(append(stream.AppendKind(dst, m.Kind), '_'), int64(f.standIns[found]), 10), nil
}

// IsFlatDocument reports whether a text is a Word document saved as one XML file.
func IsFlatDocument(head []byte) bool {
	return markup.IsXML(head) && (bytes.Contains(head, []byte(`xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/`)) ||
		bytes.Contains(head, []byte(`xmlns:w="http://schemas.microsoft.com/office/word/2003/`)))
}

// ReadFlatDocument reads the rest of a stream as such a document.
func ReadFlatDocument(in *stream.Stream) { newPart(newFile(in.Job()), in).read() }
