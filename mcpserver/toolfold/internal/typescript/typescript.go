// Package typescript writes tools' schemas as TypeScript: whole, as the API
// that scripts see, or in one line, for a search hit. Whatever it cannot
// understand becomes any, so one bad schema spoils nothing else, and a server's
// text stays inside comments and strings. It validates no arguments.
package typescript

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// API declares the global `tools`, with every description as a doc comment.
func API(tools []catalog.Tool) string {
	types := &aliases{names: map[*jsontree.Value]string{}, taken: map[string]int{}}
	var servers []string
	methods := map[string][]string{}
	for _, t := range tools {
		if methods[t.Server] == nil {
			servers = append(servers, t.Server)
		}
		input := jsontree.Parse(t.InputSchema)
		args := "args: "
		if len(input.Get("required").Items()) == 0 {
			args = "args?: "
		}
		methods[t.Server] = append(methods[t.Server], fmt.Sprintf("%s%s(%s%s): Promise<%s>;",
			comment(t.Description), key(t.Name), args, types.print(input), types.print(jsontree.Parse(t.OutputSchema))))
	}
	for i, s := range servers {
		servers[i] = key(s) + ": " + block(methods[s]) + ";"
	}
	return "declare const tools: " + block(servers) + ";\n" + types.declarations.String()
}

const (
	signatureBytes = 320 // what a brief type aims to stay within
	maxNames       = 24  // the most optional properties that it names
)

// Signature is a schema in one line, such as {path: string, tail?: number}. To
// stay short it gives up detail, marked … or by a name with no type, but never
// a required argument.
func Signature(schema json.RawMessage) string {
	root := jsontree.Parse(schema)
	var text string
	for _, p := range []printer{
		{depth: 4, choices: 16, options: maxNames},
		{depth: 2, choices: 8, options: maxNames},
		{depth: 2, choices: 8, options: 4},
		{depth: 1, choices: 8, options: 4},
	} {
		p.root, p.steps, p.open = root, 2000, map[*jsontree.Value]bool{}
		if text = p.typeOf(root, 0).text; len(text) <= signatureBytes {
			break
		}
	}
	if text == anything {
		return "{}"
	}
	return text
}

// Brief is a tool's piece of the API in two lines: a summary, and the call as
// a script would write it.
func Brief(t catalog.Tool, summary string) string {
	result := anything
	if t.OutputSchema != nil {
		result = Signature(t.OutputSchema)
	}
	return fmt.Sprintf("%stools%s%s(args: %s): Promise<%s>", comment(summary), accessor(t.Server), accessor(t.Name), Signature(t.InputSchema), result)
}

// aliases gives a name to each schema that is referred to, which lets a type
// hold itself.
type aliases struct {
	names        map[*jsontree.Value]string
	taken        map[string]int
	pending      []*jsontree.Value
	declarations strings.Builder
}

// print returns the type of a root schema, and declares what it refers to.
func (a *aliases) print(root *jsontree.Value) string {
	p := &printer{root: root, aliases: a, depth: 16, steps: 5000}
	text := p.typeOf(root, 0).text
	for len(a.pending) > 0 {
		target := a.pending[0]
		a.pending = a.pending[1:]
		body := anything
		if p.steps > 0 && !leadsTo(root, target, target, map[*jsontree.Value]bool{}) {
			body = p.typeOf(target, 1).text
		}
		fmt.Fprintf(&a.declarations, "%stype %s = %s;\n", comment(describe(target)), a.names[target], body)
	}
	return text
}

var notLetters = regexp.MustCompile(`[^A-Za-z_]+`)

func (a *aliases) name(target *jsontree.Value, ref string) string {
	if a.names[target] == "" {
		// The $ keeps clear of the standard types, and only the counter has digits.
		name := "$" + notLetters.ReplaceAllString(ref[strings.LastIndex(ref, "/")+1:], "")
		if a.taken[name]++; a.taken[name] > 1 {
			name += fmt.Sprint(a.taken[name])
		}
		a.names[target] = name
		a.pending = append(a.pending, target)
	}
	return a.names[target]
}

// leadsTo reports whether s is defined as target with no object or array in
// between. TypeScript refuses a type that does that to itself.
func leadsTo(root, s, target *jsontree.Value, seen map[*jsontree.Value]bool) bool {
	if s == nil || seen[s] {
		return false
	}
	seen[s] = true
	next := slices.Concat([]*jsontree.Value{resolve(root, s.Get("$ref").Text())}, s.Get("anyOf").Items(), s.Get("oneOf").Items(), s.Get("allOf").Items())
	return slices.ContainsFunc(next, func(n *jsontree.Value) bool { return n == target || leadsTo(root, n, target, seen) })
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// key writes a member's name. Bare, a method named new would be a constructor.
func key(name string) string {
	if identifier.MatchString(name) && name != "new" {
		return name
	}
	return quote(name)
}

// literal returns a scalar as TypeScript, and "" for anything else.
func literal(v *jsontree.Value) string {
	switch v.Type() {
	case "object", "array":
		return ""
	case "string":
		return quote(v.Text())
	}
	return string(v.Raw())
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

func accessor(name string) string {
	if identifier.MatchString(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

func block(members []string) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(members, "\n"), "\n", "\n  ") + "\n}"
}

// comment returns text as a doc comment and a line end, or "" for no text.
func comment(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = phrase.Printable(line); line != "" {
			lines = append(lines, strings.ReplaceAll(line, "*/", `*\/`))
		}
	}
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return "/** " + lines[0] + " */\n"
	}
	return "/**\n * " + strings.Join(lines, "\n * ") + "\n */\n"
}
