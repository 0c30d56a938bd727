package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

const (
	claudeCode = "claude-code"
	pluginRoot = "CLAUDE_PLUGIN_ROOT"
)

// claudeSettings is what a settings file, or a project's entry in
// ~/.claude.json, says about MCP servers.
type claudeSettings struct {
	Permissions            struct{ Deny, Ask []string }
	DisabledMcpServers     []string
	DisabledMcpjsonServers []string // only those of the project's .mcp.json
	DeniedMcpServers       []struct{ ServerName string }
	AllowedMcpServers      json.RawMessage
	EnabledPlugins         map[string]any
	Hooks                  json.RawMessage
	Env                    json.RawMessage

	scope string
}

// addClaudeCode declares the servers in docs, which are .mcp.json and
// ~/.claude.json, and those of the plugins, under the settings' restrictions.
func (r *reader) addClaudeCode(docs []document, template file) {
	// The project's entry in ~/.claude.json outranks the project's own file.
	var local []document
	for _, d := range docs {
		r.Files = append(r.Files, d.path)
		if !d.found {
			local = r.projects(d)
		}
	}
	settings := r.claudeSettings(local)
	r.Defers = claudeDefers(settings)
	for _, d := range slices.Concat(local, docs) {
		r.report(d.path, r.declare(d))
	}
	for _, s := range settings {
		r.declared = slices.DeleteFunc(r.declared, func(d declaration) bool {
			return d.found && slices.Contains(s.DisabledMcpjsonServers, d.name)
		})
	}
	fullNames := r.addPlugins(settings, template)
	for _, s := range settings {
		r.rules = append(r.rules, func(server string) Limits {
			if full, ok := fullNames[server]; ok {
				server = full
			}
			return s.limitsOn(server)
		})
	}
}

// claudeDefers reports whether Claude Code's tool search is on. Unless it is told
// otherwise, it turns that off behind a proxy.
func claudeDefers(settings []claudeSettings) bool {
	get := func(name string) string {
		for _, s := range settings {
			var env map[string]any
			_ = json.Unmarshal(s.Env, &env)
			if env[name] != nil {
				return fmt.Sprint(env[name])
			}
		}
		return os.Getenv(name)
	}
	if choice := strings.ToLower(get("ENABLE_TOOL_SEARCH")); choice != "" {
		return choice != "false" && choice != "0"
	}
	base := get("ANTHROPIC_BASE_URL")
	return base == "" || strings.Contains(base, "//api.anthropic.com")
}

