package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"
)

const longTool = "summarize_every_open_order_of_the_last_quarter_by_region_and_by_product"

func shop() *Names {
	n := new(Names)
	for _, id := range []string{"shop/get", "shop/put", "my-docs.v2/find-it", "fs/read_file", "shop/" + longTool, "a/twin", "b/twin", "shop/x-y", "shop/x_y"} {
		server, tool, _ := strings.Cut(id, "/")
		n.Add(id, server, tool)
	}
	n.Ignore("toolfold")
	return n
}

// home writes files in a new home, and returns it.
func home(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func expect(t *testing.T, client string, since time.Time, want map[string]int, damaged, unknown int) Summary {
	t.Helper()
	got := map[string]int{}
	s, err := Read(t.Context(), Query{client, since, shop(), func(id string, _ time.Time) { got[id]++ }})
	if err != nil || !maps.Equal(got, want) || s.Damaged != damaged || s.UnknownCalls != unknown {
		t.Errorf("got %v, %+v, %v\nwant %v, %d damaged, %d unknown", got, s, err, want, damaged, unknown)
	}
	return s
}

func on(day int) time.Time { return time.Date(2026, 3, day, 10, 0, 0, 0, time.UTC) }

func stamp(day int) string { return on(day).Format("2006-01-02T15:04:05.000Z") }

func claudeCall(day int, id, name string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":"msg","content":[{"type":"text","text":"mcp__shop__put"},`+
		`{"type":"tool_use","id":%q,"name":%q,"input":{"name":"mcp__shop__put","type":"tool_use"}}]},"timestamp":%q}`+"\n", id, name, stamp(day))
}

func TestClaudeCode(t *testing.T) {
	first := claudeCall(1, "1", "mcp__shop__get") + claudeCall(2, "2", "mcp__my-docs_v2__find-it") + claudeCall(2, "3", "mcp__other__x")
	dir := home(t, map[string]string{
		".claude/projects/-p/a.jsonl": "\ufeff" + first + claudeCall(2, "4", "Bash") + claudeCall(2, "5", "mcp__toolfold__call_tool") + claudeCall(2, "6", "get") +
			`{"type":"user","message":{"content":"a plain string"}}` + "\r\n\n" +
			`{"type":"user","message":{"content":[{"type":"tool_use","id":"7","name":"mcp__shop__put"}]}}` + "\n",
		".claude/projects/-p/resumed.jsonl": first + claudeCall(3, "8", "mcp__shop__get")[:90] + "\n" + strings.Replace(claudeCall(3, "13", "mcp__shop__get"), stamp(3), "noon", 1) +
			strings.Replace(claudeCall(4, "9", "mcp__shop__get"), `"text":"`, `"text":"`+strings.Repeat(`\"\\\u00e9é`, 1<<20), 1) +
			"[" + strings.Repeat("1,", maxLine) + "1]\n" + strings.TrimSpace(claudeCall(4, "10", "mcp__shop__x-y")),
		".claude/projects/-p/a/subagents/agent-1.jsonl": claudeCall(2, "11", "mcp__shop__get"),
		".claude/projects/-p/a/tool-results/r.json":     "not a transcript",
		"elsewhere/b.jsonl":                             claudeCall(2, "12", "mcp__shop__x_y"),
	})
	if err := os.Symlink(filepath.Join(dir, "elsewhere"), filepath.Join(dir, ".claude/projects/-q")); err != nil {
		t.Skip(err)
	}
	s := expect(t, "claude-code", time.Time{}, map[string]int{"shop/get": 3, "my-docs.v2/find-it": 1, "shop/x-y": 1, "shop/x_y": 1}, 3, 1)
	if !s.First.Equal(on(1)) || s.ActiveDays != 3 || !s.AnyCall {
		t.Errorf("got %+v", s)
	}
	expect(t, "claude-code", on(3), map[string]int{"shop/get": 1, "shop/x-y": 1}, 3, 0)
}

func TestCodex(t *testing.T) {
	line := func(day int, payload string, args ...any) string {
		return fmt.Sprintf(`{"timestamp":%q,"type":"response_item","payload":{%s}}`+"\n", stamp(day), fmt.Sprintf(payload, args...))
	}
	call := func(day int, id, namespace, name string) string {
		return line(day, `"type":"function_call","call_id":%q,"namespace":%q,"name":%q,"arguments":"{}"`, id, namespace, name)
	}
	ended := func(day int, id, server, tool string) string {
		return line(day, `"type":"mcp_tool_call_end","call_id":%q,"invocation":{"server":%q,"tool":%q}`, id, server, tool)
	}
	start := func(day int) string {
		return call(day, "1", "", "mcp__shop__get") + ended(day, "1", "shop", "get") + call(day, "2", "mcp__my_docs_v2__", "find_it") +
			call(day, "3", "mcp__shop", "summarize_every_0123456789ab") + ended(day, "3", "shop", longTool)
	}
	packer, _ := zstd.NewWriter(nil)
	const parent = ".codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-aaaa.jsonl"
	dir := home(t, map[string]string{
		parent: start(1),
		".codex/sessions/2026/03/09/rollout-2026-03-09T10-00-00-bbbb.jsonl": line(9, `"id":"bbbb","forked_from_id":"aaaa"`) + start(9) +
			call(9, "4", "shop", "put") + call(9, "5", "", "shell") + ended(9, "6", "other", "x") +
			line(9, `"type":"item_completed","item":{"type":"McpToolCall","id":"7","server":"shop","tool":"put"}`),
		".codex/archived_sessions/rollout-2026-03-02T10-00-00-cccc.jsonl.zst": string(packer.EncodeAll([]byte(call(2, "8", "", "shop__get")), nil)),
		".codex/sessions/rollout-2026-03-03-dddd.jsonl": `{"id":"dddd","timestamp":"` + stamp(3) + `"}` + "\n" +
			`{"type":"function_call","call_id":"9","name":"` + hashed("shop__"+longTool) + `"}`,
	})
	expect(t, "codex", time.Time{}, map[string]int{"shop/get": 2, "shop/put": 2, "my-docs.v2/find-it": 1, "shop/" + longTool: 2}, 0, 1)

	// The copies in a fork are not recent, even if their original is too old to be read.
	if err := os.Chtimes(filepath.Join(dir, parent), on(1), on(1)); err != nil {
		t.Fatal(err)
	}
	expect(t, "codex", on(5), map[string]int{"shop/put": 2}, 0, 1)
}

