package document

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// This file applies the job's plan to SQL. A dump must still restore, so what a rule
// writes depends on how its column was declared.

// An sqlColumn is a column of a table.
type sqlColumn struct {
	*column.Column
	name    string // in lower case
	isDate  bool
	notNull bool
}

// declare takes a word that follows a column's name in CREATE TABLE.
func (c *sqlColumn) declare(word, before string) {
	switch word {
	case "date", "datetime", "timestamp", "timestamptz":
		c.isDate = true
	case "null":
		c.notNull = before == "not"
	}
}

// addColumn takes the next name in the statement's list of columns.
func (r *sqlReader) addColumn(name []byte) {
	i := len(r.columns)
	if i == 0 {
		r.before = r.listedAs[r.table]
	}
	if i < len(r.before) && r.before[i].name == string(r.last) {
		r.columns = r.before[: i+1 : i+1]
	} else {
		r.columns, r.before = append(r.columns, r.newColumn(name)), nil
	}
}

func (r *sqlReader) newColumn(name []byte) sqlColumn {
	var left *column.Column
	if n := len(r.columns); n > 0 {
		left = r.columns[n-1].Column
	}
	c, declared := sqlColumn{name: string(r.last)}, r.tables[r.table]
	if i := slices.IndexFunc(declared, func(d sqlColumn) bool { return d.name == c.name }); i >= 0 {
		return declared[i]
	}
	r.plan.Start()
	c.Column = r.plan.At(len(r.columns), name, left, true).Of(r.table)
	return c
}

// columnOfNext returns the column of the next value: by its place in a row, or by
// the name that a statement sets or compares it to. It has no Column if it is no data.
func (r *sqlReader) columnOfNext() sqlColumn {
	switch {
	case r.inRow():
		return r.columnAt(r.column)
	case !r.plan.Active() || r.verb != "update" && r.verb != "delete" && !r.inRows:
		return sqlColumn{}
	}
	name := string(r.subject)
	if i := slices.IndexFunc(r.tables[r.table], func(d sqlColumn) bool { return d.name == name }); i >= 0 {
		return r.tables[r.table][i]
	}
	r.plan.Start()
	return sqlColumn{Column: r.plan.At(maxTitles, r.subject, nil, true).Of(r.table)}
}

// inRow reports whether the next value is in a row of VALUES.
func (r *sqlReader) inRow() bool { return r.inRows && !r.pastRows && r.depth > 0 }

func (r *sqlReader) columnAt(i int) sqlColumn {
	if i < len(r.columns) {
		return r.columns[i]
	}
	if !r.plan.Any() {
		return sqlColumn{}
	}
	r.plan.Start()
	r.plan.NoteUntitled()
	if !r.plan.NeedsColumns() {
		r.in.Job().NotInspected("SQL rows whose columns have no titles")
	}
	return sqlColumn{Column: r.plan.At(i, nil, nil, false)}
}

// comparisons lists the words that may stand between a column and its value.
var comparisons = []string{"in", "not", "is", "like", "ilike", "between", "and", "e", "n", "x", "date", "timestamp"}

// takeRuled reads the next value, if a rule takes the place of its search. In a row
// that is a whole item, such as E'a' || 'b' or -1::int. Elsewhere it is one literal.
func (r *sqlReader) takeRuled(first byte) bool {
	isLiteral := first == '\'' || first == '"' && r.isMySQL || '0' <= first && first <= '9' ||
		first == '$' && startsDollarQuote(r.in.Peek(0))
	if first <= ' ' || first == ',' || first == ')' || !r.inRow() && !isLiteral {
		return false
	}
	if !r.inRows && (r.verb == "insert" || r.verb == "replace" || r.verb == "merge") {
		r.refuse("values that are inserted without VALUES")
	}
	c := r.columnOfNext()
	if !c.SkipsSearch() {
		return false
	}
	in, start := r.in, r.in.Offset()
	in.Hold(start)
	defer in.Release()
	text, quoted := r.readItem()
	if !quoted && (bytes.EqualFold(text, []byte("null")) || bytes.EqualFold(text, []byte("default"))) {
		return true
	}
	if now, changed := in.Apply(c.Column, text, c.firstDay(), start, in.Offset()); changed {
		switch {
		case len(now) == 0 && (c.notNull && quoted || !r.inRow() && quoted):
			now = []byte("''")
		case len(now) == 0 && c.notNull:
			now = []byte("0")
		case len(now) == 0:
			now = []byte("NULL")
		case quoted || len(bytes.Trim(now, "0123456789")) > 0:
			now = slices.Concat([]byte("'"), now, []byte("'"))
		}
		in.Edit(start, in.Offset(), now)
	}
	return true
}

// refuse ends the reading at values whose columns cannot be told, if a rule may be
// meant to remove them.
func (r *sqlReader) refuse(what string) {
	if r.plan.Removes() {
		r.in.Fail(api.Errorf(api.CodeUnreadable, "column rules do not reach %s; load the script, and mask a dump of the database", what))
	}
}

func (c sqlColumn) firstDay() string {
	if c.isDate {
		return "-01-01"
	}
	return ""
}

// readItem passes over an item, and returns the text of its strings or, if it has
// none, all of it.
func (r *sqlReader) readItem() (text []byte, quoted bool) {
	in := r.in
	var bare []byte
	add := func(piece []byte, size int) {
		text = append(text, piece...)
		in.Skip(size)
	}
	for depth, rest := 0, in.Peek(maxSQLWord); len(rest) > 0; rest = in.Peek(maxSQLWord) {
		b := rest[0]
		if !r.inRow() && (quoted || len(bare) > 0 && endsSQLWord[b]) || depth == 0 && (b == ',' || b == ')' || b == ';') {
			break
		}
		switch {
		case b == '\'' || b == '"' && r.isMySQL:
			quoted = true
			readQuoted(in, b, r.isMySQL || bytes.HasSuffix(bytes.ToLower(bare), []byte("e")), add)
		case b == '$' && startsDollarQuote(rest):
			tag := slices.Clone(dollarQuote().Find(rest))
			quoted = true
			readEnclosed(in, len(tag), tag, add)
		default:
			depth += bytes.Count([]byte("(["), rest[:1]) - bytes.Count([]byte(")]"), rest[:1])
			bare = append(bare, b)
			in.Skip(1)
		}
	}
	if !quoted {
		text = bytes.TrimSpace(bare)
	}
	return text, quoted
}

// takeCopied is takeRuled for a cell of COPY, where \N is NULL.
func takeCopied(in *stream.Stream, c sqlColumn) bool {
	if !c.SkipsSearch() {
		return false
	}
	start := in.Offset()
	in.Hold(start)
	defer in.Release()
	text := in.ReadUntil(nil, endsCopied)
	if string(text) == `\N` {
		return true
	}
	if now, changed := in.Apply(c.Column, text, c.firstDay(), start, in.Offset()); changed {
		if len(now) == 0 && !c.notNull {
			now = []byte(`\N`)
		}
		in.Edit(start, in.Offset(), now)
	}
	return true
}
