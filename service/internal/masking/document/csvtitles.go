package document

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// csvTitles applies the job's plan to a CSV file. It reads each row ahead of the
// search, since only a whole row shows whether it is a header.
type csvTitles struct {
	*table.Header
	active    bool
	in        *stream.Stream
	separator byte
	row       [][]byte
	untitled  int // the columns that the first row leaves out
	rows      int
	lacking   int  // the cells that the row above was short of
	mayGoOn   bool // the row above ended in a value that a rule removes
}

// newCSVTitles takes the file's first rows. If the plan asks for nothing, they are
// all that it reads, to say which personal columns are left.
func newCSVTitles(in *stream.Stream, separator byte, first [][][]byte) *csvTitles {
	plan := in.Job().Plan
	t := &csvTitles{active: plan.Active(), in: in, separator: separator}
	if table.HasRowNames(first) {
		first[0], t.untitled = append([][]byte{nil}, first[0]...), 1
	}
	t.Header = table.NewHeader(plan, first)
	plan.Start()
	if t.active {
		return t
	}
	const enough = 5 // rows below the header
	below := 0
	for _, row := range first {
		t.Row(row)
		if t.Found() {
			for i, cell := range row {
				t.Column(i).Named(cell)
			}
			if below++; below > enough {
				break
			}
		}
	}
	return t
}

// lookAhead shows the header the next row.
func (t *csvTitles) lookAhead() {
	for size, whole := 1, false; !whole; {
		rest := t.in.Peek(size)
		t.row = append(t.row[:0], make([][]byte, t.untitled)...)
		t.row, whole = table.AppendRow(t.row, rest, t.separator, t.in.AtEOF() || len(rest) >= maxQuoted)
		size = 2*len(rest) + 1
	}
	t.untitled, t.rows = 0, t.rows+1
	if bytes.HasPrefix(t.row[0], []byte("sep=")) && len(t.row) <= 2 && !t.Found() {
		t.Titles(nil) // no data, and no title either
		return
	}
	t.Row(t.row)
	if t.Found() {
		t.in.TrustTitles()
		t.checkWidth()
	}
}

// checkWidth refuses a row in which a separator or a line break was not quoted. Its
// values are under the wrong titles, and would get the wrong rules.
func (t *csvTitles) checkWidth() {
	width := t.Width()
	isWide := slices.ContainsFunc(t.row[min(width, len(t.row)):], func(cell []byte) bool { return len(cell) > 0 })
	goesOn := len(t.row) < width && (t.lacking > 0 && len(t.row) == t.lacking+1 || t.mayGoOn && t.keepsAValue())
	t.lacking = width - len(t.row)
	if len(t.row) == 1 && len(t.row[0]) == 0 {
		t.lacking = 0
	}
	t.mayGoOn = len(t.row) == width && len(t.row[width-1]) > 0 && t.Column(width-1).Rule().Removes()
	if (isWide || goesOn) && t.in.Job().Plan.Removes() {
		t.in.Fail(api.Errorf(api.CodeUnreadable,
			"row %d does not line up with its titles, so the rules could miss a value; give it one cell for each title, and quote those that hold a separator or a line break", t.rows))
	}
}

func (t *csvTitles) keepsAValue() bool {
	const dosEnd = "\x1a" // of a file
	for i, cell := range t.row {
		if len(cell) > 0 && string(cell) != dosEnd && !t.Column(i).Rule().Removes() {
			return true
		}
	}
	return false
}

// take is given the next cell, as it stands and trimmed. It applies the column's rule
// or, if the cell is to be searched, names the value and returns false.
func (t *csvTitles) take(c *column.Column, value *stream.Value, raw, cell []byte) bool {
	if len(cell) == 0 || !c.SkipsSearch() {
		value.Named |= c.Named(cell)
		return false
	}
	if bytes.HasPrefix(bytes.TrimLeft(raw, " "), []byte(`"`)) { // Trim takes any number of quotes
		cell = bytes.ReplaceAll(bytes.TrimSuffix(bytes.TrimSpace(raw)[1:], []byte(`"`)), doubledQuote, []byte(`"`))
	}
	start, end := t.in.Offset(), t.in.Offset()+int64(len(raw))
	if text, changed := t.in.Apply(c, cell, "", start, end); changed {
		t.in.Edit(start, end, text)
	}
	return true
}

func (t *csvTitles) end() {
	if !t.Found() {
		t.in.Job().Plan.NoteUntitled()
	}
}
