//go:build interop

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/skills/e2e/guard"
	"example.com/sigilo.git/skills/e2e/harness"
)

// startGitea runs a real Gitea on loopback, and saves its document as it serves it.
func startGitea(parent *testing.T) (url, token, document string) {
	t := team{parent, parent.TempDir()}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	url, document = "http://"+listener.Addr().String(), filepath.Join(t.dir, "swagger.json")
	config := fmt.Sprintf(`I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`, listener.Addr().(*net.TCPAddr).Port)
	if err := os.WriteFile(filepath.Join(t.dir, "app.ini"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	const gitea = `env HOME="$PWD" gitea --work-path "$PWD" --config "$PWD/app.ini" `
	t.expect(gitea+"migrate && "+gitea+"admin user create --username ana --random-password --email ana@example.com --must-change-password=false", "exit 0")
	token = strings.Fields(t.expect(gitea+"admin user generate-access-token --username ana --scopes all --raw | tail -1", "exit 0"))[0]

	server := exec.CommandContext(t.Context(), "sh", "-c", "exec "+gitea+"web")
	server.Dir = t.dir
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	harness.Eventually(t, "Gitea answers", func() bool { return exec.Command("curl", "-fso", document, url+"/swagger.v1.json").Run() == nil })
	return url, token, document
}

func TestInteropGitea(parent *testing.T) {
	url, token, document := startGitea(parent)
	t, report := generate(parent, harness.Root(), "forge", document)
	t.Log(report)
	counts := regexp.MustCompile(`(\d+) of (\d+) operations`).FindStringSubmatch(report)
	carried, _ := strconv.Atoi(counts[1])
	all, _ := strconv.Atoi(counts[2])
	if _, left, _ := strings.Cut(report, "Not carried:"); carried < 450 || strings.Count(left, ": it ") != all-carried {
		t.Error("too few are carried, or one is left out with no reason")
	}
	t.expect("make test lint", "exit 0")
	t.checkBill(report)
	t.checkFind()

	t.Setenv("FORGE_URL", url)
	t.Setenv("FORGE_TOKEN", token)
	t.Setenv("FORGE_HOME", t.TempDir())
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(filepath.Join(t.dir, "bin", "forge-mcp"))}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	write := func(operation, arguments, want string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_destructive", Arguments: map[string]any{"operation": operation, "arguments": json.RawMessage(arguments)}})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, want) {
			t.Fatalf("%s: got %s, want %s", operation, text, want)
		}
	}
	for i := range 60 {
		write("create_current_user_repo", fmt.Sprintf(`{"name":"r%d","auto_init":%t}`, i, i == 0), `"full_name":"ana/r`)
	}
	const repo = `{"owner":"ana","repo":"r0",`
	for i := range 120 {
		write("issue_create_issue", fmt.Sprintf(repo+`"title":"The export of order %d fails when its list is empty"}`, i), `"number":`)
	}
	t.expect("forge issue_list_issues ana r0 --all | sort -u | wc -l; forge issue_list_issues ana r0 --all --json | wc -l", `^120\n120\n\nexit 0`)
	t.expect("forge repo_search --all | sort -u | wc -l", `^60\n\nexit 0`)
	if fifty := guard.Tokens(t.expect("forge issue_list_issues ana r0", "stopped at 50.*")); fifty > 1500 {
		t.Errorf("fifty issues cost %d tokens", fifty)
	} else {
		t.Logf("fifty issues cost %d tokens", fifty)
	}

	write("repo_create_file", repo+`"filepath":"docs/a b.bin","content":"AP8K"}`, `"path":"docs/a b.bin"`)
	t.expect("forge repo_get_raw_file ana r0 'docs/a b.bin' -o raw && od -An -tx1 raw", `00 ff 0a\n\nexit 0`)
	write("repo_create_release", repo+`"tag_name":"v1"}`, `"tag_name":"v1"`)
	write("repo_create_release_attachment", repo+`"id":1,"attachment":"raw"}`, "must be an absolute path")
	write("repo_create_release_attachment", fmt.Sprintf(repo+`"id":1,"name":"from-the-query.bin","attachment":%q}`, filepath.Join(t.dir, "raw")), `"name":"from-the-query.bin","size":3`)
	write("issue_start_stop_watch", repo+`"index":1}`, `{"status":201}`)
	write("issue_edit_issue", repo+`"index":1,"titel":"a"}`, "titel: unknown field")

	t.expect("forge repo_get ana none", `service: not found.*exit 1`)
	t.expect("FORGE_URL=$FORGE_URL/api forge repo_get ana r0", `is not the API.*exit 3`)
	t.expect("FORGE_TOKEN=wrong forge doctor", `check FORGE_TOKEN.*exit 4`)

	t.follow("operations.md", func(file string) bool { return file != "" })
	t.expect("make build >/dev/null && forge count ana r0", `^120\n\nexit 0`)
}

// checkFind scores requests that a model wrote without sight of the ranker.
func (t team) checkFind() {
	text, err := os.ReadFile("testdata/gitea-requests.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	hits, requests := 0, harness.Lines[struct {
		Query    string
		Relevant []string
	}](t, string(text))
	for _, r := range requests {
		out, _ := exec.Command(filepath.Join(t.dir, "bin", "forge"), "find", "--limit", "5", "--jq", ".operation", r.Query).Output() // it may find none
		found := strings.Fields(strings.ReplaceAll(string(out), "_", ""))
		if slices.ContainsFunc(r.Relevant, func(id string) bool { return slices.Contains(found, strings.ToLower(id)) }) {
			hits++
		}
	}
	t.Logf("find has %d of %d in its first five", hits, len(requests))
	if hits < len(requests)*90/100 {
		t.Error("find has got worse")
	}
}
