// Package cli is toolfold's command line: flags in, text out. Each command is a
// file with an options struct, a constructor that only parses, and a function
// that does the work. No rule about tools lives here.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

// App is what a command may use of the process that it runs in.
type App struct {
	In       io.Reader
	Out, Err io.Writer
	Version  string
}

func newRoot(app *App) *cobra.Command {
	root := &cobra.Command{
		Use:   "toolfold",
		Short: "Measure, audit and fold the MCP tools that an agent carries",
		Example: `  toolfold bill                 what your agents' tools cost on every turn
  toolfold usage                which of them are never called
  toolfold audit                what to fix
  toolfold import claude-code   put a client's servers behind one gateway`,
		Version:       app.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	// What the tools cost.
	root.AddCommand(newListCommand(app), newBillCommand(app), newUsageCommand(app), newAuditCommand(app), newImportCommand(app), newTrustCommand(app), newLockCommand(app))

	// Reaching them.
	root.AddCommand(newReadCommand(app), newCallCommand(app), newResourcesCommand(app), newServeCommand(app), newHubCommand(app), newLoginCommand(app))

	// Finding and scripting them.
	root.AddCommand(newSearchCommand(app), newTypesCommand(app), newRunCommand(app), newEvalCommand(app))

	explainArgs(root)
	return root
}

// explainArgs adds the usage line to cobra's terse complaints about arguments.
func explainArgs(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		explainArgs(cmd)
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
				}
				return nil
			}
		}
	}
}

// Exit codes other than 0.
const (
	exitNo          = 1 // findings, or a tool's or a script's error
	exitUsage       = 2 // bad usage, unreadable input or a refused call
	exitUnreachable = 3 // a server could not be reached
	exitInterrupted = 130
	exitNoReader    = 141 // as if SIGPIPE had ended us
)

// exitError gives an error its exit code; any other error is exitUsage. With a
// nil err, the command has already said all there is to say.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }
func (e exitError) Unwrap() error { return e.err }

// Run runs one command line and returns its exit code.
func (app *App) Run(ctx context.Context, args []string) int {
	root := newRoot(app)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
	root.SetIn(app.In)
	root.SetOut(app.Out)
	root.SetErr(app.Err)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok && errors.Is(err, syscall.EPIPE) {
		return exitNoReader
	}
	if !ok {
		exit = exitError{exitUsage, err}
	}
	if exit.err != nil {
		app.warnf("%v", err)
	}
	return exit.code
}

// warnf writes to stderr. A message may quote a server, so it is made printable.
func (app *App) warnf(format string, args ...any) {
	prefix := "toolfold: "
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		if line = phrase.Printable(line); line != "" {
			fmt.Fprintln(app.Err, prefix+line)
			prefix = "  "
		}
	}
}

func (app *App) warnAll(warnings []string) {
	for _, warning := range warnings {
		app.warnf("%s", warning)
	}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
