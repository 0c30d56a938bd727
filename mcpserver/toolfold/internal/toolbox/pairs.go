package toolbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// Arguments adds a shell's key=value pairs to base, a JSON object or nil. Each
// value gets the type that the schema gives its key, so 01234567890 stays a
// string where one is expected. A list is JSON, or its key repeated. It also
// returns the keys that the schema does not name, which a server may ignore.
func Arguments(schema, base json.RawMessage, pairs []string) (args json.RawMessage, unnamed []string, err error) {
	fields := map[string]json.RawMessage{}
	if base != nil && (json.Unmarshal(base, &fields) != nil || fields == nil) {
		return nil, nil, errors.New("--args must be a JSON object")
	}
	if len(pairs) == 0 {
		return base, nil, nil
	}
	var keys []string
	values := map[string][]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, nil, fmt.Errorf("%.40q is not key=value; quote a value that has spaces", pair)
		}
		if !utf8.ValidString(pair) {
			return nil, nil, fmt.Errorf("the value of %q is not UTF-8 text", key)
		}
		if values[key] == nil {
			keys = append(keys, key)
		}
		values[key] = append(values[key], value)
	}

	root := jsontree.Parse(schema) // Without a schema, any value will do.
	top := shape{root: root}.with(root)
	for _, key := range keys {
		s := top.at("properties", key)
		if s.nodes == nil {
			s = top.at("additionalProperties")
		}
		if s.nodes == nil && top.at("properties").nodes != nil {
			unnamed = append(unnamed, key)
		}
		if fields[key], err = s.convert(values[key]); err != nil {
			return nil, nil, fmt.Errorf("%s %w", key, err)
		}
	}
	return Encode(fields), unnamed, nil
}

// Encode is the JSON of a value made of strings and of valid JSON, with nothing
// escaped that need not be.
func Encode(v any) json.RawMessage {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v)
	return bytes.TrimSpace(b.Bytes())
}

// A shape is all the subschemas that may describe one value.
type shape struct {
	root  *jsontree.Value
	nodes []*jsontree.Value
}

// with adds a schema, and what it refers to or chooses among.
func (s shape) with(schema *jsontree.Value) shape {
	const maxNodes = 200 // A $ref may lead in a circle.
	if schema.Type() != "object" || len(s.nodes) >= maxNodes {
		return s
	}
	s.nodes = append(s.nodes, schema)
	if ref := schema.Get("$ref").Text(); strings.HasPrefix(ref, "#") {
		s = s.with(s.root.At(strings.Split(ref, "/")[1:]...))
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		for _, choice := range schema.Get(keyword).Items() {
			s = s.with(choice)
		}
	}
	return s
}

// at is the shape of what lies at path below each of the subschemas.
func (s shape) at(path ...string) shape {
	below := shape{root: s.root}
	for _, node := range s.nodes {
		below = below.with(node.At(path...))
	}
	return below
}

// types lists the JSON types that the value may have; none means any.
func (s shape) types() (types []string) {
	for _, node := range s.nodes {
		for _, name := range slices.Concat(node.Get("type").Items(), []*jsontree.Value{node.Get("type")}) {
			if name.Type() == "string" {
				types = append(types, strings.Replace(name.Text(), "integer", "number", 1))
			}
		}
		values := node.Get("enum").Items()
		if value := node.Get("const"); value != nil {
			values = []*jsontree.Value{value}
		}
		for _, value := range values {
			types = append(types, value.Type())
		}
	}
	return types
}

func (s shape) convert(values []string) (json.RawMessage, error) {
	types := s.types()
	isList := slices.Contains(types, "array")
	if len(values) == 1 {
		if value, fits := convertOne(values[0], types); fits || !isList {
			return value, nil
		}
		if strings.HasPrefix(values[0], "[") {
			return nil, errors.New(`looks like a list but is not JSON: write '["a","b"]', or repeat the key`)
		}
	} else if !isList {
		return nil, errors.New("is given twice, and is not a list")
	}
	items := make([]json.RawMessage, len(values))
	for i, value := range values {
		items[i], _ = convertOne(value, s.at("items").types())
	}
	return Encode(items), nil
}

// convertOne reads text as one of types. Text that fits none is left a string,
// for the check of the arguments to report.
func convertOne(text string, types []string) (value json.RawMessage, fits bool) {
	kind, takesString := jsontree.Parse([]byte(text)).Type(), slices.Contains(types, "string")
	literal := kind != "" && kind != "string" && (types == nil || slices.Contains(types, kind))
	if literal && (!takesString || kind == "array" || kind == "object") {
		return json.RawMessage(text), true
	}
	return Encode(text), takesString || types == nil
}
