package table

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// separators is in order of preference: commas also occur in prose and numbers.
const separators = "\t;|,"

// A Likeness says how much a text looks like a table.
type Likeness int

// The likenesses.
const (
	None    Likeness = iota
	Regular          // its rows are equally wide
	Headed           // it has a number under an identifier's title
)

// Separator returns the likeliest separator of the text that begins with head,
// and how much the text looks like a table. It passes over banner lines,
// and obeys a first line such as "sep=;". A single column gets a semicolon.
func Separator(head []byte, atEOF bool) (separator byte, likeness Likeness) {
	if hint, found := bytes.CutPrefix(bytes.TrimPrefix(head, []byte(`"`)), []byte("sep=")); found &&
		len(hint) > 1 && bytes.ContainsAny(hint[1:2], "\"\r\n") && hint[0] > '\b' && bytes.ContainsAny(hint[:1], separators+"^~#!@$ ") {
		return hint[0], Headed
	}
	var names field.Names
	best := fit{}
	separator = ';'
	for _, candidate := range []byte(separators) {
		if bytes.IndexByte(head, candidate) < 0 {
			continue
		}
		if f := measure(head, candidate, atEOF, &names); f.beats(best) {
			best, separator = f, candidate
		}
	}
	if !best.headed {
		if rows, _ := split(head, ';', atEOF); isColumn(rows, &names) {
			return ';', Headed
		}
	}
	switch {
	case best.headed:
		return separator, Headed
	case best.regular:
		return separator, Regular
	}
	return separator, None
}

// A fit says how well a separator explains a text.
type fit struct {
	headed  bool // a cell is named for an identifier, with a number below it
	regular bool // the rows are equally wide, and not sentences
	rows    int  // how many have the commonest width
}

func (f fit) beats(other fit) bool {
	switch {
	case f.headed != other.headed:
		return f.headed
	case f.regular != other.regular:
		return f.regular
	}
	return f.rows > other.rows
}

func measure(head []byte, separator byte, atEOF bool, names *field.Names) fit {
	rows, spaced := split(head, separator, atEOF)
	var f fit
	widths, width := map[int]int{}, 0
	for _, row := range rows {
		if len(row) > 1 {
			if widths[len(row)]++; widths[len(row)] >= f.rows {
				width, f.rows = len(row), widths[len(row)]
			}
		}
	}
	if f.rows == 0 {
		return f
	}
	first := slices.IndexFunc(rows, func(row [][]byte) bool { return len(row) == width })
	even := f.rows >= 2 && f.rows*10 >= (len(rows)-first)*7
	f.regular = even && (spaced < 0.5 || separator == '\t')
	lastNumber := map[int]int{} // the row, by column
	for i, row := range rows {
		for column, cell := range row {
			if len(row) > 1 && isNumber(cell) {
				lastNumber[column] = i
			}
		}
	}
	for i, row := range rows {
		// The column may be empty, or the rows so long, that the head shows no number.
		unseen := even && i == first && len(rows) > 3 || !atEOF && i == 0 && len(rows) <= 3
		for column, cell := range row {
			if len(row) > 1 && isWord(cell) && (unseen || lastNumber[column] > i) && names.Role(cell).Kinds != 0 {
				f.headed = true
				return f
			}
		}
	}
	return f
}

// isColumn reports whether rows are one named column of numbers.
func isColumn(rows [][][]byte, names *field.Names) bool {
	if !slices.ContainsFunc(rows, func(row [][]byte) bool { return len(row) == 1 && isNumber(row[0]) }) {
		return false
	}
	for i, row := range rows {
		if len(row) > 1 || !isWord(row[0]) || names.Role(row[0]).Kinds == 0 {
			continue
		}
		numbers := 0
		for _, below := range rows[i+1:] {
			if len(below) == 1 && isNumber(below[0]) {
				numbers++
			}
		}
		if numbers > 0 && numbers*2 >= len(rows)-i-1 {
			return true
		}
	}
	return false
}

// isNumber reports whether a cell is a long number, however it is punctuated.
func isNumber(cell []byte) bool {
	return field.IsMasked(cell) || startsNumber(cell) && len(bytes.Trim(cell, "0123456789.,-/+Ee \u00a0")) == 0
}

// SeparatorByTitles returns the separator under which a text is a table with a
// title that the plan acts on. It knows tables that have no identifier to show.
func SeparatorByTitles(plan *column.Plan, head []byte, atEOF bool) (separator byte, ok bool) {
	best := 0
	for _, candidate := range []byte(separators) {
		rows, spaced := split(head, candidate, atEOF)
		h := NewHeader(plan, rows)
		for i, row := range rows[:min(len(rows), maxBanner)] {
			e, below := h.weigh(row), rows[i+1:]
			if !h.isHeader(e) || e.known == 0 || e.known <= best || spaced >= 0.5 && e.given == 0 && e.known < 2 {
				continue
			}
			even := 0
			for _, other := range below {
				if (len(other) == len(row) || len(other) == len(row)+1 && len(row) > 1) && (len(row) > 1 || e.given > 0 || len(other[0]) <= field.MaxName && !bytes.Contains(other[0], []byte(":"))) {
					even++
				}
			}
			if even*10 >= len(below)*7 && (len(row) > 1 && (even > 0 || e.given > 0) || i == 0 && h.single && !bytes.ContainsAny(row[0], separators)) {
				best, separator = e.known, candidate
			}
		}
	}
	return separator, best > 0
}
