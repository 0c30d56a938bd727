package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// client is where one MCP client keeps its servers, and how it runs them.
type client struct {
	name        string
	dialect     dialect
	project     []string // relative to a project's folder
	user        []string
	skills      string // relative to a project's folder, or to the home folder
	transcripts []string

	defers    bool // by default, it loads only the tools' names
	inProject bool // it starts the user's servers in the project's folder
	roots     bool // it tells servers its roots
	merges    bool // it lays a project's entry over the user's, key by key
	// rules reads the restrictions outside the entries, from files that come strongest first.
	rules func(*reader, []document) error
}

func clients() []client {
	in := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			if dir != "" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		return paths
	}
	user, _ := os.UserHomeDir()
	apps, _ := os.UserConfigDir()
	xdg := settingsDir("XDG_CONFIG_HOME", ".config")
	zed := in(xdg, "zed/settings.json")
	if runtime.GOOS == "windows" {
		zed = in(apps, "Zed/settings.json")
	}
	claude, codex := settingsDir("CLAUDE_CONFIG_DIR", ".claude"), settingsDir("CODEX_HOME", ".codex")
	gemini := settingsDir("GEMINI_CLI_HOME", "")
	openCode := []string{"opencode.jsonc", "opencode.json"}
	return []client{
		{
			name: claudeCode, dialect: braces, project: []string{".mcp.json"}, user: in(settingsDir("CLAUDE_CONFIG_DIR", ""), ".claude.json"),
			skills: ".claude/skills", transcripts: in(claude, "projects"), defers: true, inProject: true, roots: true,
		},
		{name: "claude-desktop", dialect: literal, user: in(apps, "Claude/claude_desktop_config.json")},
		{name: "cursor", dialect: braces, project: []string{".cursor/mcp.json"}, user: in(user, ".cursor/mcp.json"), defers: true, inProject: true, roots: true},
		{name: "vscode", dialect: braces, project: []string{".vscode/mcp.json"}, user: in(apps, "Code/User/mcp.json"), inProject: true, roots: true},
		{
			name: "codex", dialect: literal, project: []string{".codex/config.toml"}, user: in(codex, "config.toml"),
			skills: ".agents/skills", transcripts: in(codex, "sessions", "archived_sessions"), defers: true, inProject: true, merges: true,
		},
		{
			name: "gemini", dialect: shell, project: []string{".gemini/settings.json"}, user: in(gemini, ".gemini/settings.json"),
			skills: ".agents/skills", transcripts: in(gemini, ".gemini/tmp"), inProject: true, roots: true, rules: geminiRules,
		},
		{name: "copilot", dialect: shell, user: in(settingsDir("COPILOT_HOME", ".copilot"), "mcp-config.json"), inProject: true},
		{
			name: "opencode", dialect: bare, project: openCode, user: in(xdg, "opencode/"+openCode[0], "opencode/"+openCode[1]),
			inProject: true, merges: true, rules: openCodeRules,
		},
		{name: "windsurf", dialect: braces, user: in(user, ".codeium/windsurf/mcp_config.json")},
		{name: "zed", dialect: literal, project: []string{".zed/settings.json"}, user: zed, inProject: true, rules: zedRules},
	}
}

// settingsDir is the folder that a variable names, or else one in the home folder.
func settingsDir(variable, inHome string) string {
	user, err := os.UserHomeDir()
	if err != nil {
		return os.Getenv(variable)
	}
	return cmp.Or(os.Getenv(variable), filepath.Join(user, inHome))
}

