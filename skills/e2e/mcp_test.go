package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// callTool returns a result's text, having checked that the structured result says the same.
func callTool(t *testing.T, session *mcp.ClientSession, name, arguments string) (text string, isError bool) {
	t.Helper()
	params := &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken("progress")
	result, err := session.CallTool(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	text = result.Content[0].(*mcp.TextContent).Text
	refuseIdentifiers(t, name+"'s result", []byte(text))
	structured, _ := json.Marshal(result.StructuredContent) // the client's numbers are not float64
	if !result.IsError && !reflect.DeepEqual(harness.Lines[any](t, text), harness.Lines[any](t, string(structured))) {
		t.Errorf("text %s, but structured %v", text, result.StructuredContent)
	}
	return text, result.IsError
}

func TestToolsWorkOnTheOldestAndNewestRevision(t *testing.T) {
	harness.Each(t, func(t *testing.T, user *harness.User) {
		for i, revision := range []string{"2024-11-05", "2026-07-28"} {
			session := user.MCP(revision, nil)
			if got := session.InitializeResult().ProtocolVersion; got != revision {
				t.Errorf("asked for %s, got %s", revision, got)
			}
			if text, _ := callTool(t, session, "register_patient", fulano); !strings.Contains(text, fmt.Sprintf(`"created":%v`, i == 0)) {
				t.Errorf("%s: %s", revision, text)
			}
		}
	})
}

func TestToolsArePortableAndTruthful(t *testing.T) {
	t.Parallel()
	destructive := regexp.MustCompile(`^(update|merge|unmerge|erase|remove)_`)
	unportable := regexp.MustCompile(`"(\$ref|anyOf|title)"|"type":(\[|"[^so])`)
	for tool, err := range harness.Embedded(t).MCP("", nil).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schema, _ := json.Marshal(tool.InputSchema)
		hints := tool.Annotations
		if unportable.Match(schema) || hints.ReadOnlyHint || *hints.OpenWorldHint || *hints.DestructiveHint != destructive.MatchString(tool.Name) || hints.IdempotentHint == (tool.Name == "add_note") {
			t.Errorf("%s: %s %+v", tool.Name, schema, hints)
		}
	}
}

func TestABadArgumentSaysHowToFixIt(t *testing.T) {
	t.Parallel()
	session := harness.Embedded(t).MCP("", nil)
	for _, c := range [][3]string{
		{"register_patient", `{"cpf":"529.982.247-25"}`, "name: is required"},
		{"register_patient", `{"name":"Fulano","cpf":52998224725}`, "cpf: must be a string, in quotes"},
		{"register_patient", `{"name":"Fulano","document":"52998224725"}`, "use only name, birth_date, cpf, cns"},
		{"register_patient", `{"name":"Fulano","cpf":"529.982.247-26"}`, "service: cpf: "},
		{"register_patient", `{"name":"Fulano 529.982.247-25","cpf":"529.982.247-25"}`, "service: name: "},
		{"add_note", `{"patient_id":"52998224725","text":"a"}`, "sigilo patients list"},
		{"import_patients", `{"path":"patients.csv"}`, "path: must be absolute"},
		{"import_patients", `{"path":"/dev/stdin"}`, "not a folder or a pipe"},
		{"import_patients", `{"path":"/nowhere/52998224725.csv"}`, "no such file"},
	} {
		if text, isError := callTool(t, session, c[0], c[1]); !isError || !strings.Contains(text, c[2]) {
			t.Errorf("%s %s: got %q, want an error with %q", c[0], c[1], text, c[2])
		}
	}
}

func TestACallIsAnsweredAfterStdinCloses(t *testing.T) {
	t.Parallel()
	r := harness.Embedded(t).Run(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"register_patient","arguments":`+fulano+`}}
