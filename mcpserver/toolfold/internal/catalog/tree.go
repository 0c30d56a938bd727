package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// node is a JSON value that keeps its keys' order and its numbers' spelling:
// a *hujson.Object, a *hujson.Array or a hujson.Literal.
type node = hujson.ValueTrimmed

// parse reads JSON that is known to be valid; absent JSON is null.
func parse(raw json.RawMessage) node {
	v, err := hujson.Parse(raw)
	if err != nil {
		return hujson.Literal("null")
	}
	return v.Value
}

// text is the string that n holds, or "".
func text(n node) string {
	l, ok := n.(hujson.Literal)
	if !ok || l.Kind() != '"' {
		return ""
	}
	if !bytes.ContainsRune(l, '\\') {
		return string(l[1 : len(l)-1])
	}
	return l.String()
}

func key(m hujson.ObjectMember) string { return text(m.Name.Value) }

// walk visits every object in n, outermost first.
func walk(n node, visit func(*hujson.Object)) {
	switch n := n.(type) {
	case *hujson.Object:
		visit(n)
		for _, m := range n.Members {
			walk(m.Value.Value, visit)
		}
	case *hujson.Array:
		for _, e := range n.Elements {
			walk(e.Value, visit)
		}
	}
}

func sortKeys(n node) {
	walk(n, func(o *hujson.Object) {
		slices.SortStableFunc(o.Members, func(a, b hujson.ObjectMember) int { return strings.Compare(key(a), key(b)) })
	})
}

func appendValue(b []byte, n node) []byte {
	switch n := n.(type) {
	case *hujson.Object:
		b = append(b, '{')
		for i, m := range n.Members {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendValue(append(appendValue(b, m.Name.Value), ':'), m.Value.Value)
		}
		return append(b, '}')
	case *hujson.Array:
		b = append(b, '[')
		for i, e := range n.Elements {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendValue(b, e.Value)
		}
		return append(b, ']')
	case hujson.Literal:
		if bytes.ContainsRune(n, '\\') {
			return appendString(b, n.String())
		}
		return append(b, n...)
	}
	return b
}

// appendString quotes s as JavaScript's JSON.stringify does. encoding/json
// always escapes U+2028 and U+2029, which would change the count.
func appendString(b []byte, s string) []byte {
	const short, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	b = append(b, '"')
	for _, c := range []byte(s) {
		if c >= ' ' && c != '"' && c != '\\' {
			b = append(b, c)
		} else if i := strings.IndexByte(short, c); i >= 0 {
			b = append(b, '\\', letters[i])
		} else {
			b = fmt.Appendf(b, `\u%04x`, c)
		}
	}
	return append(b, '"')
}
