//go:build linux

package e2e

import (
	"encoding/json"
	"io"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/guard"
	"example.com/sigilo.git/skills/e2e/harness"
)

// BenchmarkValidateAgainstPython times a whole command, with its embedded
// service, against Python starting, with no site packages to slow it, and
// importing re and json. They take turns.
func BenchmarkValidateAgainstPython(b *testing.B) {
	// The interpreter itself, and not a version manager's slow wrapper.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		b.Skip("needs python3")
	}
	user := harness.Embedded(b)
	var ours, theirs []time.Duration
	for b.Loop() {
		for range 101 {
			ours = append(ours, timeCommand(b, user.Command("sigilo", "validate", "529.982.247-25")).wall)
			theirs = append(theirs, timeCommand(b, user.Command(string(python), "-I", "-S", "-c", "import re, json")).wall)
		}
	}
	medianMS := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(medianMS(ours), "ms")
	b.ReportMetric(medianMS(theirs), "python-ms")
	b.ReportMetric(medianMS(ours)/medianMS(theirs), "x-python")
}

// BenchmarkValidateLines shows that memory does not grow with the input.
func BenchmarkValidateLines(b *testing.B) {
	user := harness.Embedded(b)
	million := user.Must("sigilo", "generate", "cpf", "-n", "1000000")
	validate := func(inputs ...io.Reader) (seconds, peakMB float64) {
		cmd := user.Command("sigilo", "validate")
		cmd.Stdin = io.MultiReader(append(inputs, atEnd(func() { peakMB = slices.Max(peakMemory(b, cmd.Process.Pid)) }))...)
		seconds = timeCommand(b, cmd).wall.Seconds()
		return seconds, peakMB
	}
	for b.Loop() {
		seconds, peak := validate(strings.NewReader(million))
		_, peakOfFive := validate(strings.NewReader(strings.Repeat(million, 5)))
		b.ReportMetric(seconds, "s/million")
		b.ReportMetric(peak, "peak-MB")
		b.ReportMetric(peakOfFive, "peak-MB-5-million")
	}
}

// BenchmarkIdleMCP measures the server after it has listed its tools and run
// one, beside a Node server if one is on PATH.
func BenchmarkIdleMCP(b *testing.B) {
	resident := func(program string) float64 {
		cmd := harness.Embedded(b).Command(program)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			b.Fatal(err)
		}
		defer session.Close()
		if _, err := session.ListTools(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
		_, _ = session.CallTool(b.Context(), &mcp.CallToolParams{Name: "register_patient", Arguments: json.RawMessage(fulano)}) // the peer has no such tool
		now, _ := harness.Memory(b, cmd.Process.Pid)
		return now
	}
	for b.Loop() {
		b.ReportMetric(resident("sigilo-mcp"), "MB")
		if _, err := exec.LookPath("mcp-server-memory"); err == nil {
			b.ReportMetric(resident("mcp-server-memory"), "node-MB")
		}
	}
}

// BenchmarkContextBill counts the tokens that sigilo keeps in an agent's
// context, beside the same operations all served as MCP tools. A client that
// defers definitions holds only the tools' names.
func BenchmarkContextBill(b *testing.B) {
	surface := guard.Observe(b)
	all := slices.Clone(surface.Tools)
	for _, op := range api.Operations() {
		if op.Scope == api.ScopeRead {
			all = append(all, asTool(op))
		}
	}
	names := func(tools []guard.Tool) int {
		var list []string
		for _, tool := range tools {
			list = append(list, "mcp__sigilo__"+tool.Name)
		}
		return guard.Tokens(strings.Join(list, "\n"))
	}
	for b.Loop() {
		bill := surface.Bill()
		for unit, tokens := range map[string]int{
			"idle-skill": bill.IdleSkill, "used-skill": bill.UsedSkill, "write-tools": bill.Tools, "write-names": names(surface.Tools),
			"operations": len(all), "all-as-tools": guard.ToolTokens(all), "all-names": names(all),
		} {
			b.ReportMetric(float64(tokens), unit)
		}
	}
}

// asTool is as lean as our real tools: a one-line summary, and fields with no
// description.
func asTool(op *api.Operation) guard.Tool {
	fields := op.Fields()
	for i := range fields {
		fields[i].Description = ""
	}
	if op.Uploads {
		text := reflect.TypeFor[string]()
		fields = append(fields, api.Field{Name: "text", Required: true, Type: text, Shape: api.ShapeOf(text)})
	}
	return guard.Tool{Name: op.Name, Description: op.Summary, InputSchema: api.SchemaOptions{}.Object(fields)}
}

// BenchmarkMaskInContext counts what masking 100 kB of notes puts in front of
// the model: a command and its output, or a tool's argument and its result.
func BenchmarkMaskInContext(b *testing.B) {
	if err := harness.Build("./service/internal/masking/notegen/writenotes"); err != nil {
		b.Fatal(err)
	}
	user := harness.Embedded(b)
	notes := user.Must("writenotes", "-bytes", "100000")
	const command = "sigilo mask notes.txt -o masked.txt"
	for b.Loop() {
		shell := user.Run(notes, "sh", "-ec", "cd "+b.TempDir()+"; cat > notes.txt; "+command)
		if shell.Code != 0 {
			b.Fatal(shell.Stderr)
		}
		b.ReportMetric(float64(guard.Tokens(command+shell.Stdout+shell.Stderr)), "cli-tokens")
		b.ReportMetric(float64(guard.Tokens(notes)+guard.Tokens(user.Run(notes, "sigilo", "mask").Stdout)), "tool-tokens")
	}
}
