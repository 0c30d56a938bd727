package office

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"example.com/sigilo.git/service/internal/ident/calendar"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/markup"
)

// maxColumns is the width of a sheet.
const maxColumns = 1 << 14

// A cell follows the tokens of a sheet, and holds the cell that they are at.
type cell struct {
	book        *Workbook
	inside      bool
	row, column int // from 1, and from 0
	style       int
	kind        string // the attribute t: "s" for a shared string, none or "n" for a number
	value       []byte

	// Where to edit: kindStart is kindEnd if the attribute is missing.
	kindStart, kindEnd   int64
	valueStart, valueEnd int64
}

func isRow(w *walker) bool { return w.element() == "row" && w.above(1) == "sheetData" }
func isCell(w *walker) bool {
	return (w.element() == "c" || w.element() == "cell") && w.above(1) == "row"
}

func (c *cell) follow(w *walker, token markup.Token) {
	switch token.Kind {
	case markup.Open:
		if isRow(w) { // a row or cell without a reference is the next one
			c.row, c.column = c.row+1, -1
		} else if isCell(w) {
			*c = cell{
				book: c.book, inside: true, row: c.row, column: c.column + 1,
				value: c.value[:0], kindStart: token.End, kindEnd: token.End,
			}
		}
	case markup.AttrEnd:
		c.attribute(w, token)
	case markup.Text:
		if c.inside && w.element() == "v" {
			if len(c.value) == 0 {
				c.valueStart = token.Start
			}
			c.value, c.valueEnd = append(c.value, token.Text...), token.End
		}
	case markup.Close:
		c.inside = c.inside && !isCell(w)
	default:
	}
}

func (c *cell) attribute(w *walker, token markup.Token) {
	switch {
	case w.attr == "r" && isRow(w):
		if row, err := strconv.Atoi(string(w.attrValue)); err == nil {
			c.row = row
		}
	case !isCell(w) || len(w.attrValue) == 0:
	case w.attr == "r":
		c.column = columnOf(w.attrValue)
	case w.attr == "s":
		c.style, _ = strconv.Atoi(string(w.attrValue))
	case w.attr == "t":
		c.kind, c.kindStart, c.kindEnd = string(w.attrValue), w.attrStart, token.End
	}
}

// columnOf returns the column, from 0, that a reference such as B3 or B3:B9 starts in.
func columnOf(reference []byte) int {
	reference, _, _ = bytes.Cut(reference, []byte(":"))
	column := 0
	for _, letter := range bytes.TrimRight(reference, "0123456789") {
		column = min(column*26+int(letter&0x1F), maxColumns+1)
	}
	return max(0, column-1)
}

// reference returns the cell's name, such as B3.
func (c *cell) reference() string {
	letters := ""
	for n := c.column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(c.row)
}

// sharedIndex returns which shared string the cell holds, if any.
func (c *cell) sharedIndex() (int, bool) {
	if c.kind != "s" {
		return 0, false
	}
	i, err := strconv.Atoi(string(bytes.TrimSpace(c.value)))
	return i, err == nil && i >= 0 && i < len(c.book.ends)
}

func (c *cell) format() string {
	if c.style < 0 || c.style >= len(c.book.formats) {
		return ""
	}
	return c.book.formats[c.style]
}

func (c *cell) isNumber() bool { return c.kind == "" || c.kind == "n" }

// date returns the date that the cell shows its number as, if it does.
func (c *cell) date() (iso []byte, ok bool) {
	const lastDay = 2958465 // of the year 9999
	if !c.isNumber() || c.style < 0 || c.style >= len(c.book.isDate) || !c.book.isDate[c.style] {
		return nil, false
	}
	days, err := strconv.ParseFloat(string(c.value), 64)
	if err != nil || days < 1 || days > lastDay {
		return nil, false
	}
	return []byte(calendar.Calendar{From1904: c.book.Date1904}.Serial(int(days)).ISO), true
}

// text returns what the cell holds.
func (c *cell) text() []byte {
	if i, ok := c.sharedIndex(); ok {
		return c.book.shared(i)
	}
	if !c.isNumber() {
		return c.value
	}
	number, format := spellOut(c.value), c.format()
	// A format such as 000.000.000-00 puts back the zeros that a number cannot keep.
	if zeros := strings.Count(format, "0"); zeros >= 11 && zeros > len(number) && len(number) > 1 &&
		strings.Trim(format, "0.-/ ") == "" && !strings.HasPrefix(format, "0.") && isDigits(number) {
		return append(bytes.Repeat([]byte("0"), zeros-len(number)), number...)
	}
	return number
}

// spellOut returns the digits of a whole number that is stored as 1.2345678909E10
// or 12345678909.0. One that was rounded, as 7E+14, stays so: it is no one's.
func spellOut(number []byte) []byte {
	if isDigits(number) {
		return number
	}
	value, err := strconv.ParseFloat(string(number), 64)
	if err != nil || value != math.Trunc(value) || value < 0 || value >= 1e15 {
		return number
	}
	digits := strconv.AppendFloat(nil, value, 'f', 0, 64)
	if value >= 1e9 && bytes.HasSuffix(digits, []byte("00000")) && bytes.ContainsAny(number, "Ee") {
		return number
	}
	return digits
}

func isDigits(text []byte) bool { return field.Digits(text) == len(text) }
