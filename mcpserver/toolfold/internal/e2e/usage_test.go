package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/usage"
)

const secret = "sk-planted-0123456789"

// A call of SERVER's TOOL as each client writes it, and where.
var transcripts = map[string]struct{ path, call string }{
	"claude-code": {".claude/projects/-p/%s.jsonl",
		`{"type":"assistant","timestamp":"TIME","message":{"content":[{"type":"tool_use","id":"ID","name":"mcp__SERVER__TOOL","input":{"key":"TEXT"}}]}}`},
	"codex": {".codex/sessions/2026/01/01/rollout-%s.jsonl",
		`{"timestamp":"TIME","type":"response_item","payload":{"type":"function_call","call_id":"ID","namespace":"mcp__SERVER","name":"TOOL","arguments":"TEXT"}}`},
	"gemini": {".gemini/tmp/p/chats/session-%s.jsonl",
		`{"id":"m","timestamp":"TIME","type":"gemini","content":"TEXT","toolCalls":[{"id":"ID","name":"mcp_SERVER_TOOL"}]}`},
}

func callLine(client, callID, id string, at time.Time, text string) string {
	server, tool, _ := strings.Cut(id, "/")
	return strings.NewReplacer("TIME", at.UTC().Format(time.RFC3339), "ID", callID, "SERVER", server, "TOOL", tool, "TEXT", text).Replace(transcripts[client].call) + "\n"
}

// withClients gives the three clients two servers, and toolfold no config.
func withClients(t testing.TB) *desk {
	d := newDesk(t).in("project")
	d.write("tools.json", `{"tools":[{"name":"get","description":"Get an order."},{"name":"put"},{"name":"drop"}]}`)
	entry := d.entry("shop", nil, "-tools", d.path("tools.json"))
	servers := encode(object{"mcpServers": object{"shop": entry, "attic": entry}})
	d.write(".claude.json", servers)
	d.write(".gemini/settings.json", servers)
	toml := fmt.Sprintf("command = %s\nargs = %s\nenv = { GORACE = %q }\n", encode(entry["command"]), encode(entry["args"]), quickExit)
	d.write(".codex/config.toml", "[mcp_servers.shop]\n"+toml+"[mcp_servers.attic]\n"+toml)
	return d
}

// plant has each client call shop/get on each of the last days, and shop/put on the first of them.
func (d *desk) plant(days int) {
	for client, format := range transcripts {
		var lines []string
		for ago := range days {
			lines = append(lines, callLine(client, fmt.Sprint(secret, ago), "shop/get", time.Now().Add(-time.Duration(24*ago+1)*time.Hour), secret))
		}
		text := strings.Join(lines, "") + callLine(client, "put", "shop/put", time.Now().Add(-time.Duration(24*days)*time.Hour), secret)
		d.write(fmt.Sprintf(format.path, "first"), text+`{"cut":"`+secret+"\n")
		d.write(fmt.Sprintf(format.path, "resumed"), text+callLine(client, "odd", secret+"/"+secret, time.Now(), secret))
	}
}

// calls is what usage --json says, less the tools that were never called.
func (d *desk) calls(rows int, args ...string) map[string]int {
	d.t.Helper()
	out := d.expect(0, "", append([]string{"usage", "--json"}, args...)...)
	got := map[string]int{}
	for line := range strings.Lines(out) {
		var row usage.Row
		check(d.t, json.Unmarshal([]byte(line), &row))
		rows--
		if row.Calls > 0 {
			got[row.Client+" "+row.ID] += row.Calls
		}
		if (row.LastUsed == nil) != (row.Calls == 0) || row.Tokens > row.DefinitionTokens {
			d.t.Errorf("got %s", line)
		}
	}
	if rows != 0 {
		d.t.Errorf("%d rows too few:\n%s", rows, out)
	}
	return got
}

