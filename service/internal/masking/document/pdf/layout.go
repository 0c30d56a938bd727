package pdf

import (
	"cmp"
	"slices"
)

// A page says only where each glyph goes. This file makes text of that, in three
// orders, since a value may be whole in only one of them.

// A passage is text that knows where it stands.
type passage struct {
	text   []byte
	glyphs []*glyph // for each byte; nil for a separator
}

func (p *passage) add(before separator, text []byte, glyphs ...*glyph) {
	if len(p.text) > 0 && before != nothing {
		p.text, p.glyphs = append(p.text, before[0]), append(p.glyphs, nil)
	}
	p.text, p.glyphs = append(p.text, text...), append(p.glyphs, glyphs...)
}

func (p *passage) addGlyph(before separator, g *glyph) {
	text := g.text
	if g.unknown {
		text = "\uFFFD"
	}
	p.add(before, []byte(text), slices.Repeat([]*glyph{g}, len(text))...)
}

// A cell is a stretch of a line with no wide gap in it. Its place is as seen with
// the page turned to read it.
type cell struct {
	passage
	left, right, baseline, size float64
	angle                       int
}

func (c *cell) overlap(d *cell) float64 { return min(c.right, d.right) - max(c.left, d.left) }

// A row is the cells on one baseline, from the left.
type row []*cell

// asWritten returns the text in the order that the page draws it, which for most
// programs is the order to read it in, from one column into the next.
func asWritten(glyphs []*glyph) (p passage) {
	for i, g := range glyphs {
		p.addGlyph(between(glyphs[max(0, i-1)], g), g)
	}
	return p
}

// byRows returns the text as it stands, where a value may be beside a label that
// was drawn at another time.
func byRows(rows []row) (p passage) {
	for _, r := range rows {
		before := newLine
		for _, c := range r {
			p.add(before, c.text, c.glyphs...)
			before = cellGap
		}
	}
	return p
}

// byBlocks returns each stack of close lines, in which a value may wrap: a column of
// prose, or a cell of a table.
func byBlocks(rows []row) []passage {
	const maxLeading = 1.4 // in heights of a line
	type block struct {
		passage
		last *cell
	}
	var all, open []*block
	for _, r := range rows {
		open = slices.DeleteFunc(open, func(b *block) bool {
			return b.last.angle != r[0].angle || b.last.baseline-r[0].baseline > maxLeading*b.last.size
		})
		var next []*block
		for _, c := range r {
			b := &block{}
			if i := slices.IndexFunc(open, func(b *block) bool { return b.last.overlap(c) > 0 }); i >= 0 {
				b = open[i]
				open = slices.Delete(open, i, i+1)
			} else {
				all = append(all, b)
			}
			b.add(newLine, c.text, c.glyphs...)
			b.last, next = c, append(next, b)
		}
		open = append(open, next...)
	}
	passages := make([]passage, len(all))
	for i, b := range all {
		passages[i] = b.passage
	}
	return passages
}

// arrange returns a page's rows from the top, for each direction of text in turn.
// Runs of glyphs are kept whole, so that text printed over other text is not shuffled into it.
func arrange(glyphs []*glyph) (rows []row) {
	runs, hasSpaces := split(glyphs, inOtherRun), writesSpaces(glyphs)
	slices.SortStableFunc(runs, func(a, b []*glyph) int {
		return cmp.Or(cmp.Compare(a[0].angle, b[0].angle), cmp.Compare(b[0].place().y, a[0].place().y))
	})
	for len(runs) > 0 {
		first, n := runs[0][0], 1
		for ; n < len(runs); n++ {
			if g := runs[n][0]; g.angle != first.angle || first.place().y-g.place().y > sameBaseline*min(first.size, g.size) {
				break
			}
		}
		slices.SortStableFunc(runs[:n], func(a, b []*glyph) int { return cmp.Compare(a[0].place().x, b[0].place().x) })
		rows, runs = append(rows, newRow(slices.Concat(runs[:n]...), hasSpaces)), runs[n:]
	}
	return rows
}

// writesSpaces reports whether a page puts a space character between most words. If
// it does, a gap with none is between cells, however narrow it is.
func writesSpaces(glyphs []*glyph) bool {
	written, implied := 0, 0
	for i := 1; i < len(glyphs); i++ {
		if glyphs[i].afterSpace {
			written++
		} else if between(glyphs[i-1], glyphs[i]) == space {
			implied++
		}
	}
	return written > implied
}

// newRow measures each gap against those around it, so that text which is
// s p a c e d  o u t, or set in the boxes of a form, reads as words.
func newRow(glyphs []*glyph, hasSpaces bool) (r row) {
	gaps := make([]float64, len(glyphs)-1) // in heights of a line
	for i, g := range glyphs[1:] {
		gaps[i] = (g.place().x - glyphs[i].place().x - glyphs[i].width) / max(g.size, glyphs[i].size)
	}
	for i, g := range glyphs {
		before := cellGap
		if i > 0 {
			switch gap, usual := gaps[i-1], usualGap(gaps, i-1); {
			case gap > usual+minCellGap, gap < -minCellGap, gap > usual+minSpace && hasSpaces && !g.afterSpace:
			case gap > usual+minSpace || g.afterSpace && usual < minSpace:
				before = space
			default:
				before = nothing
			}
		}
		if before == cellGap {
			r = append(r, &cell{left: g.place().x, baseline: g.place().y, size: g.size, angle: g.angle})
		}
		c := r[len(r)-1]
		c.addGlyph(before, g)
		c.right = g.place().x + g.width
	}
	return r
}

// usualGap returns the median of the gaps around one.
func usualGap(gaps []float64, i int) float64 {
	const (
		reach  = 3
		widest = 2 // past which single letters are the cells of a table
	)
	near := slices.Clone(gaps[max(0, i-reach):min(len(gaps), i+reach+1)])
	slices.Sort(near)
	if median := near[len(near)/2]; len(near) > reach && median > 0 && median <= widest {
		return median
	}
	return 0
}
