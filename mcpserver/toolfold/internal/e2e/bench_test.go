package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/fakeserver"
	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

// newBench is a desk with toolfold as it is released, not the test binary.
func newBench(b *testing.B, needs ...string) *desk {
	for _, program := range needs {
		if _, err := exec.LookPath(program); err != nil {
			b.Skipf("needs %s on PATH", program)
		}
	}
	d := newDesk(b)
	d.program = d.path("toolfold")
	build := exec.Command("go", "build", "-o", d.program, "../../cmd/toolfold")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if got := execute(build); got.code != 0 {
		b.Fatal(got.stderr)
	}
	return d
}

// workstation puts each server of the sample catalog behind a process of its own.
func workstation(b *testing.B) *desk {
	data := os.Getenv("BENCH_DATA")
	if data == "" {
		b.Skip("needs BENCH_DATA, a folder with catalogs/workstation.json")
	}
	servers, err := catalog.ReadFile(filepath.Join(data, "catalogs", "workstation.json"))
	check(b, err)
	d := newBench(b)
	for i, s := range servers {
		var tools []json.RawMessage
		for _, t := range s.Tools {
			tools = append(tools, t.Raw)
		}
		file := strconv.Itoa(i) + ".json"
		d.write(file, encode(object{"tools": tools}))
		d.fake(s.Name, nil, "-tools", d.path(file))
	}
	d.expect(0, "", "list")
	return d
}

// medians times each function n times, in turn so that they share any load.
func medians(n int, fs ...func()) []float64 {
	samples := make([][]float64, len(fs))
	for range n {
		for i, f := range fs {
			began := time.Now()
			f()
			samples[i] = append(samples[i], time.Since(began).Seconds()*1000)
		}
	}
	var ms []float64
	for _, s := range samples {
		slices.Sort(s)
		ms = append(ms, s[n/2])
	}
	return ms
}

func residentMB(b *testing.B, pid int) float64 {
	kB, err := strconv.ParseFloat(strings.TrimSpace(execute(exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid))).stdout), 64)
	check(b, err)
	return kB / 1024
}

// What each mode of a running gateway puts before the model on every turn.
func BenchmarkResidentTokens(b *testing.B) {
	d := workstation(b)
	counter, err := tokens.New(tokens.DefaultEncoding)
	check(b, err)
	for _, mode := range gateway.Modes {
		w := d.serve("--mode", string(mode))
		var tools []catalog.Tool
		for _, t := range w.tools() {
			tools = append(tools, catalog.Tool{Name: t.Name, Description: t.Description, InputSchema: []byte(encode(t.InputSchema))})
		}
		b.ReportMetric(float64(counter.Tools(tools)+counter.Text(w.InitializeResult().Instructions)), string(mode)+"-tokens")
	}
}

func BenchmarkGatewayCall(b *testing.B) {
	d := newBench(b, "mcp-server-everything")
	d.add("e", object{"command": "mcp-server-everything"})
	direct, folded := connect(b, d.other("mcp-server-everything"), "2025-11-25"), d.serve()
	ms := medians(3000,
		func() { direct.expect(false, "Echo", "echo", `{"message":"hi"}`) },
		func() { folded.expect(false, "Echo", "read_tool", `{"id":"e/echo","arguments":{"message":"hi"}}`) })
	b.ReportMetric(ms[0], "direct-ms")
	b.ReportMetric(ms[1]-ms[0], "added-ms")
	b.ReportMetric(ms[1]/ms[0], "x-direct")
}

// Both keep the server running between calls: toolfold in its hub, mcporter in its daemon.
func BenchmarkShellRead(b *testing.B) {
	d := newBench(b, "mcp-server-everything", "mcporter")
	d.add("e", object{"command": "mcp-server-everything"})
	d.write("mcporter.json", `{"imports":[],"mcpServers":{"e":{"command":"mcp-server-everything","lifecycle":"keep-alive"}}}`)
	mcporter := func(args ...string) outcome {
		return execute(d.other("mcporter", append([]string{"--config", d.path("mcporter.json")}, args...)...))
	}
	defer mcporter("daemon", "stop")
	ms := medians(15,
		func() { d.expect(0, "Echo: hi", "read", "e/echo", "message=hi") },
		func() {
			if got := mcporter("call", "e.echo", "message=hi"); !strings.Contains(got.stdout, "Echo: hi") {
				b.Fatalf("%+v", got)
			}
		})
	if got := mcporter("daemon", "status"); !strings.Contains(got.stdout, "connected") {
		b.Fatalf("mcporter was not warm: %+v", got)
	}
	b.ReportMetric(ms[0], "toolfold-ms")
	b.ReportMetric(ms[1], "mcporter-ms")
	b.ReportMetric(ms[1]/ms[0], "x-faster")
}

// Three gateways and the shell use two of the workstation's servers.
func BenchmarkProcessesAndMemory(b *testing.B) {
	d := workstation(b)
	windows := []*window{d.serve(), d.serve(), d.serve()}
	w := windows[0]
	w.tools()
	time.Sleep(time.Second) // to be idle
	b.ReportMetric(residentMB(b, w.process.Pid), "idle-gateway-MB")
	for _, w := range windows {
		w.expect(false, "memory/", "search_tools", `{"query":"read the knowledge graph"}`)
		w.expect(false, "{}", "call_tool", `{"id":"memory/read_graph"}`)
	}
	d.expect(0, "{}", "call", "filesystem/list_allowed_directories")
	b.ReportMetric(float64(len(d.journals)), "servers-configured")
	b.ReportMetric(float64(d.alive()), "servers-running")

	hub := d.hub().PID
	after := func(calls int) (gatewayMB, hubMB float64) {
		for range calls {
			w.expect(false, "{}", "call_tool", `{"id":"memory/read_graph"}`)
		}
		time.Sleep(time.Second) // to be idle
		return residentMB(b, w.process.Pid), residentMB(b, hub)
	}
	// The first calls let the heap reach its working size.
	gatewayBefore, hubBefore := after(1000)
	gatewayAfter, hubAfter := after(10_000)
	b.ReportMetric(gatewayAfter, "used-gateway-MB")
	b.ReportMetric(hubAfter, "used-hub-MB")
	b.ReportMetric(gatewayAfter-gatewayBefore, "gateway-growth-MB")
	b.ReportMetric(hubAfter-hubBefore, "hub-growth-MB")

	began := time.Now()
	d.killHub()
	fakeserver.Await(b, "the servers have exited", func() bool { return d.alive() == 0 })
	b.ReportMetric(time.Since(began).Seconds(), "s-to-exit-after-kill")
}
