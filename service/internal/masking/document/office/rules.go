package office

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// This file applies the job's plan to a workbook's sheets.

// sheetTitles reads a sheet a second time, a row ahead of the search, since only a
// whole row shows whether it is a header.
type sheetTitles struct {
	*table.Header
	first []Row // read, and not yet shown to the header
	next  func() (Row, error, bool)
	stop  func()
	row   int // the last one shown
}

// readTitles starts on a sheet. If the plan asks for nothing, it only looks at the
// first rows, to say which personal columns are left, and returns nil.
func (f *file) readTitles(ctx context.Context, sheet string) *sheetTitles {
	const rowsToTell = 30
	t, plan := &sheetTitles{}, f.job.Plan
	t.next, t.stop = iter.Pull2(f.book.Rows(ctx, Sheet{part: sheet}))
	var first [][][]byte
	for len(first) < rowsToTell {
		row, err, ok := t.next()
		if !ok || err != nil { // which the search meets too
			break
		}
		t.first, first = append(t.first, row), append(first, row.texts())
	}
	plan.Start()
	t.Header = table.NewHeader(plan, first)
	if plan.Active() {
		return t
	}
	t.stop()
	for _, row := range t.first {
		t.Row(row.texts())
		for _, c := range row.Cells {
			t.Column(c.Column).Named([]byte(c.Text))
		}
	}
	return nil
}

func (r Row) texts() (row [][]byte) {
	for _, c := range r.Cells {
		row = append(row, make([][]byte, max(0, c.Column+1-len(row)))...)
		row[c.Column] = bytes.TrimSpace([]byte(c.Text))
	}
	return row
}

// goTo shows the header the rows up to the one with the given number.
func (t *sheetTitles) goTo(number int) {
	for t != nil && t.row < number {
		if len(t.first) == 0 {
			row, err, ok := t.next()
			if !ok || err != nil {
				return
			}
			t.first = append(t.first, row)
		}
		if t.first[0].Number > t.row+1 {
			t.Row(nil) // a blank row is not stored
		}
		t.Row(t.first[0].texts())
		t.row, t.first = t.first[0].Number, t.first[1:]
	}
}

func (t *sheetTitles) close(plan *column.Plan) {
	if t == nil {
		return
	}
	t.stop()
	if !t.Found() && t.row > 0 {
		plan.NoteUntitled()
	}
}

// startCell is called at the end of a cell's start tag. If a rule takes the place of
// the search, it reads the rest of the cell.
func (p *part) startCell(tagEnd markup.Token) {
	p.under = nil
	if p.titles == nil {
		return
	}
	if p.under = p.titles.Column(p.cell.column); p.under.Rule() == column.Search {
		return
	}
	defer p.in.Release()
	c, reference := &p.cell, p.in.Part()
	end, hasFormula := tagEnd.End, false
	for c.inside {
		token := p.next()
		c.follow(p.walker, token)
		switch {
		case token.Kind == markup.EOF:
			return
		case token.Kind == markup.Text && p.inString():
			c.value = append(c.value, token.Text...)
		case token.Kind == markup.Open && p.element() == "f":
			hasFormula = true
		case token.Kind == markup.AttrEnd && p.attr == "ref" && spansColumns(p.attrValue) && p.under.Rule().Removes():
			p.in.Fail(api.Errorf(api.CodeUnreadable, "the formula in %s also fills other columns; paste its results as values", reference))
		case token.Kind == markup.Close && !c.inside && len(token.Text) > 0:
			end = token.Start - int64(len("</"))
		}
	}
	text, isDate := c.date()
	if !isDate {
		text = c.text()
	}
	if len(text) == 0 && !hasFormula || !p.under.SkipsSearch() {
		return
	}
	change, changed := p.job.Apply(p.under, text, "")
	p.in.Fail(p.job.Report(reference, change.Findings))
	i, isShared := c.sharedIndex()
	switch {
	case changed, hasFormula && p.under.Rule().Removes() && len(text) == 0:
		p.removed, p.removedFrom[c.column] = true, true
		p.refill(tagEnd.End, end, change.Text, hasFormula)
	case !isShared:
	case p.under.Rule() == column.Keep && len(p.job.Find(text, 0)) > 0: // the shared string may be masked for another cell
		p.in.Fail(p.book.spend(text))
		p.uses[i].unsearched = true
		p.refill(tagEnd.End, end, text, hasFormula)
	default:
		p.uses[i].kept = true
	}
}

