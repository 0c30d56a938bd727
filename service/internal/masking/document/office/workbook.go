package office

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// A Workbook is an XLSX file, open for reading.
type Workbook struct {
	Sheets   []Sheet
	Date1904 bool // its dates count from 1904, not 1900

	archive *archive
	formats []string // each cell style's number format, if it is one of its own
	isDate  []bool   // whether that shows a number as a date

	stringsPart string
	text        []byte   // of all the shared strings
	ends        []uint32 // of each in text
	repeated    int      // see spend
}

// A Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// A Row is the cells of one row that are not empty.
type Row struct {
	Number int // from 1
	Cells  []Cell
}

// A Cell is one of those. A number is as it is stored, with any leading zeros that
// its format shows.
type Cell struct {
	Column int // from 0
	Text   string
}

// ReadWorkbook reads an XLSX file.
func ReadWorkbook(ctx context.Context, src io.Reader) (*Workbook, error) {
	file, err := zipfile.Read(ctx, src)
	if err != nil {
		return nil, err
	}
	a, err := openArchive(ctx, file)
	if err != nil {
		return nil, err
	}
	if !a.isBook {
		return nil, api.Errorf(api.CodeUnreadable, "the file is a Word document, not a workbook; save its table as XLSX or CSV")
	}
	return openWorkbook(ctx, a)
}

func openWorkbook(ctx context.Context, a *archive) (*Workbook, error) {
	links, err := a.links(ctx, a.main)
	if err != nil {
		return nil, err
	}
	targets := map[string]string{}
	for _, l := range links {
		targets[l.id] = l.target
	}
	b := &Workbook{archive: a, stringsPart: links.target("sharedStrings")}
	err = a.each(ctx, a.main, func(w *walker, attrs map[string]string) {
		state := attrs["state"]
		switch {
		case w.element() == "workbookPr" && w.above(1) == "workbook":
			b.Date1904 = attrs["date1904"] == "1" || attrs["date1904"] == "true"
		case w.element() == "sheet" && w.above(1) == "sheets":
			b.Sheets = append(b.Sheets, Sheet{attrs["name"], state != "" && state != "visible", targets[attrs["id"]]})
		}
	})
	if err != nil {
		return nil, err
	}
	if len(b.Sheets) > zipfile.MaxMembers {
		return nil, zipfile.Damaged() // each sheet is a part
	}
	if err := b.readFormats(ctx, links.target("styles")); err != nil {
		return nil, err
	}
	return b, b.readStrings(ctx)
}

// readFormats relies on the schema, by which the formats come before the styles.
func (b *Workbook) readFormats(ctx context.Context, part string) error {
	codes, unquote := map[string]string{}, strings.NewReplacer(`\`, "", `"`, "")
	return b.archive.each(ctx, part, func(w *walker, attrs map[string]string) {
		id := attrs["numFmtId"]
		switch w.above(1) {
		case "numFmts":
			codes[id], _, _ = strings.Cut(unquote.Replace(attrs["formatCode"]), ";")
		case "cellXfs":
			b.formats, b.isDate = append(b.formats, codes[id]), append(b.isDate, showsDate(id, codes[id]))
		}
	})
}

var (
	dateIDs  = []string{"14", "15", "16", "17", "22"}
	dateCode = lazy.Regexp(`(?i)^(?:\[[^]]*\])*[dmy][-dmy/., ]*(?:d|y|mmm)`)
)

// showsDate takes a number format: one of Excel's own, or one with a code.
func showsDate(id, code string) bool {
	return slices.Contains(dateIDs, id) || code != "" && dateCode().MatchString(code)
}

func (b *Workbook) readStrings(ctx context.Context) error {
	part := b.archive.byName[b.stringsPart]
	if part == nil {
		return nil
	}
	// Growing by steps would take several times the text. Pages that stay unused
	// cost nothing.
	b.text = make([]byte, 0, part.UncompressedSize64)
	w := b.archive.walk(ctx, b.stringsPart)
	for token := w.next(); token.Kind != markup.EOF; token = w.next() {
		switch {
		case token.Kind == markup.Text && w.inString():
			b.text = append(b.text, token.Text...)
		case token.Kind == markup.Close && w.element() == "si":
			if b.ends = append(b.ends, uint32(len(b.text))); len(b.ends) > maxStrings {
				return api.Errorf(api.CodeTooLarge, "the workbook has over %d different strings; split it, or export it as CSV", maxStrings)
			}
		}
	}
	return w.in.Close()
}

// shared returns one of the shared strings.
func (b *Workbook) shared(i int) []byte {
	if i == 0 {
		return b.text[:b.ends[0]]
	}
	return b.text[b.ends[i-1]:b.ends[i]]
}

// A cell takes a few bytes to show a shared string of any length, so the limits on
// a file's size do not bound the work. Each may repeat freeText bytes, and all of
// them together maxRepeated more.
const (
	maxStrings  = 16_000_000
	freeText    = 512
	maxRepeated = 16 << 20
)

// spend accounts for reading a shared string once more.
func (b *Workbook) spend(text []byte) error {
	if b.repeated += max(0, len(text)-freeText); b.repeated > maxRepeated {
		return zipfile.TooLarge("in long texts that its cells repeat", maxRepeated)
	}
	return nil
}

// Rows returns the rows that a sheet stores, in order. Blank ones may be missing.
func (b *Workbook) Rows(ctx context.Context, sheet Sheet) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		w, c := b.archive.walk(ctx, sheet.part), cell{book: b}
		shown := map[int]bool{} // the long shared strings
		var cells []Cell
		for token := w.next(); token.Kind != markup.EOF; token = w.next() {
			c.follow(w, token)
			switch {
			case token.Kind == markup.Open && isCell(w):
				w.in.Hold(token.Start) // which refuses a cell that is too large
			case token.Kind == markup.Text && c.inside && w.inString():
				c.value = append(c.value, token.Text...)
			case token.Kind != markup.Close:
			case isCell(w):
				w.in.Release()
				text := c.text()
				if i, ok := c.sharedIndex(); ok && len(text) > freeText {
					if shown[i] {
						w.in.Fail(b.spend(text))
					}
					shown[i] = true
				}
				if len(text) > 0 && c.column < maxColumns && len(cells) < maxColumns && w.in.Err() == nil {
					cells = append(cells, Cell{c.column, string(text)})
				}
			case isRow(w) && w.in.Err() == nil:
				if !yield(Row{c.row, cells}, nil) {
					return
				}
				cells = nil
			}
		}
		if err := w.in.Close(); err != nil {
			yield(Row{}, err)
		}
	}
}
