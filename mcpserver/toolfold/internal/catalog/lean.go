package catalog

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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
	root := parse(schema)
	dropUnusedDefs(root)
	keepDialect := needsDialect(root)
	eachSchema(root, func(o *hujson.Object) {
		o.Members = slices.DeleteFunc(o.Members, func(m hujson.ObjectMember) bool {
			return (key(m) == "title" || key(m) == "$schema" && !keepDialect) && m.Value.Value.Kind() == '"'
		})
	})
	return appendValue(nil, root)
}

// needsDialect reports whether root declares an older draft of JSON Schema, and
// uses a keyword that means something else in 2020-12, which is MCP's default.
func needsDialect(root node) (needs bool) {
	if dialect := text(member(root, "$schema")); dialect == "" || strings.Contains(dialect, "2020-12") {
		return false
	}
	eachSchema(root, func(o *hujson.Object) {
		hasRef := member(o, "$ref") != nil
		for _, m := range o.Members {
			switch kind := m.Value.Value.Kind(); key(m) {
			case "title", "description", "default", "examples", "$comment", "$schema", "$ref", "$defs", "definitions":
			case "additionalItems", "prefixItems", "dependencies", "dependentRequired", "dependentSchemas",
				"unevaluatedItems", "unevaluatedProperties", "minContains", "maxContains", "$recursiveRef", "$dynamicRef":
				needs = true
			case "items":
				needs = needs || hasRef || kind == '['
			case "exclusiveMinimum", "exclusiveMaximum":
				needs = needs || hasRef || kind != '0'
			case "$id":
				needs = needs || hasRef || strings.HasPrefix(text(m.Value.Value), "#")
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
	root := parse(schema)
	dropUnusedDefs(root)
	return appendValue(nil, root)
}

// eachSchema visits n and its subschemas. It follows only keywords known to
// hold schemas, so data under const, enum, default or examples is left alone.
func eachSchema(n node, visit func(*hujson.Object)) {
	switch n := n.(type) {
	case *hujson.Array:
		for _, e := range n.Elements {
			eachSchema(e.Value, visit)
		}
	case *hujson.Object:
		visit(n)
		for _, m := range n.Members {
			switch key(m) {
			case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
				"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema",
				"allOf", "anyOf", "oneOf", "not", "if", "then", "else":
				eachSchema(m.Value.Value, visit)
			case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
				for _, named := range members(m.Value.Value) {
					eachSchema(named.Value.Value, visit)
				}
			}
		}
	}
}

func members(n node) []hujson.ObjectMember {
	if o, ok := n.(*hujson.Object); ok {
		return o.Members
	}
	return nil
}

func holdsDefs(m hujson.ObjectMember) bool {
	return (key(m) == "$defs" || key(m) == "definitions") && m.Value.Value.Kind() == '{'
}

// dropUnusedDefs removes the root's definitions that no reference reaches. It
// removes none if a reference is anything but a local pointer: an anchor or a
// URL could lead to any of them.
func dropUnusedDefs(n node) {
	root, ok := n.(*hujson.Object)
	if !ok || !slices.ContainsFunc(root.Members, holdsDefs) {
		return
	}
	unused := map[[2]string]node{}
	var pending []node
	for _, m := range root.Members {
		if !holdsDefs(m) {
			pending = append(pending, &hujson.Object{Members: []hujson.ObjectMember{m}})
			continue
		}
		for _, def := range members(m.Value.Value) {
			unused[[2]string{key(m), key(def)}] = def.Value.Value
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, ref := range references(pending[i]) {
			path, ok := pointer(ref)
			if !ok {
				return
			}
			if len(path) < 2 {
				continue
			}
			if name := [2]string(path); unused[name] != nil {
				pending = append(pending, unused[name])
				delete(unused, name)
			}
		}
	}
	root.Members = slices.DeleteFunc(root.Members, func(m hujson.ObjectMember) bool {
		if !holdsDefs(m) {
			return false
		}
		defs := m.Value.Value.(*hujson.Object)
		defs.Members = slices.DeleteFunc(defs.Members, func(def hujson.ObjectMember) bool {
			return unused[[2]string{key(m), key(def)}] != nil
		})
		return len(defs.Members) == 0
	})
}

func references(n node) []string {
	var refs []string
	walk(n, func(o *hujson.Object) {
		for _, m := range o.Members {
			if k := key(m); (k == "$ref" || k == "$dynamicRef" || k == "$recursiveRef") && m.Value.Value.Kind() == '"' {
				refs = append(refs, text(m.Value.Value))
			}
		}
	})
	return refs
}

// pointer splits a reference such as "#/$defs/a~1b" into its keys.
func pointer(ref string) (path []string, ok bool) {
	ref, err := url.PathUnescape(ref)
	if err != nil || ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil, false
	}
	for _, part := range strings.Split(ref, "/")[1:] {
		path = append(path, strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~"))
	}
	return path, true
}
