package typescript

import (
	"fmt"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// What no type is known for. A script may use it without a cast.
const anything = "any"

// A printer writes one schema as a type: in full, with comments and a name for
// each reference, or briefly, on one line.
type printer struct {
	root    *jsontree.Value
	aliases *aliases // nil when brief
	depth   int      // objects nested deeper than this are not opened
	steps   int      // subschemas left to visit; references can multiply without end

	// For brief types only.
	choices int                      // the most enum values to show
	options int                      // the most optional properties to show with their types
	open    map[*jsontree.Value]bool // the references being inlined
}

// A term is a type, and whether it needs brackets inside a tighter one.
type term struct {
	text  string
	loose bool
}

func (t term) tight() string {
	if t.loose {
		return "(" + t.text + ")"
	}
	return t.text
}

// typeOf writes s, which is inside level objects.
func (p *printer) typeOf(s *jsontree.Value, level int) term {
	if s.Is("false") {
		return term{text: "never"}
	}
	p.steps--
	if s == nil || p.steps < 0 {
		return term{text: anything}
	}
	// Each of these keywords narrows the others.
	parts := []term{p.reference(s, level), p.own(s, level)}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var options []term
		for _, option := range s.Get(keyword).Items() {
			options = append(options, p.typeOf(option, level))
		}
		parts = append(parts, union(options))
	}
	for _, part := range s.Get("allOf").Items() {
		parts = append(parts, p.typeOf(part, level))
	}
	parts = slices.DeleteFunc(parts, func(t term) bool { return t.text == anything })
	if len(parts) > 1 && s.Get("type").Text() == "object" {
		parts = slices.DeleteFunc(parts, func(t term) bool { return t.text == p.anyObject() })
	}
	t := join(parts, " & ", term.tight)
	if s.Get("nullable").Is("true") {
		return union([]term{t, {text: "null"}})
	}
	return t
}

func (p *printer) reference(s *jsontree.Value, level int) term {
	ref := s.Get("$ref").Text()
	target := resolve(p.root, ref)
	switch {
	case target == nil, p.open[target]:
		return term{text: anything}
	case p.aliases != nil:
		return term{text: p.aliases.name(target, ref)}
	}
	p.open[target] = true
	defer delete(p.open, target)
	return p.typeOf(target, level)
}

// resolve follows a local reference, and returns nil for any other.
func resolve(root *jsontree.Value, ref string) *jsontree.Value {
	if path, ok := jsontree.Pointer(ref); ok {
		return root.At(path...)
	}
	return nil
}

// own is the type that s gives without its references and combinations.
func (p *printer) own(s *jsontree.Value, level int) term {
	values := s.Get("enum").Items()
	if c := s.Get("const"); c != nil {
		values = []*jsontree.Value{c}
	}
	var options []term
	if len(values) > 0 && !slices.ContainsFunc(values, func(v *jsontree.Value) bool { return literal(v) == "" }) {
		for i, v := range values {
			if p.aliases == nil && i == p.choices {
				options = append(options, term{text: "…"})
				break
			}
			options = append(options, term{text: literal(v)})
		}
		return union(options)
	}

	kinds := []string{s.Get("type").Text()}
	for _, k := range s.Get("type").Items() {
		kinds = append(kinds, k.Text())
	}
	if s.Get("type") == nil && s.Get("properties") != nil {
		kinds = []string{"object"}
	} else if s.Get("type") == nil && s.Get("items") != nil {
		kinds = []string{"array"}
	}
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		switch kind {
		case "string", "number", "boolean", "null":
			options = append(options, term{text: kind})
		case "integer":
			options = append(options, term{text: "number"})
		case "array":
			options = append(options, term{text: p.array(s, level)})
		case "object":
			options = append(options, term{text: p.object(s, level)})
		}
	}
	return union(options)
}

func (p *printer) array(s *jsontree.Value, level int) string {
	tuple := slices.Concat(s.Get("prefixItems").Items(), s.Get("items").Items())
	if len(tuple) == 0 {
		return p.typeOf(s.Get("items"), level).tight() + "[]"
	}
	var items []string
	for _, item := range tuple {
		items = append(items, p.typeOf(item, level).text)
	}
	if rest := s.Get("items"); len(rest.Members()) > 0 {
		items = append(items, "..."+p.typeOf(rest, level).tight()+"[]")
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (p *printer) anyObject() string {
	if p.aliases == nil {
		return "object"
	}
	return "Record<string, any>"
}

func (p *printer) object(s *jsontree.Value, level int) string {
	properties, extra := s.Get("properties"), s.Get("additionalProperties")
	var names []string
	seen := map[string]bool{}
	for _, m := range properties.Members() {
		if !seen[m.Key] {
			names, seen[m.Key] = append(names, m.Key), true
		}
	}
	required := map[string]bool{}
	for _, r := range s.Get("required").Items() {
		if name := r.Text(); name != "" && !required[name] && properties.Get(name).Get("default") == nil {
			required[name] = true
			if properties.Get(name) == nil {
				names = append(names, name)
			}
		}
	}
	switch {
	case level >= p.depth:
		return p.anyObject()
	case len(names) == 0 && len(extra.Members()) > 0:
		return "{[key: string]: " + p.typeOf(extra, level+1).text + "}"
	case len(names) == 0 && (level > 0 && !extra.Is("false") || extra.Is("true")):
		return p.anyObject()
	case len(names) == 0:
		return "{}"
	}

	var members []string
	optional := 0
	for _, name := range names {
		member, property := key(name), properties.Get(name)
		if !required[name] {
			member += "?"
			optional++
		}
		switch {
		case p.aliases != nil:
			members = append(members, comment(describe(property))+member+": "+p.typeOf(property, level+1).text+";")
		case required[name] || optional <= p.options:
			members = append(members, member+": "+p.typeOf(property, level+1).text)
		case optional <= maxNames:
			members = append(members, member)
		case optional == maxNames+1:
			members = append(members, "…")
		}
	}
	if at := slices.Index(members, "…"); at >= 0 {
		members[at] = fmt.Sprintf("…%d more", optional-maxNames)
	}
	if p.aliases == nil {
		return "{" + strings.Join(members, ", ") + "}"
	}
	if extra.Is("true") || len(extra.Members()) > 0 {
		members = append(members, "[key: string]: any;")
	}
	return block(members)
}

// describe returns a property's description, and the rules that a type cannot state.
func describe(s *jsontree.Value) string {
	var rules []string
	if s.Get("type").Text() == "integer" {
		rules = append(rules, "integer")
	}
	for _, keyword := range []string{"default", "minimum", "maximum", "format", "pattern"} {
		// Generators bound every integer at ±(2⁵³-1), which says nothing.
		if v := literal(s.Get(keyword)); v != "" && v != "null" && !strings.HasSuffix(v, "9007199254740991") {
			rules = append(rules, keyword+" "+v)
		}
	}
	if len(rules) == 0 {
		return s.Get("description").Text()
	}
	return fmt.Sprintf("%s (%s)", strings.TrimSpace(s.Get("description").Text()), strings.Join(rules, ", "))
}

func union(options []term) term {
	if slices.Contains(options, term{text: anything}) {
		return term{text: anything}
	}
	return join(options, " | ", func(t term) string { return t.text })
}

func join(terms []term, operator string, text func(term) string) term {
	var texts []string
	seen := map[term]bool{}
	for _, t := range terms {
		if !seen[t] {
			seen[t] = true
			texts = append(texts, text(t))
		}
	}
	switch len(texts) {
	case 0:
		return term{text: anything}
	case 1:
		return terms[0]
	}
	return term{strings.Join(texts, operator), true}
}
