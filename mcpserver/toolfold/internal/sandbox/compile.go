package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// A program is a script made ready for QuickJS: JavaScript that sets $script
// to an async function. If the script's work is in a function of its own, that
// function, or its call, is assigned to $entry, which the prelude awaits.
type program struct {
	code      string
	positions *sourcemap.Consumer
}

// syntaxError is a script that does not parse.
type syntaxError struct {
	message string
	line    int
}

func (e *syntaxError) Error() string { return "SyntaxError: " + e.message }

// compile accepts a script as models write them: a bare body or one function,
// JavaScript or TypeScript, in a Markdown fence or not. No step moves a line.
func compile(script string) (*program, error) {
	script = string(textfile.TrimBOM([]byte(script)))
	if strings.HasPrefix(script, "#!") {
		script = "//" + script
	}
	lines, err := unfence(strings.Split(script, "\n"))
	if err != nil {
		return nil, err
	}
	for {
		out := api.Transform("$script = async () => {\n"+strings.Join(lines, "\n")+"\n}", api.TransformOptions{
			Loader:        api.LoaderTS,
			Target:        api.ES2023,
			Sourcemap:     api.SourceMapExternal,
			LegalComments: api.LegalCommentsNone,
			// With no literal spanning lines, indentation shows the statements.
			Supported: map[string]bool{"template-literal": false},
		})
		if len(out.Errors) == 0 {
			positions, err := sourcemap.Parse("", out.Map)
			if err != nil {
				return nil, fmt.Errorf("read the script's source map: %w", err)
			}
			return &program{markEntry(string(out.Code)), positions}, nil
		}
		first := out.Errors[0]
		if first.Location == nil {
			return nil, errors.New(first.Text)
		}
		// The parser, not a pattern, picks the line: these words may also be in a string.
		n := min(max(first.Location.Line-1, 1), len(lines))
		switch line := lines[n-1]; {
		case defaultExport.MatchString(line):
			lines[n-1] = defaultExport.ReplaceAllLiteralString(line, ";$entry = ")
		case namedExport.MatchString(line):
			lines[n-1] = namedExport.ReplaceAllLiteralString(line, "")
		case namelessFunction.MatchString(line) && strings.HasPrefix(first.Text, "Expected identifier"):
			lines[n-1] = ";$entry = " + line
		case importStatement.MatchString(line):
			return nil, &syntaxError{"a script cannot import: it has only tools and console", n}
		case first.Location.Line > len(lines)+1:
			return nil, &syntaxError{"the script ends early, or its brackets do not match", n}
		default:
			return nil, &syntaxError{first.Text, n}
		}
	}
}

var (
	defaultExport    = regexp.MustCompile(`^\s*export\s+default\b`)
	namedExport      = regexp.MustCompile(`^\s*export\b`)
	namelessFunction = regexp.MustCompile(`^\s*(async\s+)?function\s*\(`)
	importStatement  = regexp.MustCompile(`^\s*import\b`)
	fence            = regexp.MustCompile("^\\s*(```+|~~~+)\\s*\\w*\\s*$")
)

// unfence blanks all but the inside of a Markdown code block, if there is one.
func unfence(lines []string) ([]string, error) {
	var fences []int
	for i, line := range lines {
		if fence.MatchString(line) {
			fences = append(fences, i)
		}
	}
	if len(fences) == 0 {
		return lines, nil
	}
	if len(fences) > 2 {
		return nil, &syntaxError{"more than one code block: send one script", fences[2] + 1}
	}
	if len(fences) == 2 {
		lines = lines[:fences[1]]
	} else { // The closing one may end the last line of code.
		lines = strings.Split(strings.TrimSuffix(strings.TrimRight(strings.Join(lines, "\n"), " \t\r\n"), "```"), "\n")
	}
	clear(lines[:fences[0]+1])
	return lines, nil
}

// These match the script's top-level statements as esbuild prints them.
var (
	statement   = regexp.MustCompile(`^  [^ })\]/]`)
	declaration = regexp.MustCompile(`^  (?:(?:async )?function ([\w$]+)\(|(?:const|let|var) ([\w$]+) = (?:async |function|\(.*\) => ))`)
	anonymous   = regexp.MustCompile(`^  (?:await |void )?(?:\(?async |\(function|\(.*\) => )`)
	namedCall   = regexp.MustCompile(`^  (?:await |void )?([\w$]+)\(`)
	doesWork    = regexp.MustCompile(`^  (?:(?:const|let|var) .*\bawait\b|(?:return|await|for|if|try|while|console|tools)\b)`)
)

// token takes a string, a property or a key whole, so that none passes for a variable.
var token = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\.\.\.|\.?[\w$]+:?`)

// markEntry finds the function that holds the script's work, if there is one:
// a last statement that is a function or calls one of the script's own, or a
// function that nothing calls in a script that only declares things. It adds
// to the end of a line, which keeps the source map true.
func markEntry(code string) string {
	lines := strings.Split(strings.TrimSpace(code), "\n")
	uses := map[string]int{}
	for _, word := range token.FindAllString(code, -1) {
		uses[word]++
	}
	declared := map[string]bool{}
	var uncalled []string
	last, onlyDeclares := 0, true
	for i, line := range lines {
		if !statement.MatchString(line) {
			continue
		}
		if m := declaration.FindStringSubmatch(line); m != nil {
			name := m[1] + m[2]
			declared[name] = true
			if uses[name] == 1 {
				uncalled = append(uncalled, name)
			}
			continue
		}
		last, onlyDeclares = i, onlyDeclares && !doesWork.MatchString(line)
	}
	called := namedCall.FindStringSubmatch(lines[last])
	switch {
	case last > 0 && (anonymous.MatchString(lines[last]) || called != nil && declared[called[1]]):
		lines[last-1] += " $entry ="
	case onlyDeclares && len(uncalled) == 1:
		lines[len(lines)-2] += " $entry ??= " + uncalled[0] + ";"
	}
	return strings.Join(lines, "\n")
}

// QuickJS names what it is given to evaluate <eval>. The prelude's own frames
// have another name.
var frame = regexp.MustCompile(`<eval>:(\d+):(\d+)`)

// line returns the script's line that a stack trace points at, or 0.
func (p *program) line(stack string) int {
	for _, m := range frame.FindAllStringSubmatch(stack, 8) {
		row, _ := strconv.Atoi(m[1])
		column, _ := strconv.Atoi(m[2])
		if _, _, line, _, ok := p.positions.Source(row, column-1); ok && line > 1 {
			return line - 1
		}
	}
	return 0
}
