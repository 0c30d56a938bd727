// Package office reads and masks XLSX and DOCX files. It edits their XML in
// place and models none of it, so whatever it does not know is kept as it was.
// It unpacks nothing to disk, and follows no link out of the file.
package office

import (
	"archive/zip"
	"context"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
	"example.com/sigilo.git/service/internal/platform/memory"
)

const (
	maxIndex      = 64 << 20 // of a part that lists sheets, styles or relationships
	maxEntries    = 1 << 20  // the elements of such a part; Excel allows 65,490 styles
	maxAttributes = 64
)

// An archive is an Office file's parts.
type archive struct {
	*zip.Reader
	byName map[string]*zip.File // see key
	main   string               // the part that is the workbook or the document
	isBook bool
}

// Is reports whether a zip file is one document, and not an archive of files.
func Is(file *zipfile.File) bool {
	return slices.ContainsFunc(file.File, func(f *zip.File) bool { return key(f.Name) == "_rels/.rels" || f.Name == "mimetype" })
}

func openArchive(ctx context.Context, file *zipfile.File) (*archive, error) {
	a := &archive{Reader: file.Reader, byName: map[string]*zip.File{}}
	for _, f := range a.File {
		a.byName[key(f.Name)] = f
	}
	links, err := a.links(ctx, "")
	if err != nil {
		return nil, err
	}
	a.main = links.target("officeDocument")
	a.isBook = strings.HasPrefix(a.main, "xl/")
	if a.byName[a.main] == nil || path.Ext(a.main) != ".xml" || !a.isBook && !strings.HasPrefix(a.main, "word/") {
		return nil, api.Errorf(api.CodeUnreadable, "cannot read %s", a.describeOther())
	}
	return a, a.reserve(ctx)
}

// describeOther says what a zip file that is not XLSX or DOCX is, and how to convert it.
func (a *archive) describeOther() string {
	mimetype, _ := io.ReadAll(io.LimitReader(zipfile.Open(a.byName["mimetype"]), 100))
	switch text := string(mimetype); {
	case strings.HasPrefix(a.main, "ppt/"), strings.Contains(text, "opendocument.presentation"):
		return "a presentation; export it as PDF"
	case a.isBook && path.Ext(a.main) == ".bin":
		return "an XLSB workbook; save it as XLSX"
	case strings.Contains(text, "opendocument.spreadsheet"):
		return "an OpenDocument spreadsheet; save it as XLSX"
	case strings.Contains(text, "opendocument.text"):
		return "an OpenDocument text; save it as DOCX"
	case a.main == "" && text == "":
		return "a zip archive that is not XLSX or DOCX; unpack it"
	}
	return "a packaged document that is not XLSX or DOCX; save it as one of those, or as PDF"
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

// each calls visit with the attributes of every element of a small part, once its
// start tag ends. The map is reused. A missing part has no elements.
func (a *archive) each(ctx context.Context, name string, visit func(w *walker, attrs map[string]string)) error {
	f := a.byName[name]
	if f == nil {
		return nil
	}
	if f.UncompressedSize64 > maxIndex {
		return zipfile.TooLarge("in its list of sheets, styles or links", maxIndex)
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
	return zipfile.Damaged()
}

func (a *archive) walk(ctx context.Context, part string) *walker {
	return newWalker(stream.New(ctx, &stream.Job{}, nil, zipfile.Open(a.byName[part])))
}

// A link is a relationship, from one part to another.
type link struct{ id, role, target string }

type links []link

// links returns the links from a part, or from the file itself if part is "".
// Their targets are keys of byName.
func (a *archive) links(ctx context.Context, part string) (list links, err error) {
	folder := path.Dir(part)
	err = a.each(ctx, linksPart(part), func(w *walker, attrs map[string]string) {
		if w.element() == "Relationship" {
			target := attrs["Target"]
			if !strings.HasPrefix(target, "/") {
				target = path.Join(folder, target)
			}
			list = append(list, link{attrs["Id"], path.Base(attrs["Type"]), key(target)})
		}
	})
	return list, err
}

// linksPart returns the part that holds the links from a part.
func linksPart(part string) string {
	folder, base := path.Split(part)
	return folder + "_rels/" + base + ".rels"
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
