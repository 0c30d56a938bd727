package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/batch"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newCount(env *console.Env) *cobra.Command {
	var exclude []string
	spec := console.Spec{
		Use:   "count [PATH...]",
		Short: "Count the identifiers in files, folders or stdin",
		Long: `Count the identifiers in files and folders or, with no path, in stdin.
A suspect looks like an identifier, but its check digits fail.`,
		Example: "  sigilo count export.csv\n  sigilo count reports --kinds all --exclude '*.pdf'",
		Args:    cobra.ArbitraryArgs,
	}
	cmd := console.Read(env, spec, func(ctx context.Context, find api.FindOptions, paths []string) error {
		return count(ctx, env, paths, exclude, find)
	}, api.Count.Operation)
	addExclude(cmd, &exclude)
	return cmd
}

func count(ctx context.Context, env *console.Env, paths, exclude []string, find api.FindOptions) error {
	files, err := batch.New(ctx, env, paths, exclude, api.MaskOptions{FindOptions: find})
	if err != nil {
		return err
	}
	if err := files.MatchTitles(ctx, &find); err != nil {
		return err
	}
	if err := files.Scan(ctx, api.ScanOptions{FindOptions: find}, nil); err != nil {
		return err
	}
	defer files.Summarize("found")
	files.NoteNames()
	if files.NothingRead() {
		return nil // zeros would call a file clean that was never read
	}
	if env.JSON {
		return env.PrintJSON(files.Totals)
	}
	for _, kind := range batch.Kinds {
		if tally, ok := files.Totals[kind]; ok {
			if err := env.Print(tally, string(kind), fmt.Sprint(tally.Valid, " valid"), fmt.Sprint(tally.Suspect, " suspect")); err != nil {
				return err
			}
		}
	}
	return nil
}
