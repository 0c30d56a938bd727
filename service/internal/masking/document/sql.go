package document

import (
	"bytes"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

var (
	sqlComments  = lazy.Regexp(`^(?:\s+|(?:--|#|\\(?:restrict|connect) )[^\r\n]*|/\*(?s:.*?)\*/;?)*`)
	sqlStatement = lazy.Regexp(`(?i)^(?:(?:INSERT|REPLACE)(?: \w+){0,2}\s+INTO\s|COPY\s.*FROM stdin|UPDATE\s+\S+\s+SET\s|DELETE\s+FROM\s|` +
		`(?:CREATE|DROP|ALTER|LOCK|TRUNCATE)(?: \w+){0,2} (?:TABLES?|DATABASE|SCHEMA|VIEW|SEQUENCE|EXTENSION|TYPE|FUNCTION)\s|` +
		`SELECT\s(?s:.*?)\sFROM\s|(?:SET|PRAGMA) (?:NAMES|[\w@.]+ ?(?:=|TO ))|(?:BEGIN|START)(?: TRANSACTION)?;|USE \S+;)`)
	mysqlSigns = lazy.Regexp("(?i)/\\*M?!\\d|(?:INTO|TABLE|EXISTS) `|(?:MySQL|MariaDB) dump")
)

// isSQL reports whether a text starts with a statement, after any comments.
func isSQL(head []byte) bool {
	if !bytes.Contains(head, []byte(";")) && len(head) < headSize {
		return false
	}
	head = head[:min(len(head), 8<<10)]
	head = head[len(sqlComments().Find(head)):]
	return sqlStatement().Match(head[:min(len(head), 1024)])
}

// maxTitles bounds the tables and columns whose names are remembered.
const maxTitles = 1 << 14

// An sqlReader reads scripts and dumps for PostgreSQL, MySQL and SQLite. It knows
// their strings and comments, and of their statements only where these name a
// table's columns and give its rows.
type sqlReader struct {
	in       *stream.Stream
	plan     *column.Plan
	value    *stream.Value
	name     *stream.Value
	isMySQL  bool                   // a backslash escapes, and "…" is a string
	tables   map[string][]sqlColumn // by CREATE TABLE, for rows that name no columns
	listedAs map[string][]sqlColumn // by the last INSERT, which the next mostly repeats

	// The current statement.
	verb, table   string
	isTable       bool   // the verb is about one
	last          []byte // word or name, in lower case
	subject       []byte // the last of those that may be a column
	columns       []sqlColumn
	before        []sqlColumn // the last list for its table, while this one repeats it
	depth, column int
	listed        bool // the list of columns has gone by
	inRows        bool // VALUES has
	pastRows      bool // and its rows too
	overriding    bool // pg_dump's OVERRIDING SYSTEM VALUE has begun, whose words mean nothing here
	fromStdin     bool // its rows are below it
}

var (
	endsSQLWord = stream.NewByteSet(" \t\r\n'\"`(),;=<>!+*/%&|^~:[]{}-#\\")
	endsCopied  = stream.NewByteSet("\t\r\n")
	dollarQuote = lazy.Regexp(`^\$(?:[A-Za-z_]\w*)?\$`)
	sqlNumber   = lazy.Regexp(`^\d+(?:\.\d*)?(?:[eE][-+]?\d+)?`)
)

func startsDollarQuote(text []byte) bool { return dollarQuote().Match(text[:min(len(text), 64)]) }

func readSQL(in *stream.Stream, head []byte) {
	const longestWord = 2 * maxSQLWord
	r := sqlReader{in: in, plan: in.Job().Plan, value: in.NewValue(), name: in.NewValue(), isMySQL: mysqlSigns().Match(head), tables: map[string][]sqlColumn{}, listedAs: map[string][]sqlColumn{}}
	r.name.Spell, r.name.Ignore = stream.KindOnly, ident.Personal
	in.TrustTitles()
	hasRules := r.plan.Any()
	for rest := in.Peek(longestWord); len(rest) > 0; rest = in.Peek(longestWord) {
		r.value.Named = 0
		switch b := rest[0]; {
		case hasRules && r.takeRuled(b):
			r.last = r.last[:0]
		case b == '\'' || b == '"' && r.isMySQL:
			r.value.Named = r.named()
			readQuoted(in, b, r.isMySQL || string(r.last) == "e", r.value.TakeAs)
			r.endLiteral(r.columnOfNext())
			r.last = r.last[:0]
		case b == '"' || b == '`':
			readQuoted(in, b, false, r.name.TakeAs)
			r.learn(r.name.Text())
			r.name.End()
		case bytes.HasPrefix(rest, []byte("--")), b == '#' && r.isMySQL, b == '\\':
			r.value.TakeUntil(lineEnds)
			r.value.End()
		case bytes.HasPrefix(rest, []byte("/*")):
			readEnclosed(in, 2, []byte("*/"), r.value.TakeAs)
			r.value.End()
		case b == '$' && startsDollarQuote(rest):
			tag := slices.Clone(dollarQuote().Find(rest))
			r.value.Named = r.named()
			readEnclosed(in, len(tag), tag, r.value.TakeAs)
			r.endLiteral(r.columnOfNext())
		case endsSQLWord[b]:
			in.Skip(1)
			r.punctuate(b)
		default:
			r.readWord(rest)
		}
	}
}

// endLiteral searches a string in a column.
func (r *sqlReader) endLiteral(c sqlColumn) {
	r.value.Named |= c.Named(r.value.Text())
	r.value.End()
}

// named returns the identifiers that the next literal is named for: by its column, or
// by the name that it is compared with.
func (r *sqlReader) named() ident.Kinds {
	if r.inRows && r.depth > 0 && r.column < len(r.columns) {
		return r.columns[r.column].Role.Kinds
	}
	return r.in.Job().Names.Role(r.last).Kinds
}

// maxSQLWord is longer than any name or number. A longer word is a blob, 0x….
const maxSQLWord = 256

func (r *sqlReader) readWord(rest []byte) {
	in := r.in
	word := rest[:endsSQLWord.Span(rest[:min(len(rest), maxSQLWord)])]
	switch {
	case bytes.HasPrefix(word, []byte("0x")) || len(word) == maxSQLWord:
		r.value.TakeUntil(endsSQLWord)
		r.value.End()
		return
	case field.Digits(word) == len(word):
		r.searchNumber(word)
	case word[0]-'0' < 10 && len(sqlNumber().Find(rest[:min(len(rest), maxSQLWord)])) >= len(word):
		word = sqlNumber().Find(rest[:min(len(rest), maxSQLWord)])
		r.searchNumber(word)
	default:
		r.name.Search(word, in.Offset())
		r.learn(word[bytes.LastIndexByte(word, '.')+1:])
	}
	in.Skip(len(word))
}

func (r *sqlReader) searchNumber(number []byte) {
	if r.inRows || field.Plausible(number) { // in KEY (cpf(100)), it is a length
		r.value.Named = r.named() | r.columnOfNext().Named(number)
	}
	r.value.SearchNumber(number, r.in.Offset(), '\'', r.inRows)
	r.last = r.last[:0]
}

// learn takes a word or a name.
func (r *sqlReader) learn(word []byte) {
	if len(word) > maxSQLWord {
		return
	}
	lower := bytes.ToLower(word)
	if r.inRows && r.depth == 0 && string(lower) == "insert" { // the last one had no semicolon
		r.endStatement()
	}
	isValues := string(lower) == "values" || string(lower) == "value"
	if r.verb == "create" && r.depth == 1 && r.column < len(r.columns) {
		r.columns[r.column].declare(string(lower), string(r.last))
	}
	r.last = append(r.last[:0], lower...)
	if r.plan.Active() && !slices.Contains(comparisons, string(lower)) {
		r.subject = lower
	}
	switch {
	case r.verb == "":
		r.verb = string(r.last)
	case r.inRows:
		r.pastRows = r.pastRows || r.depth == 0 && string(r.last) != "row"
	case r.verb == "update" || r.verb == "delete":
		if r.table == "" && string(r.last) != "from" && string(r.last) != "only" {
			r.table = string(r.last)
		}
	case r.verb == "copy" && string(r.last) == "stdin":
		r.fromStdin = true
	case r.depth == 0 && string(r.last) == "overriding", r.overriding && string(r.last) != "values":
		r.overriding = true
	case r.depth == 0 && isValues:
		r.inRows = true
		if !r.listed {
			r.columns = r.tables[r.table]
		}
	case r.depth == 0 && !r.listed && string(r.last) != "from":
		r.table = string(r.last)
		r.isTable = r.isTable || r.table == "table" || r.table == "into"
	case r.depth == 1 && !r.listed && (r.isTable && r.verb != "alter" || r.verb == "copy") && r.column == len(r.columns) && r.column < maxTitles: // an item's first word is its name
		r.addColumn(word)
	}
}

func (r *sqlReader) punctuate(b byte) {
	switch b {
	case '(', '[':
		if r.depth++; r.depth == 1 {
			r.column = 0
		}
	case ')', ']':
		r.depth = max(0, r.depth-1)
		r.listed = r.listed || r.depth == 0 && b == ')'
	case ',':
		if r.depth == 1 {
			r.column++
		}
		r.last = r.last[:0]
	case ';':
		r.endStatement()
	}
}

func (r *sqlReader) endStatement() {
	switch {
	case r.verb == "create" && r.isTable && len(r.columns) > 0 && len(r.tables) < maxTitles:
		r.tables[r.table] = r.columns
		delete(r.listedAs, r.table)
	case r.inRows && r.listed && len(r.listedAs) < maxTitles:
		r.listedAs[r.table] = r.columns
	case r.verb == "copy" && string(r.last) == "stdin":
		if !r.listed {
			r.columns = r.tables[r.table]
		}
		r.readCopied()
	case r.fromStdin && r.plan.Any():
		r.refuse("a COPY with options")
	}
	*r = sqlReader{in: r.in, plan: r.plan, value: r.value, name: r.name, isMySQL: r.isMySQL, tables: r.tables, listedAs: r.listedAs, last: r.last[:0]}
}

// readCopied reads the rows below COPY … FROM stdin. Their backslashes are left to
// the decoding of values.
func (r *sqlReader) readCopied() {
	in, index := r.in, 0
	for rest := in.Peek(3); len(rest) > 0; rest = in.Peek(3) {
		if index == 0 && bytes.HasPrefix(rest, []byte(`\.`)) && (len(rest) == 2 || rest[2] <= ' ') {
			return
		}
		r.value.Named = 0
		if index < len(r.columns) {
			r.value.Named = r.columns[index].Role.Kinds
		}
		if c := r.columnAt(index); endsCopied[rest[0]] || !takeCopied(in, c) {
			r.value.TakeUntil(endsCopied)
			r.endLiteral(c)
		}
		if rest = in.Peek(1); len(rest) > 0 {
			index++
			if rest[0] != '\t' {
				index = 0
			}
			in.Skip(1)
		}
	}
}

var endsQuoted = stream.NewByteSet("'\"`\\")

// readQuoted reads the string or name that starts at the next byte.
func readQuoted(in *stream.Stream, quote byte, backslashes bool, take taker) {
	in.Skip(1)
	for {
		rest := in.Peek(2)
		switch n := endsQuoted.Span(rest); {
		case len(rest) == 0:
			return
		case n > 0:
			take(rest[:n], n)
		case len(rest) > 1 && rest[0] == quote && rest[1] == quote:
			take(rest[:1], 2)
		case rest[0] == quote:
			in.Skip(1)
			return
		case len(rest) > 1 && rest[0] == '\\' && backslashes:
			take(rest[:2], 2)
		default:
			take(rest[:1], 1)
		}
	}
}

// readEnclosed reads what lies between an opening of the given size and its closing.
func readEnclosed(in *stream.Stream, opening int, closing []byte, take taker) {
	in.Skip(opening)
	for rest := in.Peek(len(closing)); len(rest) > 0; rest = in.Peek(len(closing)) {
		if n := bytes.Index(rest, closing); n >= 0 {
			take(rest[:n], n)
			in.Skip(len(closing))
			return
		}
		n := max(1, len(rest)-len(closing))
		take(rest[:n], n)
	}
}
