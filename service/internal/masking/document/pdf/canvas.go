package pdf

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"

	"example.com/sigilo.git/service/internal/masking/decode"
)

// A canvas is a page drawn as an image.
type canvas struct {
	*image.RGBA
	bounds box // of the page
}

// A span is text for the masked page, to be fitted to a place.
type span struct {
	text        string
	origin      point
	angle       int
	width, size float64
	visible     bool
}

func spanOver(glyphs []*glyph, text string) span {
	first, last := glyphs[0], glyphs[len(glyphs)-1]
	return span{text: text, origin: first.origin, angle: first.angle, size: first.size, width: last.place().x + last.width - first.place().x}
}

// mask paints out the hits, and returns the page's text with their placeholders.
// Text that left no mark on the page is left out.
func (c *canvas) mask(glyphs []*glyph, hits []*hit, spell decode.Speller) ([]span, error) {
	placeholders, masked := map[*glyph]span{}, map[*glyph]bool{}
	var toPaint [][]*glyph
	for _, h := range hits {
		for _, g := range h.glyphs {
			masked[g] = true
		}
		pieces := slices.DeleteFunc(split(h.glyphs, onOtherLine), func(piece []*glyph) bool { return !c.shows(piece) })
		if len(pieces) == 0 {
			continue
		}
		placeholder, err := spell(nil, h.finding.Text, h.finding.Match)
		if err != nil {
			return nil, err
		}
		longest := slices.MaxFunc(pieces, func(a, b []*glyph) int { return cmp.Compare(len(a), len(b)) })
		s := spanOver(longest, strings.Join(strings.Fields(string(placeholder)), " "))
		s.visible = true
		placeholders[longest[0]], toPaint = s, append(toPaint, pieces...)
	}
	spans := c.remainingText(glyphs, masked, placeholders)
	for _, piece := range toPaint {
		c.paintOut(piece)
	}
	return spans, nil
}

func onOtherLine(a, b *glyph) bool { return between(a, b) == newLine || a.angle != b.angle }

func (c *canvas) remainingText(glyphs []*glyph, masked map[*glyph]bool, placeholders map[*glyph]span) (spans []span) {
	words := split(glyphs, func(a, b *glyph) bool {
		return between(a, b) != nothing || a.angle != b.angle || masked[a] || masked[b] || a.unknown || b.unknown
	})
	for i, word := range words {
		first := word[0]
		s, ok := placeholders[first]
		if !ok {
			if masked[first] || first.unknown || !c.shows(word) {
				continue
			}
			s = spanOver(word, string(asWritten(word).text))
		}
		if i > 0 && len(spans) > 0 {
			if before := words[i-1][len(words[i-1])-1]; between(before, first) == space {
				spans = append(spans, spaceBetween(before, first))
			}
		}
		spans = append(spans, s)
	}
	return spans
}

func spaceBetween(a, b *glyph) span {
	end := point{a.place().x + a.width, a.place().y}
	return span{text: " ", origin: end.turned(a.angle), angle: a.angle, size: a.size, width: b.place().x - end.x}
}

// shows reports whether the page is anything but one flat colour where some glyph is.
func (c *canvas) shows(glyphs []*glyph) bool {
	return slices.ContainsFunc(glyphs, func(g *glyph) bool {
		r := c.pixels(g.ink)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			colour := c.Pix[c.PixOffset(r.Min.X, r.Min.Y):][:4]
			if line := c.Pix[c.PixOffset(r.Min.X, y):c.PixOffset(r.Max.X, y)]; !bytes.Equal(line[:4], colour) || !bytes.Equal(line[4:], line[:len(line)-4]) {
				return true
			}
		}
		return false
	})
}

func (c *canvas) paintOut(glyphs []*glyph) {
	grey := image.NewUniform(color.Gray{0xDD})
	area := glyphs[0].area()
	for i, g := range glyphs {
		if g.angle%90 != 0 { // in steps, for one upright box would cover the lines around
			area = glyphs[max(0, i-1)].area()
		}
		area = area.union(g.area())
		if g.angle%90 != 0 || i == len(glyphs)-1 {
			draw.Draw(c.RGBA, c.pixels(area), grey, image.Point{}, draw.Src)
		}
	}
}

// pixels returns those that a box touches, and one more all round for smoothing.
func (c *canvas) pixels(b box) image.Rectangle {
	across := func(x float64) float64 { return (x - c.bounds.left) / c.bounds.width() * float64(c.Rect.Dx()) }
	down := func(y float64) float64 { return (c.bounds.top - y) / c.bounds.height() * float64(c.Rect.Dy()) }
	whole := func(v float64) int { return int(math.Floor(max(-9, min(v, math.MaxInt32)))) }
	return image.Rect(whole(across(b.left))-1, whole(down(b.top))-1, whole(across(b.right))+2, whole(down(b.bottom))+2).Intersect(c.Rect)
}
