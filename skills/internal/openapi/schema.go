package openapi

import (
	"cmp"
	"path"
	"slices"
)

// A Schema is a type, with its $refs followed and its allOf merged. Schemas may
// contain each other.
type Schema struct {
	Name     string // in the document's list of schemas; "" for one written in place
	About    string
	Type     string // string, integer, number, boolean, array or object; "" for any
	Format   string // "binary" for a file
	Enum     []string
	Default  *float64
	Min, Max *float64 // of a number, or of a length

	Items      Value // of an array, or the values of an object with any keys
	Properties []Property
	OneOf      []*Schema // also anyOf

	merged *Schema
}

// A Value is a schema, with what is said where it is used.
type Value struct {
	*Schema
	Description        string
	Nullable, ReadOnly bool
}

// A Property is a member of an object.
type Property struct {
	Name     string
	Required bool
	Value
}

// Property returns the one of that name, or nil.
func (s *Schema) Property(name string) *Property {
	if i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name }); i >= 0 {
		return &s.Properties[i]
	}
	return nil
}

// value looks through the wrappers that only describe another schema, or let it
// be null. What leads nowhere allows any JSON.
func (r *reader) value(n *node) (v Value) {
	name := ""
	for seen := []*node{}; n != nil && !slices.Contains(seen, n); {
		seen = append(seen, n)
		v.Description = cmp.Or(v.Description, n.str("description"))
		v.ReadOnly = v.ReadOnly || n.flag("readOnly")
		v.Nullable = v.Nullable || n.flag("nullable") || n.flag("x-nullable") || allowsNull(n) || slices.ContainsFunc(sidesOf(n), allowsNull)

		inner := slices.Concat(n.get("allOf").items(), slices.DeleteFunc(sidesOf(n), onlyNull))
		if target := r.target(n); target != nil {
			inner, name = append(inner, target), path.Base(n.str("$ref"))
		}
		if len(inner) != 1 || n.get("properties") != nil || n.get("required").items() != nil || n.get("enum") != nil {
			v.Schema = r.schema(n, name)
			return v
		}
		n = inner[0]
	}
	v.Schema = &Schema{}
	return v
}

func sidesOf(n *node) []*node { return slices.Concat(n.get("oneOf").items(), n.get("anyOf").items()) }

func allowsNull(n *node) bool { return slices.Contains(n.get("type").strings(), "null") }

func (r *reader) schema(n *node, name string) *Schema {
	if s := r.schemas[n]; s != nil {
		return s
	}
	s := &Schema{About: n.str("description")}
	r.schemas[n] = s
	if n.str("$ref") == "" {
		s.Name = name
	}

	var types, required []string
	parts := r.parts(n, nil)
	for _, part := range parts {
		if own := slices.DeleteFunc(part.get("type").strings(), func(t string) bool { return t == "null" }); len(own) > 0 {
			types = own
		}
		required = append(required, part.get("required").strings()...)
		r.addKeywords(s, part)
		r.addProperties(s, part)
		sides := slices.DeleteFunc(sidesOf(part), onlyNull)
		// A subtype takes its parent's properties, but not its list of subtypes.
		if !slices.ContainsFunc(sides, func(side *node) bool { return r.resolve(side) == n }) {
			for _, side := range sides {
				s.OneOf = append(s.OneOf, r.value(side).Schema)
			}
		}
	}
	for i, p := range s.Properties {
		s.Properties[i].Required = p.Required || slices.Contains(required, p.Name)
	}
	if len(types) > 1 && s.OneOf == nil {
		for _, t := range types {
			side := *s
			side.Name, side.OneOf = "", nil
			s.OneOf = append(s.OneOf, side.as(t, parts))
		}
		s.Properties, s.Enum = nil, nil
		return s
	}
	return s.as(cmp.Or(types...), parts)
}

func onlyNull(n *node) bool { return slices.Equal(n.get("type").strings(), []string{"null"}) }

// parts returns the nodes that a schema is all of, itself last.
func (r *reader) parts(n *node, found []*node) []*node {
	if n == nil || r.within[n] || slices.Contains(found, n) {
		return found
	}
	r.within[n] = true
	defer delete(r.within, n)
	for _, part := range append([]*node{r.target(n)}, n.get("allOf").items()...) {
		found = r.parts(part, found)
	}
	return append(found, n)
}

func (r *reader) addKeywords(s *Schema, part *node) {
	s.Format, s.Default = cmp.Or(part.str("format"), s.Format), cmp.Or(part.number("default"), s.Default)
	if part.get("contentMediaType") != nil && part.get("contentEncoding") == nil {
		s.Format = "binary"
	}
	values := part.get("enum").items()
	if only := part.get("const"); only != nil {
		values = []*node{only}
	}
	if values != nil {
		s.Enum = nil
	}
	for _, value := range values {
		if !value.isNull && value.values == nil {
			s.Enum = append(s.Enum, value.text)
		}
		if value.isString {
			s.Type = "string"
		}
	}
	if items := part.get("items"); items != nil {
		s.Type, s.Items = "array", r.value(items)
	}
	if values := part.get("additionalProperties"); values != nil && values.text != "false" {
		s.Type, s.Items = "object", r.value(values)
	}
}

func (r *reader) addProperties(s *Schema, part *node) {
	for name, n := range part.get("properties").members() {
		s.Type = "object"
		p := Property{Name: name, Required: n.flag("required"), Value: r.value(n)}
		switch earlier := s.Property(name); {
		case earlier == nil:
			s.Properties = append(s.Properties, p)
		case p.Type != "" || p.OneOf != nil: // else it only says more of the earlier one
			*earlier = p
		}
	}
}

var bounds = map[string][2]string{
	"integer": {"minimum", "maximum"}, "number": {"minimum", "maximum"},
	"string": {"minLength", "maxLength"}, "array": {"minItems", "maxItems"},
}

// as settles a schema's type, and keeps only what applies to that.
func (s *Schema) as(declared string, parts []*node) *Schema {
	switch declared {
	case "string", "integer", "number", "boolean", "array", "object":
		s.Type = declared
	case "file":
		s.Type, s.Format = "string", "binary"
	}
	if s.Type != "object" {
		s.Properties = nil
	}
	if s.Items.Schema == nil {
		s.Items.Schema = &Schema{}
	}
	if names, ok := bounds[s.Type]; ok {
		for _, part := range parts {
			s.Min, s.Max = cmp.Or(part.number(names[0]), s.Min), cmp.Or(part.number(names[1]), s.Max)
		}
	}
	return s
}
