package typescript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A value is JSON with its keys in order. Its methods accept nil, which stands
// for whatever is absent or malformed.
type value struct {
	keys   []string
	fields map[string]*value
	items  []*value
	scalar json.Token // json.Delim for an object or an array
}

func parse(raw json.RawMessage) *value {
	if !json.Valid(raw) { // which also bounds the depth
		return nil
	}
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	return decode(dec)
}

func decode(dec *json.Decoder) *value {
	v := &value{}
	v.scalar, _ = dec.Token()
	switch v.scalar {
	case json.Delim('{'):
		v.fields = map[string]*value{}
		for dec.More() {
			key := decode(dec).text()
			if v.fields[key] == nil {
				v.keys = append(v.keys, key)
			}
			v.fields[key] = decode(dec)
		}
	case json.Delim('['):
		for dec.More() {
			v.items = append(v.items, decode(dec))
		}
	default:
		return v
	}
	_, _ = dec.Token() // the closing bracket
	return v
}

func (v *value) get(key string) *value {
	if v == nil {
		return nil
	}
	return v.fields[key]
}

func (v *value) names() []string {
	if v == nil {
		return nil
	}
	return v.keys
}

func (v *value) list() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

func (v *value) text() string {
	if v == nil {
		return ""
	}
	s, _ := v.scalar.(string)
	return s
}

func (v *value) is(token json.Token) bool { return v != nil && v.scalar == token }

// resolve follows a local reference, such as "#/$defs/a~1b", from the root v.
func (v *value) resolve(ref string) *value {
	ref, err := url.PathUnescape(ref)
	if err != nil || ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil
	}
	for _, key := range strings.Split(ref, "/")[1:] {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v.list()) {
			v = v.items[i]
		} else {
			v = v.get(strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~"))
		}
	}
	return v
}

// literal returns a scalar as TypeScript, and "" for anything else.
func (v *value) literal() string {
	if v == nil {
		return ""
	}
	switch s := v.scalar.(type) {
	case json.Delim:
		return ""
	case nil:
		return "null"
	case string:
		return quote(s)
	}
	return fmt.Sprint(v.scalar)
}

// quote escapes all that is not visible, so that it is safe in a terminal too.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		}
	}
	return `"` + b.String() + `"`
}
