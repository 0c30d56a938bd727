package e2e

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/fakeserver"
)

func TestSearchThenCall(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", object{"pin": []string{"sleep"}}, "-instructions", "Be brief.")
	d.fake("dead", nil, "-fault", "exit")
	for _, revision := range []string{"2024-11-05", "2025-11-25", "2026-07-28"} {
		w := connect(t, d.command("serve"), revision)
		fakeserver.Await(t, "both servers are listed", func() bool {
			return strings.Contains(w.expect(false, "", "search_tools", `{"query":"x"}`), "dead: it exited")
		})
		if got := w.names(); got != "search_tools read_tool call_tool a__sleep" || !strings.Contains(w.tools()[0].Description, "a, dead") {
			t.Errorf("%s lists %s", revision, got)
		}
		w.expect(false, "a/sleep", "search_tools", `{"query":"milliseconds","limit":"1"}`)
		w.expect(false, "Be brief.", "search_tools", `{"query":"a/sleep"}`)
		w.expect(false, "slept", "a__sleep", `{"ms":1}`)
		w.expect(false, "slept", "read_tool", `{"id":"a/sleep","arguments":"{\"ms\":1}"}`)
		w.expect(true, "{ms: ", "read_tool", `{"id":"a/sleep","arguments":{"ms":"soon"}}`)
		w.expect(true, `unknown field "ms"`, "read_tool", `{"id":"a/sleep","ms":1}`)
		w.expect(true, "a/sleep", "read_tool", `{"id":"b/sleep"}`)
		w.expect(true, "it failed", "call_tool", `{"id":"a/fail"}`)
		w.expect(true, "exit status 1", "call_tool", `{"id":"dead/x"}`)

		_, err := w.CallTool(t.Context(), &mcp.CallToolParams{Name: "call_tool", Arguments: object{
			"id": "a/reply", "arguments": object{"error": object{"code": -32003, "message": "busy", "data": 7}},
		}})
		if e, ok := errors.AsType[*jsonrpc.Error](err); !ok || e.Code != -32003 || e.Message != "busy" || string(e.Data) != "7" {
			t.Errorf("got %v", err)
		}
	}
}

// No client of the SDK could tell whether a number or an unknown block survived.
func TestTheWireIsUnchanged(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	cmd := d.command("serve")
	in, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	out := bufio.NewReader(stdout)
	ask := func(method, params, want string) {
		t.Helper()
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
		if got, _ := out.ReadString('\n'); !strings.Contains(got, want) {
			t.Errorf("got  %swant %s", got, want)
		}
	}
	ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}`, "2025-06-18")
	const result = `{"_meta":{"n":12345678901234567891},"content":[{"type":"image","data":"AA==","mimeType":"image/png"},{"type":"hologram"}],` +
		`"future":true,"structuredContent":{"z":12345678901234567890123,"a":[1.0,"<&>",null]}}`
	ask("tools/call", `{"name":"call_tool","arguments":{"id":"a/reply","arguments":{"result":`+result+`}}}`, `"result":`+result+"}")
	ask("tools/call", `{"name":"read_tool","arguments":{"id":"a/echo"},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
		`"io.modelcontextprotocol/clientCapabilities":{}}}`, `"resultType":"complete","structuredContent":{}`)
	in.Close()
	check(t, cmd.Wait())
}

func TestProgressAndCancellation(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	w := d.serve()
	params := &mcp.CallToolParams{Name: "read_tool", Arguments: object{"id": "a/progress"}}
	params.SetProgressToken("mine")
	_, err := w.CallTool(t.Context(), params)
	check(t, err)
	fakeserver.Await(t, "all three steps are reported", func() bool { return len(w.progress) == 3 })

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = w.CallTool(ctx, &mcp.CallToolParams{Name: "call_tool", Arguments: object{"id": "a/wait"}})
	}()
	fakeserver.Await(t, "the call arrives", func() bool { return len(d.journal("a", "call")) == 2 })
	cancel()
	fakeserver.Await(t, "the server is told", func() bool { return len(d.journal("a", "cancelled")) == 1 })
}

func TestALargeResultIsCutAndKeptUntilTheGatewayEnds(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	spill := func(w *window) string {
		text := w.expect(false, "toolfold cut", "read_tool", `{"id":"a/big","arguments":{"bytes":5000}}`)
		path := regexp.MustCompile(`is in (.+\.txt)`).FindStringSubmatch(text)[1]
		if info, err := os.Stat(path); err != nil || info.Size() != 5000 || info.Mode().Perm() != 0o600 || len(text) > 1500 {
			t.Errorf("got %d bytes, and the file %v, %v", len(text), info, err)
		}
		return path
	}
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	first, killed := d.serve("--max-result", "1000"), d.serve("--max-result", "1000")
	kept, orphaned := spill(first), spill(killed)
	result := first.call("read_tool", `{"id":"a/echo","arguments":{"s":"`+strings.Repeat("é", 900)+`"}}`)
	if result.StructuredContent != nil || !strings.Contains(encode(result), ".json until") || strings.Contains(encode(result), "\ufffd") {
		t.Errorf("got %s", encode(result))
	}

	check(t, killed.process.Kill())
	killed.Close()
	d.serve()
	if exists(orphaned) || !exists(kept) {
		t.Error("the next gateway must remove a killed one's files, and only those")
	}
	first.Close()
	if exists(kept) {
		t.Error("the file outlived its gateway")
	}
}

func TestSearchFollowsAServerButTheListStays(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("tools.json", fakeserver.Tools)
	d.fake("a", object{"pin": []string{"water_plants"}}, "-tools", d.path("tools.json"))
	d.expect(0, "", "list")
	w := d.serve()
	before := encode(w.tools())
	d.expect(0, "", "read", "a/echo")

	d.write("tools.json", `{"tools":[{"name":"water_plants","inputSchema":{"type":"object"}}]}`)
	d.expect(0, "announced", "call", "a/announce")
	w.expect(false, "a/water_plants", "search_tools", `{"query":"plants"}`)
	d.expect(0, "a/water_plants", "search", "plants")
	w.expect(false, "{}", "call_tool", `{"id":"a/water_plants"}`)
	if after := encode(w.tools()); after != before {
		t.Errorf("the list changed to %s", after)
	}
}

func TestSplitListsWritesAndNoRead(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a.b", object{"pin": []string{"echo", "fail"}})
	d.expect(0, "", "list")
	w := d.serve("--mode", "split")
	if got := w.names(); got != "a_b__reply a_b__fail a_b__wait a_b__crash a_b__spawn a_b__announce" {
		t.Errorf("got %s", got)
	}
	w.expect(false, "announced", "a_b__announce", `{}`)

	d.fake("a_b", object{"pin": []string{"fail"}})
	d.expect(0, "", "list")
	w = d.serve("--mode", "split")
	if got := w.names(); !regexp.MustCompile(`^search_tools call_tool a_b__fail a_b__fail_\w{6}$`).MatchString(got) {
		t.Errorf("past ten writes, got %s", got)
	}
	if !strings.Contains(w.InitializeResult().Instructions, "toolfold read") {
		t.Error("nothing says where the reads are")
	}
}
