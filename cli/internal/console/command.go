package console

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/sigilo.git/sdk/api"
)

// Read completes a command that performs the given read operations. Its help
// names them, and the parity test holds that against the contract: each field
// of their inputs must be one of the command's flags or arguments.
func (e *Env) Read(cmd *cobra.Command, run func(ctx context.Context, args []string) error, ops ...*api.Operation) *cobra.Command {
	performs(cmd, ops...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := e.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
	return cmd
}

func performs(cmd *cobra.Command, ops ...*api.Operation) {
	names := make([]string, len(ops))
	for i, op := range ops {
		names[i] = op.Name
	}
	cmd.Annotations = map[string]string{"operations": strings.Join(names, ", ")}
}

// Choices makes the shell complete a flag with the given values.
func Choices[T ~string](cmd *cobra.Command, flag string, values ...T) {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = string(v)
	}
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // no such flag: a bug that every run would show
	}
}

// prepare gives a command tree what all of ours share.
func (e *Env) prepare(root *cobra.Command) {
	root.Version = api.Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(e.Stdin)
	root.SetOut(e.Stdout)
	root.SetErr(e.Stderr)
	root.SetUsageTemplate(root.UsageTemplate() + "{{with .Annotations.operations}}\nOperations: {{.}}\n{{end}}")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().BoolVar(&e.JSON, "json", false, "print one JSON object per line")
	root.PersistentPreRunE = refuseEmptyFlags
	root.AddCommand(e.doctor())
	checkArgs(root)
}

// checkArgs makes a wrong argument a usage error everywhere. Left alone, cobra
// answers a group's unknown command with its help and exit code 0.
func checkArgs(cmd *cobra.Command) {
	switch check := cmd.Args; {
	case cmd.HasSubCommands():
		cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, unknownCommand(cmd, args)) }
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	case check != nil:
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if check(cmd, args) == nil {
				return nil
			}
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("wrong arguments; write as in `%s`, or see `%s --help`", example, cmd.CommandPath())
		}
	}
	for _, sub := range cmd.Commands() {
		checkArgs(sub)
	}
}

func unknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q, perhaps for %s", args[0], strings.Join(near, " or "))
	}
	return fmt.Errorf("unknown command %q (this program only reads; sigilo-mcp writes)", args[0])
}

// refuseEmptyFlags keeps a script's unset variable from turning a filter off.
func refuseEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		text := f.Value.String()
		if list, ok := f.Value.(pflag.SliceValue); ok {
			text = strings.Join(list.GetSlice(), "")
		}
		if strings.TrimSpace(text) == "" {
			err = usageError(cmd, fmt.Errorf("--%s is empty", f.Name))
		}
	})
	return err
}

// usageError adds the way out to a parser's error. Such errors quote what was
// typed, so it also drops whatever looks like personal data.
func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	personal := regexp.MustCompile(`\d.*\d.*\d|[^\s"]+@[^\s"]+`)
	return fmt.Errorf("%s; see `%s --help`", personal.ReplaceAllString(err.Error(), "…"), cmd.CommandPath())
}
