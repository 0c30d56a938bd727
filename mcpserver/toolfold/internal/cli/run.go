package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/sandbox"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
)

type runOptions struct {
	boxFlags
	limits          sandbox.Limits
	memoryMiB       int
	readOnly, trace bool
}

func newRunCommand(app *App) *cobra.Command {
	var opts runOptions
	cmd := &cobra.Command{
		Use:   "run SCRIPT|-",
		Short: "Run a JavaScript or TypeScript file that calls tools",
		Long: `Run a JavaScript or TypeScript file that calls tools; - reads it from stdin.
The script is the body of an async function, with tools and console and nothing else.
Its return value goes to stdout as JSON, and its logs to stderr.`,
		Example: `  echo 'return (await tools.memory.read_graph()).entities.length' | toolfold run - --read-only`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l := &opts.limits
			l.Time, l.Memory = opts.Timeout, min(opts.memoryMiB, 2047)<<20
			if l.Time <= 0 || min(l.Memory, l.Calls, l.Parallel, l.Output) <= 0 {
				return errors.New("--timeout and each --max flag must be above zero")
			}
			return runScript(cmd.Context(), app, &opts, args[0])
		},
	}
	opts.addAll(cmd)
	opts.addCalls(cmd, sandbox.Defaults.Time)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = "how long the script may run, its calls included"
	flags.BoolVar(&opts.readOnly, "read-only", false, "refuse any tool that is not read-only")
	flags.BoolVar(&opts.trace, "trace", false, "show each call on stderr, with its time and size")
	flags.IntVar(&opts.memoryMiB, "max-memory", sandbox.Defaults.Memory>>20, "the script's memory, in `MIB`")
	flags.IntVar(&opts.limits.Calls, "max-calls", sandbox.Defaults.Calls, "allow `N` tool calls in all")
	flags.IntVar(&opts.limits.Parallel, "max-parallel", sandbox.Defaults.Parallel, "run `N` tool calls at once")
	flags.IntVar(&opts.limits.Output, "max-output", 1<<20, "allow so many `BYTES` of logs and return value")
	return cmd
}

func runScript(ctx context.Context, app *App, opts *runOptions, path string) error {
	var script []byte
	var err error
	if path == "-" {
		script, err = io.ReadAll(io.LimitReader(app.In, sandbox.MaxScript+1))
	} else {
		script, err = textfile.Read(path)
	}
	if err != nil {
		return fmt.Errorf("%w; run takes a script's file, or - for stdin", err)
	}
	if len(bytes.TrimSpace(script)) == 0 {
		return errors.New("the script is empty")
	}
	box, err := opts.open(app)
	if err != nil {
		return err
	}
	defer box.Close()

	options := sandbox.Options{Limits: opts.limits, Log: func(line string) { _ = printResult(app.Err, line+"\n") }}
	if opts.trace {
		options.Trace = func(c sandbox.Call) {
			fmt.Fprintln(app.Err, phrase.Printable(fmt.Sprintf("#%d line %d %s %s: %s, %v, %s",
				c.Number, c.Line, c.ID, c.Args, c.Outcome(), c.Time.Round(100*time.Microsecond), phrase.Count(c.Size, "byte"))))
		}
	}
	value, err := box.Run(ctx, string(script), toolbox.Request{Route: policy.Route{ReadsOnly: opts.readOnly}}, options)
	_, failed := errors.AsType[*sandbox.Error](err)
	_, unreachable := errors.AsType[*toolbox.UnreachableError](err)
	switch {
	case unreachable:
		return exitError{exitUnreachable, err}
	case failed && !errors.Is(err, sandbox.ErrNotRun):
		return exitError{exitNo, err}
	case err != nil:
		return err
	}
	return printResult(app.Out, string(value))
}
