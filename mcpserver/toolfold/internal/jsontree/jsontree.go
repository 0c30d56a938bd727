// Package jsontree reads JSON as it was written. Decoding into a map would lose
// the order of keys, which changes a token count; hide a repeated key; and round
// big numbers. It knows nothing of what the JSON means.
package jsontree

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A Value is any JSON value. A nil *Value is one that is absent, and every method
// accepts it, so that lookups can be chained. It is not safe for concurrent use.
type Value struct {
	raw     json.RawMessage
	members []Member
	items   []*Value
	byKey   map[string]*Value // made by the first Get
}

// A Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value *Value
}

// Parse returns nil unless text is standard JSON.
func Parse(text []byte) *Value {
	if !json.Valid(text) { // This also bounds the depth.
		return nil
	}
	v, _ := next(text)
	return v
}

// next cuts the next value from text, or else a closing bracket, for which it
// returns nil. The text is valid, so it need only find where each value ends.
// A full parser here would slow every command, since all read the cached lists.
func next(text []byte) (v *Value, rest []byte) {
	text = bytes.TrimLeft(text, ",: \t\r\n")
	v, rest = new(Value), text[1:]
	var inner *Value
	switch text[0] {
	case '}', ']':
		return nil, rest
	case '{':
		for inner, rest = next(rest); inner != nil; inner, rest = next(rest) {
			m := Member{Key: inner.Text()}
			m.Value, rest = next(rest)
			v.members = append(v.members, m)
		}
	case '[':
		for inner, rest = next(rest); inner != nil; inner, rest = next(rest) {
			v.items = append(v.items, inner)
		}
	case '"':
		for ; rest[0] != '"'; rest = rest[1:] {
			if rest[0] == '\\' {
				rest = rest[1:]
			}
		}
		rest = rest[1:]
	default: // the rest of a number, true, false or null
		rest = bytes.TrimLeft(rest, "0123456789+-.Eaelrsu")
	}
	v.raw = slices.Clip(text[:len(text)-len(rest)])
	return v, rest
}

var absent Value

// Raw is v as it was written.
func (v *Value) Raw() json.RawMessage { return cmp.Or(v, &absent).raw }

// Members are an object's keys and values in their order, repeats included.
func (v *Value) Members() []Member { return cmp.Or(v, &absent).members }

// Items are an array's values.
func (v *Value) Items() []*Value { return cmp.Or(v, &absent).items }

// Is reports whether v is the given literal, such as "true".
func (v *Value) Is(literal string) bool { return string(v.Raw()) == literal }

var typeByFirstByte = [256]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}

// Type is JSON Schema's name for v's type, or "" if v is absent.
func (v *Value) Type() string {
	if v == nil {
		return ""
	}
	return cmp.Or(typeByFirstByte[v.raw[0]], "number")
}

// Text is the string that v holds, or "".
func (v *Value) Text() (text string) {
	if v.Type() != "string" {
		return ""
	}
	if !bytes.ContainsRune(v.raw, '\\') {
		return string(v.raw[1 : len(v.raw)-1])
	}
	_ = json.Unmarshal(v.raw, &text) // It is valid.
	return text
}

// Get returns the value of an object's key. If the key is repeated, it returns
// the last, as decoding would.
func (v *Value) Get(key string) *Value {
	if v == nil {
		return nil
	}
	if v.byKey == nil {
		v.byKey = map[string]*Value{}
		for _, m := range v.members {
			v.byKey[m.Key] = m.Value
		}
	}
	return v.byKey[key]
}

// First is Get, but returns the first value of a repeated key.
func (v *Value) First(key string) *Value {
	if i := slices.IndexFunc(v.Members(), func(m Member) bool { return m.Key == key }); i >= 0 {
		return v.members[i].Value
	}
	return nil
}

// At follows a path of keys and array indexes.
func (v *Value) At(path ...string) *Value {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.Items()) {
			v = v.items[i]
		} else {
			v = v.Get(step)
		}
	}
	return v
}

// Pointer turns a local reference, such as "#/$defs/a~1b", into a path for At.
func Pointer(ref string) (path []string, ok bool) {
	ref, err := url.PathUnescape(ref)
	if err != nil || ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil, false
	}
	for _, part := range strings.Split(ref, "/")[1:] {
		path = append(path, strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~"))
	}
	return path, true
}

// SortKeys sorts the members of every object in v.
func (v *Value) SortKeys() {
	slices.SortStableFunc(v.Members(), func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	for _, m := range v.Members() {
		m.Value.SortKeys()
	}
	for _, item := range v.Items() {
		item.SortKeys()
	}
}

// Delete removes the members of an object that match. Raw stays as it was.
func (v *Value) Delete(match func(Member) bool) {
	if v != nil {
		v.members, v.byKey = slices.DeleteFunc(v.members, match), nil
	}
}

// Append adds v to b as compact JSON, with nothing escaped that need not be.
// An absent value is null.
func (v *Value) Append(b []byte) []byte {
	switch v.Type() {
	case "":
		return append(b, "null"...)
	case "string":
		return AppendString(b, v.Text())
	case "object":
		b = append(b, '{')
		for _, m := range v.members {
			b = append(AppendString(b, m.Key), ':')
			b = append(m.Value.Append(b), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), '}')
	case "array":
		b = append(b, '[')
		for _, item := range v.items {
			b = append(item.Append(b), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), ']')
	}
	return append(b, v.raw...)
}

// AppendString quotes s as JavaScript's JSON.stringify does. encoding/json
// always escapes U+2028 and U+2029, which would change a token count.
func AppendString(b []byte, s string) []byte {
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
