//go:build unix

package hub

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// withholdInheritedFiles keeps the hub from holding what our own parent left
// open, such as the lock of a cron job that runs under flock(1).
func withholdInheritedFiles() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// shortDir returns a private folder with a short path. It ignores TMPDIR, which
// differs between a shell and an MCP client. Requests carry secrets, so a
// folder that somebody else has made under this name is refused.
func shortDir() (string, error) {
	dir := fmt.Sprintf("/tmp/toolfold-%d", os.Getuid())
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return "", err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not a private folder of yours: remove it, or set a shorter TOOLFOLD_HOME", dir)
	}
	return dir, nil
}
