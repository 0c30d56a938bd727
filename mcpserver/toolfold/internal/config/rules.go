package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// unkeptf records a restriction that toolfold cannot take over.
func (r *reader) unkeptf(format string, args ...any) {
	r.Unkept = union(r.Unkept, []string{fmt.Sprintf(format, args...)})
}

// geminiRules reads Gemini CLI's lists. They combine across files: a server
// must be on every list of those allowed, and on no list of those excluded.
func geminiRules(r *reader, docs []document) (err error) {
	listed := func(list []string, server string) bool {
		return slices.ContainsFunc(list, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), server) })
	}
	for _, d := range docs {
		var settings struct {
			MCP          struct{ Allowed, Excluded []string }
			Tools        struct{ Exclude []string }
			ExcludeTools []string
		}
		err = errors.Join(err, d.decode(&settings))
		r.rules = append(r.rules, func(server string) Limits {
			lists := settings.MCP
			l := Limits{Off: listed(lists.Excluded, server) || len(lists.Allowed) > 0 && !listed(lists.Allowed, server)}
			for _, name := range slices.Concat(settings.Tools.Exclude, settings.ExcludeTools) {
				// Its versions have named a tool in each of these ways.
				for _, prefix := range []string{"", server + "__", "mcp_" + server + "_"} {
					l.ExcludeTools = union(l.ExcludeTools, toolGlobs(name, prefix))
				}
			}
			return l
		})
		if policies := filepath.Join(filepath.Dir(d.path), "policies"); exists(policies) {
			r.unkeptf("the rules in %s name tools as Gemini CLI sees them, so they stop matching", policies)
		}
	}

	var switches map[string]struct{ Enabled *bool }
	if d, ok := r.tryOpen(file{path: filepath.Join(settingsDir("GEMINI_CLI_HOME", ""), ".gemini", "mcp-server-enablement.json")}); ok {
		err = errors.Join(err, d.decode(&switches))
	}
	r.rules = append(r.rules, func(server string) Limits {
		enabled := switches[strings.ToLower(server)].Enabled
		return Limits{Off: enabled != nil && !*enabled}
	})
	return err
}

// openCodeRules reads OpenCode's "tools" and "permission". Their keys are globs
// on SERVER_TOOL, and the last that matches wins.
func openCodeRules(r *reader, docs []document) error {
	type verdict struct{ glob, action string }
	var verdicts []verdict
	for _, key := range []string{"tools", "permission"} {
		for _, d := range slices.Backward(docs) {
			if all := d.First(key); all.Type() == "string" || all.Is("null") {
				verdicts = append(verdicts, verdict{"*", all.Text()})
			}
			for _, m := range d.First(key).Members() {
				if m.Value.Type() != "object" { // An object is about the arguments of a built-in tool.
					verdicts = append(verdicts, verdict{m.Key, strings.Trim(string(m.Value.Raw()), `"`)})
				}
			}
			if d.First("agent") != nil {
				r.unkeptf("the rules for single agents in %s stop matching", d.path)
			}
		}
	}
	r.rules = append(r.rules, func(server string) (l Limits) {
		for _, v := range verdicts {
			globs := toolGlobs(v.glob, Portable(server)+"_")
			if v.action == "deny" || v.action == "false" {
				l.ExcludeTools = union(l.ExcludeTools, globs)
			} else if len(globs) > 0 {
				l = l.allow(globs)
			}
			if v.action == "ask" {
				l.Ask = union(l.Ask, globs)
			}
		}
		return l
	})
	return nil
}

// allow makes an exception to l. Where lists cannot state one, l stays stricter.
func (l Limits) allow(globs []string) Limits {
	if slices.Contains(l.ExcludeTools, "*") {
		l.IncludeTools, l.ExcludeTools = []string{}, nil
	}
	if l.IncludeTools != nil {
		l.IncludeTools = union(l.IncludeTools, globs)
	}
	l.ExcludeTools, l.Ask = without(l.ExcludeTools, globs), without(l.Ask, globs)
	return l
}

// zedRules reads Zed's permissions for single tools, whose keys are mcp:SERVER:TOOL.
func zedRules(r *reader, docs []document) error {
	for _, d := range docs {
		agent := d.First("agent")
		for _, m := range agent.First("tool_permissions").First("tools").Members() {
			action := string(m.Value.First("default").Raw())
			r.rules = append(r.rules, func(server string) (l Limits) {
				switch tool, ok := strings.CutPrefix(m.Key, "mcp:"+server+":"); {
				case ok && action == `"deny"`:
					l.ExcludeTools = []string{tool}
				case ok && action == `"confirm"`:
					l.Ask = []string{tool}
				}
				return l
			})
		}
		if agent.First("profiles") != nil {
			r.unkeptf("the agent profiles in %s choose tools by server, so they stop matching", d.path)
		}
	}
	return nil
}