`, "sigilo-mcp")
	if r.Code != 0 || !strings.Contains(r.Stdout, `"created":true`) {
		t.Errorf("got %+v", r)
	}
}

func TestAnInterruptedCallExitsAsTheCLIDoes(t *testing.T) {
	t.Parallel()
	call := harness.Embedded(t).Command("sigilo-mcp", "call", "import_patients", `{"path":"/dev/stdin"}`)
	sheet, err := call.StdinPipe()
	if err = errors.Join(err, call.Start()); err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so the call has begun once this returns.
	fmt.Fprint(sheet, "Nome;CPF\n", strings.Repeat(";\n", 1<<20))
	_ = call.Process.Signal(os.Interrupt)
	if err := call.Wait(); call.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v", err)
	}
}

func TestAnImportThatStopsSaysThatRowsAreIn(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	var packed bytes.Buffer
	sheet := gzip.NewWriter(&packed)
	fmt.Fprintln(sheet, "Nome;CPF")
	for cpf := range strings.Lines(user.Must("sigilo", "generate", "cpf", "-n", "2500")) {
		fmt.Fprint(sheet, "Paciente Sintético de Nome Bem Comprido;", cpf)
	}
	path := filepath.Join(t.TempDir(), "cut.csv.gz")
	if err := errors.Join(sheet.Flush(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	r := user.Run(fmt.Sprintf(`{"path":%q}`, path), "sigilo-mcp", "call", "import_patients", "-")
	stored := strings.Count(user.Must("sigilo", "patients", "list", "--all"), "\n")
	if r.Code != 2 || stored == 0 || !strings.Contains(r.Stderr, fmt.Sprintf("at least %d rows are in already", stored)) {
		t.Errorf("with %d rows stored: %+v", stored, r)
	}
}

func TestImportReportsProgressAndTheFirstErrors(t *testing.T) {
	harness.Each(t, func(t *testing.T, user *harness.User) {
		cpfs := strings.Repeat("111.222.333-00\n", 25) + user.Must("sigilo", "generate", "cpf", "-n", "60")
		sheet := "CPF;Nome\n" + strings.ReplaceAll(cpfs, "\n", ";Paciente Sintético\n")
		path := filepath.Join(t.TempDir(), "sheet.csv")
		if err := os.WriteFile(path, []byte(sheet), 0o600); err != nil {
			t.Fatal(err)
		}
		if r := user.Run("", "sigilo", "patients", "check", path); r.Code != 1 || strings.Count(r.Stdout, "line ") != 25 || !strings.Contains(r.Stdout, "create 60") {
			t.Errorf("check: %+v", r)
		}

		var rows atomic.Int64
		session := user.MCP("", &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			rows.Store(int64(req.Params.Progress))
		}})
		arguments := fmt.Sprintf(`{"path":%q}`, path)
		text, _ := callTool(t, session, "import_patients", arguments)
		if got := harness.Lines[api.ImportProgress](t, text)[0]; got.Created != 60 || got.Rejected != 25 || len(got.Errors) != 20 || got.Errors[0].Line != 2 {
			t.Errorf("got %s", text)
		}
		harness.Eventually(t, "progress counts every row", func() bool { return rows.Load() == 85 })

		if r := user.Run(arguments, "sigilo-mcp", "call", "import_patients", "-"); r.Code != 1 || !strings.HasPrefix(r.Stdout, `{"created":0,"existing":60,`) {
			t.Errorf("a second run: %+v", r)
		}
		if r := user.Run("", "sigilo", "patients", "list"); strings.Count(r.Stdout, "\n") != 50 || !strings.Contains(r.Stderr, "stopped at 50") {
			t.Errorf("a list: %+v", r)
		}
		user.Must("sigilo", "patients", "list", "--reveal", "--limit", "3")
		if n := strings.Count(user.Must("sigilo", "audit", "--all"), "list_patients"); n != 3 {
			t.Errorf("revealing 3 patients wrote %d audit rows", n)
		}
	})
}
