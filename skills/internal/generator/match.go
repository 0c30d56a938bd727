package generator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"example.com/sigilo.git/skills/internal/openapi"
)

// An operation is one of the document's, with all that is decided about it.
type operation struct {
	*openapi.Operation
	key    string // in operations.yaml
	choice choice
	isNew  bool
	doubt  string

	name, goName, file, summary string
	read, retry                 bool
	body                        string // its media type
	inputs                      []openapi.Param
	pages                       *paging
	columns                     []string
	in                          *goType
	out, item                   string // Go types; item is that of a list
}

// reserved are the names of our own commands and tools.
var reserved = strings.Fields("find doctor help completion run_write run_destructive")

// selected applies "only", whose patterns are tags, or globs of operations.
func selected(all []*openapi.Operation, only []string) (ops []*operation, err error) {
	unused := slices.Clone(only)
	for _, op := range all {
		matches := func(pattern string) bool {
			return slices.ContainsFunc(append([]string{op.ID, nameOf(op)}, op.Tags...), func(name string) bool {
				ok, _ := path.Match(flat(pattern), flat(name)) // a malformed one matches nothing
				return ok
			})
		}
		unused = slices.DeleteFunc(unused, matches)
		if only == nil || slices.ContainsFunc(only, matches) {
			ops = append(ops, &operation{Operation: op, doubt: doubt(op), summary: oneLine(op.Summary, 160)})
		}
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("only: %q is no tag, and matches no operationId", unused[0])
	}
	return ops, nil
}

// flat lets * match the slash in an id such as repos/get.
func flat(name string) string { return strings.ToLower(strings.ReplaceAll(name, "/", "|")) }

func nameOf(op *openapi.Operation) string {
	name := cmp.Or(snake(op.ID), routeName(op))
	if !validName.MatchString(name) {
		return strings.ToLower(op.Method) + "_" + name
	}
	return name
}

func routeName(op *openapi.Operation) string {
	return snake(op.Method + " " + strings.ReplaceAll(op.Path, "{", " by "))
}

// match gives each operation its entry. It goes by the route, so a new
// operationId renames nothing. What the team allowed for one route never passes to
// another: a search could become a write.
func (p *plan) match() error {
	free, byRoute := maps.Clone(p.choices.Operations), map[string][]string{}
	for _, key := range sortedKeys(free) {
		route := openapi.Route(splitRoute(free[key].Route))
		byRoute[route] = append(byRoute[route], key)
	}
	claim := func(op *operation, key string) {
		if entry, ok := free[key]; ok && op.key == "" {
			op.key, op.choice = key, entry
			delete(free, key)
		}
	}
	for _, byName := range []bool{true, false} { // two operations may have one route
		for _, op := range p.ops {
			for _, key := range byRoute[openapi.Route(op.Method, op.Path)] {
				if !byName || key == nameOf(op.Operation) {
					claim(op, key)
				}
			}
		}
	}
	var moved []string
	for _, op := range p.ops {
		key := nameOf(op.Operation)
		switch method, _ := splitRoute(free[key].Route); {
		case op.key != "":
		case method == "", method == op.Method && free[key].As == asSkip:
			claim(op, key)
		case method == op.Method:
			moved = append(moved, key+": route: "+scalar(op.Method+" "+op.Path))
		}
	}
	if moved != nil {
		return fmt.Errorf("these have another path now; give each its new route if it still does the same, or else delete its entry:\n  %s", strings.Join(moved, "\n  "))
	}
	p.gone = sortedKeys(free)

	taken := scope{}
	for key, entry := range p.choices.Operations {
		taken[key], taken[entry.Name] = true, true
	}
	for _, name := range reserved {
		taken[name] = true
	}
	for _, op := range p.ops {
		if op.key == "" {
			name := nameOf(op.Operation)
			op.key, op.isNew = taken.take(name, name+"_"+strings.ToLower(op.Method), routeName(op.Operation)), true
			op.choice.As = p.propose(op)
		}
	}
	return nil
}

func splitRoute(route string) (method, path string) {
	method, path, _ = strings.Cut(route, " ")
	return method, path
}

// propose exposes a write only when the project is made. After that, the team
// has to ask for it.
func (p *plan) propose(op *operation) string {
	switch {
	case op.Method == http.MethodGet && op.doubt == "":
		return asCommand
	case op.Method != http.MethodGet && p.first:
		return asOnDemand
	}
	return asSkip
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
