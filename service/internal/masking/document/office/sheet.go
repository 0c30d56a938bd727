package office

import (
	"bytes"
	"encoding/xml"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// A use sums up the cells that show one shared string. The same digits may be a
// CPF in one column and a record number in the next.
type use struct {
	clean      bool // it has no finding, by itself or under the title cleanAs
	cleanAs    ident.Kinds
	kept       bool        // a cell still shows it
	named      ident.Kinds // by the columns of the cells that were given their own text
	unsearched bool        // a cell that is kept shows it
}

func (p *part) openCell(token markup.Token) {
	p.in.Hold(token.Start)
	p.prefix = append(p.prefix[:0], token.Text[:len(token.Text)-len(p.element())]...)
	p.titles.goTo(p.cell.row)
	if p.cell.row != p.lastRow {
		p.columns.EndRow()
		if p.cell.row > p.lastRow+1 {
			p.columns.EndRow() // a blank row is not stored
		}
		p.lastRow = p.cell.row
	}
}

// closeCell searches a number, a formula's result or a shared string.
func (p *part) closeCell() {
	defer p.in.Release()
	c := &p.cell
	text := c.text()
	named := p.columns.Cell(c.column, bytes.TrimSpace(text[:min(len(text), freeText)]))
	if c.format() == "000.000.000-00" {
		named |= ident.CPF
	}
	if iso, ok := c.date(); ok && p.job.Plan.Wanted()&ident.Date != 0 {
		text, named = iso, ident.Date
		if len(p.byColumn) < maxByColumn {
			p.byColumn[string(c.value)] |= named
		}
	}
	named |= p.under.Named(text)
	shared := &use{}
	i, isShared := c.sharedIndex()
	if isShared {
		shared = &p.uses[i]
	}
	if shared.clean && (named == 0 || named == shared.cleanAs) {
		shared.kept = true
		return
	}
	if shared.kept || shared.named != 0 {
		p.in.Fail(p.book.spend(text))
		if p.in.Err() != nil {
			return
		}
	}

	matches := p.job.Find(text, named)
	alone := matches
	if named != 0 && len(matches) > 0 {
		alone = p.job.Find(text, 0)
	}
	shared.clean = len(alone) == 0
	if len(matches) > 0 {
		p.in.Fail(p.job.Report(p.in.Part(), matches))
	} else {
		shared.cleanAs = named
	}
	same := slices.EqualFunc(matches, alone, func(a, b decode.Finding) bool { return a.Match == b.Match })
	if !same && len(p.byColumn) < maxByColumn && len(text) <= field.MaxName {
		p.byColumn[string(bytes.TrimLeft(text, "0"))] |= named
	}
	if len(matches) == 0 || isShared && same {
		shared.kept = true // and masked where it is stored, with its formatting
		return
	}
	shared.named |= named
	p.rewriteCell(text, matches)
}

// maxByColumn bounds the values that are remembered for charts and filters.
const maxByColumn = 1 << 20

// rewriteCell makes the cell hold text of its own, masked.
func (p *part) rewriteCell(text []byte, matches []decode.Finding) {
	if p.job.Placeholder == nil {
		return
	}
	masked, err := stream.Replace(text, matches, p.job.Placeholder)
	p.in.Fail(err)
	if !p.cell.isNumber() || !isDigits(masked) { // a surrogate is a number still
		p.retype("str")
	}
	p.in.Edit(p.cell.valueStart, p.cell.valueEnd, escape(masked))
}

// retype changes what sort of value the cell holds.
func (p *part) retype(kind string) {
	c := &p.cell
	if c.kindStart == c.kindEnd {
		kind = ` t="` + kind + `"`
	}
	p.in.Edit(c.kindStart, c.kindEnd, []byte(kind))
}

func escape(text []byte) []byte {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, text) // a Buffer takes anything
	return escaped.Bytes()
}

// closeSharedString masks a shared string. Its findings were reported cell by
// cell, unless no cell uses it: a deleted value can stay behind.
func (p *part) closeSharedString() {
	var u use
	if p.strings < len(p.uses) {
		u = p.uses[p.strings]
	}
	p.strings++
	p.shown.Quiet = u.kept || u.named != 0 || u.unsearched
	if u.kept {
		u.named = 0
	}
	p.endText(u.named)
	p.shown.Quiet = false
}
