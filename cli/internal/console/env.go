// Package console is the CLI's plumbing: it makes a read operation into a
// command, and handles output, exit codes and doctor. It knows nothing of the
// domain, and of the SDK only Reader.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

// ErrNo ends a command whose answer is no: exit code 1, and no message.
var ErrNo = errors.New("the answer is no")

// Exit codes beyond those that [api.Code.ExitCode] gives.
const (
	exitNo          = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An Env is all that a command may touch. Only one goroutine may use it at a
// time, but many may share its Reader.
type Env struct {
	Stdin  io.Reader
	Stdout io.Writer // for raw bytes; results go through Print
	Stderr io.Writer
	JSON   bool        // --json, --fields or --jq was given
	Reader *sdk.Reader // set before a command made by Read runs

	// TryStream, if set, is how doctor checks that a stream gets through.
	TryStream func(context.Context) (detail string, err error)

	output      outputFlags
	jq          func(any) error // nil without --jq
	out         *bufio.Writer
	interactive bool // Stdout is a terminal
	exit        int
}

// NewEnv returns an Env on the given streams.
func NewEnv(stdin io.Reader, stdout, stderr io.Writer) *Env {
	return &Env{Stdin: stdin, Stdout: stdout, Stderr: stderr, out: bufio.NewWriterSize(stdout, 64<<10), interactive: IsTerminal(stdout)}
}

// IsTerminal reports whether a person is at the other end of a stream.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Run runs a command line and returns its exit code.
func (e *Env) Run(ctx context.Context, root *cobra.Command, args []string) int {
	e.addBuiltins(root, args)
	e.prepare(root)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if e.Reader != nil {
		e.Reader.Close()
	}
	if flushErr := e.out.Flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if err != nil && ctx.Err() != nil {
		e.Notef("interrupted")
		return exitInterrupted
	}
	e.Fail(err)
	return e.exit
}

// Fail reports an error, if there is one, and lets the command go on. This is
// the one place where errors become exit codes; the highest wins.
func (e *Env) Fail(err error) {
	switch code := api.CodeOf(err); {
	case err == nil:
	case errors.Is(err, ErrNo):
		e.exit = max(e.exit, exitNo)
	case code == "":
		e.Notef("cli: %v", err)
		e.exit = max(e.exit, exitUsage)
	default:
		e.Notef("%v", err)
		e.exit = max(e.exit, code.ExitCode())
	}
}

// connect makes the Reader, which reaches the service at its first call.
func (e *Env) connect() (err error) {
	e.Reader, err = sdk.NewReader(nil)
	return err
}