// spansColumns takes a range such as B2:D9.
func spansColumns(cells []byte) bool {
	from, to, isRange := bytes.Cut(cells, []byte(":"))
	return isRange && !bytes.Equal(bytes.TrimRight(from, "0123456789"), bytes.TrimRight(to, "0123456789"))
}

// refill gives the cell a text in place of all that it holds. A formula would work the
// old value out again, and Excel misses one that is gone, so it becomes a constant.
func (p *part) refill(start, end int64, text []byte, hasFormula bool) {
	element := func(name string, content []byte) []byte {
		tag := string(p.prefix) + name + ">"
		return slices.Concat([]byte("<"+tag), escape(content), []byte("</"+tag))
	}
	var content []byte
	if hasFormula {
		content = element("f", slices.Concat([]byte(`"`), text, []byte(`"`)))
	}
	if hasFormula || len(text) > 0 {
		p.retype("str")
		content = append(content, element("v", text)...)
	} else {
		p.retype("n")
	}
	p.in.Edit(start, end, content)
}

// skipRemovedString empties the shared string that has just opened, if a rule has
// removed values and no cell shows it any more.
func (p *part) skipRemovedString() {
	if !p.removed || p.strings >= len(p.uses) || p.uses[p.strings].kept {
		return
	}
	for depth, token := len(p.open), p.next(); token.Kind != markup.EOF; token = p.next() {
		if token.Kind == markup.Text {
			p.in.Edit(token.Start, token.End, nil)
		} else if token.Kind == markup.Close && len(p.open) == depth {
			break
		}
	}
	p.strings++
}

// clearCopy empties an attribute that may repeat a value which a rule has removed:
// what a filter shows, and where a cell's link leads.
func (p *part) clearCopy() bool {
	if !p.removed || len(p.attrValue) == 0 {
		return false
	}
	element, replacement := p.element(), ""
	isRemovedLink := element == "hyperlink" && p.removedFrom[columnOf([]byte(p.anchor))]
	switch {
	case p.attr == "id" && isRemovedLink:
		p.deadLinks = append(p.deadLinks, string(p.attrValue))
		return false
	case p.attr == "Target" && p.dead[p.links-1]:
		replacement = "about:blank"
	case p.attr == "val" && (element == "filter" || element == "customFilter"), isRemovedLink && (p.attr == "display" || p.attr == "tooltip"):
	default:
		return false
	}
	p.in.Edit(p.attrStart, p.attrEnd, []byte(replacement))
	return true
}

// unlink notes which of a sheet's relationships are the links of removed cells.
func (f *file) unlink(ctx context.Context, a *archive, sheet string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	links, err := a.links(ctx, sheet)
	dead := map[int]bool{}
	for i, l := range links {
		_, dead[i] = slices.BinarySearch(ids, l.id)
	}
	f.unlinked[linksPart(sheet)] = dead
	return err
}

// checkCopies refuses a part that keeps copies of cells, once a rule has removed some.
func (f *file) checkCopies(name string) error {
	for folder, what := range map[string]string{"xl/pivotcache/": "pivot table", "xl/charts/chart": "chart", "xl/externallinks/": "link to another workbook"} {
		if f.removed && strings.HasPrefix(name, folder) {
			return api.Errorf(api.CodeUnreadable, "the workbook has a %s, which keeps copies of cells that column rules do not reach; delete it, or save the sheet as CSV", what)
		}
	}
	return nil
}
