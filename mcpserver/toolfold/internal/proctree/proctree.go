// Package proctree starts a program so that everything it goes on to start can
// be ended with it: a server behind npx is three processes deep, and may run a
// browser. It knows nothing of MCP, and signals only descendants of a process
// that it was given.
package proctree

import (
	"os/exec"
	"slices"
	"time"
)

// A Process is identified by its start as well as its id, since ids are reused.
type Process struct {
	PID   int    `json:"pid"`
	Start string `json:"start"`

	parent, group int
}

// A Tree is a running program and its descendants.
type Tree struct {
	cmd    *exec.Cmd
	job    job
	exited chan struct{}
}

// Start starts cmd. When it exits, what it leaves behind is killed.
func Start(cmd *exec.Cmd) (*Tree, error) {
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t := &Tree{cmd: cmd, job: newJob(cmd.Process), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Status reports the outcome.
		t.job.release()
		close(t.exited)
	}()
	return t, nil
}

// PID is the id of the program itself.
func (t *Tree) PID() int { return t.cmd.Process.Pid }

// Exited is closed once the program has exited.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Status waits for the program to exit, and says how it did.
func (t *Tree) Status() string {
	<-t.exited
	return t.cmd.ProcessState.String()
}

// Stop calls ask, which should make the program exit. One that has not done so
// after grace is terminated, and after another grace killed.
func (t *Tree) Stop(ask func(), grace time.Duration) {
	// Once the program is gone, nothing ties it to a child that left its group.
	var family []Process
	if !t.exitsWithin(0) {
		family = Descendants(t.PID())
	}
	ask()
	if !t.exitsWithin(grace) {
		t.job.terminate()
		if !t.exitsWithin(grace) {
			_ = t.cmd.Process.Kill() // It fails only if the program just exited.
			<-t.exited
		}
	}
	Kill(family)
}

func (t *Tree) exitsWithin(d time.Duration) bool {
	select {
	case <-t.exited:
		return true
	default:
	}
	select {
	case <-t.exited:
		return true
	case <-time.After(d):
		return false
	}
}

// Running reports whether pid is alive. One that only awaits its parent is not.
func Running(pid int) bool {
	return slices.ContainsFunc(processes(), func(p Process) bool { return p.PID == pid })
}

// Descendants lists the children of pid, theirs, and so on.
func Descendants(pid int) []Process {
	return descend(processes(), []Process{{PID: pid}})[1:]
}

// Kill ends those of the listed processes that still run, with their
// descendants and process groups, and returns how many it found.
func Kill(listed []Process) int {
	if len(listed) == 0 {
		return 0
	}
	starts := make(map[int]string, len(listed))
	for _, p := range listed {
		starts[p.PID] = p.Start
	}
	all := processes()
	var alive []Process
	for _, p := range all {
		if start, ok := starts[p.PID]; ok && start == p.Start {
			alive = append(alive, p)
		}
	}
	for _, p := range descend(all, alive) {
		kill(p)
	}
	return len(alive)
}

// descend returns roots followed by their descendants among all.
func descend(all, roots []Process) []Process {
	children := map[int][]Process{}
	for _, p := range all {
		children[p.parent] = append(children[p.parent], p)
	}
	for i := 0; i < len(roots); i++ {
		pid := roots[i].PID
		roots = append(roots, children[pid]...)
		delete(children, pid)
	}
	return roots
}
