package markup

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/table"
	"example.com/sigilo.git/service/internal/masking/find"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// IsXML reports whether a text starts as XML or HTML does. A chat log's
// "<ana> hello" does not.
func IsXML(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	if len(head) < 2 || head[0] != '<' {
		return false
	}
	return head[1] == '?' || head[1] == '!' ||
		startsName(head[1]) && (bytes.Contains(head, []byte("</")) || bytes.Contains(head, []byte("/>")))
}

// A reader searches each text, attribute and name of a document alone. Only a
// number goes on across tags, and only across those that style it.
type reader struct {
	in        *stream.Stream
	names     *field.Names
	plan      *column.Plan
	value     *stream.Value // a text or a comment
	attrValue *stream.Value
	name      *stream.Value

	stack     []element
	top       element
	attr      field.Role
	attrTitle *column.Column
	tag       ident.Kinds // what the last start tag and its attributes name
	pushed    bool        // that tag is on the stack
	label     []byte      // the last text, which may name the next: <b>CPF:</b> 123
	named     bool        // the text has been given its name
	paused    bool        // the text stopped at a tag, and its number may go on

	columns *table.Columns
	column  int
	inCell  bool
}

type element struct {
	role  field.Role
	kinds ident.Kinds // of its own text
	told  ident.Kinds // of the attributes and children that hold a value
	owner column.Nest
}

// Speller returns the job's placeholders, made safe for XML.
func Speller(job *stream.Job) decode.Speller {
	return func(dst, text []byte, m find.Match) ([]byte, error) {
		dst, err := job.Placeholder(dst, text, m)
		if bytes.HasSuffix(dst, []byte("]")) && bytes.HasPrefix(text[m.End:], []byte("]>")) {
			dst = append(dst, ' ') // or its bracket would make "]]>"
		}
		return dst, err
	}
}

// Read reads the rest of a stream as XML.
func Read(in *stream.Stream) {
	r := reader{in: in, names: &in.Job().Names, plan: in.Job().Plan.WithoutRules(), value: in.NewValue(), attrValue: in.NewValue(), name: in.NewValue()}
	r.columns = table.NewColumns(r.names).WithPersonal(r.plan)
	r.name.Spell, r.value.Spell, r.attrValue.Spell = stream.KindOnly, Speller(in.Job()), Speller(in.Job())
	r.name.Ignore = ident.Personal
	in.TrustTitles()
	lexer := NewLexer(in)
	for {
		switch token := lexer.Next(); token.Kind {
		case EOF:
			r.endText()
			return
		case Open:
			r.endTextAtTag(token.Text)
			r.name.Search(token.Text, token.Start)
			r.settleName(token)
			r.pushed = r.open(Local(token.Text))
		case Close:
			r.endTextAtTag(token.Text)
			r.name.Search(token.Text, token.Start)
			r.settleName(token)
			if name := Local(token.Text); len(name) == 0 && r.pushed || len(name) > 0 && htmlRole(name) == notHTML {
				r.close()
			} else if htmlRole(name) == tableCell {
				r.inCell = false
			}
		case Attr:
			// After a stray "<", words read as attributes. They are searched together.
			r.name.Add(token.Text, token.Start, token.End)
			r.name.Add([]byte(" "), token.End, token.End)
			r.settleName(token)
			key := r.plan.Lookup(Local(token.Text))
			r.attr = key.Role
			r.attrTitle = r.titleOfAttribute(token.Text, key)
		case AttrEnd:
			r.endAttr()
		case NoteEnd:
			r.endText()
		case AttrText:
			r.attrValue.Add(token.Text, token.Start, token.End)
		case Text, Note:
			r.addText(token)
		case TagEnd:
			r.name.End()
			if r.pushed {
				r.top.kinds |= r.tag
			}
		}
	}
}

// settleName keeps the crosscheck, which would write brackets, out of a name that
// has a number in it.
func (r *reader) settleName(name Token) {
	if field.Digits(name.Text) > 2 && startsName(name.Text[0]) {
		r.in.Exempt(name.Start, name.End)
	}
}