func TestGemini(t *testing.T) {
	message := func(id, name, display string) string {
		return fmt.Sprintf(`{"id":"m","timestamp":%q,"type":"gemini","toolCalls":[{"id":%q,"name":%q,"displayName":%q,"args":{}}]}`, stamp(1), id, name, display)
	}
	var older bytes.Buffer
	_ = json.Indent(&older, []byte(`{"sessionId":"s","directories":["messages"],"messages":[`+strings.Join([]string{
		message("1", "get", "get (shop MCP Server)"), message("2", "put", ""), message("3", "twin", ""), message("4", "b__twin", ""),
		message("5", "read_file", "ReadFile"), message("6", "read_file", ""), message("7", "fs__read_file", "read_file (fs MCP Server)"),
	}, ",")+`]}`), "", "  ")
	again := message("8", "mcp_my-docs.v2_find-it", "")
	home(t, map[string]string{
		".gemini/tmp/p/chats/session-1.json": older.String(),
		".gemini/tmp/p/chats/session-1.jsonl": strings.Join([]string{
			`{"sessionId":"s"}`, message("1", "get", "get (shop MCP Server)"), again, again, `{"$rewindTo":"m"}`,
			`{"$set":{"messages":[` + again + "," + message("9", "mcp_shop_summarize_every_open_...arter_by_region_and_by_product", "") + `]}}`,
		}, "\n"),
		".gemini/tmp/p/chats/s/agent.jsonl":    message("10", "mcp_shop_get", "") + "\n" + message("11", "mcp_other_x", ""),
		".gemini/tmp/p/chats/session-cut.json": `{"messages":[` + message("12", "shop__put", "") + `,{"id":`,
		".gemini/tmp/p/logs.json":              "not a transcript",
		".gemini/tmp/stray":                    "",
	})
	expect(t, "gemini", time.Time{}, map[string]int{"shop/get": 2, "shop/put": 2, "b/twin": 1, "fs/read_file": 1, "my-docs.v2/find-it": 1, "shop/" + longTool: 1}, 1, 1)
}

func TestAFolderThatCannotBeReadIsAnError(t *testing.T) {
	home(t, map[string]string{".codex/sessions": "a file"})
	if _, err := Read(t.Context(), Query{Client: "codex", Names: shop()}); err == nil {
		t.Error("no error")
	}
}

// Cutting leaves JSON valid, and a short string as it was, wherever reads end.
func FuzzCutter(f *testing.F) {
	f.Add(strings.Repeat("<\\\"\n", 200), uint8(3))
	f.Fuzz(func(t *testing.T, text string, shift uint8) {
		whole, _ := json.Marshal([]string{strings.Repeat("x", int(shift)) + text, "end"})
		cut, _ := io.ReadAll(&cutter{in: iotest.HalfReader(bytes.NewReader(whole))})
		var got []string
		if json.Unmarshal(cut, &got) != nil || got[1] != "end" || len(cut) > maxString+20 || len(whole) < maxString && !bytes.Equal(cut, whole) {
			t.Errorf("%s became %s", whole, cut)
		}
	})
}

// Whatever a transcript holds, only known ids come out, and reading it again adds none.
func FuzzRecords(f *testing.F) {
	f.Add(claudeCall(1, "1", "mcp__shop__get"), false)
	f.Add(`{"payload":{"type":"function_call","name":"shop__get"}}`, false)
	f.Add(`{"messages":[{"toolCalls":[{"id":"1","name":"get"}]}]}`, true)
	names := shop()
	f.Fuzz(func(t *testing.T, text string, document bool) {
		for _, client := range Clients {
			again := false
			r := &reading{ctx: t.Context(), days: map[int64]bool{}, Query: Query{Client: client, Names: names, Found: func(id string, _ time.Time) {
				if server, tool, _ := strings.Cut(id, "/"); again || names.find(fullName(server, tool)) != id {
					t.Errorf("%s found %q", client, id)
				}
			}}}
			for _, again = range []bool{false, true} {
				_ = (&conversation{reading: r}).records(strings.NewReader(text), document)
			}
		}
	})
}
