// Package table knows what tables have in common, whether in CSV, a workbook or
// a document: where the cells of a text are, which row has the titles, and so which
// column each cell is in. It reads no input and finds no identifiers.
package table

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// maxColumns is the width of an Excel sheet. Columns past it have no name.
const maxColumns = 1 << 14

// maxBanner is how many rows may come before a header that has numbers in it.
const maxBanner = 100

// Columns follows a table, cell by cell, and learns its headers on the way. A
// header may come after any banner, span rows, or start a second table.
type Columns struct {
	names *field.Names
	kinds []ident.Kinds // by column

	// The current row.
	words      []word // while it may yet be a header
	text       []byte // of the words
	left       []byte // the last cell, if it was a word
	leftColumn int
	cells      int
	hasDigit   bool // a cell starts with one
	hasNumber  bool

	rows       int
	width      int // of the last row of words
	afterBlank bool
	onlyTitle  bool // all that is known comes from a line such as "Patients by CPF"

	header *Header  // nil unless it follows personal columns too
	row    [][]byte // for that, so far
}

type word struct{ column, start, end int }

// NewColumns returns the Columns of a table that has no header yet.
func NewColumns(names *field.Names) *Columns { return &Columns{names: names} }

// WithPersonal has c name the columns of names, dates and addresses too. It is for a
// table in a page, whose rows cannot be read ahead and whose columns take no rules.
func (c *Columns) WithPersonal(plan *column.Plan) *Columns {
	if plan != nil {
		c.header = NewHeader(plan.WithoutRules(), nil)
	}
	return c
}

// personal returns the personal kind that a cell is named for.
func (c *Columns) personal(i int, cell []byte) ident.Kinds {
	h := c.header
	if h == nil || !h.plan.Active() && c.rows > maxBanner || i < len(c.row) {
		return 0
	}
	c.row = append(c.row, make([][]byte, i-len(c.row))...)
	c.row = append(c.row, bytes.Clone(cell[:min(len(cell), field.MaxName+1)]))
	if i == 0 {
		h.checkForm(cell)
	} else if left := c.row[i-1]; isLabel(left) || h.isForm && i%2 == 1 {
		return h.plan.Lookup(left).Named(cell)
	}
	if i >= len(h.titles) || bytes.EqualFold(cell, h.titles[i]) {
		return 0
	}
	return h.columns[i].Named(cell)
}

// Cell takes the next cell, trimmed, and returns the kinds that it is named
// for: by a header above it, or by a label on its left.
func (c *Columns) Cell(column int, cell []byte) ident.Kinds {
	if len(cell) == 0 || column < 0 || column >= maxColumns {
		return 0
	}
	c.cells++
	c.hasDigit = c.hasDigit || '0' <= cell[0] && cell[0] <= '9'
	kinds := c.Kinds(column)
	switch {
	case startsNumber(cell):
		c.hasNumber = true
		c.onlyTitle = c.onlyTitle && (kinds == 0 || !field.Plausible(cell))
		if kinds == 0 && len(c.left) > 0 && c.leftColumn == column-1 && len(c.left) <= field.MaxLabel && field.Plausible(cell) {
			// The word was this cell's label, so it heads no column.
			if kinds = c.names.Label(c.left); kinds != 0 && c.collecting() && len(c.words) > 0 {
				c.words = c.words[:len(c.words)-1]
			}
		}
	case isWord(cell):
		c.left, c.leftColumn = append(c.left[:0], cell...), column
		if c.collecting() {
			c.words = append(c.words, word{column, len(c.text), len(c.text) + len(cell)})
			c.text = append(c.text, cell...)
		}
	}
	if c.header != nil {
		kinds |= c.personal(column, cell)
	}
	return kinds
}

// Kinds returns the kinds that a column's header is named for.
func (c *Columns) Kinds(column int) ident.Kinds {
	if column < 0 || column >= len(c.kinds) {
		return 0
	}
	return c.kinds[column]
}

// Titled reports whether some column's header is named for a kind.
func (c *Columns) Titled() bool { return len(c.kinds) > 0 }

// collecting reports whether the row may be a header. The first header may have
// numbers in it, such as dates.
func (c *Columns) collecting() bool {
	return len(c.words) < maxColumns && (!c.hasNumber || len(c.kinds) == 0 && c.rows < maxBanner)
}

// EndRow ends a row, blank or not.
func (c *Columns) EndRow() {
	if c.collecting() {
		c.learn()
	}
	if c.header != nil && len(c.row) > 0 {
		c.header.Row(c.row)
		c.row = c.row[:0]
	}
	c.rows++
	c.afterBlank = c.cells == 0
	c.words, c.text, c.left = c.words[:0], c.text[:0], c.left[:0]
	c.cells, c.hasDigit, c.hasNumber = 0, false, false
}

// learn takes the row for a header. It may be data, as in "Maria;CPF;unknown",
// so it only adds to the names, unless a blank row or a title set it apart.
func (c *Columns) learn() {
	heading := c.cells > 1 && !c.hasNumber
	if heading && c.onlyTitle {
		c.kinds, c.onlyTitle = c.kinds[:0], false
	}
	replace := heading && c.afterBlank
	for _, w := range c.words {
		name := c.text[w.start:w.end]
		kinds := c.names.Role(name).Kinds
		sentence := bytes.Count(name, []byte(" ")) >= 2
		if kinds == 0 || sentence && c.hasDigit && c.cells == c.width { // a remark, in a row of data
			continue
		}
		if replace {
			c.kinds, replace = c.kinds[:0], false
		}
		c.onlyTitle = len(c.kinds) == 0 && c.cells == 1 && sentence
		for len(c.kinds) <= w.column {
			c.kinds = append(c.kinds, 0)
		}
		c.kinds[w.column] |= kinds
	}
	if heading && !c.hasDigit {
		c.width = c.cells
	}
}

// startsNumber reports whether a cell is more likely data than a heading such
// as "2024" or "1. CPF".
func startsNumber(cell []byte) bool {
	if len(cell) < 5 || cell[0] < '0' || cell[0] > '9' {
		return field.IsMasked(cell)
	}
	return field.Digits(cell[:min(len(cell), 8)]) >= 5 || cell[len(cell)-3] == '+'
}

func isWord(cell []byte) bool {
	return len(cell) >= 3 && len(cell) <= field.MaxName && !startsNumber(cell)
}
