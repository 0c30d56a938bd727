package config

import (
	"os"
	"path/filepath"
)

// Here is the caller's folder: TOOLFOLD_PROJECT, for a client that starts its
// servers outside the project, else the working folder.
func Here() string {
	if dir := os.Getenv("TOOLFOLD_PROJECT"); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	dir, _ := os.Getwd() // Without one there is no project.
	return dir
}

// ProjectOf returns the root of the git repository that holds dir, or else dir.
// A repository that is the whole home folder is no project.
func ProjectOf(dir string) string {
	if dirs := projectDirs(dir); IsProject(dirs[len(dirs)-1]) {
		return dirs[len(dirs)-1]
	}
	return dir
}

// IsProject is false for the home folder and the root, which is where clients
// start their servers when they have no project in mind.
func IsProject(dir string) bool {
	return filepath.IsAbs(dir) && dir != filepath.Dir(dir) && !sameFile(dir, expandTilde("~"))
}

// projectDirs lists a folder and, inside a git repository, its parents up to
// the repository's root.
func projectDirs(start string) []string {
	var dirs []string
	for dir := start; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if exists(filepath.Join(dir, ".git")) {
			return dirs
		}
		if dir == filepath.Dir(dir) {
			return dirs[:1]
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}
