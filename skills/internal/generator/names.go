package generator

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var camel = regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

// words splits a name, however it is spelled, into lower-case words.
func words(name string) []string {
	spaced := camel.ReplaceAllString(name, "$1$3 $2$4")
	return strings.FieldsFunc(strings.ToLower(spaced), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// snake keeps only what any shell, client and file system takes.
func snake(name string) string {
	return strings.Join(words(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r > unicode.MaxASCII:
			return ' '
		}
		return r
	}, norm.NFD.String(name))), "_")
}

// squeezed is the same for perPage, per_page and PER-PAGE.
func squeezed(name string) string { return strings.Join(words(name), "") }

var initialisms = strings.Fields("api cpu css dns gpg html http https id ip json jwt lfs sha sql ssh ssl tls ttl uid uri url uuid xml")

// exported returns a Go name, which is never a keyword.
func exported(name string) string {
	var b strings.Builder
	if len(name) > 1 && unicode.IsDigit(rune(name[1])) {
		b.WriteString(map[byte]string{'+': "Plus", '-': "Minus"}[name[0]])
	}
	for _, word := range words(name) {
		runes := []rune(word)
		if slices.Contains(initialisms, word) {
			b.WriteString(strings.ToUpper(word))
		} else {
			b.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
		}
	}
	if !token.IsExported(b.String()) {
		return "X" + b.String()
	}
	return b.String()
}

// A scope is the names that are taken.
type scope map[string]bool

// take returns the first of some names that is free, or else numbers the last.
func (s scope) take(names ...string) string {
	last := names[len(names)-1]
	for n := 2; ; n++ {
		if i := slices.IndexFunc(names, func(name string) bool { return !s[name] }); i >= 0 {
			s[names[i]] = true
			return names[i]
		}
		names = []string{fmt.Sprint(last, n)}
		if strings.ToLower(last) == last {
			names[0] = fmt.Sprint(last, "_", n)
		}
	}
}

// handWritten returns the names that the hand-written files of a package
// declare: its methods, or all the rest.
func handWritten(project fs.FS, dir string, methods bool) (scope, error) {
	taken := scope{}
	paths, _ := fs.Glob(project, dir+"/*.go") // the pattern is well formed
	for _, path := range paths {
		if strings.HasSuffix(path, generatedSuffix) {
			continue
		}
		source, err := fs.ReadFile(project, path)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				taken[n.Name.Name] = taken[n.Name.Name] || (n.Recv != nil) == methods
			case *ast.TypeSpec:
				taken[n.Name.Name] = taken[n.Name.Name] || !methods
			case *ast.ValueSpec:
				for _, name := range n.Names {
					taken[name.Name] = taken[name.Name] || !methods
				}
			default:
				return true
			}
			return false
		})
	}
	return taken, nil
}

var markup = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)

// oneLine makes a document's text safe for a comment, a terminal or a line of
// YAML: its first paragraph, printable, and of at most limit letters.
func oneLine(text string, limit int) string {
	text, _, _ = strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")), "\n\n")
	text = markup.ReplaceAllString(strings.ToValidUTF8(text, ""), "$1")
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	text = string(runes[:limit-1])
	if end := strings.LastIndex(text, ". "); end > 0 {
		return text[:end+1]
	}
	return text + "…"
}
