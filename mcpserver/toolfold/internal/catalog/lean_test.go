package catalog

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestLean(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	for _, c := range []struct{ name, schema, want string }{
		{"keywords go", `{` + draft7 + `,"title":"T","anyOf":[{"title":"U","items":{"title":"V"}}]}`, `{"anyOf":[{"items":{}}]}`},
		{"a parameter named title stays", `{"properties":{"title":{"title":"Title","type":"string"},"$schema":{}},"required":["title"]}`,
			`{"properties":{"title":{"type":"string"},"$schema":{}},"required":["title"]}`},
		{"data stays", `{"default":{"title":"a"},"enum":[{"title":"b"}],"const":{"title":"c"},"dependencies":{"title":["a"]}}`, ""},
		{"reached definitions stay", `{"$defs":{"a":{"$ref":"#/$defs/b~1%20c/items"},"b/ c":{"items":{}},"loop":{"$ref":"#/$defs/loop"}},"$ref":"#/$defs/a"}`,
			`{"$defs":{"a":{"$ref":"#/$defs/b~1%20c/items"},"b/ c":{"items":{}}},"$ref":"#/$defs/a"}`},
		{"an empty $defs goes", `{"definitions":{"a":{}},"$defs":{},"type":"object"}`, `{"type":"object"}`},
		{"an anchor could lead anywhere", `{"$defs":{"a":{"$anchor":"x"},"b":{}},"$ref":"#x"}`, ""},
		{"a dialect that matters stays", `{` + draft7 + `,"items":[{"type":"string"}]}`, ""},
		{"a boolean schema", `true`, ""},
	} {
		if c.want == "" {
			c.want = c.schema
		}
		if got := string(Lean([]byte(c.schema))); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

// generator makes schemas and values over a few names, so that they often meet.
type generator struct{ *rand.Rand }

var names = []string{"title", "$schema", "$defs", "properties"}

func (g generator) name() string { return names[g.IntN(len(names))] }

func (g generator) value(depth int) any {
	switch n := g.IntN(5); {
	case depth > 0 && n < 2:
		return map[string]any{g.name(): g.value(depth - 1), g.name(): g.value(depth - 1)}
	case depth > 0 && n == 2:
		return []any{g.value(depth - 1), g.value(depth - 1)}
	case n == 3:
		return float64(g.IntN(2))
	}
	return g.name()
}

// schema refers only to the definitions in refs, which keeps it free of cycles.
func (g generator) schema(depth int, refs []string) map[string]any {
	s := map[string]any{"title": g.name()}
	for range min(depth, 2) {
		sub := func() any { return g.schema(depth-1, refs) }
		switch g.IntN(10) {
		case 0:
			s["type"] = []string{"object", "string", "array"}[g.IntN(3)]
		case 1, 2:
			s["properties"] = map[string]any{g.name(): sub(), g.name(): sub()}
		case 3:
			s["required"] = []string{g.name()}
		case 4:
			s["enum"] = []any{g.value(1), g.value(1)}
		case 5:
			s[[]string{"anyOf", "oneOf", "prefixItems"}[g.IntN(3)]] = []any{sub(), sub()}
		case 6:
			s[[]string{"not", "items", "additionalProperties"}[g.IntN(3)]] = sub()
		case 7:
			s[[]string{"dependencies", "dependentRequired"}[g.IntN(2)]] = map[string]any{g.name(): []string{g.name()}}
		default:
			if len(refs) > 0 {
				s["$ref"] = "#/$defs/" + refs[g.IntN(len(refs))]
			}
		}
	}
	return s
}

func TestLeanAcceptsWhatTheOriginalAccepts(t *testing.T) {
	resolve := func(raw []byte) *jsonschema.Resolved {
		var s jsonschema.Schema
		if err := json.Unmarshal(raw, &s); err != nil {
			t.Fatalf("%s: %v", raw, err)
		}
		resolved, err := s.Resolve(nil)
		if err != nil {
			t.Fatalf("%s: %v", raw, err)
		}
		return resolved
	}
	g := generator{rand.New(rand.NewPCG(1, 2))}
	verdicts := map[bool]int{}
	for i := range 300 {
		schema, defs := g.schema(3, names), map[string]any{}
		for j, name := range names {
			defs[name] = g.schema(2, names[:j])
		}
		schema["$defs"] = defs
		schema["$schema"] = []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"}[i%2]
		raw, _ := json.Marshal(schema)
		original, lean := resolve(raw), resolve(Lean(raw))
		for range 20 {
			value := g.value(2)
			want := original.Validate(value) == nil
			verdicts[want]++
			if (lean.Validate(value) == nil) != want {
				t.Fatalf("on %v, the original accepts = %t\noriginal %s\nlean     %s", value, want, raw, Lean(raw))
			}
		}
	}
	if verdicts[true] < 1000 || verdicts[false] < 1000 {
		t.Errorf("the values test too little: %v", verdicts)
	}
}
