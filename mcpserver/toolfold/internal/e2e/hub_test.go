package e2e

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/fakeserver"
	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
)

func (d *desk) killHub() {
	pid := d.hub().PID
	if pid == 0 {
		d.t.Fatal("no hub is running")
	}
	process, err := os.FindProcess(pid)
	check(d.t, err)
	check(d.t, process.Kill())
	fakeserver.Await(d.t, "the hub is dead", func() bool { return !proctree.Running(pid) })
}

func TestWindowsAndTheShellShareOnlyTheServersInUse(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.env = append(d.env, "TOOLFOLD_HOME="+d.path(strings.Repeat("too-long-for-a-socket/", 6)))
	for _, name := range []string{"a", "b", "c", "d"} {
		d.fake(name, nil)
	}
	d.expect(0, "", "list")
	windows := []*window{d.serve(), d.serve(), d.serve()}
	var wg sync.WaitGroup
	for i := range 5 {
		wg.Go(func() { windows[i%3].expect(false, "{}", "read_tool", `{"id":"a/echo"}`) })
		wg.Go(func() { d.expect(0, "{}", "read", "a/echo") })
	}
	wg.Wait()
	d.expect(0, `"calls":11`, "read", "a/state")
	windows[0].expect(false, "{}", "read_tool", `{"id":"b/echo"}`)
	if starts := len(d.journal("a", "start")); d.alive() != 2 || starts != 2 { // one of them for the list
		t.Errorf("%d servers run, and a was started %d times", d.alive(), starts)
	}
	if len(d.journal("c", "start")) != 1 {
		t.Error("a server that nobody called was started again")
	}
	d.expect(0, "calls 11", "hub", "status")
	d.expect(0, "a: starting", "hub", "logs")
	d.expect(0, "", "hub", "stop")
	if d.alive() != 0 {
		t.Error("a server outlived the hub")
	}
}

func TestAHungServerDelaysNoOther(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("hung", nil, "-fault", "hang")
	d.fake("a", nil)
	shell := d.command("call", "hung/x")
	check(t, shell.Start())
	fakeserver.Await(t, "the hub is starting it", func() bool { return d.alive() == 1 })
	w := d.serve()
	w.expect(false, "{}", "read_tool", `{"id":"a/echo"}`)
	check(t, shell.Process.Kill())
	_ = shell.Wait() // It was killed.
	w.Close()
	fakeserver.Await(t, "the hung server is given up", func() bool { return d.alive() == 1 })
}

func TestAKilledHubHealsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	d.fake("stubborn", nil, "-fault", "stubborn")
	d.expect(0, "", "read", "a/echo")
	d.expect(0, "", "read", "stubborn/echo")
	w := d.serve()
	lost := make(chan string, 1)
	go func() {
		result, err := w.CallTool(context.Background(), &mcp.CallToolParams{Name: "call_tool", Arguments: object{"id": "a/wait"}})
		lost <- encode([]any{result, err})
	}()
	fakeserver.Await(t, "the call arrives", func() bool { return len(d.journal("a", "call")) == 2 })

	d.killHub()
	if got := <-lost; !strings.Contains(got, "may have run") {
		t.Errorf("got %s", got)
	}
	fakeserver.Await(t, "only the stubborn server is left", func() bool { return d.alive() == 1 })
	w.expect(false, `"calls":1`, "read_tool", `{"id":"a/state"}`)
	fakeserver.Await(t, "the next hub has ended it", func() bool { return fakeserver.Alive(d.journals["stubborn"]) == 0 })
	if calls := strings.Join(d.journal("a", "call"), " "); calls != "echo wait state" {
		t.Errorf("these ran: %s", calls)
	}

	// Between calls, the window notices neither a kill nor a stop.
	d.killHub()
	w.expect(false, `"calls":1`, "read_tool", `{"id":"a/state"}`)
	d.expect(0, "", "hub", "stop")
	w.expect(false, `"calls":1`, "read_tool", `{"id":"a/state"}`)
}

func TestANewerProgramReplacesTheHubOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	d.expect(0, "", "read", "a/echo")
	older, first := d.program, d.hub().PID

	data, err := os.ReadFile(older)
	check(t, err)
	// A child forked while we hold the file open for writing would make it "busy".
	d.program = d.path("upgraded")
	check(t, os.WriteFile(d.program, append(data, 0), 0o700))
	fakeserver.Await(t, "the copy can run", func() bool { return d.run("hub", "status").code == 0 })
	d.expect(0, `"calls":1`, "read", "a/state")
	d.program = older
	d.expect(0, `"calls":2`, "read", "a/state")
	if d.hub().PID == first || d.alive() != 1 {
		t.Errorf("the hub is still %d, or %d servers run", first, d.alive())
	}
}

func TestTheHubEndsWhenIdle(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.env = append(d.env, "TOOLFOLD_HUB_IDLE=300ms")
	d.fake("a", nil)
	d.expect(0, "", "list")
	w := d.serve()
	w.expect(false, "{}", "read_tool", `{"id":"a/echo"}`)
	fakeserver.Await(t, "the window holds the hub", func() bool { return d.hub().Clients == 1 })
	w.Close()
	fakeserver.Await(t, "the hub ends its servers", func() bool { return d.alive() == 0 })
}

func TestTheHubEndsAServerThatIsEditedIdleOrNamed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("a", nil)
	d.fake("b", nil)
	d.fake("lazy", object{"idle": "50ms"})
	for _, id := range []string{"a/echo", "b/echo", "lazy/echo"} {
		d.expect(0, "", "read", id)
	}
	fakeserver.Await(t, "the idle server is gone", func() bool { return d.alive() == 2 })
	d.expect(0, "slept", "read", "lazy/sleep", "ms=200") // A call is not idleness.

	d.fake("a", nil, "-page", "5")
	d.expect(0, `"calls":1`, "read", "a/state")
	if n := fakeserver.Alive(d.journals["a"]); n != 1 {
		t.Errorf("%d copies of the edited server run", n)
	}
	d.expect(0, "", "hub", "stop", "a")
	if fakeserver.Alive(d.journals["a"]) != 0 {
		t.Error("it outlived its stop")
	}
	d.expect(0, "no server named", "hub", "stop", "a")
	d.expect(0, `"calls":2`, "read", "b/state")
}

func TestTheHubRestartsAFrozenServerButNotASlowOne(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("frozen", nil, "-fault", "freezes")
	d.fake("slow", nil)
	for server, calls := range map[string]string{"frozen": `"calls":1`, "slow": `"calls":2`} {
		shell := d.command("call", server+"/wait")
		check(t, shell.Start())
		fakeserver.Await(t, "the call arrives", func() bool { return len(d.journal(server, "call")) == 1 })
		check(t, shell.Process.Kill())
		_ = shell.Wait() // It was killed.
		fakeserver.Await(t, "the hub gives the call up", func() bool { return strings.Contains(d.run("hub", "logs").stdout, server+": context canceled") })
		d.expect(0, calls, "read", server+"/state")
	}
	if d.alive() != 2 {
		t.Errorf("%d servers run", d.alive())
	}
}

func TestTheShellNeverAnswersFromAFreshCopyOfAWindowsServer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fake("browser", object{"share": false})
	w := d.serve("--mode", "split")
	d.expect(0, `"calls":1`, "read", "browser/state")
	w.expect(false, "announced", "browser__announce", `{}`)
	d.expect(2, "a window has its own copy", "read", "browser/state")
	d.expect(0, `"calls":1`, "read", "browser/state", "--no-hub")
	check(t, w.process.Kill())
	fakeserver.Await(t, "the claim has died with the window", func() bool { return d.run("read", "browser/state").code == 0 })
}
