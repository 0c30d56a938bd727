package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// Config is the servers that one agent carries.
type Config struct {
	Name     string // a client's name, "toolfold", or the files that the user named
	Files    []string
	Servers  []Server
	Problems []Problem
	// Gateways are the entries that run toolfold, which never starts itself.
	Gateways []Server

	taken map[string]bool // names that an earlier file declared, even as disabled
}

// Problem is an entry that cannot be used, or a client's file that cannot be
// read, whose Name is then its path.
type Problem struct {
	Name string
	File string
	Err  error
}

// file is a config and how to read it.
type file struct {
	path    string
	dialect dialect
	project string // what ${workspaceFolder} means
	dir     string // where its servers run
	found   bool   // toolfold found it in a project, so it needs the user's trust
}

// Read reads a file that the user named, in any client's format.
func Read(path string) (*Config, error) {
	c := &Config{Name: path}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := file{path: path, dialect: braces, project: projectOf(path), dir: projectOf(path)}
	switch {
	case filepath.Base(path) == "claude_desktop_config.json":
		f.dialect = literal
	case filepath.Base(path) == "settings.json" && filepath.Base(filepath.Dir(path)) != ".vscode":
		f.dialect = shell
	}
	if err := c.add(f); err != nil {
		return nil, err
	}
	return c, nil
}

var errNoServers = errors.New(`it has no "mcpServers", "servers" or "mcp_servers" key`)

// add reads f's servers into c, below those that c already has.
func (c *Config) add(f file) error {
	text, err := textfile.Read(f.path)
	if err != nil {
		return err
	}
	var distrust error
	if f.found {
		distrust = checkTrust(f.path, text)
	}
	switch {
	case isTOML(f.path, text):
		f.dialect = literal
		text, err = fromTOML(text)
	case len(bytes.TrimSpace(text)) == 0:
		err = errNoServers
	default:
		text, err = textfile.JSON(text)
	}
	if err == nil {
		err = c.addDocument(f, text, distrust)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	c.Files = append(c.Files, f.path)
	return nil
}

func (c *Config) addDocument(f file, document []byte, distrust error) error {
	members, err := textfile.Members(document)
	if err != nil {
		return err
	}
	found := false
	// ~/.claude.json also has an entry for each project, which comes first.
	if dir, local := claudeProject(members); local != nil {
		inProject := f
		inProject.project, inProject.dir = dir, dir
		found = c.addDocument(inProject, local, distrust) == nil
	}
	for _, m := range members {
		switch strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(m.Key)) {
		case "mcpservers", "servers":
			if err := c.addServers(f, m, distrust); err != nil {
				return err
			}
			found = true
		case "mcp": // VS Code's settings.json
			found = c.addDocument(f, m.Value, distrust) == nil || found
		}
	}
	if !found {
		return errNoServers
	}
	return nil
}

func (c *Config) addServers(f file, section textfile.Member, distrust error) error {
	entries, err := textfile.Members(section.Value)
	if err != nil {
		return fmt.Errorf("%q must be an object with a key for each server", section.Key)
	}
	times := map[string]int{}
	for _, m := range entries {
		times[m.Key]++
	}
	for _, m := range entries {
		if !c.take(m.Key) {
			continue
		}
		e, err := parseEntry(m.Value)
		var s Server
		switch {
		case times[m.Key] > 1:
			err = errors.New("it is declared twice: rename or remove one")
		case err == nil && e.off():
			continue
		case err == nil:
			s, err = e.server(m.Key, f)
		}
		switch {
		case err != nil:
			c.Problems = append(c.Problems, Problem{m.Key, f.path, fmt.Errorf("in %s, %w", f.path, err)})
		case s.IsGateway():
			c.Gateways = append(c.Gateways, s)
		case distrust != nil:
			c.Problems = append(c.Problems, Problem{m.Key, f.path, distrust})
		default:
			c.Servers = append(c.Servers, s)
		}
	}
	return nil
}

// take claims a server's name, and reports whether it was free.
func (c *Config) take(name string) bool {
	if c.taken[name] {
		return false
	}
	if c.taken == nil {
		c.taken = map[string]bool{}
	}
	c.taken[name] = true
	return true
}

// claudeProject finds the entry under "projects" for the current project.
func claudeProject(members []textfile.Member) (dir string, entry json.RawMessage) {
	i := slices.IndexFunc(members, func(m textfile.Member) bool { return m.Key == "projects" })
	var projects map[string]json.RawMessage
	if i < 0 || json.Unmarshal(members[i].Value, &projects) != nil {
		return "", nil
	}
	for _, dir := range projectDirs() {
		resolved, _ := filepath.EvalSymlinks(dir)
		for _, key := range []string{dir, filepath.ToSlash(dir), resolved} {
			if entry := projects[key]; entry != nil {
				return dir, entry
			}
		}
	}
	return "", nil
}

// projectDirs lists the working folder and, inside a git repository, its
// parents up to the repository's root.
func projectDirs() []string {
	cwd, err := os.Getwd()
	if err != nil {
		return nil
	}
	var dirs []string
	for dir := cwd; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if exists(filepath.Join(dir, ".git")) {
			return dirs
		}
		if dir == filepath.Dir(dir) {
			return dirs[:1]
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

var tomlTable = regexp.MustCompile(`(?m)^\s*\[\s*mcp_servers\b`)

func isTOML(path string, text []byte) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") || tomlTable.Match(text)
}

// fromTOML turns Codex's file into JSON, so that one reader serves both.
func fromTOML(text []byte) ([]byte, error) {
	document := map[string]any{}
	if err := toml.Unmarshal(text, &document); err != nil {
		where := ""
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := bad.Position()
			where = fmt.Sprintf(" at line %d, column %d", line, column)
		}
		return nil, fmt.Errorf("not valid TOML%s: look for a missing quote, a single backslash or a name used twice", where)
	}
	return json.Marshal(document)
}
