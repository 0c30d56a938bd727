package generator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	// toolBudget and the skill's 60 make 500 tokens a turn.
	toolBudget  = 440
	maxToolName = 64
	// maxSchema stops the count of a schema whose types multiply. It is in bytes.
	maxSchema = 1 << 20
)

var o200k = sync.OnceValue(codec.NewO200kBase)

func tokens(text string) int {
	n, _ := o200k().Count(text) // only a pattern's time limit fails it, and it has none
	return n
}

// runners are the two tools of package bind that run a write by its name.
func (p *plan) runners() []string {
	const schema = `{"type":"object","properties":{"operation":{"type":"string"},"arguments":{"type":"object","additionalProperties":{}}},"required":["operation"],"additionalProperties":false}`
	return []string{
		definition("run_write", "Run a write that only adds. `"+p.Name+" find` gives names and arguments.", schema),
		definition("run_destructive", "Run any other write.", schema),
	}
}

// toolCost counts the definitions as a model's API takes them.
func (p *plan) toolCost() (cost, listed int) {
	var tools []string
	onDemand := false
	for _, op := range p.carried {
		if op.choice.As == asTool {
			tools = append(tools, op.definition(maxSchema))
		}
		onDemand = onDemand || op.choice.As == asOnDemand
	}
	listed = len(tools)
	if onDemand {
		tools = append(tools, p.runners()...)
	}
	slices.Sort(tools) // as the MCP server lists them
	return tokens("[" + strings.Join(tools, ",") + "]"), listed
}

// proposeTools lists all the writes if they fit the budget. If not, it starts with
// those that make what is central: what many paths are below, and many replies hold.
func (p *plan) proposeTools() {
	var writes []*operation
	size, below, replies := 0, map[string]int{}, map[string]int{}
	for _, op := range p.carried {
		if !op.read && len(op.name) <= maxToolName {
			writes, size = append(writes, op), size+len(op.definition(10*toolBudget))
		}
		replies[cmp.Or(op.item, op.out)]++
		for i, r := range op.Path {
			if r == '/' && strings.HasPrefix(op.Path[i:], "/{") {
				below[op.Path[:i]]++
			}
		}
	}
	fits := func(ops ...*operation) bool {
		for _, op := range ops {
			op.choice.As = asTool
		}
		if cost, _ := p.toolCost(); cost <= toolBudget {
			return true
		}
		for _, op := range ops {
			op.choice.As = asOnDemand
		}
		return false
	}
	if size < 10*toolBudget && fits(writes...) { // a token has fewer than ten bytes
		return
	}
	replies["Empty"] = 1
	slices.SortStableFunc(writes, func(a, b *operation) int { return below[b.Path]*replies[b.out] - below[a.Path]*replies[a.out] })
	for _, op := range writes[:min(len(writes), 20)] {
		if len(op.definition(10*toolBudget)) < 10*toolBudget {
			fits(op)
		}
	}
}

func (op *operation) definition(limit int) string {
	w := schemaWriter{limit: limit}
	w.write(op.in)
	w.WriteString("}")
	return definition(op.name, op.summary, w.String())
}

func definition(name, description, schema string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(description) // a string always does
	return fmt.Sprintf(`{"name":%q,"description":%s,"input_schema":%s}`, name, strings.TrimSpace(quoted.String()), schema)
}

// A schemaWriter writes the schema that package api will make of a type. Asking
// api would mean compiling the project, which for a large API takes a minute.
type schemaWriter struct {
	strings.Builder
	limit  int
	inside []*goType
}

// add writes texts as they are, and the values between them as JSON.
func (w *schemaWriter) add(text string, value ...any) {
	w.WriteString(text)
	for _, v := range value {
		data, _ := json.Marshal(v) // they are strings and numbers
		w.Write(data)
	}
}

// write leaves the schema open, for a field to add to.
func (w *schemaWriter) write(t *goType) {
	switch {
	case t.kind == "" || w.Len() > w.limit:
		w.add("{")
	case t.kind == "either":
		w.add(`{"anyOf":[`)
		w.write(t.sides[0])
		w.add("},")
		w.write(t.sides[1])
		w.add("}]")
	case t.elem != nil:
		w.add(map[string]string{"array": `{"type":"array","items":`, "map": `{"type":"object","additionalProperties":`}[t.kind])
		w.orNull(t.nullItems, func() { w.write(t.elem) })
		w.add("}")
	case t.kind == "object" && !slices.Contains(w.inside, t):
		w.object(t)
	default:
		w.add(`{"type":`, t.kind)
		if t.enum != nil {
			w.add(`,"enum":`, t.enum)
		} else if t.format != "" {
			w.add(`,"format":`, t.format)
		}
	}
}

func (w *schemaWriter) orNull(nullable bool, write func()) {
	if !nullable {
		write()
		return
	}
	w.add(`{"anyOf":[`)
	write()
	w.add(`},{"type":"null"}]`)
}

var boundNames = map[string][2]string{
	"integer": {"minimum", "maximum"}, "number": {"minimum", "maximum"},
	"string": {"minLength", "maxLength"}, "array": {"minItems", "maxItems"},
}

func (w *schemaWriter) object(t *goType) {
	w.inside = append(w.inside, t)
	w.add(`{"type":"object","properties":{`)
	var required []string
	for i, f := range t.fields {
		w.add(strings.Repeat(",", min(i, 1)), f.name)
		w.add(":")
		w.orNull(f.nullable, func() {
			w.write(f.typ)
			for i, limit := range []*float64{f.min, f.max} {
				if limit != nil {
					w.add(`,"`+boundNames[f.typ.kind][i]+`":`, limit)
				}
			}
		})
		if f.description != "" {
			w.add(strings.Repeat(",", min(len(f.typ.kind), 1))+`"description":`, f.description)
		}
		w.add("}")
		if f.required {
			required = append(required, f.name)
		}
	}
	w.add("}")
	if required != nil {
		w.add(`,"required":`, required)
	}
	w.add(`,"additionalProperties":false`)
	w.inside = w.inside[:len(w.inside)-1]
}
