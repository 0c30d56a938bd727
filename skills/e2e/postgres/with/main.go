// With runs a command with a throwaway PostgreSQL in SIGILO_TEST_DATABASE_URL,
// unless that is set already. Where PostgreSQL is not installed it says so and
// runs the command without; in CI that is an error.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/sigilo.git/skills/e2e/postgres"
)

const skipped = `
************************************************************************
SKIPPED: every test on PostgreSQL, and on a service that listens on it.
Install PostgreSQL's server (initdb and pg_ctl) to run them.
************************************************************************
`

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(program string, args []string) (err error) {
	// Ctrl-C reaches the command too; stay to clean up after it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)

	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if os.Getenv(postgres.EnvURL) != "" {
		return cmd.Run()
	}
	cluster, err := postgres.New()
	if errors.Is(err, postgres.ErrNotInstalled) && os.Getenv("CI") == "" {
		defer fmt.Fprint(os.Stderr, skipped)
		return cmd.Run()
	}
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(), postgres.EnvURL+"="+cluster.URL)
	return errors.Join(cmd.Run(), cluster.Close())
}
