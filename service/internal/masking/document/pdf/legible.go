package pdf

import (
	"strings"
	"unicode"

	"example.com/sigilo.git/sdk/api"
)

// This file decides what becomes of a page that shows more than its text says.

const (
	// A page is a scan if pictures cover scanShare of it and it has no more text
	// than a stamp, or if they cover cardShare, as an identity card does, and it has none.
	scanShare, cardShare = 0.5, 0.05
	stampRows            = 5
	// minOutlines is how many letter-like shapes could spell something.
	minOutlines = 3
	// maxSymbols is how many different bullets and icons are taken for just that.
	maxSymbols = 4
)

// refuseUnseen refuses a page that shows no text of its own: one with none, or with
// the hidden text that OCR adds, which may differ from the picture.
func (p *page) refuseUnseen() error {
	a := p.artwork
	switch {
	case a.pictureShare >= cardShare && a.hiddenText >= a.shownText:
		return p.scanned()
	case a.outlines >= minOutlines && a.hiddenText >= a.shownText:
		return p.refuse("is drawn as shapes, not text")
	}
	return nil
}

// refuseUnreadable is the rest of that decision, once the text is known.
func (p *page) refuseUnreadable(glyphs []*glyph, rows []row) error {
	unknown := 0
	for _, g := range glyphs {
		if g.unknown {
			unknown++
		}
	}
	switch a := p.artwork; {
	case a.pictureShare >= scanShare && len(rows) <= stampRows, a.pictureShare >= cardShare && len(rows) == 0:
		return p.scanned()
	case 2*unknown > len(glyphs) && hasUnknownText(glyphs), 2*a.unmappedText > a.shownText+a.hiddenText && len(a.unmappedCodes) > maxSymbols:
		return p.refuse("has fonts that do not say which letters they draw")
	}
	return nil
}

func (p *page) scanned() error { return p.refuse("is a scan or a picture") }

func (p *page) refuse(why string) error {
	return api.Errorf(api.CodeUnreadable, "cannot read a PDF whose page %d %s; get the original document, or turn it into text with OCR", p.number, why)
}

// uninspected names what a readable page shows besides its text.
func (p *page) uninspected(glyphs []*glyph) (names []string) {
	if p.artwork.pictures > 0 {
		names = append(names, "a picture")
	}
	if p.artwork.outlines >= minOutlines {
		names = append(names, "a drawing")
	}
	if hasUnknownText(glyphs) || len(p.artwork.unmappedCodes) > maxSymbols {
		names = append(names, "text in an unreadable font")
	}
	return names
}

// hasUnknownText tells letters that have no known meaning from bullets and icons,
// which often have none either, but are few and stand apart.
func hasUnknownText(glyphs []*glyph) bool {
	symbols := map[string]bool{}
	for i, g := range glyphs {
		if g.unknown {
			symbols[g.text] = true
		}
		if i == 0 {
			continue
		}
		if before := glyphs[i-1]; (g.unknown || before.unknown) && between(before, g) == nothing &&
			(before.unknown || strings.ContainsFunc(before.text, isAlphanumeric)) &&
			(g.unknown || strings.ContainsFunc(g.text, isAlphanumeric)) {
			return true
		}
	}
	return len(symbols) > maxSymbols
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
