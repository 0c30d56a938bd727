//go:build windows

package proctree

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Detach gives cmd a hidden console of its own, out of reach of Ctrl-C.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// A job is a job object, which kills its members when its handle is closed.
type job struct{ release func() }

// newJob does its best: a program that cannot be put in a job still runs, and
// Stop still kills the program itself.
func newJob(p *os.Process) job {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return job{release: func() {}}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = p.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(handle, windows.Handle(process))
	})
	return job{release: sync.OnceFunc(func() { _ = windows.CloseHandle(handle) })}
}

func (j job) terminate() { j.release() }

// kill is never reached, as processes lists nothing.
func kill(Process) {}
