package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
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
	user, _ := home.Path(OwnFile) // with no home there is no user's file
	files := locate(braces, OwnFile, user)
	if len(files) == 0 {
		return nil, nil
	}
	c := &Config{Name: OwnName}
	return c, c.add(files[0])
}

// client is where one MCP client keeps its servers.
type client struct {
	name    string
	dialect dialect
	project string // relative to a project's folder
	user    string
	skills  string // relative to a project's folder, or to the home folder
}

func clients() []client {
	in := func(dir string, elem ...string) string {
		if dir == "" {
			return ""
		}
		return filepath.Join(append([]string{dir}, elem...)...)
	}
	user, _ := os.UserHomeDir()
	apps, _ := os.UserConfigDir()
	return []client{
		{"claude-code", braces, ".mcp.json", in(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), user), ".claude.json"), ".claude/skills"},
		{"claude-desktop", literal, "", in(apps, "Claude", "claude_desktop_config.json"), ""},
		{"cursor", braces, ".cursor/mcp.json", in(user, ".cursor", "mcp.json"), ""},
		{"vscode", braces, ".vscode/mcp.json", in(apps, "Code", "User", "mcp.json"), ""},
		{"codex", literal, ".codex/config.toml", in(cmp.Or(os.Getenv("CODEX_HOME"), in(user, ".codex")), "config.toml"), ".agents/skills"},
		{"gemini", shell, ".gemini/settings.json", in(user, ".gemini", "settings.json"), ".agents/skills"},
	}
}

// ClientNames lists the clients whose configs toolfold can find.
func ClientNames() []string {
	var names []string
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// SkillDirs lists the folders of skills that the named client loads here.
func SkillDirs(name string) []string {
	var dirs []string
	for _, c := range clients() {
		if c.name != name || c.skills == "" {
			continue
		}
		for _, base := range append(projectDirs(), expandTilde("~")) {
			if dir := filepath.Join(base, c.skills); exists(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// Clients reads the config of each installed client that declares a server.
func Clients() []*Config {
	var configs []*Config
	for _, client := range clients() {
		if c := client.read(); !c.empty() {
			configs = append(configs, c)
		}
	}
	return configs
}

// Client reads the config of the named client.
func Client(name string) (*Config, error) {
	plain := func(s string) string {
		return strings.TrimSuffix(notInName.ReplaceAllString(strings.ToLower(strings.ReplaceAll(s, "_", "")), ""), "cli")
	}
	for _, client := range clients() {
		if plain(client.name) != plain(name) {
			continue
		}
		c := client.read()
		if c.empty() {
			places := slices.DeleteFunc([]string{client.project, client.user}, func(p string) bool { return p == "" })
			return nil, fmt.Errorf("%s has no MCP server in %s; name another file with --config", client.name, strings.Join(places, " or "))
		}
		return c, nil
	}
	return nil, fmt.Errorf("unknown client %q: use one of %s", name, strings.Join(ClientNames(), ", "))
}

func (c *Config) empty() bool { return len(c.Servers)+len(c.Problems)+len(c.Gateways) == 0 }

// read merges the client's files, the project's over the user's. A file that
// cannot be read is a problem of this client alone.
func (client client) read() *Config {
	c := &Config{Name: client.name}
	if client.name == "claude-code" {
		c.addClaudeLocal(client.user)
	}
	files := locate(client.dialect, client.project, client.user)
	if client.name == "gemini" {
		c.applyGeminiLists(files)
	}
	for _, f := range files {
		if err := c.add(f); err != nil && !errors.Is(err, errNoServers) && !errors.Is(err, fs.ErrNotExist) {
			c.Problems = append(c.Problems, Problem{f.path, f.path, err})
		}
	}
	return c
}

// locate returns the nearest project's file, then the user's, where they exist.
func locate(d dialect, inProject, user string) []file {
	var files []file
	dirs := projectDirs()
	userInfo, userErr := os.Stat(user)
	for _, dir := range dirs {
		path := filepath.Join(dir, inProject)
		// In the home folder, the user's own file looks like a project's.
		if info, err := os.Stat(path); inProject != "" && err == nil && !os.SameFile(info, userInfo) {
			files = append(files, file{path: path, dialect: d, project: dir, dir: dir, found: true})
			break
		}
	}
	if userErr == nil {
		// The user's servers do not run in the project, as they would under
		// their client: there, npx or python -m would prefer the project's code.
		f := file{path: user, dialect: d, project: projectOf(user), dir: projectOf(user)}
		if len(dirs) > 0 {
			f.project = dirs[len(dirs)-1]
		}
		files = append(files, f)
	}
	return files
}

// Merge joins configs into one. Where two declare the same name, the first
// that can be used wins.
func Merge(configs []*Config) *Config {
	merged := &Config{}
	var names []string
	for _, c := range configs {
		names = append(names, c.Name)
		merged.Files = append(merged.Files, c.Files...)
		merged.Gateways = append(merged.Gateways, c.Gateways...)
		for _, s := range c.Servers {
			if merged.take(s.Name) {
				merged.Servers = append(merged.Servers, s)
			}
		}
	}
	for _, c := range configs {
		for _, p := range c.Problems {
			if merged.take(p.Name) {
				merged.Problems = append(merged.Problems, p)
			}
		}
	}
	merged.Name = strings.Join(names, ", ")
	return merged
}
