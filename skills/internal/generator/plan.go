package generator

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"example.com/sigilo.git/skills/internal/openapi"
)

// A plan is all that is decided before any code is written.
type plan struct {
	Project
	doc     *openapi.Document
	choices *choices
	first   bool // operations.yaml is being proposed

	ops      []*operation // all that "only" selects
	carried  []*operation // those that get code
	gone     []string     // entries that have no operation
	types    types
	warnings []string
}

func (p *plan) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func (p *plan) make(project fs.FS) (err error) {
	if p.ops, err = selected(p.doc.Operations, p.choices.Only); err != nil {
		return err
	}
	if err := p.match(); err != nil {
		return err
	}
	names := scope{}
	for _, op := range p.ops {
		if err := p.settle(op, names); err != nil {
			return err
		}
	}
	if err := p.makeTypes(project); err != nil {
		return err
	}
	if p.first {
		p.proposeTools()
	}
	return nil
}

// settle applies an operation's entry.
func (p *plan) settle(op *operation, names scope) error {
	c := op.choice
	if c.As == asSkip || op.Fault != "" {
		return nil
	}
	op.name, op.read = cmp.Or(c.Name, op.key), c.As == asCommand
	op.summary = cmp.Or(oneLine(c.Summary, 1000), op.summary, oneLine(op.Method+" "+op.Path, 160))
	switch {
	case names.take(op.name) != op.name || slices.Contains(reserved, op.name):
		return fmt.Errorf("%s: the name %s is taken", op.key, op.name)
	case op.read && slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, op.Method):
		return fmt.Errorf("%s: a %s cannot be a command, since the CLI only reads", op.key, op.Method)
	case c.As == asTool && len(op.name) > maxToolName:
		return fmt.Errorf("%s: clients refuse a tool whose name is over %d letters; give it a name", op.key, maxToolName)
	}
	if op.inputs, op.Fault = p.inputsOf(op); op.Fault != "" {
		return nil
	}
	p.carried = append(p.carried, op)
	if op.file = strings.ReplaceAll(snake(cmp.Or(op.Tags...)), "_", "-"); op.file == "" || op.file == "types" || op.file == "api" {
		op.file = strings.TrimPrefix(op.file+"-operations", "-")
	}
	op.file, op.columns = op.file[:min(len(op.file), 60)], c.Columns
	if !op.read {
		return nil
	}
	op.retry = true
	if !mayBeJSON(op.Reply) && c.Paging.IsZero() {
		return nil
	}
	return p.settlePaging(op)
}

func mayBeJSON(r openapi.Reply) bool {
	if r.Schema != nil && r.Schema.IsFile() {
		return false
	}
	return len(r.MediaTypes) == 0 || openapi.IsJSON(r.MediaTypes[0]) || r.MediaTypes[0] == "*/*"
}

// makeTypes names the operations first and the replies next, so that those get
// the plain names when two things want one.
func (p *plan) makeTypes(project fs.FS) error {
	names, err := handWritten(project, "sdk/api", false)
	if err != nil {
		return err
	}
	methods, err := handWritten(project, "sdk", true)
	if err != nil {
		return err
	}
	names["API"] = true
	p.types = types{names: names, made: map[usage]*goType{}, warn: p.warn}
	for _, op := range p.carried {
		name := exported(op.name)
		if methods[name] {
			name += "Op"
		}
		op.goName = names.take(name, name+"Op")
	}
	for _, op := range p.carried {
		p.makeResult(op)
	}
	for _, op := range p.carried {
		if err := p.makeInput(op); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) makeResult(op *operation) {
	switch reply := op.Reply; {
	case op.pages != nil:
		item := op.pages.item(reply.Schema)
		op.item = p.types.of(item, site{name: op.goName + "Item", file: op.file}).expr
		op.out = "Page[" + op.item + "]"
		if op.columns == nil {
			op.columns = guessColumns(item)
		}
	case reply.Empty:
		op.out = "Empty"
	case !mayBeJSON(reply) && strings.HasPrefix(cmp.Or(reply.MediaTypes...), "text/") && !op.read:
		op.out = "Text"
	case !mayBeJSON(reply) || reply.Schema == nil && op.read && reply.MediaTypes == nil:
		op.out = "Bytes"
	case reply.Schema == nil:
		op.out = anyJSON.expr
	default:
		op.out = p.types.of(reply.Schema, site{name: op.goName + "Result", file: op.file}).expr
	}
}
