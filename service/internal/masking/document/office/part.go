package office

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// A part reads one XML part of either kind of file. All of its text and
// attributes are searched; the names here only say which pieces belong together.
type part struct {
	*file
	*walker

	// Word splits text into runs at will, and weaves these three together.
	shown, deleted, code *stream.Value
	current              *stream.Value // the one that the open element adds to
	other                *stream.Value // any other text, or an attribute
	formula              formula
	// A text box may be anchored in the middle of a number, so it has a value of
	// its own: boxes[0] is the page's, and shown is boxes[depth].
	boxes []*stream.Value
	depth int

	runNameEnd  int64 // of the open run's tag
	keepsSpaces bool  // it says xml:space
	hyphenStart int64

	tables []*grid // the open ones, in a document

	sheet   string
	cell    cell
	columns *table.Columns
	titles  *sheetTitles   // nil unless the part is a sheet
	under   *column.Column // the open cell's
	prefix  []byte         // of its tag
	lastRow int
	anchor  string // the cell that a comment or link is attached to
	strings int    // how many shared strings have gone by

	named         ident.Kinds   // by the open property or pivot field
	fields        []ident.Kinds // of the pivot cache
	field         int
	fieldTitle    *column.Column // of the open property or pivot field
	links         int            // how many relationships have gone by
	dead          map[int]bool   // those that are to lead nowhere
	removedFrom   map[int]bool   // the sheet's columns that a rule took values from
	deadLinks     []string       // the ids of the links in those
	definesFields bool
	maskedHeaders int
}

type grid struct {
	columns *table.Columns
	column  int
	span    int
}

func newPart(f *file, in *stream.Stream) *part {
	p := &part{file: f, walker: newWalker(in), cell: cell{book: f.book}, columns: table.NewColumns(&f.job.Names), removedFrom: map[int]bool{}}
	p.shown, p.deleted, p.code, p.other = in.NewValue(), in.NewValue(), in.NewValue(), in.NewValue()
	p.formula, p.boxes = formula{file: f, value: in.NewValue()}, []*stream.Value{p.shown}
	return p
}

// locate names the place of a finding in the part with the given name.
func (p *part) locate(name string) string {
	switch {
	case p.cell.inside || isCell(p.walker):
		return p.sheet + "!" + p.cell.reference()
	case p.anchor != "":
		return p.sheet + "!" + p.anchor
	}
	return name
}

func (p *part) read() {
	for token := p.next(); token.Kind != markup.EOF; token = p.next() {
		p.cell.follow(p.walker, token)
		switch token.Kind {
		case markup.Open:
			p.endOther(1)
			p.openElement(token)
		case markup.AttrEnd:
			p.endAttribute()
		case markup.TagEnd:
			if p.cell.inside && isCell(p.walker) {
				p.startCell(token)
			}
			// Masking may leave a space at the start of a run, which Word would drop.
			if p.current != nil && !p.keepsSpaces && p.above(1) == "r" && !p.inDrawing() {
				p.current.Seam(p.runNameEnd, ` xml:space="preserve"`)
			}
		case markup.Text:
			p.text(token)
		case markup.Note, markup.AttrText:
			p.other.Add(token.Text, token.Start, token.End)
		case markup.NoteEnd:
			p.endOther(0)
		case markup.Close:
			p.endOther(0)
			p.closeElement(token)
		default:
		}
	}
}

// inDrawing reports whether the open run is a shape's or a chart's. Those keep
// their spaces, and allow no attribute.
func (p *part) inDrawing() bool {
	return p.above(3) == "txBody" || p.above(3) == "rich" || p.above(3) == "t"
}

