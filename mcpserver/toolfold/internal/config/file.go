package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// file is a config and how to read it.
type file struct {
	path      string
	dialect   dialect
	scope     string // the project that it speaks for; empty for all
	workspace string // what ${workspaceFolder} means: a folder, or Workspace
	dir       string // where its servers run
	lockDir   string
	plugin    string
	variables map[string]string // that the client sets for its servers

	found      bool // toolfold found it in a project, so it needs the user's trust
	own        bool // it is a toolfold.json
	portable   bool // the user named it, and it is in no project's dot folder
	layered    bool // an entry that only forbids applies to a weaker file's server
	onlyLimits bool // no other entry of it counts
	merges     bool // its entries are laid over a weaker file's, key by key
	roots      bool // its servers are told the roots
	distrust   error
}

// in returns f as it applies to one project.
func (f file) in(project string) file {
	f.scope, f.workspace, f.dir = project, project, project
	return f
}

// A reader gathers the files of one agent, strongest first.
type reader struct {
	*Config
	project  string   // the caller's
	dirs     []string // the folders whose project files count, nearest first
	declared []declaration
}

// newReader reads for a caller in dir. With no dir, only the user's own files count.
func newReader(name, dir string) *reader {
	r := &reader{Config: &Config{Name: name}, project: ProjectOf(cmp.Or(dir, Here()))}
	if dir != "" {
		r.dirs = projectDirs(dir)
	}
	return r
}

func (r *reader) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// A document is a file's JSON, or a part of it.
type document struct {
	file
	*jsontree.Value
}

var errNoServers = errors.New(`it has no "mcpServers", "servers" or "mcp_servers" key`)

// open parses a file, and checks its trust on the very text that it parsed.
func open(f file) (document, error) {
	text, err := textfile.Read(f.path)
	if err != nil {
		return document{}, err
	}
	f.lockDir = filepath.Dir(f.path)
	if f.found {
		f.distrust = checkTrust(f.path, text)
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
	if err != nil {
		return document{}, fmt.Errorf("%s: %w", f.path, err)
	}
	d := document{f, jsontree.Parse(text)}
	if d.Type() != "object" {
		return document{}, fmt.Errorf("%s: not a JSON object", f.path)
	}
	return d, nil
}

// part returns a value within d as a document.
func (d document) part(v *jsontree.Value) document { return document{d.file, v} }

// projects returns the entries under "projects" for the reader's folders. Both
// ~/.claude.json and toolfold.json keep a user's private settings for a project there.
func (r *reader) projects(d document) (parts []document) {
	all := d.First("projects")
	if all == nil || r.dirs == nil {
		return nil
	}
	// Outside a git repository, nothing says whether a folder is a project or a part
	// of one. It gets the restrictions of a project above it, but not its servers.
	dirs := slices.Clone(r.dirs)
	if d.own && !exists(filepath.Join(r.project, ".git")) {
		for dir := filepath.Dir(dirs[len(dirs)-1]); IsProject(dir); dir = filepath.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	for i, dir := range dirs {
		resolved, _ := filepath.EvalSymlinks(dir)
		for _, key := range []string{dir, filepath.ToSlash(dir), resolved} {
			if all.Get(key) == nil {
				continue
			}
			part := document{d.in(dir), all.Get(key)}
			if d.own {
				part.layered, part.lockDir, part.onlyLimits = true, dir, i >= len(r.dirs)
			}
			parts = append(parts, part)
			break
		}
	}
	return parts
}

// add declares the servers of a whole file.
func (r *reader) add(d document) error {
	r.Files = append(r.Files, d.path)
	err := errNoServers
	for _, part := range append(r.projects(d), d) {
		switch found := r.declare(part); {
		case found == nil:
			err = nil
		case !errors.Is(found, errNoServers):
			return fmt.Errorf("%s: %w", d.path, found)
		}
	}
	if err != nil && d.First("projects") == nil {
		return fmt.Errorf("%s: %w", d.path, err)
	}
	return nil
}

// declare finds the servers in d, under whichever key its client keeps them.
func (r *reader) declare(d document) error {
	var sections []document
	for _, m := range d.Members() {
		switch key, section := plain(m.Key), d.part(m.Value); key {
		case "mcpservers", "servers", "contextservers":
			if section.Type() != "object" {
				return fmt.Errorf("%q must be an object with a key for each server", m.Key)
			}
			sections = append(sections, section)
		case "mcp":
			// VS Code's settings nest the servers, and OpenCode's may.
			if nested := section.First("servers"); nested != nil {
				sections = append(sections, d.part(nested))
			} else if d.dialect == bare {
				sections = append(sections, section)
			}
		}
	}
	if sections == nil && d.listsServers() {
		sections = []document{d} // A plugin's .mcp.json may have no key around them.
	}
	if sections == nil {
		return errNoServers
	}
	for _, section := range sections {
		seen := map[string]int{}
		for _, m := range section.Members() {
			if d.onlyLimits && !isFilter(m.Value.Raw()) {
				continue
			}
			if at, twice := seen[m.Key]; twice {
				r.declared[at].err = errors.New("it is declared twice: rename or remove one")
				continue
			}
			seen[m.Key] = len(r.declared)
			r.declared = append(r.declared, declaration{name: m.Key, raw: m.Value.Raw(), file: d.file})
		}
	}
	return nil
}

// listsServers reports whether every member of d is a server's entry.
func (d document) listsServers() bool {
	return len(d.Members()) > 0 && !slices.ContainsFunc(d.Members(), func(m jsontree.Member) bool {
		return m.Value.First("command") == nil && m.Value.First("url") == nil
	})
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
