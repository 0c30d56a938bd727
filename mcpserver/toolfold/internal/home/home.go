// Package home locates toolfold's own folder, which holds the cache, the usage
// log, the hub and the user's toolfold.json, and writes files safely. It knows
// nothing of what the files hold.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	}
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err := errors.Join(err, f.Chmod(perm), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
