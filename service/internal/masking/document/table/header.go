package table

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// A Header follows a table row by row, and gives each cell its column of a plan.
//
// It is stricter than [Columns]. There a row that is taken for a header by mistake
// only widens a search. Here it would take a rule from the column that needs it.
type Header struct {
	plan    *column.Plan
	columns []*column.Column
	titles  [][]byte
	filled  int // of the titles

	single  bool // the table has one column
	plain   int  // the row that is a header by its looks alone, or -1
	row     int  // the number of those that were not blank
	since   int  // the last header
	isTitle bool // the current row is a header
	isGuess bool // but may as well be the first row of a table that has none
	isApart bool // the row above was blank, or one cell

	isForm bool             // its titles are each to the left of a value, and head no columns
	labels []*column.Column // of the current row's cells, by the cell to their left
}

// NewHeader starts on a table, given its first rows if they can be had.
func NewHeader(plan *column.Plan, first [][][]byte) *Header {
	first = slices.DeleteFunc(slices.Clone(first), func(row [][]byte) bool { return filled(row) == 0 })
	h := &Header{plan: plan, plain: plainHeader(first)}
	h.single = len(first) > 0 && !slices.ContainsFunc(first, func(row [][]byte) bool { return filled(row) > 1 })
	return h
}

func filled(row [][]byte) (n int) {
	for _, cell := range row {
		n += min(1, len(cell))
	}
	return n
}

func startsWithDigit(cell []byte) bool { return len(cell) > 0 && '0' <= cell[0] && cell[0] <= '9' }

// plainHeader returns the first full row, if it has only words and numbers are below it.
func plainHeader(rows [][][]byte) int {
	width := 0
	for _, row := range rows {
		width = max(width, filled(row))
	}
	i := slices.IndexFunc(rows, func(row [][]byte) bool { return filled(row) == width })
	if i < 0 || i == len(rows)-1 || slices.ContainsFunc(rows[i], startsWithDigit) || !slices.ContainsFunc(rows[i+1], startsWithDigit) {
		return -1
	}
	return i
}

// evidence counts the cells of a row that bear on whether it is a header.
type evidence struct {
	filled  int
	given   int // a rule names it
	known   int // that, or it is the title of an identifier or of something personal
	weak    int // it may be such a title, or data: "Mãe"
	again   int // a rule names it, or the last header had it
	numbers int
	isData  bool
}

func (h *Header) weigh(row [][]byte) (e evidence) {
	e.filled = filled(row)
	for _, cell := range row {
		if startsWithDigit(cell) {
			e.numbers++
		}
		e.isData = e.isData || field.Plausible(cell)
	}
	if e.isData = e.isData || e.numbers > 0 && h.filled > 0 && e.filled <= h.filled && !h.isApart; e.isData {
		return e
	}
	for _, cell := range row {
		if len(cell) == 0 || isLabel(cell) && !h.plan.Lookup(cell).Given() {
			continue
		}
		switch c := h.plan.Lookup(cell); {
		case c.Given():
			e.given, e.known, e.again = e.given+1, e.known+1, e.again+1
			continue
		case c.Weak && c.Kind == ident.Name:
			e.weak++
		case c.Kind|c.Role.Kinds != 0:
			e.known++
		}
		if slices.ContainsFunc(h.titles[:min(len(h.titles), 256)], func(title []byte) bool { return bytes.EqualFold(title, cell) }) {
			e.again++
		}
	}
	return e
}

// isLabel reports whether a cell is about the one to its right, as in a form.
func isLabel(cell []byte) bool { return bytes.HasSuffix(cell, []byte(":")) }

// isHeader asks for more once the table has a header.
func (h *Header) isHeader(e evidence) bool {
	switch {
	case e.isData, e.filled == 0, e.filled == 1 && !h.single && e.given == 0, e.numbers > 0 && e.given == 0 && e.known < 2:
		return false
	case h.filled == 0:
		return e.known+e.weak > 0 || h.row == h.plain
	case e.filled > h.filled: // the last one was a banner, or a row of groups
		return e.known > 0 || h.row == h.plain
	case e.again >= min(2, h.filled) && e.again*2 >= e.filled && e.numbers == 0:
		return true
	}
	return (h.isApart || h.since == 1) && e.filled > 1 && e.numbers == 0 && (e.known >= 2 || h.isApart && e.given > 0)
}

// Row takes the next row, blank or not, as trimmed cells.
func (h *Header) Row(row [][]byte) {
	e := h.weigh(row)
	h.labels, h.isTitle = h.labels[:0], false
	if len(row) > 0 && e.again < 2 {
		h.checkForm(row[0])
	}
	if e.filled == 0 {
		h.isForm = false
	}
	h.since++
	if (!h.isForm || e.known >= 3) && h.isHeader(e) {
		h.set(row, e.known > 0)
		h.isTitle, h.isGuess = e.known > 0 || h.row == h.plain, e.given == 0 && e.known < 2
	} else if h.plan.Wanted() != 0 {
		h.label(row)
	}
	h.row, h.isApart = h.row+min(1, e.filled), e.filled <= 1 && !h.single
}

