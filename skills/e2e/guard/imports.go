// Package guard holds the layers together. Each guard returns the violations
// that it finds, as sentences that say what to change:
//
//   - [Imports]: a layer reaches only what it may.
//   - [Surface.Parity]: the wrappers and the skill match the contract.
//   - [Surface.Overruns]: what an agent pays per turn stays within a budget.
//
// The package knows nothing of the domain.
package guard

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

const repository = "example.com/sigilo.git/"

type layer struct {
	imports      []string // its own packages aside, what it may import of ours
	standardOnly bool
	noNetwork    bool
	notOfSDK     []string // names in package sdk that it may not use
}

// A module that is not listed here, skills aside, may import nothing of ours.
var layers = map[string]layer{
	"service":   {imports: []string{"sdk/api"}},
	"sdk":       {standardOnly: true},
	"cli":       {imports: []string{"sdk", "sdk/api"}, noNetwork: true, notOfSDK: []string{"Writer", "NewWriter"}},
	"mcpserver": {imports: []string{"sdk", "sdk/api"}, noNetwork: true, notOfSDK: []string{"Reader", "NewReader"}},
}

// Imports checks every Go file of a repository but the tests.
func Imports(repo fs.FS) (violations []string, err error) {
	err = fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (name == "skills" || entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(repo, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if fault := checkImport(repo, moduleOf(repo, name), file, spec); fault != "" {
				violations = append(violations, name+" "+fault)
			}
		}
		return nil
	})
	return violations, err
}

func checkImport(repo fs.FS, module string, file *ast.File, spec *ast.ImportSpec) string {
	rules := layers[module]
	imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	folder, ours := strings.CutPrefix(imported, repository)
	host, _, _ := strings.Cut(imported, "/")
	switch {
	case ours && moduleOf(repo, folder) != module && !slices.Contains(rules.imports, folder):
		return fmt.Sprintf("imports %s, but of ours %s may import only %v", folder, module, rules.imports)
	case !ours && rules.standardOnly && strings.Contains(host, "."):
		return fmt.Sprintf("imports %s, but %s may import only the standard library", imported, module)
	case rules.noNetwork && (imported == "net" || strings.HasPrefix(imported, "net/http")):
		return fmt.Sprintf("imports %s, but only the SDK may reach the service; add an operation to sdk/api", imported)
	case ours && folder == "sdk":
		for _, name := range rules.notOfSDK {
			if uses(file, spec, name) {
				return fmt.Sprintf("uses sdk.%s, but the CLI only reads and the MCP server only writes", name)
			}
		}
	}
	return ""
}

// uses reports whether a file mentions a name of the package that spec imports.
func uses(file *ast.File, spec *ast.ImportSpec, name string) bool {
	alias := "sdk"
	if spec.Name != nil {
		alias = spec.Name.Name
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok && x.Name == alias && node.Sel.Name == name {
				return true
			}
		case *ast.Ident:
			if alias == "." && node.Name == name {
				return true
			}
		}
	}
	return false
}

// moduleOf returns the nearest folder, from name up, that has a go.mod.
func moduleOf(repo fs.FS, name string) string {
	for ; name != "."; name = path.Dir(name) {
		if _, err := fs.Stat(repo, path.Join(name, "go.mod")); err == nil {
			break
		}
	}
	return name
}
