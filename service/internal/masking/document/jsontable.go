package document

import (
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// A jsonTable follows JSON that gives its titles once, apart from its rows:
// {"columns":["nome","cpf"],"data":[["Ana",123]]}, or a list of rows with the
// header first.
type jsonTable struct {
	columns *table.Columns
	depth   int  // of the container that holds both, past which the titles end
	titled  bool // one of them names a kind
	hadRows bool

	header *table.Header
	rows   int // that it was shown
}

const rowsBeforeTitles = "JSON rows that come before their titles"

// openList gives a list that has just opened its part in a table.
func (r *jsonReader) openList(outer *jsonFrame) {
	t := &r.table
	switch {
	case outer.object && outer.key.Titles:
		r.top.header = true
		*t = jsonTable{columns: table.NewColumns(r.names), depth: len(r.stack) - 1, hadRows: t.hadRows && !t.titled}
	case !outer.object && len(r.stack) > 1:
		if t.columns == nil {
			*t = jsonTable{columns: table.NewColumns(r.names), depth: max(1, len(r.stack)-2)}
		}
		r.top.row, t.hadRows = true, true
	default:
		return
	}
	r.lookAhead()
}

// closeContainer ends the row, the header or the table that the open container is.
func (r *jsonReader) closeContainer() {
	t := &r.table
	if t.columns == nil {
		return
	}
	if r.top.row || r.top.header {
		t.columns.EndRow()
		t.titled = t.columns.Titled()
	}
	if r.top.header && t.titled && t.hadRows {
		r.in.Job().NotInspected(rowsBeforeTitles)
	}
	if len(r.stack) <= t.depth {
		*t = jsonTable{}
	}
}

// cell takes a value that may be in a table, and returns the kinds it is named for.
func (r *jsonReader) cell(text []byte) ident.Kinds {
	switch outer := len(r.stack) - 1; {
	case r.table.columns == nil:
	case r.top.row || r.top.header:
		return r.table.columns.Cell(r.top.index, text)
	case r.top.key.Tells && outer >= 0 && r.stack[outer].header: // {"name":"cpf","type":"integer"}
		r.table.columns.Cell(r.stack[outer].index, text)
	}
	return 0
}

// inTable reports whether the next value is in a row that has titles. The last of
// those is then no label of its first number.
func (r *jsonReader) inTable() bool { return r.top.row && r.table.titled }
