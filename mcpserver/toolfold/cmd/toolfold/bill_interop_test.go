//go:build interop

package main

import (
	"encoding/json"
	"slices"
	"testing"
)

// The official inspector lists each real server; toolfold must count the same
// tools from the server itself as from the inspector's output.
func TestInteropBillRealServers(t *testing.T) {
	for _, command := range [][]string{{"mcp-server-everything"}, {"mcp-server-filesystem", "."}, {"mcp-server-memory"}} {
		t.Run(command[0], func(t *testing.T) {
			u := newUser(t)
			u.write("config.json", map[string]any{"mcpServers": map[string]any{"s": map[string]any{"command": command[0], "args": command[1:]}}})
			var live struct{ Tools, Tokens int }
			u.decode(&live, "toolfold", "bill", "--config", "config.json", "--json")

			var ours struct {
				Servers map[string]struct{ Tools []struct{ Name string } }
			}
			u.decode(&ours, "toolfold", "list", "--config", "config.json", "--json")
			var theirs struct{ Tools []json.RawMessage }
			u.decode(&theirs, "mcp-inspector", append(append([]string{"--cli"}, command...), "--method", "tools/list")...)
			// The inspector offers roots, for which one server adds a tool.
			var same []json.RawMessage
			for _, raw := range theirs.Tools {
				var tool struct{ Name string }
				if json.Unmarshal(raw, &tool) == nil && slices.Contains(ours.Servers["s"].Tools, tool) {
					same = append(same, raw)
				}
			}
			u.write("saved.json", same)
			var saved struct{ Tools, Tokens int }
			u.decode(&saved, "toolfold", "bill", "--catalog", "saved.json", "--json")

			// The inspector reorders keys, which moves a few tokens.
			if gap := max(live.Tokens-saved.Tokens, saved.Tokens-live.Tokens); live.Tools != saved.Tools || live.Tools < len(theirs.Tools)-1 || gap*20 > live.Tokens {
				t.Errorf("live %+v; by the inspector %+v, of %d tools", live, saved, len(theirs.Tools))
			}
		})
	}
}
