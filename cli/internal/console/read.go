package console

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

// A Spec is what an operation's declaration cannot say of its command.
type Spec struct {
	// Use is the command's name and arguments. An argument that is a field's
	// name in capitals, as in "get ID", sets it. The other fields are flags.
	Use         string
	Short, Long string // Short defaults to the operation's summary
	Example     string
	// Args checks the arguments of a command that reads them itself.
	Args cobra.PositionalArgs
	// Flags names a field's flag, where that is not the field's name with hyphens.
	Flags map[string]string

	Columns string // for GetCommand and ListCommand: the default of --fields
	All     bool   // for ListCommand: it has no limit unless it is given one
}

// A Constructor makes a command.
type Constructor func(*Env) *cobra.Command

// GetCommand is the whole command for a read that has one result.
func GetCommand[In, Out any](op api.Call[In, Out], get func(*sdk.Reader, context.Context, In) (Out, error), spec Spec) Constructor {
	return func(e *Env) *cobra.Command {
		return Read(e, spec, func(ctx context.Context, in In, _ []string) error {
			show, err := Printer[Out](e, spec.Columns)
			if err != nil {
				return err
			}
			out, err := get(e.Reader, ctx, in)
			if err != nil {
				return err
			}
			return show(out)
		}, op.Operation)
	}
}

// ListCommand is the whole command for a list, whose input embeds [api.Paging].
func ListCommand[In, Item any](op api.Call[In, api.Page[Item]], list func(*sdk.Reader, context.Context, In) iter.Seq2[Item, error], spec Spec) Constructor {
	return func(e *Env) *cobra.Command {
		limit := Limit{N: DefaultLimit}
		if spec.All {
			limit.N = 0
		}
		cmd := Read(e, spec, func(ctx context.Context, in In, _ []string) error {
			show, err := Printer[Item](e, spec.Columns)
			if err != nil {
				return err
			}
			return List(e, limit, func(paging api.Paging) iter.Seq2[Item, error] {
				any(&in).(api.Paged).SetPaging(paging)
				return list(e.Reader, ctx, in)
			}, show)
		}, op.Operation)
		limit.Flags(cmd)
		return cmd
	}
}

// Read makes a command that does more than print a result. Its flags, help and
// completion come from the input of the first operation, and run gets that input
// filled in and checked, but for its paging. The others are those that run may
// perform too; help names them all, for the parity guard.
func Read[In any](e *Env, spec Spec, run func(ctx context.Context, in In, args []string) error, ops ...*api.Operation) *cobra.Command {
	if ops[0].In != reflect.TypeFor[In]() {
		panic(fmt.Sprintf("console: the input of %s is a %s", ops[0].Name, ops[0].In))
	}
	return e.read(spec, func(ctx context.Context, in any, args []string) error { return run(ctx, in.(In), args) }, ops...)
}

func (e *Env) read(spec Spec, run func(ctx context.Context, in any, args []string) error, ops ...*api.Operation) *cobra.Command {
	cmd := &cobra.Command{
		Use: spec.Use, Long: spec.Long, Example: spec.Example, Args: spec.Args,
		Short: cmp.Or(spec.Short, strings.TrimSuffix(ops[0].Summary, ".")),
	}
	var in any
	e.Read(cmd, func(ctx context.Context, args []string) error { return run(ctx, in, args) }, ops...)
	inputs, connectAndRun := bind(cmd, ops[0], spec.Flags), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if in, err = decode(ops[0].In, inputs, args); err != nil {
			return seeHelp(cmd, err.Error())
		}
		return connectAndRun(cmd, args)
	}
	return cmd
}

// Read completes a command that has flags of its own, and performs the given reads.
func (e *Env) Read(cmd *cobra.Command, run func(ctx context.Context, args []string) error, ops ...*api.Operation) *cobra.Command {
	nameOperations(cmd, ops...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := e.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
	return cmd
}

// nameOperations has a command's help list the operations that it performs.
func nameOperations(cmd *cobra.Command, ops ...*api.Operation) {
	names := make([]string, len(ops))
	for i, op := range ops {
		names[i] = op.Name
	}
	cmd.Annotations = map[string]string{"operations": strings.Join(names, ", ")}
}
