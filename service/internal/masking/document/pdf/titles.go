package pdf

import (
	"bytes"
	"math"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// maxRowGap is the distance, in heights of a line, at which a table has ended.
const maxRowGap = 3.5

// titles follows the rows of a document, and tells what each cell is named for by
// the title above it or the label on its left. A page does not say where a table
// ends, so titles hold for any text only while the rows keep to their columns. After
// that, and on later pages, they hold only for long numbers.
type titles struct {
	header row
	kinds  []ident.Kinds // for each cell of the header
	last   *cell         // in the table's latest row; nil once it has ended
}

// name returns the kinds that each cell of the next row is named for. A cell in
// which something was found is data, so a row that has one is not a header.
func (t *titles) name(r row, names *field.Names, hasHit func(*cell) bool) []ident.Kinds {
	if t.last != nil && !t.continues(r) {
		t.last = nil
	}
	named, own := make([]ident.Kinds, len(r)), make([]ident.Kinds, len(r))
	hasValue := false
	for i, c := range r {
		isNumber := field.Plausible(c.text)
		isValue := isNumber || hasHit(c)
		if own[i] = titleKinds(c, len(r) == 1, names); own[i] == 0 {
			named[i] = t.above(c, isNumber)
		}
		if i > 0 && own[i] == 0 && own[i-1] != 0 && (isValue || bytes.HasSuffix(label(r[i-1]), []byte(":"))) {
			named[i], own[i-1] = own[i-1], 0 // a label, which heads no column
		}
		hasValue = hasValue || isValue
	}
	hasTitle := slices.ContainsFunc(own, func(k ident.Kinds) bool { return k != 0 })
	switch {
	case hasTitle && !hasValue:
		t.header, t.kinds, t.last = r, own, r[0]
	case t.last != nil && len(t.header) > 1:
		t.last = r[0]
	default:
		t.last = nil // a title that stands alone has one line under it
	}
	return named
}

func (t *titles) continues(r row) bool {
	if gap := t.last.baseline - r[0].baseline; r[0].angle != t.last.angle || gap < 0 || gap > maxRowGap*t.last.size {
		return false
	}
	return !slices.ContainsFunc(r, func(c *cell) bool {
		first := slices.IndexFunc(t.header, func(title *cell) bool { return title.overlap(c) > 0 })
		return first >= 0 && first+1 < len(t.header) && t.header[first+1].overlap(c) > 0
	})
}

// above finds a cell's title. Within a table that is the nearest one, for a title
// may be set to the left and its numbers to the right.
func (t *titles) above(c *cell, isNumber bool) (kinds ident.Kinds) {
	if t.last == nil && !isNumber {
		return 0
	}
	best := 0.0
	if len(t.header) > 1 {
		best = math.Inf(-1)
	}
	for i, title := range t.header {
		if overlap := title.overlap(c); overlap > best && overlap > -2*maxRowGap*c.size && title.angle == c.angle {
			best, kinds = overlap, t.kinds[i]
		}
	}
	return kinds
}

// titleKinds returns what a cell names, if it is no more than a title or a label.
func titleKinds(c *cell, alone bool, names *field.Names) ident.Kinds {
	text := bytes.TrimSuffix(label(c), []byte(":"))
	if bytes.Contains(text, []byte(":")) || alone && len(text) > field.MaxLabel {
		return 0
	}
	return names.Role(text).Kinds
}

// label returns a cell's text without the line that a form has for writing on.
func label(c *cell) []byte { return bytes.TrimRight(c.text, "_. ") }