// ClientNames lists the clients whose configs toolfold can find.
func ClientNames() []string {
	var names []string
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

func clientNamed(name string) (client, error) {
	for _, c := range clients() {
		if plain(c.name) == strings.TrimSuffix(plain(name), "cli") {
			return c, nil
		}
	}
	return client{}, fmt.Errorf("unknown client %q: use one of %s", name, strings.Join(ClientNames(), ", "))
}

// SkillDirs lists the folders of skills that the named client loads here.
func SkillDirs(name string) []string {
	c, _ := clientNamed(name)
	var dirs []string
	for _, base := range append(projectDirs(Here()), expandTilde("~")) {
		if dir := filepath.Join(base, c.skills); c.skills != "" && exists(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// TranscriptDirs lists the folders where the named client keeps its conversations.
func TranscriptDirs(name string) []string {
	c, _ := clientNamed(name)
	return c.transcripts
}

// Clients reads the config of each installed client that declares a server.
func Clients() []*Config {
	var configs []*Config
	for _, client := range clients() {
		if c := client.read(Here(), false); !c.empty() {
			configs = append(configs, c)
		}
	}
	return configs
}

// Client reads the config of the named client.
func Client(name string) (*Config, error) {
	client, err := clientNamed(name)
	if err != nil {
		return nil, err
	}
	c := client.read(Here(), false)
	if c.empty() {
		return nil, client.errEmpty()
	}
	return c, nil
}

func (c client) errEmpty() error {
	return fmt.Errorf("%s has no MCP server in %s; name another file with --config", c.name, strings.Join(slices.Concat(c.project, c.user), " or "))
}

// A Setup is all that a client runs, with the folders and roots that it gives.
type Setup struct {
	File   string             // the user's own, where the gateway's entry belongs
	User   *Config            // what holds in every project
	Here   *Config            // what holds in the caller's
	Others map[string]*Config // and in the other projects that the client remembers
}

// ClientSetup reads the named client's setup.
func ClientSetup(name string) (*Setup, error) {
	c, err := clientNamed(name)
	if err != nil {
		return nil, err
	}
	s := &Setup{File: firstFile("", c.user), User: c.read("", true), Here: c.read(Here(), true), Others: map[string]*Config{}}
	if s.User.empty() && s.Here.empty() && len(s.Here.Off) == 0 {
		return nil, c.errEmpty()
	}
	d, _ := open(file{path: s.File})                        // Without the file, no other project is known.
	for _, project := range d.First("projects").Members() { // Only Claude Code and Codex keep them.
		if dir := filepath.Clean(project.Key); filepath.IsAbs(dir) && exists(dir) && !sameFile(ProjectOf(dir), ProjectOf(Here())) {
			s.Others[dir] = c.read(dir, true)
		}
	}
	if s.File == "" && c.user != nil {
		s.File = c.user[len(c.user)-1]
	}
	return s, nil
}

// read gathers the client's files for a caller in dir. With asRun, servers get
// the folder and roots that the client gives them. A file that cannot be read
// is a problem of this client alone.
func (c client) read(dir string, asRun bool) *Config {
	r := newReader(c.name, dir)
	r.Defers = c.defers
	template := file{dialect: c.dialect, workspace: Workspace, dir: expandTilde("~"), roots: asRun && c.roots}
	if asRun && c.inProject {
		template.dir = Workspace
	}
	var docs []document
	for _, f := range r.locate(c.dialect, c.project, c.user) {
		f.roots, f.merges, f.layered = template.roots, c.merges && f.found, c.merges && f.found
		if !f.found && template.dir == Workspace {
			f.dir = Workspace
		}
		if d, ok := r.tryOpen(f); ok {
			docs = append(docs, d)
		}
	}
	if c.name == claudeCode {
		r.addClaudeCode(docs, template)
		return r.resolve()
	}
	r.obey(c, docs)
	for _, d := range docs {
		r.report(d.path, r.add(d))
	}
	return r.resolve()
}

func (r *reader) obey(c client, docs []document) {
	if c.rules != nil && docs != nil {
		r.report(docs[0].path, c.rules(r, docs))
	}
}

// tryOpen opens one of a client's files, any of which may be absent.
func (r *reader) tryOpen(f file) (document, bool) {
	d, err := open(f)
	r.report(f.path, err)
	return d, err == nil
}

func (r *reader) report(path string, err error) {
	if err != nil && !errors.Is(err, errNoServers) && !errors.Is(err, fs.ErrNotExist) {
		r.Problems = append(r.Problems, Problem{path, filepath.Dir(path), err})
	}
}

// decode reads a client's settings. Unlike the library's, its error quotes no value.
func (d document) decode(into any) error {
	err := json.Unmarshal(d.Raw(), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %q has the wrong type, so its restrictions are not all known", d.path, wrong.Field)
	}
	return err
}
