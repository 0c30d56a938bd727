package hub

import (
	"os"
	"path/filepath"
)

// withholdInheritedFiles has nothing to do: a child gets only the handles named for it.
func withholdInheritedFiles() {}

// shortDir returns a folder with a short path inside the user's own profile.
func shortDir() (string, error) {
	local, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(local, "toolfold")
	return dir, os.MkdirAll(dir, 0o700)
}
