// Package harness drives the built programs as their users do, for the tests
// that cross layers. Each test gets a home of its own and a clean environment.
// It knows nothing of the domain.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// Bin is the folder of the built programs. Main sets it.
var Bin string

// Root returns the top folder of the repository.
func Root() string {
	dir, _ := os.Getwd() // a test starts in its package's folder
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			break
		}
	}
	return dir
}

// Main is a package's TestMain. It builds the programs, with the race detector
// if the tests have it, and runs the tests.
func Main(m *testing.M) {
	os.Exit(run(m))
}

func run(m *testing.M) int {
	var err error
	if Bin, err = os.MkdirTemp("", "bin"); err == nil {
		defer os.RemoveAll(Bin)
		err = os.Chmod(Bin, 0o755) // some tests run them as another user
	}
	if err == nil {
		programs, _ := filepath.Glob(filepath.Join(Root(), "*", "cmd", "*"))
		err = Build(programs...)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// Build adds programs to Bin, from their packages' folders.
func Build(packages ...string) error {
	cmd := exec.Command("go", "build", "-o", Bin, "-ldflags=-s -w")
	cmd.Dir = Root()
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		cmd.Args = append(cmd.Args, "-race")
	} else {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	cmd.Args = append(cmd.Args, packages...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
