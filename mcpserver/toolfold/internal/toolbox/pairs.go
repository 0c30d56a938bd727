package toolbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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

	var root any
	_ = json.Unmarshal(schema, &root) // Without a schema, any value will do.
	top := shape{root: root}.with(root)
	for _, key := range keys {
		s := top.at("properties", key)
		if s.nodes == nil {
			if s = top.at("additionalProperties"); s.nodes == nil && top.at("properties").nodes != nil {
				unnamed = append(unnamed, key)
			}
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
	root  any
	nodes []map[string]any
}

// with adds node, and what it refers to or chooses among.
func (s shape) with(node any) shape {
	const maxNodes = 200 // A $ref may lead in a circle.
	schema, ok := node.(map[string]any)
	if !ok || len(s.nodes) >= maxNodes {
		return s
	}
	s.nodes = append(s.nodes, schema)
	if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#") {
		s = s.with(descend(s.root, strings.Split(ref, "/")[1:]))
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		choices, _ := schema[keyword].([]any)
		for _, choice := range choices {
			s = s.with(choice)
		}
	}
	return s
}

// at is the shape of what lies at path below each of the subschemas.
func (s shape) at(path ...string) shape {
	below := shape{root: s.root}
	for _, node := range s.nodes {
		below = below.with(descend(node, path))
	}
	return below
}

func descend(node any, path []string) any {
	for _, step := range path {
		switch parent := node.(type) {
		case map[string]any:
			node = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			node = parent[i]
		default:
			return nil
		}
	}
	return node
}

// types lists the JSON types that the value may have; none means any.
func (s shape) types() (types []string) {
	for _, node := range s.nodes {
		names, _ := node["type"].([]any)
		for _, name := range slices.Concat(names, []any{node["type"]}) {
			if name, ok := name.(string); ok {
				types = append(types, strings.Replace(name, "integer", "number", 1))
			}
		}
		values, _ := node["enum"].([]any)
		if value, ok := node["const"]; ok {
			values = []any{value}
		}
		for _, value := range values {
			types = append(types, typeOf(string(Encode(value))))
		}
	}
	return types
}

// typeOf is the type of text as JSON, or "" if it is not JSON.
func typeOf(text string) string {
	if !json.Valid([]byte(text)) {
		return ""
	}
	switch strings.TrimSpace(text)[0] {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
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
	kind, takesString := typeOf(text), slices.Contains(types, "string")
	literal := kind != "" && kind != "string" && (types == nil || slices.Contains(types, kind))
	if literal && (!takesString || kind == "array" || kind == "object") {
		return json.RawMessage(text), true
	}
	return Encode(text), takesString || types == nil
}