// Titles takes a row that is known to be the header.
func (h *Header) Titles(row [][]byte) {
	h.since++
	h.set(row, true)
	h.isTitle, h.isGuess = true, false
}

func (h *Header) set(row [][]byte, sure bool) {
	above := h.titles
	h.columns, h.titles, h.isForm = nil, nil, false
	var left *column.Column
	for i, title := range row[:min(len(row), maxColumns)] {
		if len(title) == 0 && h.since == 1 && i < len(above) { // a cell that spans two rows
			title = above[i]
		}
		left = h.plan.At(i, title, left, sure)
		h.columns, h.titles = append(h.columns, left), append(h.titles, slices.Clone(title))
	}
	h.filled, h.since = filled(h.titles), 0
}

// checkForm takes the first cell of a row. Another title right below "Nome" shows that
// "Nome" was a label, and its row no header.
func (h *Header) checkForm(first []byte) {
	const widestForm = 4
	if h.since > 0 || !h.Found() || h.filled > widestForm || h.plan.Any() || len(h.titles[0]) == 0 || bytes.EqualFold(first, h.titles[0]) {
		return
	}
	if c := h.plan.Lookup(first); c.Known && !c.Weak && !bytes.EqualFold(first, []byte("nascimento")) || c.Role.Kinds != 0 && field.Digits(first) == 0 {
		h.columns, h.titles, h.filled, h.isForm = nil, nil, 0, true
	}
}

func (h *Header) label(row [][]byte) {
	for i, cell := range row {
		if isLabel(cell) || h.isForm && i%2 == 0 {
			h.labels = append(h.labels, make([]*column.Column, i+1-len(h.labels))...)
			h.labels = append(h.labels, h.plan.Lookup(cell))
		}
	}
}

// Width returns the number of cells in the header.
func (h *Header) Width() int { return len(h.titles) }

// Found reports whether the table has had a header.
func (h *Header) Found() bool { return h.filled > 0 }

// mayHideValue reports whether a cell of the header may be a value that a rule is to
// remove. It then gets the rule: better a title lost than a name kept.
func (h *Header) mayHideValue(i int) bool {
	if !h.isGuess || i >= len(h.titles) || !h.columns[i].Rule().Removes() {
		return false
	}
	title := h.plan.Lookup(h.titles[i])
	return !title.Known && title.Role.Kinds == 0
}

// Column returns the column of a cell in the current row. It is nil for a title.
// Cells above the header, or past its end, are in columns without a title.
func (h *Header) Column(i int) *column.Column {
	if i < 0 || h.isTitle && !h.mayHideValue(i) {
		return nil
	}
	i = min(i, maxColumns)
	for len(h.columns) <= i {
		h.columns = append(h.columns, h.plan.At(len(h.columns), nil, nil, false))
	}
	switch c := h.columns[i]; {
	case c.Rule() == column.Keep && !c.Given() && !h.Found() && h.row <= h.plain: // a banner is no column
		return nil
	case c.Rule() == column.Search && i < len(h.labels) && h.labels[i] != nil && h.labels[i].Rule() == column.Search:
		return h.labels[i]
	case h.since == 0 && c.Rule() == column.Search: // most likely a title after all
		return nil
	default:
		return c
	}
}

// FirstColumn returns the column that a table's first row starts at. That is 1
// where a header leaves out the column of row names, as R writes it, so that its
// numbers are all one cell to the right of their names.
func FirstColumn(head []byte, separator byte, atEOF bool) int {
	rows, _ := split(head, separator, atEOF)
	if !isOneWider(rows) {
		return 0
	}
	var names field.Names
	votes := 0
	for column, cell := range rows[0] {
		if names.Role(cell).Kinds == 0 {
			continue
		}
		for _, row := range rows[1:] {
			if isNumber(row[column+1]) {
				votes++
			}
			if isNumber(row[column]) {
				votes--
			}
		}
	}
	return min(max(votes, 0), 1)
}

// HasRowNames reports whether every row has one cell more than the first, as R writes
// them: each starts with its number.
func HasRowNames(rows [][][]byte) bool {
	return isOneWider(rows) && !slices.ContainsFunc(rows[1:], func(row [][]byte) bool { return !startsWithDigit(row[0]) }) &&
		slices.ContainsFunc(rows[1:], func(row [][]byte) bool { return len(row[len(row)-1]) > 0 })
}

func isOneWider(rows [][][]byte) bool {
	return len(rows) > 1 && !slices.ContainsFunc(rows[1:], func(row [][]byte) bool { return len(row) != len(rows[0])+1 })
}
