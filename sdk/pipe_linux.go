package sdk

import (
	"os"
	"syscall"
)

// growPipe lets a pipe hold several blocks of a stream, so that the processes at
// its ends work at the same time instead of taking turns.
func growPipe(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		// A system that refuses is only slower.
		_ = raw.Control(func(fd uintptr) { _, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, 4*blockSize) })
	}
}
