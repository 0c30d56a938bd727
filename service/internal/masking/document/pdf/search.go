package pdf

import (
	"cmp"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/pdf/object"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// A hit is a finding on a page.
type hit struct {
	finding decode.Finding
	glyphs  []*glyph
}

// A searcher gathers the hits in several passages that have the same glyphs.
type searcher struct {
	job     *stream.Job
	hits    []*hit
	byGlyph map[*glyph]*hit
	inTitle map[*glyph]bool // in a cell such as "Nascimento", which is a surname too
}

// search returns a page's hits, in order.
func (d *document) search(p *page, glyphs []*glyph, rows []row) []*hit {
	s := searcher{job: d.job, byGlyph: map[*glyph]*hit{}, inTitle: map[*glyph]bool{}}
	for _, c := range slices.Concat(rows...) {
		if len(c.text) <= field.MaxLabel && readTitle(d.job, c.text).personal != nil {
			for _, g := range c.glyphs {
				s.inTitle[g] = true
			}
		}
	}
	s.search(asWritten(glyphs), 0)
	s.search(byRows(rows), 0)
	for _, block := range byBlocks(rows) {
		s.search(block, 0)
	}
	d.table.last = nil
	for _, r := range rows {
		for i, named := range d.table.name(d.job, r, s.hasHit) {
			if named != 0 {
				s.search(r[i].passage, named)
			}
		}
	}
	for _, item := range object.List(p.dict["Annots"]) {
		annotation := object.As[object.Dict](item)
		if annotation.Name("Subtype") != "Widget" || !isShown(annotation) {
			continue
		}
		if named := d.fieldKinds(annotation); named != 0 {
			area := boxOf(annotation["Rect"], box{})
			inside := slices.DeleteFunc(slices.Clone(glyphs), func(g *glyph) bool { return !area.has(g.centre()) || g.text == "_" })
			s.search(byRows(arrange(inside)), named)
		}
	}
	slices.SortStableFunc(s.hits, func(a, b *hit) int { return cmp.Compare(a.glyphs[0].index, b.glyphs[0].index) })
	return s.hits
}

// search counts a finding only if none of its glyphs is in an earlier one. If some
// are, the earlier one grows, so that the whole of both is masked, and the longer of
// the two gives the placeholder.
func (s *searcher) search(p passage, named ident.Kinds) {
	for _, f := range s.job.Find(p.text, named) {
		glyphs := slices.Compact(slices.DeleteFunc(slices.Clone(p.glyphs[f.Start:f.End]), func(g *glyph) bool { return g == nil }))
		if ident.Personal.Has(f.Match.Kind) && !slices.ContainsFunc(glyphs, func(g *glyph) bool { return !s.inTitle[g] }) {
			continue
		}
		h, shared := &hit{finding: f}, 0
		if i := slices.IndexFunc(glyphs, func(g *glyph) bool { return s.byGlyph[g] != nil }); i >= 0 {
			h, shared = s.byGlyph[glyphs[i]], i
		} else if len(glyphs) > 0 {
			s.hits = append(s.hits, h)
		}
		if len(glyphs) > len(h.glyphs) && f.Match.Status == h.finding.Match.Status {
			h.finding = f
		}
		after := slices.DeleteFunc(glyphs[shared:], func(g *glyph) bool { return s.byGlyph[g] != nil })
		h.glyphs = slices.Concat(glyphs[:shared], h.glyphs, after)
		for _, g := range h.glyphs {
			s.byGlyph[g] = h
		}
	}
}

func (s *searcher) hasHit(c *cell) bool {
	return slices.ContainsFunc(c.glyphs, func(g *glyph) bool { return s.byGlyph[g] != nil })
}

// fieldOf returns the form field that a widget shows, which may be the widget itself.
func fieldOf(widget object.Dict) object.Dict {
	if widget["T"] == nil {
		return widget.Sub("Parent")
	}
	return widget
}

// fieldKinds returns what a form field's value is named for, by the field's name or
// its tooltip.
func (d *document) fieldKinds(widget object.Dict) (kinds ident.Kinds) {
	dict := fieldOf(widget)
	for _, key := range []object.Name{"T", "TU"} {
		kinds |= readTitle(d.job, object.As[object.String](dict[key]).Text()).names(object.As[object.String](dict["V"]).Text())
	}
	return kinds
}
