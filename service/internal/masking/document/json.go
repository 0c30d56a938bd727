package document

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/sniff"
	"example.com/sigilo.git/service/internal/masking/document/stream"
)

// A jsonReader reads JSON and JSON Lines. It refuses no syntax: exports have cut
// lines, comments and log messages in them, and whatever is not JSON is searched
// as text.
type jsonReader struct {
	in    *stream.Stream
	names *field.Names
	plan  *column.Plan
	value *stream.Value
	stack []jsonFrame
	top   jsonFrame
	table jsonTable
}

// A jsonFrame is an open object or array, or the top level.
type jsonFrame struct {
	object, wantsKey bool
	outer            ident.Kinds // what the container itself is named for
	told             ident.Kinds // what a member such as "system" named
	key              field.Role  // of the current member
	row, header      bool        // of a table
	index            int         // of the current item
	within, keys     column.Nest // of the container, and of its current member
	isType           bool        // that member is FHIR's resourceType
}

var (
	endsBare     = stream.NewByteSet("{}[]\",:\r\n")
	endsTopLevel = stream.NewByteSet("{[")
)

func readJSON(in *stream.Stream) {
	r := jsonReader{in: in, names: &in.Job().Names, plan: in.Job().Plan, value: in.NewValue()}
	r.abandon()
	in.TrustTitles()
	hasRules := r.plan.Any()
	for rest := in.Peek(2); len(rest) > 0; rest = in.Peek(2) {
		switch b := rest[0]; {
		case b == ' ' || b == '\t' || b == '\r':
			in.Skip(1)
		case b == '\n':
			if r.top.wantsKey && len(rest) > 1 && rest[1] == '{' {
				r.abandon()
			}
			in.Skip(1)
		case b == '{' || b == '[':
			if len(r.stack) == stream.MaxDepth {
				in.FailTooDeep()
				return
			}
			r.plan.Start()
			keys := r.nest()
			if t := keys.Title; t != nil && t.Weak && t.Kind == ident.Date { // "data" is English too
				keys.Title = nil
			}
			r.stack = append(r.stack, r.top)
			r.top = jsonFrame{object: b == '{', wantsKey: b == '{', outer: r.named(), within: keys, keys: keys}
			if b == '[' {
				r.openList(&r.stack[len(r.stack)-1])
			}
			in.Skip(1)
		case hasRules && (b == '"' || len(r.stack) == 0 || !endsBare[b]) && r.takeRuled():
		case b == '"':
			r.readString()
		case len(r.stack) == 0:
			r.readBare(endsTopLevel)
		case b == '}' || b == ']':
			r.closeContainer()
			r.top, r.stack = r.stack[len(r.stack)-1], r.stack[:len(r.stack)-1]
			in.Skip(1)
		case b == ',' || b == ':':
			r.top.wantsKey = b == ',' && r.top.object
			r.top.index++
			in.Skip(1)
		default:
			r.readBare(endsBare)
		}
	}
}

// abandon gives up on a record that was cut short, so that the next starts afresh.
func (r *jsonReader) abandon() {
	r.stack, r.top, r.table = r.stack[:0], jsonFrame{}, jsonTable{}
	if stray := r.plan.Lookup(nil); stray.Rule().Removes() { // what is under no key is one of the others
		r.top.keys.Rule = stray
	}
}

// named returns the kinds that the next value is named for.
func (r *jsonReader) named() ident.Kinds {
	switch top := &r.top; {
	case !top.object:
		return top.outer
	case top.key.Holds:
		return top.key.Kinds | top.outer | top.told
	default:
		return top.key.Kinds
	}
}

func (r *jsonReader) readString() {
	in := r.in
	in.Skip(1)
	// Most strings have no escape, and are searched where they lie.
	rest := in.Peek(2 * siblingRange)
	if n := bytes.IndexByte(rest, '"'); n >= 0 && n < len(rest)-siblingRange || n >= 0 && in.AtEOF() {
		if text := rest[:n]; isPlain(text) {
			r.learn(text, rest[n+1:])
			r.value.Search(text, in.Offset())
			if r.inTable() {
				in.Exempt(in.Offset(), in.Offset()+int64(n))
			}
			in.Skip(n + 1)
			return
		}
	}
	r.value.Named = 0
	closed := readEscaped(in, r.value.TakeAs)
	after := in.Peek(siblingRange)
	r.learn(r.value.Text(), after)
	r.value.End()
	if !closed {
		r.abandon()
	}
}

var endsPlain = stream.NewByteSet("\"\\\n")

func isPlain(text []byte) bool {
	if len(text) < 16 {
		return endsPlain.Span(text) == len(text)
	}
	return bytes.IndexByte(text, '\\') < 0 && bytes.IndexByte(text, '\n') < 0
}

// A taker takes some text, and passes over the bytes of the stream that spell it.
type taker func(text []byte, size int)

// readEscaped decodes the rest of a string. It reports false if the line ended first.
func readEscaped(in *stream.Stream, take taker) (closed bool) {
	var char [utf8.UTFMax]byte
	for rest := in.Peek(6); len(rest) > 0; rest = in.Peek(6) {
		switch rest[0] {
		case '"':
			in.Skip(1)
			return true
		case '\n':
			return false
		case '\\':
			c, n := unescape(rest)
			take(utf8.AppendRune(char[:0], c), n)
		default:
			n := endsPlain.Span(rest)
			take(rest[:n], n)
		}
	}
	return false
}

// unescape reads the escape that text begins with. Half a surrogate pair comes
// out as U+FFFD, which will do: no identifier is spelled with one.
func unescape(text []byte) (c rune, size int) {
	if len(text) >= 6 && text[1] == 'u' {
		if code, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(code), 6
		}
	}
	if len(text) >= 2 {
		if i := bytes.IndexByte([]byte(`"\/bfnrt`), text[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 2
		}
	}
	return '\\', 1
}

// readBare reads a number, a literal or stray text.
func (r *jsonReader) readBare(ends *stream.ByteSet) {
	in := r.in
	rest := in.Peek(2 * siblingRange)
	near := rest[:min(len(rest), siblingRange)]
	n := endsBare.Span(near)
	text := bytes.TrimRight(near[:n], " \t")
	isNumber := n > 0 && (text[0] == '-' || '0' <= text[0] && text[0] <= '9') && json.Valid(text)
	if n < siblingRange && (len(r.stack) > 0 || isNumber && (n == len(near) || near[n] <= '\r')) {
		r.learn(text, rest[n:])
		if isNumber {
			r.value.SearchNumber(text, in.Offset(), '"', r.inTable())
		} else {
			r.value.Search(text, in.Offset())
		}
		in.Skip(n)
		return
	}
	r.value.Named = 0
	r.value.TakeUntil(ends)
	r.value.End()
}

// learn notes what a key or value says about others, and names the value itself.
func (r *jsonReader) learn(text, after []byte) {
	top := &r.top
	if top.wantsKey {
		key := r.plan.Lookup(text)
		top.key, r.value.Named = key.Role, 0
		top.keys, top.isType = top.within.Under(key), string(text) == "resourceType"
		return
	}
	switch {
	case top.key.Tells && top.told == 0:
		top.told = r.names.Label(text)
	case top.key.Holds && top.told == 0 && field.Plausible(text):
		top.told = r.namedLater(after[:min(len(after), siblingRange)])
	case top.key.Attachment && sniff.IsBase64(text):
		r.in.NoteBase64()
	}
	r.value.Named = r.named() | r.cell(text) | r.personal(text)
}
