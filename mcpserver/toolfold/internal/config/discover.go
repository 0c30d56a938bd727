package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// The name of toolfold's own config, as a file and as a Config.
const (
	OwnFile = "toolfold.json"
	OwnName = "toolfold"
)

// Own reads toolfold's own config: TOOLFOLD_CONFIG, else the project's
// toolfold.json, else the user's. It returns nil if there is none.
func Own() (*Config, error) {
	if path := os.Getenv("TOOLFOLD_CONFIG"); path != "" {
		c, err := Read(path)
		if err != nil {
			return nil, fmt.Errorf("TOOLFOLD_CONFIG: %w", err)
		}
		c.Name = OwnName
		return c, nil
	}
	r := newReader(OwnName, Here())
	files := r.locate(braces, []string{OwnFile}, []string{usersOwn().path})
	if len(files) == 0 {
		return nil, nil
	}
	d, err := open(files[0])
	if err == nil {
		err = r.addOwn(d)
	}
	return r.resolve(), err
}

// Users reads the user's toolfold.json, which may not exist, for a caller in
// dir. With no dir, it leaves out what the file says of projects.
func Users(dir string) (*Config, error) {
	r := newReader(OwnName, dir)
	err := r.inherit()
	return r.resolve(), err
}

func usersOwn() file {
	path, _ := home.Path(OwnFile) // With no home there is no such file.
	return file{path: path, dialect: braces, workspace: Workspace, dir: baseDir(path)}
}

func (r *reader) inherit() error {
	if !exists(usersOwn().path) {
		return nil
	}
	d, err := open(usersOwn())
	if err != nil {
		return err
	}
	return r.addOwn(d)
}

// ownKeys is the top of a toolfold.json.
type ownKeys struct {
	Inherit  bool            `json:"inherit"`
	Servers  json.RawMessage `json:"mcpServers"`
	Projects json.RawMessage `json:"projects"`
}

func (r *reader) addOwn(d document) error {
	var keys ownKeys
	if json.Unmarshal(d.Raw(), &keys) != nil {
		return fmt.Errorf(`%s: "inherit" must be true or false`, d.path)
	}
	inherits := keys.Inherit && !sameFile(d.path, usersOwn().path)
	d.own, d.layered = true, inherits
	if inherits {
		d.scope = cmp.Or(d.scope, r.project)
	}
	if keys.Servers != nil || inherits {
		for _, key := range strayKeys[ownKeys](d.Raw()) {
			r.warnf("%s has the unknown key %q, which toolfold ignores", d.path, key)
		}
	}
	if err := r.add(d); !inherits || err != nil && !errors.Is(err, errNoServers) {
		return err
	}
	return r.inherit()
}

// Read reads a file that the user named, in any client's format.
func Read(path string) (*Config, error) {
	r := newReader(path, Here())
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir := baseDir(path)
	f := file{path: path, dialect: braces, workspace: dir, dir: dir, portable: dir == filepath.Dir(path)}
	f.variables = map[string]string{pluginRoot: cmp.Or(os.Getenv(pluginRoot), dir)}
	if sameFile(path, usersOwn().path) {
		f = usersOwn()
	}
	d, err := open(f)
	if err != nil {
		return nil, err
	}
	if c, ok := authorOf(d); ok {
		d.dialect, d.layered = c.dialect, c.merges
		r.obey(c, []document{d})
		err = r.add(d)
	} else {
		err = r.addOwn(d)
	}
	if err != nil {
		return nil, err
	}
	return r.resolve(), nil
}

// copilotKeys tells Copilot CLI's file from others that go by the same name.
var copilotKeys = regexp.MustCompile(`"tools"\s*:|"type"\s*:\s*"local"`)

// authorOf tells whose file d is, where that changes how it is read.
func authorOf(d document) (client, bool) {
	var name string
	base, mcp := filepath.Base(d.path), d.First("mcp")
	hasType := func(entry jsontree.Member) bool { return entry.Value.First("type") != nil }
	switch {
	case d.dialect == literal:
		name = "codex"
	case d.First("context_servers") != nil:
		name = "zed"
	case strings.HasPrefix(base, "opencode."), mcp.First("servers") == nil && slices.ContainsFunc(mcp.Members(), hasType):
		name = "opencode"
	case base == "claude_desktop_config.json":
		name = "claude-desktop"
	case base == "settings.json" && filepath.Base(filepath.Dir(d.path)) != ".vscode":
		name = "gemini"
	case strings.HasSuffix(base, "mcp-config.json") && copilotKeys.Match(d.Raw()):
		name = "copilot"
	case base == ".claude.json":
		return client{dialect: braces}, true
	}
	c, err := clientNamed(name)
	return c, err == nil
}

// locate returns the nearest project's file, then the user's, where they exist.
// Each list has the names that the file may go by.
func (r *reader) locate(d dialect, inProject, user []string) []file {
	var files []file
	users := firstFile("", user)
	for _, dir := range r.dirs {
		// In the home folder, the user's own file looks like a project's.
		if path := firstFile(dir, inProject); path != "" && !sameFile(path, users) {
			files = append(files, file{path: path, dialect: d, found: true}.in(dir))
			break
		}
	}
	if users != "" {
		// Until they are imported, the user's servers do not run in the project, as
		// they would under their client: there, npx would prefer the project's code.
		files = append(files, file{path: users, dialect: d, workspace: Workspace, dir: baseDir(users)})
	}
	return files
}

func firstFile(dir string, names []string) string {
	for _, name := range names {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}
