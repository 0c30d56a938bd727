package bind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

const usage = `Write to sigilo. To read, use the sigilo command.

Usage:
  sigilo-mcp                       serve MCP on stdin and stdout
  sigilo-mcp call TOOL [JSON|-]    run one tool, and print its result as JSON
  sigilo-mcp call --dry-run …      print its request, without the token, and send nothing
  sigilo-mcp --version

Exit codes: 0 done; 1 the answer is no, or only some of the work was done;
2 bad usage or input; 3 the service failed; 4 the caller or the key was refused.

Tools, with their JSON arguments (? marks an optional one; each is a string
unless it says otherwise):
`

const (
	maxArguments    = api.MaxBody // the most that "call TOOL -" reads
	exitInterrupted = 130
)

// Main runs the program, and returns its exit code.
func Main(ctx context.Context, tools []Tool, args []string, stdin io.ReadCloser, stdout io.WriteCloser, stderr io.Writer) int {
	shell := Call{FromShell: true, Progress: func(int, string) {}}
	if i := slices.Index(args, "--dry-run"); i >= 0 && len(args) > 1 {
		args, shell.options.DryRun = slices.Concat(args[:i], args[i+1:]), stdout
	}
	var err error
	switch {
	case len(args) == 0:
		err = serve(ctx, tools, stdin, stdout)
		if ctx.Err() != nil {
			return 0
		}
	case slices.Contains(args, "--help"), slices.Contains(args, "-h"), args[0] == "help":
		_, err = io.WriteString(stdout, help(tools))
	case args[0] == "--version":
		_, err = fmt.Fprintln(stdout, "sigilo-mcp version", api.Version())
	case args[0] == "call" && (len(args) == 2 || len(args) == 3):
		var result any
		if result, err = call(ctx, shell, tools, args[1], args[2:], stdin); errors.Is(err, sdk.ErrDryRun) {
			return 0
		}
		if err == nil {
			err = writeJSON(stdout, result)
		}
		if p, ok := result.(Partial); ok && p.Partial() && err == nil {
			return 1
		}
	default:
		err = errors.New("expected no arguments, or: call TOOL 'JSON'; see `sigilo-mcp --help`")
	}
	if err != nil && ctx.Err() != nil {
		fmt.Fprintln(stderr, "sigilo-mcp: interrupted; the write may have been made, or a part of it")
		return exitInterrupted
	}
	if err != nil {
		failure := refusal(err)
		fmt.Fprintln(stderr, "sigilo-mcp:", failure)
		return failure.Code.ExitCode()
	}
	return 0
}

func call(ctx context.Context, shell Call, tools []Tool, name string, rest []string, stdin io.Reader) (any, error) {
	i := slices.IndexFunc(tools, func(t Tool) bool { return t.op.Name == name })
	if i < 0 {
		var names []string
		for _, t := range listed(tools) {
			names = append(names, t.op.Name)
		}
		return nil, fmt.Errorf("no such tool; write with %s, and read with the sigilo command", strings.Join(names, ", "))
	}
	arguments := []byte(strings.Join(rest, ""))
	if string(arguments) == "-" {
		var err error
		if arguments, err = io.ReadAll(io.LimitReader(stdin, maxArguments+1)); err != nil {
			return nil, fmt.Errorf("cannot read the arguments: %w", err)
		}
		if len(arguments) > maxArguments {
			return nil, api.Errorf(api.CodeTooLarge, "the arguments are over the limit of %d MiB", maxArguments>>20)
		}
	}
	if !utf8.Valid(arguments) { // encoding/json would store each accent as U+FFFD
		return nil, errors.New("the arguments are not UTF-8; convert them, with iconv for example")
	}
	result, failure := tools[i].run(ctx, shell, api.TrimBOM(arguments))
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

func help(tools []Tool) string {
	var b strings.Builder
	b.WriteString(usage)
	for _, t := range listed(tools) {
		fmt.Fprintf(&b, "  %s %s\n      %s\n", t.op.Name, api.ShapeOf(t.arguments).Outline(), t.op.Summary)
	}
	return b.String()
}
