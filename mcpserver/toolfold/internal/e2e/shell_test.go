package e2e

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestShellOutputAndExitCodes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write("tools.json", `{"tools":[{"name":"find","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","required":["cpf"],
		"properties":{"cpf":{"type":"string"},"limit":{"type":"integer"}}}}]}`)
	d.fake("people", nil, "-tools", d.path("tools.json"))
	d.fake("a", nil)
	d.fake("dead", nil, "-fault", "exit")

	if got := d.expect(0, "", "read", "people/find", "cpf=01234567890", "limit=90071992547409931"); got != `{"cpf":"01234567890","limit":90071992547409931}`+"\n" {
		t.Errorf("got %q", got)
	}
	if got := d.expect(0, "", "read", "a/big", "bytes=300000"); len(got) != 300001 {
		t.Errorf("got %d bytes", len(got))
	}
	piped := d.command("read", "people/find", "limit=2", "--args", "-")
	piped.Stdin = strings.NewReader("\ufeff{\n \"cpf\": \"1\"\n}\n")
	if got := execute(piped); got.stdout != `{"cpf":"1","limit":2}`+"\n" {
		t.Errorf("got %+v", got)
	}
	d.expect(0, `[{"type":"image","data":"AA=="}]`, "call", "a/reply", `result={"content":[{"type":"image","data":"AA=="}]}`)
	d.expect(0, "no argument named limt", "read", "people/find", "cpf=1", "limt=2")
	d.expect(1, "it failed", "call", "a/fail")
	d.expect(1, `"isError":true`, "call", "a/fail", "--json")
	d.expect(1, "busy (error -32000)", "call", "a/reply", `error={"code":-32000,"message":"busy"}`)
	d.expect(2, "limit?: ", "read", "people/find", "limit=many")
	d.expect(2, "people/find", "read", "peeple/find")
	d.expect(2, "not read-only", "read", "a/fail")
	d.expect(2, "unknown flag", "read", "a/echo", "--config", "other.json")
	d.expect(2, "saved catalog", "read", "tools/find", "cpf=1", "--catalog", "tools.json")
	d.expect(3, "exit status 1", "call", "dead/x")
	d.expect(3, "no answer in 200ms", "call", "a/wait", "--timeout", "200ms")

	logs, _ := filepath.Glob(d.path(".toolfold/usage/*"))
	log := d.read(strings.TrimPrefix(logs[0], d.dir))
	if !strings.Contains(log, `"id":"people/find","outcome":"ok"`) || !strings.Contains(log, `"id":"a/fail","outcome":"error"`) || strings.Contains(log, "01234567890") {
		t.Errorf("the usage log:\n%s", log)
	}
}

func TestServersOfTheCallersOwn(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.env = append(d.env, "WINDOW_SECRET=1")
	d.fake("shared", nil)
	d.fake("private", object{"share": false})

	d.expect(0, "WINDOW_SECRET", "read", "private/state")
	d.expect(0, "WINDOW_SECRET", "read", "shared/state", "--no-hub")
	if d.alive() != 0 || d.hub().Running {
		t.Error("a server or a hub was left running")
	}
	if strings.Contains(d.expect(0, "PATH=", "read", "shared/state"), "WINDOW_SECRET") {
		t.Error("a shared server got the window's environment")
	}

	// With a file for a home there can be no hub, cache or log, as in a sandbox.
	blocked := d.command("read", "shared/state")
	blocked.Env = append(blocked.Env, "TOOLFOLD_HOME="+d.path("toolfold.json"))
	if got := execute(blocked); got.code != 0 || strings.Count(got.stderr, "cannot use the hub") != 1 || !strings.Contains(got.stdout, `"calls":1`) {
		t.Errorf("got %+v", got)
	}
}

func TestTheHubHoldsNoFileOfItsStarter(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	cmd := d.command("read", "a/echo")
	cmd.ExtraFiles = []*os.File{w}
	execute(cmd)
	w.Close()
	check(t, r.SetDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(r); err != nil || !d.hub().Running {
		t.Errorf("the pipe must end while the hub runs: %v", err)
	}
}

func TestToolfoldIsNeverItsOwnServer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.add("disguised", object{"command": d.program, "args": []string{"serve"}})
	d.expect(3, "one of its own servers", "call", "disguised/search_tools")
}

func TestAReaderThatLeavesStrandsNoServer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", object{"share": false}, "-fault", "stubborn")
	reader, writer, err := os.Pipe()
	check(t, err)
	defer writer.Close()
	check(t, reader.Close())
	var stderr strings.Builder
	cmd := d.command("read", "a/echo")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); err == nil || stderr.Len() > 0 || len(d.journal("a", "call")) != 1 || d.alive() > 0 {
		t.Errorf("got %v and %q, with %d servers left", err, &stderr, d.alive())
	}
}

func TestAServerThatNeverListedRanNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil, "-fault", "hang")
	if got := d.run("call", "a/echo", "--timeout", "1s"); got.code != 3 || strings.Contains(got.stderr, "may have run") {
		t.Errorf("got %+v", got)
	}
	d.fake("b", nil, "-fault", "exit")
	d.write("script.js", "await tools.b.echo()")
	d.expect(3, "b/echo (line 1) not run", "run", "script.js")
}
