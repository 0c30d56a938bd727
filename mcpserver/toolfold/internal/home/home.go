// Package home locates toolfold's own folder, which holds the cache, the usage
// log, the hub and the user's toolfold.json, and writes files safely. It knows
// nothing of what the files hold.
package home

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Path joins elem to TOOLFOLD_HOME, or to ~/.toolfold, and creates nothing.
// The default ignores the XDG variables because MCP clients strip them, and
// the gateway and the shell must agree on the folder.
func Path(elem ...string) (string, error) {
	dir := os.Getenv("TOOLFOLD_HOME")
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no folder for toolfold's files (%w): set TOOLFOLD_HOME", err)
		}
		dir = filepath.Join(user, ".toolfold")
	}
	return filepath.Abs(filepath.Join(append([]string{dir}, elem...)...))
}

// WritePrivate replaces the file at path in one step, making its folders if
// need be. Only the user can read what it creates.
func WritePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Replace(path, data, 0o600)
}

// Replace writes the file at path so that a reader sees the old content or the
// new, never a part. A symbolic link is followed, not replaced.
func Replace(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Readlink(path); err == nil {
		_ = os.Remove(path) // It leads nowhere, and the library refuses to replace a link.
	}
	return atomicwriter.WriteFile(path, data, perm)
}

// WriteDisposable is WritePrivate for small files that come by the hundred, and
// whose readers check them. It does not wait for the disk, and may leave a part.
// It ignores failure, since the home may be read-only.
func WriteDisposable(path string, data []byte) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, data, 0o600)
}