func TestUsageOfThreeClients(t *testing.T) {
	t.Parallel()
	d := withClients(t)
	d.expect(0, "No transcript or log", "usage")
	d.plant(21)
	want := map[string]int{}
	for client := range transcripts {
		want[client+" shop/get"], want[client+" shop/put"] = 21, 1
	}
	if got := d.calls(18); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := d.calls(6, "--client", "codex", "--since", "3d"); !maps.Equal(got, map[string]int{"codex shop/get": 3}) {
		t.Errorf("in three days, got %v", got)
	}
	d.expect(2, "such as 30d", "usage", "--since", "soon")
	d.expect(0, "too early", "usage", "--since", "1w")

	text := d.run("usage")
	audit := d.run("audit", "--all")
	page := d.run("bill", "--html", d.path(".toolfold/bill.html"))
	for where, wants := range map[string][]string{
		text.stdout:                   {"Remove the unused servers: attic. That saves", "Turn off 2 tools called at most once: shop/drop, shop/put", "pin shop/get (7.0 calls a week)"},
		text.stderr:                   {"gemini: passed over 1 damaged line", "codex: left out 1 call"},
		audit.stdout:                  {"tools in gemini called at most once in 21 days: put, drop", "shop: get (7.0 calls a week)"},
		d.read(".toolfold/bill.html"): {"Remove the unused servers: attic.", "22 calls"},
	} {
		for _, want := range wants {
			if !strings.Contains(where, want) {
				t.Errorf("no %q in:\n%s", want, where)
			}
		}
	}
	kept := fmt.Sprint(text, audit, page, d.run("usage", "--json"))
	check(t, filepath.WalkDir(d.path(".toolfold"), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		kept += path + string(data)
		return err
	}))
	if strings.Contains(kept, "planted") {
		t.Errorf("a transcript's text came out:\n%s", kept)
	}
}

func TestUsageAndTheBillAfterAnImport(t *testing.T) {
	t.Parallel()
	d := withClients(t)
	d.plant(21)
	type bill struct {
		Source string
		Tokens int
		Paid   int    `json:"paid_tokens"`
		Route  string `json:"paid_route"`
		Routes map[string]int
	}
	bills := func() map[string]bill {
		all := map[string]bill{}
		for line := range strings.Lines(d.expect(0, "", "bill", "--json")) {
			var b bill
			check(t, json.Unmarshal([]byte(line), &b))
			all[b.Source] = b
		}
		return all
	}
	pays := func(source, route string, tokens int) {
		t.Helper()
		if b := bills()[source]; b.Route != route || b.Paid != tokens || b.Tokens != b.Routes["eager"] {
			t.Errorf("got %+v, want %d by %s", b, tokens, route)
		}
		d.expect(0, fmt.Sprintf("%s: %d tokens on every turn", source, tokens), "bill")
	}
	routes := bills()["gemini"].Routes
	pays("gemini", "eager", routes["eager"])
	pays("claude-code", "deferred", routes["deferred"])
	d.write(".claude/settings.json", `{"env":{"ENABLE_TOOL_SEARCH":"false"}}`)
	pays("claude-code", "eager", routes["eager"])

	d.expect(0, "", "import", "claude-code")
	pays("toolfold", "search", routes["search"])
	d.write(".claude.json", `{"mcpServers":{"fold":{"command":"sh","args":["-c","toolfold serve --mode code"]}}}`)
	pays("toolfold", "code", routes["code"])
	pays("claude-code", "code", routes["code"])

	// The calls from before the import still count, and one through the gateway counts once.
	d.expect(0, "", "call", "shop/drop", "--no-hub")
	d.write(".claude/projects/-p/new.jsonl", callLine("claude-code", "new", "fold/shop__drop", time.Now(), ""))
	if got := d.calls(18); got["claude-code shop/get"] != 21 || got["codex shop/get"] != 21 || got["toolfold shop/drop"] != 1 || len(got) != 7 {
		t.Errorf("got %v", got)
	}
	d.expect(0, "\nPin shop/get (7.0 calls a week)", "usage")

	// A gateway's entry needs no trust, so the config that it names must not be run.
	d.write("project/other.json", encode(object{"mcpServers": object{"other": d.entry("other", nil)}}))
	d.write("project/.mcp.json", `{"mcpServers":{"fold":{"command":"toolfold","args":["serve","--config","other.json"]}}}`)
	if b := bills()["claude-code"]; b.Route != "search" || b.Paid == 0 {
		t.Errorf("got %+v", b)
	}
	if _, err := os.Stat(d.journals["other"]); err == nil {
		t.Error("the bill started a project's server")
	}
}
