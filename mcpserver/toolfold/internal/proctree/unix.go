//go:build unix

package proctree

import (
	"os"
	"os/exec"
	"syscall"
)

// Detach makes cmd lead a session of its own, out of reach of the terminal's
// signals and of those sent to the caller's group.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// A job is a process group. Signalling one fails only when it is empty.
type job int

func newJob(p *os.Process) job { return job(p.Pid) }

func (j job) terminate() { _ = syscall.Kill(-int(j), syscall.SIGTERM) }
func (j job) release()   { _ = syscall.Kill(-int(j), syscall.SIGKILL) }

func kill(p Process) {
	// To kill(2), the groups 0 and 1 mean "my own" and "everybody".
	if p.group > 1 && p.group != syscall.Getpgrp() {
		job(p.group).release()
	}
}
