package document

import (
	"bytes"
	"encoding/json"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/table"
)

// This file applies the job's plan to JSON.

// nest returns what bears on the next value, be it in a table or not.
func (r *jsonReader) nest() column.Nest {
	k := r.top.keys
	switch {
	case r.top.header || len(r.stack) > 0 && r.stack[len(r.stack)-1].header && r.top.key.Tells:
		return column.Nest{} // a title
	case r.top.row && r.table.header != nil && (r.table.header.Found() || !k.Rule.Given()):
		c := r.table.header.Column(r.top.index)
		k.Title = c
		if c == nil || c.Given() || !k.Rule.Given() {
			k.Rule = c
		}
	}
	return k
}

// personal returns the personal kind that the next value is named for.
func (r *jsonReader) personal(text []byte) ident.Kinds {
	top := &r.top
	if top.key.Tells && top.keys.Title != nil && top.told != 0 { // {"name":"cpf","value":…}
		return 0
	}
	if top.isType { // FHIR's Organization has a name too
		top.within.Thing = r.plan.Lookup(text).Thing
	}
	if top.keys.Title == nil && !top.row {
		return 0
	}
	return r.nest().Title.Named(text)
}

// takeRuled reads the next string or bare value, if a rule takes the place of its search.
func (r *jsonReader) takeRuled() bool {
	in, c := r.in, r.nest().Rule
	if r.top.wantsKey && in.Peek(1)[0] == '"' || !c.SkipsSearch() {
		return false
	}
	start, isString := in.Offset(), in.Peek(1)[0] == '"'
	in.Hold(start)
	defer in.Release()
	var text []byte
	if isString {
		in.Skip(1)
		closed := readEscaped(in, func(piece []byte, size int) {
			text = append(text, piece...)
			in.Skip(size)
		})
		if !closed {
			r.abandon()
		}
	} else if text = in.ReadUntil(nil, endsBare); len(text) == 0 {
		in.Skip(1)
	}
	if !isString && string(bytes.TrimSpace(text)) == "null" {
		return true
	}
	if now, changed := in.Apply(c, text, "", start, in.Offset()); changed {
		switch {
		case !isString && len(now) == 0:
			now = []byte("null")
		case isString || !json.Valid(now): // a year may be a number
			now = append(append([]byte(`"`), now...), '"')
		}
		in.Edit(start, in.Offset(), now)
	}
	return true
}

// lookAhead shows the table's header the list that opens at the next byte.
func (r *jsonReader) lookAhead() {
	const longestHeader, rowsToTell = 64 << 10, 100
	t := &r.table
	if t.rows++; !r.plan.Active() && t.rows > rowsToTell {
		return
	}
	rest := r.in.Peek(longestHeader)
	var items []any
	decoder := json.NewDecoder(bytes.NewReader(rest[:min(len(rest), longestHeader)]))
	decoder.UseNumber()
	_ = decoder.Decode(&items) // a list that is longer, or broken, is no header
	row := make([][]byte, len(items))
	for i, item := range items {
		if object, ok := item.(map[string]any); ok && r.top.header { // {"name":"cpf","type":"integer"}
			for _, key := range []string{"label", "field", "nome", "name"} {
				if object[key] != nil {
					item = object[key]
				}
			}
		}
		switch item := item.(type) {
		case string:
			row[i] = []byte(item)
		case json.Number:
			row[i] = []byte(item)
		}
	}
	if t.header == nil {
		t.header = table.NewHeader(r.plan, nil)
	}
	if !r.top.header {
		t.header.Row(row)
		return
	}
	t.header.Titles(row)
	if t.hadRows && r.plan.Active() {
		r.in.Job().NotInspected(rowsBeforeTitles)
	}
}
