package catalog

import (
	"encoding/json"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// Lean returns t with an input schema that says the same in fewer tokens. Raw
// stays as sent, so take the Hash from the original.
func (t Tool) Lean() Tool {
	t.InputSchema = Lean(t.InputSchema)
	return t
}

// Lean returns schema, compact, without what tells a model nothing: the title
// and $schema keywords, and definitions that nothing refers to. A property or
// a default that is merely named "title" stays, and so does a $schema without
// which the schema would accept other values.
func Lean(schema json.RawMessage) json.RawMessage {
	if schema == nil {
		return nil
	}
	root := jsontree.Parse(schema)
	dropUnusedDefs(root)
	keepDialect := needsDialect(root)
	eachSchema(root, func(o *jsontree.Value) {
		o.Delete(func(m jsontree.Member) bool {
			return (m.Key == "title" || m.Key == "$schema" && !keepDialect) && m.Value.Type() == "string"
		})
	})
	return root.Append(nil)
}

// needsDialect reports whether root declares an older draft of JSON Schema, and
// uses a keyword that means something else in 2020-12, which is MCP's default.
func needsDialect(root *jsontree.Value) (needs bool) {
	if dialect := root.First("$schema").Text(); dialect == "" || strings.Contains(dialect, "2020-12") {
		return false
	}
	eachSchema(root, func(o *jsontree.Value) {
		hasRef := o.First("$ref") != nil
		for _, m := range o.Members() {
			switch m.Key {
			case "title", "description", "default", "examples", "$comment", "$schema", "$ref", "$defs", "definitions":
			case "additionalItems", "prefixItems", "dependencies", "dependentRequired", "dependentSchemas",
				"unevaluatedItems", "unevaluatedProperties", "minContains", "maxContains", "$recursiveRef", "$dynamicRef":
				needs = true
			case "items":
				needs = needs || hasRef || m.Value.Type() == "array"
			case "exclusiveMinimum", "exclusiveMaximum":
				needs = needs || hasRef || m.Value.Type() != "number"
			case "$id":
				needs = needs || hasRef || strings.HasPrefix(m.Value.Text(), "#")
			default: // old drafts ignore what stands beside a $ref
				needs = needs || hasRef
			}
		}
	})
	return needs
}

// WithoutUnusedDefs is the part of Lean that drops definitions.
func WithoutUnusedDefs(schema json.RawMessage) json.RawMessage {
	if schema == nil {
		return nil
	}
	root := jsontree.Parse(schema)
	dropUnusedDefs(root)
	return root.Append(nil)
}

// eachSchema visits a schema and its subschemas. It follows only keywords known
// to hold schemas, so data under const, enum, default or examples is left alone.
func eachSchema(schema *jsontree.Value, visit func(*jsontree.Value)) {
	visit(schema)
	for _, item := range schema.Items() {
		eachSchema(item, visit)
	}
	for _, m := range schema.Members() {
		switch m.Key {
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
			"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema",
			"allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			eachSchema(m.Value, visit)
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for _, named := range m.Value.Members() {
				eachSchema(named.Value, visit)
			}
		}
	}
}

func holdsDefs(m jsontree.Member) bool {
	return (m.Key == "$defs" || m.Key == "definitions") && m.Value.Type() == "object"
}

// dropUnusedDefs removes the root's definitions that no reference reaches. It
// removes none if a reference is anything but a local pointer: an anchor or a
// URL could lead to any of them.
func dropUnusedDefs(root *jsontree.Value) {
	unused := map[[2]string]*jsontree.Value{}
	var refs []string
	for _, m := range root.Members() {
		if !holdsDefs(m) {
			refs = appendRefs(refs, m)
			continue
		}
		for _, def := range m.Value.Members() {
			unused[[2]string{m.Key, def.Key}] = def.Value
		}
	}
	for i := 0; i < len(refs); i++ {
		path, ok := jsontree.Pointer(refs[i])
		if !ok {
			return
		}
		if len(path) >= 2 {
			name := [2]string(path)
			refs = appendRefs(refs, jsontree.Member{Value: unused[name]})
			delete(unused, name)
		}
	}
	root.Delete(func(m jsontree.Member) bool {
		if !holdsDefs(m) {
			return false
		}
		m.Value.Delete(func(def jsontree.Member) bool { return unused[[2]string{m.Key, def.Key}] != nil })
		return len(m.Value.Members()) == 0
	})
}

// appendRefs adds the references in m, at any depth.
func appendRefs(refs []string, m jsontree.Member) []string {
	if (m.Key == "$ref" || m.Key == "$dynamicRef" || m.Key == "$recursiveRef") && m.Value.Type() == "string" {
		return append(refs, m.Value.Text())
	}
	for _, inner := range m.Value.Members() {
		refs = appendRefs(refs, inner)
	}
	for _, item := range m.Value.Items() {
		refs = appendRefs(refs, jsontree.Member{Value: item})
	}
	return refs
}
