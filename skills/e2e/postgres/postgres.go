// Package postgres runs a throwaway PostgreSQL for tests, from the binaries that
// are installed. It listens on a private socket only.
package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// EnvURL is the variable through which tests get a database.
const EnvURL = "SIGILO_TEST_DATABASE_URL"

// ErrNotInstalled means that PostgreSQL's server binaries were not found.
var ErrNotInstalled = errors.New("PostgreSQL's initdb is not installed")

// nobody runs the server for root, whom initdb refuses.
const nobody = 65534

// A Cluster is a server and its files.
type Cluster struct {
	URL      string
	bin, dir string
}

// New makes a cluster in a temporary folder, and starts it.
func New() (*Cluster, error) {
	bin, err := findBin()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("/tmp", "pg") // a socket's path must be short
	if err != nil {
		return nil, err
	}
	c := &Cluster{URL: "postgres://postgres@/postgres?host=" + dir, bin: bin, dir: dir}
	if os.Geteuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	if err == nil {
		err = c.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	}
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return c, nil
}

// Start starts a stopped server, and waits until it answers.
func (c *Cluster) Start() error {
	return c.run("pg_ctl", "start", "--wait", "--log=log", "--options=-c listen_addresses= -c max_connections=400 -k "+c.dir)
}

// Crash stops the server with no clean shutdown.
func (c *Cluster) Crash() error { return c.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Close stops the server and deletes its files.
func (c *Cluster) Close() error { return errors.Join(c.Crash(), os.RemoveAll(c.dir)) }

func (c *Cluster) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(c.bin, program), args...)
	cmd.Dir, cmd.Env = c.dir, []string{"PGDATA=" + filepath.Join(c.dir, "data"), "LC_ALL=C"}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// findBin looks where Debian keeps the binaries, off PATH, and then on PATH.
func findBin() (string, error) {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	path, err := exec.LookPath("initdb")
	if err != nil {
		return "", ErrNotInstalled
	}
	return filepath.Dir(path), nil
}
