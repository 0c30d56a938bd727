package pdf

import "math"

// A glyph is one character on a page, or a ligature of several.
type glyph struct {
	index      int // in the order that the page gives them
	text       string
	unknown    bool // its font does not say what it is, and text is only a code
	afterSpace bool

	origin      point
	angle       int // of its line, in degrees
	width, size float64
	ink         box // only when masking
}

// newGlyph works out a glyph's width and the height of its line from its body: the
// upright box around both. The font's own size says little, for it may be scaled.
func newGlyph(origin, direction point, body box) *glyph {
	g := &glyph{origin: origin, angle: int(math.Round(math.Atan2(direction.y, direction.x)*180/math.Pi)+360) % 360}
	if g.width = 2 * body.centre().minus(origin).turned(-g.angle).x; g.width < 0 { // a negative font size
		g.width, g.angle = -g.width, (g.angle+180)%360
	}
	unit := point{1, 0}.turned(g.angle)
	g.size = max((body.width()+body.height())/(math.Abs(unit.x)+math.Abs(unit.y))-g.width, g.width/2, 0.01)
	return g
}

// place returns the glyph's origin as seen with the page turned to read it.
func (g *glyph) place() point { return g.origin.turned(-g.angle) }

// at returns a point on the page, given from the glyph's origin along and across its line.
func (g *glyph) at(offset point) point {
	offset = offset.turned(g.angle)
	return point{g.origin.x + offset.x, g.origin.y + offset.y}
}

func (g *glyph) centre() point { return g.at(point{g.width / 2, g.size / 4}) }

// area returns all that the glyph may have marked.
func (g *glyph) area() box {
	const below, above = -0.19, 0.72 // of the line's height
	area := g.ink
	for _, corner := range []point{{0, below * g.size}, {0, above * g.size}, {g.width, below * g.size}, {g.width, above * g.size}} {
		c := g.at(corner)
		area = area.union(box{c.x, c.y, c.x, c.y})
	}
	return area
}

// A separator is what stands between two glyphs, as it is written in text.
type separator string

const (
	nothing separator = ""
	space   separator = " "
	cellGap separator = "\t"
	newLine separator = "\n"
)

// Distances, in heights of a line.
const (
	minSpace     = 0.11
	maxSpace     = 3 // in a justified line
	minCellGap   = 0.7
	sameBaseline = 0.4
)

func between(a, b *glyph) separator {
	step, size := b.origin.minus(a.origin).turned(-a.angle), max(a.size, b.size)
	switch {
	case math.Abs(step.y) > sameBaseline*size || step.x < -sameBaseline*size:
		return newLine
	case b.afterSpace && step.x-a.width < maxSpace*size:
		return space
	case step.x-a.width > minCellGap*size:
		return cellGap
	case step.x-a.width > minSpace*size:
		return space
	}
	return nothing
}

// split cuts a list of glyphs between each two that are apart.
func split(glyphs []*glyph, apart func(a, b *glyph) bool) (pieces [][]*glyph) {
	start := 0
	for i := range glyphs {
		if i+1 == len(glyphs) || apart(glyphs[i], glyphs[i+1]) {
			pieces, start = append(pieces, glyphs[start:i+1]), i+1
		}
	}
	return pieces
}

// inOtherRun reports whether more than a space is between two glyphs.
func inOtherRun(a, b *glyph) bool {
	s := between(a, b)
	return s == cellGap || s == newLine || a.angle != b.angle
}
