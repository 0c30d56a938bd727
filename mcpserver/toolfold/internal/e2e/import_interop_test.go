//go:build interop

package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/sigilo.git/mcpserver/toolfold/internal/fakeserver"
)

// Each project is tried as Claude Code runs its servers, then through the gateway.
func TestInteropImportChangesNothingThatCanBeCalledOrReached(t *testing.T) {
	d := newDesk(t)
	commands := map[string][]string{
		"fs": {"mcp-server-filesystem", "."}, "rooted": {"mcp-server-filesystem"},
		"memory": {"mcp-server-memory"}, "everything": {"mcp-server-everything"},
	}
	entry := func(name string) object {
		return object{"command": commands[name][0], "args": commands[name][1:], "env": object{"MEMORY_FILE_PATH": d.path("memory.jsonl")}}
	}
	d.write(".claude.json", encode(object{
		"mcpServers": object{"fs": entry("fs"), "rooted": entry("rooted")},
		"projects":   object{d.path("one"): object{"mcpServers": object{"memory": entry("memory")}}},
	}))
	d.write("two/.mcp.json", servers(object{"everything": entry("everything")}))
	d.write("two/.claude/settings.json", `{"permissions":{"deny":["mcp__fs__write_file"]}}`)
	files := []string{"note.txt", "one/note.txt", "two/note.txt"}
	for _, name := range files {
		d.write(name, "in "+name)
	}
	d.in("two").expect(0, "", "trust", ".mcp.json")
	d.in("one").expect(0, "memory loses: subscriptions", "import", "claude-code")
	d.in("two").expect(0, "simulate-research-query, which runs only as a task", "import", "claude-code")

	for project, own := range map[string]string{"one": "memory", "two": "everything"} {
		p, me := d.in(project), user{roots: []string{d.path(project)}, form: func(string) string { return "" }}
		folded := me.connect(t, p.command("serve"), revisions[0])
		before := map[string]bool{}
		for _, name := range []string{"fs", "rooted", own} {
			direct := me.connect(t, p.other(commands[name][0], commands[name][1:]...), revisions[0])
			for _, tool := range direct.tools() {
				before[name+"/"+tool.Name] = true
			}
			if name == own {
				continue
			}
			fakeserver.Await(t, "the roots apply", func() bool {
				return strings.Contains(encode(direct.call("list_allowed_directories", "{}")), d.path(project))
			})
			for _, file := range files {
				args := object{"path": d.path(file)}
				want := direct.call("read_text_file", encode(args))
				got := folded.call("read_tool", encode(object{"id": name + "/read_text_file", "arguments": args}))
				if encode(got.Content) != encode(want.Content) || got.IsError == strings.HasPrefix(file, project) {
					t.Errorf("%s in %s, reading %s:\ngot  %s\nwant %s", name, project, file, encode(got), encode(want))
				}
			}
		}
		if project == "two" {
			delete(before, "fs/write_file")
		}
		var after []string
		for word := range strings.FieldsSeq(p.expect(0, "", "list")) {
			if server, _, _ := strings.Cut(word, "/"); commands[server] != nil && server != word {
				after = append(after, word)
			}
		}
		slices.Sort(after)
		if !slices.Equal(after, slices.Sorted(maps.Keys(before))) {
			t.Errorf("%s had %v, and has %v", project, before, after)
		}
	}
}
