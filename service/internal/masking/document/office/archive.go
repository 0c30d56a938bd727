// Package office reads and masks XLSX and DOCX files. It edits their XML in
// place and models none of it, so whatever it does not know is kept as it was.
// It unpacks nothing to disk, and follows no link out of the file.
package office

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// A zip file is read from its end, so it is held whole.
const (
	maxPacked     = 128 << 20
	maxUnpacked   = 512 << 20
	maxParts      = 20_000
	maxIndex      = 64 << 20 // of a part that lists sheets, styles or relationships
	maxEntries    = 1 << 20  // the elements of such a part; Excel allows 65,490 styles
	maxAttributes = 64
)

func damaged() error {
	return api.Errorf(api.CodeUnreadable, "the zip or Office file is damaged or cut short; fetch or save it again")
}

func tooLarge(what string, limit int) error {
	return api.Errorf(api.CodeTooLarge, "the zip or Office file is over %d MB %s; split it, or export it as CSV or text", limit>>20, what)
}

// An archive is an Office file's parts.
type archive struct {
	*zip.Reader
	byName map[string]*zip.File // see key
	main   string               // the part that is the workbook or the document
	isBook bool
}

func readArchive(ctx context.Context, src io.Reader) (*archive, error) {
	data, err := readPacked(ctx, src)
	if err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(data, data.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged()
	}
	a := &archive{Reader: reader, byName: map[string]*zip.File{}}
	var unpacked uint64 // archive/zip holds each part to the size that it declares
	for _, f := range a.File {
		a.byName[key(f.Name)] = f
		unpacked += min(f.UncompressedSize64, maxUnpacked+1)
	}
	links, err := a.links(ctx, "")
	if err != nil {
		return nil, err
	}
	a.main = links.target("officeDocument")
	a.isBook = strings.HasPrefix(a.main, "xl/")
	switch {
	case a.byName[a.main] == nil || path.Ext(a.main) != ".xml" || !a.isBook && !strings.HasPrefix(a.main, "word/"):
		return nil, api.Errorf(api.CodeUnreadable, "cannot read a zip archive that is not XLSX or DOCX; unpack it, or save it as one of those")
	case unpacked > maxUnpacked:
		return nil, tooLarge("once unpacked", maxUnpacked)
	case len(a.File) > maxParts:
		return nil, api.Errorf(api.CodeTooLarge, "the Office file has over %d parts; split it", maxParts)
	}
	return a, a.reserve(ctx)
}

// reserve makes room for what reading the parts will hold: the window on one of
// them and, in a workbook, the longest cell and all the shared strings.
func (a *archive) reserve(ctx context.Context) error {
	const window, longestCell = 512 << 10, 16 << 20
	var largest, shared int64
	for _, f := range a.File {
		largest = max(largest, int64(f.UncompressedSize64))
	}
	if !a.isBook {
		return memory.Reserve(ctx, 4*min(largest, window))
	}
	links, err := a.links(ctx, a.main)
	if err != nil {
		return err
	}
	if f := a.byName[links.target("sharedStrings")]; f != nil {
		shared = int64(f.UncompressedSize64)
	}
	index := min(2*shared, 8*maxStrings) // 8 bytes for each string, which takes at least 5
	return memory.Reserve(ctx, 4*min(largest, longestCell)+shared+index)
}

// key spells a part's name one way, as Office compares them.
func key(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// open returns a part's content. The archive is in memory, so any failure to
// read it is damage.
func open(f *zip.File) io.Reader {
	if f == nil {
		return partReader{}
	}
	content, _ := f.Open() // needs no closing; a failure shows in Read
	return partReader{content}
}

type partReader struct{ content io.Reader }

func (r partReader) Read(p []byte) (int, error) {
	if r.content == nil {
		return 0, damaged()
	}
	n, err := r.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged()
	}
	return n, err
}

// each calls visit with the attributes of every element of a small part, once its
// start tag ends. The map is reused. A missing part has no elements.
func (a *archive) each(ctx context.Context, name string, visit func(w *walker, attrs map[string]string)) error {
	f := a.byName[name]
	if f == nil {
		return nil
	}
	if f.UncompressedSize64 > maxIndex {
		return tooLarge("in its list of sheets, styles or links", maxIndex)
	}
	if err := memory.Reserve(ctx, 2*int64(f.UncompressedSize64)); err != nil { // for what visit keeps
		return err
	}
	w, attrs, count := a.walk(ctx, name), map[string]string{}, 0
	for token := w.next(); token.Kind != markup.EOF; token = w.next() {
		switch token.Kind {
		case markup.AttrEnd:
			if len(attrs) < maxAttributes {
				attrs[w.attr] = string(w.attrValue)
			}
		case markup.TagEnd:
			if count++; count > maxEntries {
				return api.Errorf(api.CodeTooLarge, "the Office file lists over %d styles, sheets or links; copy its data to a new file", maxEntries)
			}
			visit(w, attrs)
			clear(attrs)
		default:
		}
	}
	if err := w.in.Close(); err != nil || len(w.open) == 0 {
		return err
	}
	return damaged()
}

func (a *archive) walk(ctx context.Context, part string) *walker {
	return newWalker(stream.New(ctx, &stream.Job{}, nil, open(a.byName[part])))
}

// A link is a relationship, from one part to another.
type link struct{ id, role, target string }

type links []link

// links returns the links from a part, or from the file itself if part is "".
// Their targets are keys of byName.
func (a *archive) links(ctx context.Context, part string) (list links, err error) {
	folder, base := path.Split(part)
	err = a.each(ctx, folder+"_rels/"+base+".rels", func(w *walker, attrs map[string]string) {
		if target := attrs["Target"]; w.element() == "Relationship" {
			if !strings.HasPrefix(target, "/") {
				target = path.Join(folder, target)
			}
			list = append(list, link{attrs["Id"], path.Base(attrs["Type"]), key(target)})
		}
	})
	return list, err
}

// target returns the first part that is linked to in a given role.
func (list links) target(role string) string {
	for _, l := range list {
		if l.role == role {
			return l.target
		}
	}
	return ""
}