// claudeSettings returns the settings that apply, strongest first.
func (r *reader) claudeSettings(local []document) (all []claudeSettings) {
	users := filepath.Join(settingsDir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	var files []file
	for _, dir := range r.dirs {
		for _, name := range []string{"settings.local.json", "settings.json"} {
			if path := filepath.Join(dir, ".claude", name); !sameFile(path, users) {
				files = append(files, file{path: path, scope: dir})
			}
		}
	}
	for _, f := range append(files, file{path: users}) {
		if d, ok := r.tryOpen(f); ok {
			r.Files, local = append(r.Files, f.path), append(local, d)
		}
	}
	for _, d := range local {
		s := claudeSettings{scope: d.scope}
		r.report(d.path, d.decode(&s))
		all = append(all, s)
		if strings.Contains(string(s.Hooks), "mcp__") {
			r.unkeptf("the hooks in %s match MCP tools by name, so they stop seeing calls made through call_tool", d.path)
		}
		if s.AllowedMcpServers != nil || slices.Contains(s.DeniedMcpServers, struct{ ServerName string }{}) {
			r.unkeptf("allowedMcpServers in %s, and deniedMcpServers by command or URL, do not apply behind the gateway", d.path)
		}
	}
	return all
}

func (s claudeSettings) limitsOn(server string) Limits {
	name := "mcp__" + Portable(server)
	globs := func(rules []string) (all []string) {
		for _, rule := range rules {
			// A rule on some of a tool's arguments becomes one on the whole tool.
			if rule, _, _ = strings.Cut(strings.TrimSpace(rule), "("); rule == name {
				rule += "__*"
			}
			all = union(all, toolGlobs(rule, name+"__"))
		}
		return all
	}
	return Limits{
		Off:          slices.Contains(s.DisabledMcpServers, server) || slices.Contains(s.DeniedMcpServers, struct{ ServerName string }{server}),
		ExcludeTools: globs(s.Permissions.Deny),
		Ask:          globs(s.Permissions.Ask),
	}
}

// A pluginInstall is one record in installed_plugins.json.
type pluginInstall struct{ InstallPath, ProjectPath string }

// addPlugins declares the servers of the plugins that are enabled. A server
// keeps its own name where that is free. The result maps each to the name by
// which Claude Code's rules know it.
func (r *reader) addPlugins(settings []claudeSettings, template file) map[string]string {
	dir := filepath.Join(settingsDir("CLAUDE_CONFIG_DIR", ".claude"), "plugins")
	var index struct{ Plugins map[string]json.RawMessage }
	if d, ok := r.tryOpen(file{path: filepath.Join(dir, "installed_plugins.json")}); ok {
		r.report(d.path, d.decode(&index))
	}
	fullNames := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(index.Plugins)) {
		installs := make([]pluginInstall, 1)
		if json.Unmarshal(index.Plugins[id], &installs[0]) != nil { // The first version of the file had no lists.
			_ = json.Unmarshal(index.Plugins[id], &installs)
		}
		at := slices.IndexFunc(installs, func(i pluginInstall) bool {
			return i.InstallPath != "" && (i.ProjectPath == "" || slices.Contains(r.dirs, i.ProjectPath))
		})
		enabled, scope := pluginState(settings, id)
		if at < 0 {
			continue
		}
		f := template
		if scope != "" {
			f = f.in(scope)
		}
		f.plugin, _, _ = strings.Cut(id, "@")
		f.variables = map[string]string{
			pluginRoot:           installs[at].InstallPath,
			"CLAUDE_PLUGIN_DATA": filepath.Join(dir, "data", unportable.ReplaceAllString(id, "-")),
			"CLAUDE_PROJECT_DIR": Workspace,
		}
		before := len(r.declared)
		r.declarePlugin(f, installs[at].InstallPath)
		for i := before; i < len(r.declared); i++ {
			d := &r.declared[i]
			full := "plugin:" + f.plugin + ":" + d.name
			if slices.ContainsFunc(r.declared[:before], func(other declaration) bool { return other.name == d.name }) {
				d.name = Portable(full)
			}
			fullNames[d.name] = full
			r.rules = append(r.rules, forName(d.name, Limits{Off: !enabled}))
		}
	}
	return fullNames
}

// pluginState reports whether the strongest settings that name a plugin enable
// it, and for which project if the user's own do not.
func pluginState(settings []claudeSettings, id string) (enabled bool, scope string) {
	for _, s := range slices.Backward(settings) {
		if value, named := s.EnabledPlugins[id]; named {
			if value != false && !enabled {
				scope = s.scope
			}
			enabled = value != false
		}
	}
	return enabled, scope
}

// declarePlugin reads .mcp.json and the manifest, whose "mcpServers" holds
// servers, a file's name, or a list of either.
func (r *reader) declarePlugin(f file, root string) {
	paths := []string{filepath.Join(root, ".mcp.json")}
	f.path = filepath.Join(root, ".claude-plugin", "plugin.json")
	if manifest, ok := r.tryOpen(f); ok {
		servers := manifest.First("mcpServers")
		items := servers.Items()
		if servers.Type() == "object" || servers.Type() == "string" {
			items = []*jsontree.Value{servers}
		}
		for _, item := range items {
			var path string
			if json.Unmarshal(item.Raw(), &path) == nil {
				paths = union(paths, []string{filepath.Join(root, path)})
			} else {
				r.report(f.path, r.declare(manifest.part(item)))
			}
		}
	}
	for _, f.path = range paths {
		if d, ok := r.tryOpen(f); ok {
			r.report(d.path, r.add(d))
		}
	}
}
