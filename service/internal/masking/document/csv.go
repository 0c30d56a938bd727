package document

import (
	"bytes"

	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// maxQuoted is how far a closing quote is looked for. Past it the opening one
// is taken for a stray; the text is still searched.
const maxQuoted = 1 << 20

// shortCell is how much of a cell is skimmed. A longer one is quicker to search.
const shortCell = 64

// readCSV searches each cell alone, so that neighbours never read as one number.
// No placeholder holds a separator, so no cell needs quoting anew. The first row
// may start at the second column.
func readCSV(in *stream.Stream, separator byte, head []byte, whole bool) {
	index := table.FirstColumn(head, separator, whole)
	titles := newCSVTitles(in, separator, table.Rows(head, separator, whole))
	defer titles.end()
	stops := "\r\n" + string(separator)
	skimmer, endsCell := in.Job().Searcher.NewSkimmer(stops), stream.NewByteSet(stops)
	columns := table.NewColumns(&in.Job().Names)
	value := in.NewValue()
	row := rowCheck{start: in.Offset()}

	for startsRow := true; ; {
		if startsRow && titles.active {
			titles.lookAhead()
		}
		rest := in.Peek(2)
		if len(rest) == 0 {
			return
		}
		startsRow = false
		var under *column.Column
		if titles.active {
			under = titles.Column(index)
		}
		quoted := 0
		if rest[0] == '"' || rest[0] == ' ' && separator != ' ' && len(rest) > 1 && rest[1] == '"' {
			quoted = quotedLength(in, separator)
			rest = in.Peek(0)
		}
		n, empty := skimmer.Skim(rest[:min(len(rest), shortCell)])
		if n < quoted || n == shortCell {
			n, empty = max(n, quoted), false
			n += endsCell.Span(rest[n:])
		}
		if n+1 >= len(rest) && !in.AtEOF() { // the cell or its line end may go on
			if n < maxQuoted || under.Rule() != column.Search {
				in.Peek(2*len(rest) + 1)
				continue
			}
			readLongCell(value, n, endsCell)
			rest, n = in.Peek(2), 0
		}

		cell, skipped := table.Trim(rest[:n])
		value.Named = columns.Cell(index, cell)
		start := in.Offset() + int64(skipped)
		switch {
		case under != nil && titles.take(under, value, rest[:n], cell):
		case empty && value.Named == 0:
		case quoted > 0 && bytes.Contains(cell, doubledQuote):
			searchQuoted(value, cell, start)
		default:
			value.Search(cell, start)
		}
		row.fits = row.fits || columns.Kinds(index) != 0 && (len(cell) == 0 || field.Plausible(cell))
		if row.continued {
			row.start, row.continued = in.Offset()+int64(n), false
		}

		if n < len(rest) && rest[n] == separator {
			index++
			in.Skip(n + 1)
			continue
		}
		if bytes.HasPrefix(rest[n:], []byte("\r\n")) {
			n++
		}
		row.end(in, cell, min(n+1, len(rest)), index > 0)
		columns.EndRow()
		index, startsRow = 0, true
	}
}

// A rowCheck spares the crosscheck the rows that fit their header, and so are no
// prose that only looks like a table.
type rowCheck struct {
	start     int64
	fits      bool // it has a number, or nothing, under an identifier's title
	continued bool // the row above ended in what may be half a number
}

// end passes over a row's last cell and line end, which have the given size.
func (r *rowCheck) end(in *stream.Stream, cell []byte, size int, hasColumns bool) {
	digits := field.Digits(cell[max(0, len(cell)-2):])
	wraps := digits > 0 && field.Digits(cell) < len(cell) // as where a writer did not quote a line break
	end := in.Offset()
	in.Skip(size)
	if !wraps {
		end = in.Offset()
	}
	if r.fits && hasColumns && r.start < end {
		in.Exempt(r.start, end)
	}
	*r = rowCheck{start: in.Offset(), continued: wraps}
}

var doubledQuote = []byte(`""`)

// searchQuoted searches a cell whose quotes are doubled, as those of JSON in it are.
func searchQuoted(value *stream.Value, cell []byte, start int64) {
	for more := true; more; {
		var text []byte
		text, cell, more = bytes.Cut(cell, doubledQuote)
		value.Add(text, start, start+int64(len(text)))
		start += int64(len(text))
		if more {
			value.Add(doubledQuote[:1], start, start+2)
			start += 2
		}
	}
	value.End()
}

// quotedLength returns the length of the quoted part of the next cell.
func quotedLength(in *stream.Stream, separator byte) int {
	rest := in.Peek(0)
	lead := 0
	if rest[0] == ' ' {
		lead = 1
	}
	for {
		n := table.Quoted(rest[lead:], separator, true, in.AtEOF() || len(rest) >= maxQuoted)
		if n >= 0 {
			return lead + n
		}
		if rest = in.Peek(2 * len(rest)); len(rest) == 0 { // the stream failed
			return 0
		}
	}
}

// readLongCell streams a cell that is too long to hold, starting with its first
// n bytes.
func readLongCell(value *stream.Value, n int, endsCell *stream.ByteSet) {
	value.Named = 0
	value.Take(n)
	value.TakeUntil(endsCell)
	value.End()
}
