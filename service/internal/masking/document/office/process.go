package office

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"hash/crc32"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/platform/memory"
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
}

func newFile(job *stream.Job) *file {
	return &file{
		job: job, book: &Workbook{}, sheets: map[string]string{}, standIns: map[string]int{},
		byColumn: map[string]ident.Kinds{}, fields: map[string][]ident.Kinds{},
	}
}

// Process does a job on an Office file. If dst is not nil the masked file goes
// there, once all of it is known to be readable.
func Process(ctx context.Context, job *stream.Job, dst io.Writer, src io.Reader) error {
	ctx, release := memory.Scope(ctx)
	defer release()
	a, err := readArchive(ctx, src)
	if err != nil {
		return err
	}
	f := newFile(job)
	if a.isBook {
		if f.book, err = openWorkbook(ctx, a); err != nil {
			return err
		}
		f.uses = make([]use, len(f.book.ends))
	}
	masked := map[*zip.File]*packer{}
	var deflater *flate.Writer
	if dst != nil {
		if err := memory.Reserve(ctx, deflaterSize); err != nil {
			return err
		}
		deflater, _ = flate.NewWriter(nil, flate.DefaultCompression) // fails only on a bad level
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
func (f *file) processPart(ctx context.Context, a *archive, entry *zip.File, deflater *flate.Writer) (*packer, error) {
	name, shown := key(entry.Name), f.job.SafeName(entry.Name)
	sheet, isSheet := f.sheets[name]
	switch extension := path.Ext(name); {
	case entry.UncompressedSize64 == 0, extension == ".odttf", strings.Contains(name, "/printersettings/"):
		return nil, nil // folders, fonts and printer drivers' settings hold nothing of the user's
	case !isSheet && !slices.Contains([]string{".xml", ".rels", ".vml", ".psmdcp"}, extension):
		f.job.Uninspected = append(f.job.Uninspected, shown) // masked names may be alike
		return nil, nil
	}

	var out *packer
	var dst io.Writer
	if deflater != nil {
		out = &packer{deflater: deflater, packed: blocks{ctx: ctx}}
		deflater.Reset(&out.packed)
		dst = out
	}
	in := stream.New(ctx, f.job, dst, open(entry))
	in.Part = func() string { return shown }
	if strings.HasPrefix(name, "customxml/") { // anyone's XML
		markup.Read(in)
	} else {
		p := newPart(f, in)
		p.sheet, p.fields = cmp.Or(sheet, shown), f.fields[name]
		in.Part = func() string { return p.locate(shown) }
		p.read()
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
	return out, deflater.Close()
}

const deflaterSize = 1 << 20

// A packer compresses a part in memory.
type packer struct {
	deflater *flate.Writer
	packed   blocks
	size     uint64
	checksum uint32
}

func (p *packer) Write(text []byte) (int, error) {
	p.size, p.checksum = p.size+uint64(len(text)), crc32.Update(p.checksum, crc32.IEEETable, text)
	return p.deflater.Write(text)
}

// write searches the list of parts itself and, if dst is not nil, writes the
// parts in their first order. Zip comments are left out.
func (f *file) write(dst io.Writer, a *archive, masked map[*zip.File]*packer) error {
	list := []byte(a.Comment)
	for _, entry := range a.File {
		list = append(list, "|"+entry.Name+"|"+entry.Comment...)
	}
	if err := f.job.Report("zip directory", f.job.Find(list, 0)); err != nil || dst == nil {
		return err
	}
	buffer := bufio.NewWriterSize(dst, 256<<10)
	out := zip.NewWriter(buffer)
	for _, entry := range a.File {
		header := entry.FileHeader
		name, _ := stream.Replace([]byte(entry.Name), f.job.Find([]byte(entry.Name), 0), f.standIn)
		header.Name, header.Comment, header.Extra = string(name), "", nil
		content, err := entry.OpenRaw()
		if err != nil {
			return damaged()
		}
		if p := masked[entry]; p != nil {
			content, header.Method, header.CRC32 = io.NewSectionReader(&p.packed, 0, p.packed.size), zip.Deflate, p.checksum
			header.CompressedSize64, header.UncompressedSize64 = uint64(p.packed.size), p.size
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
	if err := out.Close(); err != nil {
		return err
	}
	return buffer.Flush()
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
