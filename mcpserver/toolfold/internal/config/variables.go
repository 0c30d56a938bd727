package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// variable is toolfold.json's syntax: ${X}, ${X:-default}, and $${ for a
// literal ${. Every client's syntax is translated to it when its file is read.
var variable = regexp.MustCompile(`\$\$\{|\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// Workspace stands for the caller's project.
const Workspace = "${workspaceFolder}"

// Expand returns s with its variables replaced from the environment, ready to
// run. The result holds secrets: never print or store it.
func (s Server) Expand() (Server, error) {
	var unset []string
	expand := func(value string) string {
		return variable.ReplaceAllStringFunc(value, func(ref string) string {
			m := variable.FindStringSubmatch(ref)
			switch m[1] {
			case "":
				return "${"
			case "workspaceFolder":
				return s.Project
			case "workspaceFolderBasename":
				return filepath.Base(s.Project)
			}
			value, set := os.LookupEnv(m[1])
			if fallback, ok := strings.CutPrefix(m[2], ":-"); ok {
				return cmp.Or(value, fallback)
			}
			if !set && !slices.Contains(unset, m[1]) {
				unset = append(unset, m[1])
			}
			return value
		})
	}
	s = s.mapValues(expand)
	if unset != nil {
		slices.Sort(unset)
		return Server{}, fmt.Errorf("its config needs %s: set that in the environment", strings.Join(unset, " and "))
	}
	s.Command = expandTilde(s.Command)
	s.Dir = under(baseDir(s.File), expandTilde(s.Dir))
	if s.EnvFile != "" {
		env, err := readEnvFile(under(baseDir(s.File), expandTilde(s.EnvFile)))
		if err != nil {
			return Server{}, err
		}
		maps.Copy(env, s.Env)
		s.Env, s.EnvFile = env, ""
	}
	return s, nil
}

// mapValues returns a copy of s with f applied wherever a variable may stand.
func (s Server) mapValues(f func(string) string) Server {
	s.Command, s.Dir, s.EnvFile, s.URL = f(s.Command), f(s.Dir), f(s.EnvFile), f(s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = f(arg)
	}
	for _, m := range []map[string]string{s.Env, s.Headers} {
		for k, v := range m {
			m[k] = f(v)
		}
	}
	return s
}

func readEnvFile(path string) (map[string]string, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("its envFile: %w", err)
	}
	env, err := godotenv.UnmarshalBytes(data)
	if err != nil {
		// The library's message quotes the line.
		return nil, fmt.Errorf("its envFile %s is not made of NAME=value lines", path)
	}
	return env, nil
}

func expandTilde(path string) string {
	user, err := os.UserHomeDir()
	if err != nil || path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	return filepath.Join(user, path[1:])
}

// under resolves a relative path against dir.
func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// baseDir is the folder that a config's relative paths start from: the one
// that holds the file, or holds its client's dot folder.
func baseDir(file string) string {
	dir := filepath.Dir(file)
	if slices.Contains([]string{".cursor", ".vscode", ".codex", ".gemini", ".zed", ".claude-plugin"}, filepath.Base(dir)) {
		return filepath.Dir(dir)
	}
	return dir
}

// A dialect is one client's way of writing variables.
type dialect int

const (
	literal dialect = iota // Claude Desktop, Codex and Zed have none
	braces                 // ${X} and ${X:-default}, and the editors' ${env:X}, ${input:id} and ${workspaceFolder}
	shell                  // Gemini CLI and Copilot CLI add $X
	bare                   // OpenCode has only {env:X}
)

var (
	editorVariable = regexp.MustCompile(`\$?\$\{(env:\w+|input:[^}]+|workspaceFolder|workspaceRoot|workspaceFolderBasename|userHome|pathSeparator|/)\}`)
	shellVariable  = regexp.MustCompile(`\$([A-Za-z_]\w*)`)
	bareVariable   = regexp.MustCompile(`\{env:(\w+)\}`)
	notInName      = regexp.MustCompile(`\W`)
)

// translate rewrites value in toolfold.json's syntax. The project is a folder, or Workspace.
func (d dialect) translate(value, project string) string {
	switch d {
	case literal:
		return strings.ReplaceAll(value, "${", "$${")
	case bare:
		return bareVariable.ReplaceAllString(literal.translate(value, project), "$${$1:-}")
	case shell:
		value = shellVariable.ReplaceAllString(value, "$${$1}")
	}
	return editorVariable.ReplaceAllStringFunc(value, func(ref string) string {
		if strings.HasPrefix(ref, "$$") {
			return ref
		}
		switch kind, name, _ := strings.Cut(ref[2:len(ref)-1], ":"); kind {
		case "env":
			return "${" + name + ":-}" // the editors read an unset variable as empty
		case "input":
			// VS Code prompts for these and keeps the answer to itself.
			return "${INPUT_" + strings.ToUpper(notInName.ReplaceAllString(name, "_")) + "}"
		case "workspaceFolder", "workspaceRoot":
			return project
		case "workspaceFolderBasename":
			if project == Workspace {
				return ref
			}
			return filepath.Base(project)
		case "userHome":
			return expandTilde("~")
		}
		return string(filepath.Separator)
	})
}
