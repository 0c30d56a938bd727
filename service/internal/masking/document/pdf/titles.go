package pdf

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// A title is what a column's title, a label or a field's name says of its values.
// The zero value says nothing.
type title struct {
	identifiers ident.Kinds
	personal    *column.Column // nil unless it names a name, a date or an address
}

// readTitle takes only known words for a personal title, for any line of prose
// could pass for one.
func readTitle(job *stream.Job, text []byte) title {
	t := title{identifiers: job.Names.Role(text).Kinds}
	if c := job.Plan.WithoutRules().Lookup(text); c.Known && c.Kind != 0 {
		t.personal = c
	}
	return t
}

func (t title) names(value []byte) ident.Kinds { return t.identifiers | t.personal.Named(value) }

// Distances, in heights of a line.
const (
	maxRowGap   = 3.5 // at which a table has ended
	maxSideways = 7   // from a title to a value that is not right under it
)

// A table follows the rows of a document, and tells what each cell is named for by
// the title above it or the label on its left. A page does not say where a table
// ends, so titles hold for any text only while the rows keep to their columns. After
// that, and on later pages, they hold only for long numbers.
type table struct {
	header row
	titles []title // for each cell of the header
	last   *cell   // in the latest row; nil once the table has ended
}

// name returns the kinds that each cell of the next row is named for. A cell in
// which something was found is data, so a row that has one is not a header.
func (t *table) name(job *stream.Job, r row, hasHit func(*cell) bool) []ident.Kinds {
	if t.last != nil && !t.continues(r) {
		t.last = nil
	}
	named, own := make([]ident.Kinds, len(r)), make([]title, len(r))
	hasValue := false
	for i, c := range r {
		text, isLabel := bytes.CutSuffix(c.label(), []byte(":"))
		if !bytes.ContainsAny(text, ":[") && (len(r) > 1 || len(text) <= field.MaxLabel) { // with no value or placeholder in it
			own[i] = readTitle(job, text)
		}
		if own[i] != (title{}) || isLabel {
			continue
		}
		isNumber := field.Plausible(c.text)
		isValue := isNumber || hasHit(c)
		hasValue = hasValue || isValue
		if i > 0 && own[i-1] != (title{}) && (isValue || bytes.HasSuffix(r[i-1].label(), []byte(":"))) {
			named[i], own[i-1] = own[i-1].names(c.text), title{} // a label, which heads no column
			t.last = nil                                         // and is in none
		} else if isNumber {
			named[i] = t.above(c).identifiers
		}
		if t.last != nil {
			named[i] |= t.above(c).names(c.text)
		}
	}
	switch {
	case !hasValue && slices.ContainsFunc(own, func(t title) bool { return t != title{} }):
		t.header, t.titles, t.last = r, own, r[0]
	case t.last != nil && len(t.header) > 1:
		t.last = r[0]
	default:
		t.last = nil // a title that stands alone has one line under it
	}
	return named
}

// continues reports whether a row is close below the last, with no cell under two titles.
func (t *table) continues(r row) bool {
	if gap := t.last.baseline - r[0].baseline; r[0].angle != t.last.angle || gap < 0 || gap > maxRowGap*t.last.size {
		return false
	}
	return !slices.ContainsFunc(r, func(c *cell) bool {
		first := slices.IndexFunc(t.header, func(head *cell) bool { return head.overlap(c) > 0 })
		return first >= 0 && first+1 < len(t.header) && t.header[first+1].overlap(c) > 0
	})
}

// above finds a cell's title. Among several that is the nearest one, for a title
// may be set to the left and its numbers to the right.
func (t *table) above(c *cell) (found title) {
	best := 0.0
	if len(t.header) > 1 {
		best = -maxSideways * c.size
	}
	for i, head := range t.header {
		if overlap := head.overlap(c); overlap > best && head.angle == c.angle {
			best, found = overlap, t.titles[i]
		}
	}
	return found
}

// label returns a cell's text without the line that a form has for writing on.
func (c *cell) label() []byte { return bytes.TrimRight(c.text, "_. ") }