func (p *part) openElement(token markup.Token) {
	p.current, p.runNameEnd, p.keepsSpaces = nil, token.End, false
	switch name := p.element(); name {
	case "t":
		if p.inString() {
			p.current = p.shown
			p.deleted.End() // what lies between two deletions parts them
		}
	case "delText":
		p.current = p.deleted
	case "instrText", "delInstrText":
		p.current = p.code
	case "fldChar":
		p.code.End()
	case "p", "br", "cr":
		p.separate("\n", token.Start, token.Start)
	case "tab", "ptab":
		if p.above(1) == "r" {
			p.separate("\t", token.Start, token.Start)
		}
	case "noBreakHyphen":
		p.hyphenStart = token.Start - int64(len("<"))
	case "tbl":
		p.endText(0)
		p.tables = append(p.tables, &grid{columns: table.NewColumns(&p.job.Names).WithPersonal(p.job.Plan)})
	case "txbxContent":
		p.openBox()
	case "txBody":
		p.endText(0)
	case "sheetData": // a link to another workbook has a copy of each of its sheets
		p.columns, p.lastRow = table.NewColumns(&p.job.Names), 0
	case "si":
		p.skipRemovedString()
	case "Relationship":
		p.links++
	case "c", "cell":
		if p.cell.inside {
			p.openCell(token)
		}
	default:
		if p.above(1) == "r" && p.above(2) == "pivotCacheRecords" {
			p.named = 0
			if p.field < len(p.fields) {
				p.named = p.fields[p.field]
			}
			p.field++
		}
	}
}

func (p *part) openBox() {
	if p.depth++; p.depth == len(p.boxes) {
		p.boxes = append(p.boxes, p.in.NewValue())
	}
	p.shown = p.boxes[p.depth]
}

func (p *part) closeBox() {
	p.endText(0)
	p.depth = max(0, p.depth-1)
	p.shown = p.boxes[p.depth]
}

// separate adds to the text a character that an element stands for.
func (p *part) separate(char string, start, end int64) {
	if len(p.shown.Text()) > 0 {
		p.shown.Add([]byte(char), start, end)
	}
}

func (p *part) text(token markup.Token) {
	switch name := p.element(); {
	case p.current != nil:
		p.current.Add(token.Text, token.Start, token.End)
	case name == "v" && p.cell.inside: // closeCell has it
	case isFormula(name):
		p.formula.named = 0
		if p.cell.inside {
			p.formula.named = p.columns.Kinds(p.cell.column)
		}
		p.formula.add(token)
	case isMargin(name) && bytes.HasSuffix(p.other.Text(), []byte("&")) && len(token.Text) > 7 && token.Text[0] == 'K':
		p.other.Add([]byte(" "), token.Start, token.Start+7) // a colour, whose digits would join the text's
		p.other.Add(token.Text[7:], token.Start+7, token.End)
	default:
		p.other.Add(token.Text, token.Start, token.End)
	}
}

func isMargin(name string) bool {
	switch name {
	case "oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter":
		return true
	}
	return false
}

func (p *part) closeElement(token markup.Token) {
	p.current = nil
	switch name := p.element(); name {
	case "noBreakHyphen":
		p.separate("-", p.hyphenStart, token.End)
	case "p":
		p.deleted.End()
		p.code.End()
	case "si":
		p.closeSharedString()
	case "is":
		p.endText(p.columns.Cell(p.cell.column, bytes.TrimSpace(p.shown.Text())) | p.under.Named(p.shown.Text()))
	case "txbxContent":
		p.closeBox()
	case "c", "cell":
		if isCell(p.walker) {
			p.closeCell()
		}
	case "r":
		p.field = 0
	case "txBody":
		if p.above(1) != "tc" {
			p.endText(0)
		}
	case "text", "rich", "comment", "footnote", "endnote", "hyperlink", "threadedComment":
		if name != "hyperlink" || p.anchor != "" {
			p.endText(0)
		}
		if name != "text" {
			p.anchor = ""
		}
	case "property", "cacheField":
		p.named, p.fieldTitle = 0, nil
	case "tc", "tr", "tbl":
		p.closeInTable(name)
	default:
		if isFormula(name) {
			p.formula.end()
		}
	}
}

func (p *part) closeInTable(name string) {
	if len(p.tables) == 0 {
		return
	}
	g := p.tables[len(p.tables)-1]
	switch name {
	case "tc":
		p.endText(g.columns.Cell(g.column, bytes.TrimSpace(p.shown.Text())))
		g.column, g.span = g.column+max(1, g.span), 0
	case "tr":
		g.columns.EndRow()
		g.column = 0
	default:
		p.tables = p.tables[:len(p.tables)-1]
	}
}

// endText ends the text that readers see, which is named for the given kinds.
func (p *part) endText(named ident.Kinds) {
	p.shown.Named = named
	p.shown.End()
	p.shown.Named = 0
}