// The elements that HTML need not close, which therefore stay off the stack,
// and those of a table, in HTML or in the XML of a spreadsheet.
const (
	notHTML = iota
	unclosed
	tableStart
	tableRow
	tableCell
)

func htmlRole(name []byte) int {
	switch string(name) {
	case "br", "BR", "p", "P", "li", "LI", "dd", "dt", "hr", "img", "meta", "link", "input", "option", "col":
		return unclosed
	case "table", "TABLE", "Table":
		return tableStart
	case "tr", "TR", "Row", "table-row":
		return tableRow
	case "td", "TD", "th", "TH", "Cell", "table-cell":
		return tableCell
	}
	return notHTML
}

func (r *reader) open(name []byte) (pushed bool) {
	switch htmlRole(name) {
	case tableStart:
		r.columns = table.NewColumns(r.names).WithPersonal(r.plan)
	case tableRow:
		r.columns.EndRow()
		r.column, r.inCell = -1, false
	case tableCell:
		r.column, r.inCell = r.column+1, true
	case notHTML:
		if len(r.stack) == stream.MaxDepth {
			r.in.FailTooDeep()
			return false
		}
		key := r.plan.Lookup(name)
		role := key.Role
		child := element{role: role, kinds: role.Kinds, owner: r.top.owner.Under(key)}
		if role.Holds {
			child.kinds |= r.top.kinds | r.top.told
		}
		r.stack, r.top = append(r.stack, r.top), child
		return true
	}
	return false
}

func (r *reader) close() {
	if n := len(r.stack); n > 0 {
		r.top, r.stack = r.stack[n-1], r.stack[:n-1]
	}
}

// nameSiblings passes on what an element such as <system> says about its siblings.
func (r *reader) nameSiblings(text []byte) {
	if n := len(r.stack); n > 0 && r.top.role.Tells {
		r.stack[n-1].told |= r.names.Label(text)
	}
}

func (r *reader) endAttr() {
	text := r.attrValue.Text()
	r.attrValue.Named = r.attr.Kinds
	switch {
	case r.attr.Tells:
		r.tag |= r.names.Label(text)
	case r.attr.Holds:
		if r.tag == 0 && field.Plausible(text) {
			r.tag = r.namedLater()
		}
		r.attrValue.Named |= r.top.kinds | r.tag
		r.nameSiblings(text)
	}
	if (r.attr.Attachment || r.attr.Holds && r.top.role.Attachment) && sniff.IsBase64(text) || string(text) == "B64" {
		r.in.NoteBase64()
	}
	r.attrValue.Named |= r.attrTitle.Named(text)
	r.attrValue.End()
}

// titleOfAttribute returns what may make an attribute's value personal. In HTML, name
// is that of a field.
func (r *reader) titleOfAttribute(name []byte, key *column.Column) *column.Column {
	r.attrValue.Ignore = 0
	if bytes.HasPrefix(name, []byte("xmlns")) || bytes.HasSuffix(name, []byte("chemaLocation")) || isStyle(name) {
		r.attrValue.Ignore = ident.Personal
	}
	switch {
	case r.attr.Holds && r.pushed: // FHIR's <family value="…"/>
		return r.top.owner.Title
	case string(Local(name)) == "name":
		return nil
	}
	return column.Nest{Thing: r.top.owner.Thing}.Under(key).Title
}

func isStyle(attr []byte) bool {
	return string(attr) == "style" || string(attr) == "class" || string(attr) == "face"
}

var attribute = lazy.Regexp(`(\w+)\s*=\s*["']([^"']*)`)

// namedLater returns the kinds that the rest of the tag names: attributes come in
// any order, as in <id extension="…" root="…"/>.
func (r *reader) namedLater() (kinds ident.Kinds) {
	rest := r.in.Peek(maxName)
	rest, _, _ = bytes.Cut(rest[:min(len(rest), maxName)], []byte(">"))
	for _, pair := range attribute().FindAllSubmatch(rest, -1) {
		if r.names.Role(pair[1]).Tells {
			kinds |= r.names.Label(pair[2])
		}
	}
	return kinds
}
