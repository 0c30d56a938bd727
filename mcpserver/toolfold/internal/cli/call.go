package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// boxFlags are the flags of a command that calls tools. It adds its sources itself.
type boxFlags struct {
	sourceFlags
	noHub   bool
	serving *gateway.Options // nil in the shell
}

func (f *boxFlags) addCalls(cmd *cobra.Command, timeout time.Duration) {
	cmd.Flags().DurationVar(&f.Timeout, "timeout", timeout, "how long to wait for each call; 0 for no limit")
	cmd.Flags().BoolVar(&f.noHub, "no-hub", false, "run the servers in this process, and share them with nobody")
}

func (f *boxFlags) open(app *App) (*toolbox.Box, error) {
	// A reader that leaves, such as head, must not kill us before our servers are ended.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	opts := toolbox.Options{Sources: f.Sources, Only: f.Only, Timeout: f.Timeout, NoHub: f.noHub, Version: app.Version, Warnf: app.warnf, Shell: f.serving == nil}
	if f.serving != nil {
		opts.OnlyReads, opts.Split = f.serving.OnlyReads, f.serving.Mode == gateway.Split
	}
	box, err := toolbox.Open(opts)
	if err == nil {
		app.warnAll(box.Warnings())
	}
	return box, err
}

// callError gives an error of the toolbox its exit code.
func callError(err error) error {
	if _, ok := errors.AsType[*toolbox.UnreachableError](err); ok {
		return exitError{exitUnreachable, err}
	}
	if _, ok := errors.AsType[*upstream.ProtocolError](err); ok {
		return exitError{exitNo, err}
	}
	return err
}

type callOptions struct {
	boxFlags
	readsOnly  bool
	args       string
	json, text bool
}

func newReadCommand(app *App) *cobra.Command {
	opts := &callOptions{readsOnly: true}
	cmd := opts.command(app, "read", "Run a read-only tool, and refuse any other")
	cmd.Example = `  toolfold read memory/search_nodes query=invoice | jq '.entities[].name'
  toolfold read filesystem/read_multiple_files paths=a.txt paths=b.txt`
	opts.addSafe(cmd)
	return cmd
}

func newCallCommand(app *App) *cobra.Command {
	opts := new(callOptions)
	cmd := opts.command(app, "call", "Run any active tool")
	cmd.Example = `  toolfold call filesystem/create_directory path=reports
  toolfold call memory/create_entities --args - < entities.json`
	opts.addAll(cmd)
	return cmd
}

func (opts *callOptions) command(app *App, name, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " ID [key=value...]",
		Short: short,
		Long: short + `.
Values take their types from the tool's schema; a list or an object is JSON.
It prints the structured result if there is one, else the text.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a tool as server/tool; toolfold search finds one")
			}
			return callError(runCall(cmd.Context(), app, opts, args[0], args[1:]))
		},
	}
	opts.addCalls(cmd, 2*time.Minute)
	cmd.Flags().StringVar(&opts.args, "args", "", "the arguments as a `JSON` object, or - to read it from stdin")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the whole MCP result")
	cmd.Flags().BoolVar(&opts.text, "text", false, "print only the result's text")
	cmd.MarkFlagsMutuallyExclusive("json", "text")
	return cmd
}

func runCall(ctx context.Context, app *App, opts *callOptions, id string, pairs []string) error {
	base, err := opts.baseArguments(app.In)
	if err != nil {
		return err
	}
	if strings.Contains(id, "/") {
		opts.Only = func(server string) bool { return strings.HasPrefix(id, server+"/") }
	}
	box, err := opts.open(app)
	if err != nil {
		return err
	}
	defer box.Close()
	tool, err := box.Find(ctx, id)
	if err != nil {
		return err
	}
	args, unnamed, err := toolbox.Arguments(tool.InputSchema, base, pairs)
	if err != nil {
		return err
	}
	if unnamed != nil {
		app.warnf("%s has no argument named %s", id, strings.Join(unnamed, " or "))
	}
	result, err := box.Call(ctx, toolbox.Request{ID: tool.ID(), Arguments: args, Route: policy.Route{ReadsOnly: opts.readsOnly}})
	if err != nil {
		return err
	}

	var out string
	switch {
	case opts.json:
		out = string(result.Raw)
	case result.IsError:
		return exitError{exitNo, fmt.Errorf("%s: %s", id, cmp.Or(result.Text(), string(result.Raw)))}
	case opts.text || result.PlainText():
		out = result.Text()
	default:
		out = string(result.Value())
	}
	if err := printResult(app.Out, out); err != nil || !result.IsError {
		return err
	}
	return exitError{code: exitNo}
}

func (opts *callOptions) baseArguments(in io.Reader) ([]byte, error) {
	switch opts.args {
	case "":
		return nil, nil
	case "-":
		data, err := io.ReadAll(io.LimitReader(in, upstream.MaxMessage+1))
		if len(data) > upstream.MaxMessage {
			return nil, fmt.Errorf("the arguments are over %d MiB", upstream.MaxMessage>>20)
		}
		return textfile.TrimBOM(data), err // PowerShell sends one.
	}
	return []byte(opts.args), nil
}

// printResult writes text as it is, except that a terminal is not given a
// server's control characters to act on.
func printResult(w io.Writer, text string) error {
	if isTerminal(w) {
		text = control.ReplaceAllStringFunc(strings.ReplaceAll(text, "\r\n", "\n"), phrase.Printable)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

var control = regexp.MustCompile(`[^\P{Cc}\n\t]`)
