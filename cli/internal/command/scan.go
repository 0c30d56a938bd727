package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/batch"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

type scanOptions struct {
	api.ScanOptions
	exclude []string
	check   bool
}

func newScan(env *console.Env) *cobra.Command {
	var opts scanOptions
	spec := console.Spec{
		Use:   "scan [PATH...]",
		Short: "Say where the identifiers are in files, folders or stdin",
		Long: `Say where the identifiers are in files and folders or, with no path, in stdin.
Prints path:line:column (or the cell, page or record), the kind and the status.
Names, dates and addresses are looked for only with --kinds personal.
With --column, a value that its rule would change is found too.`,
		Example: "  sigilo scan notes.txt\n  sigilo scan --check to-share --exclude .git",
		Args:    cobra.ArbitraryArgs,
	}
	cmd := console.Read(env, spec, func(ctx context.Context, in api.ScanOptions, paths []string) error {
		opts.ScanOptions = in
		return scan(ctx, env, paths, opts)
	}, api.Scan.Operation, api.ScanFiles.Operation)
	addExclude(cmd, &opts.exclude)
	cmd.Flags().BoolVar(&opts.check, "check", false, "Exit 1 if anything is found, and 2 if anything was not inspected")
	return cmd
}

func scan(ctx context.Context, env *console.Env, paths []string, opts scanOptions) error {
	files, err := batch.New(ctx, env, paths, opts.exclude, api.MaskOptions{FindOptions: opts.FindOptions})
	if err != nil {
		return err
	}
	if err := files.MatchTitles(ctx, &opts.FindOptions); err != nil {
		return err
	}
	files.Strict = opts.check
	if opts.check {
		files.Left = func(i int, columns batch.LeftColumns) error { return printLeft(env, files, i, columns) }
	}
	found := false
	err = files.Scan(ctx, opts.ScanOptions, func(i int, finding api.Finding) error {
		found = true
		if opts.Reveal {
			return printFinding(env, files.Entries[i].Path, finding)
		}
		return printFinding(env, files.Shown[i], finding)
	})
	if err != nil {
		return err
	}
	found = files.NoteNames() || found
	files.Summarize("found")
	if opts.check && found {
		return console.ErrNo
	}
	return nil
}

// printLeft says which columns a check passed over: to a person, or on a line of --json.
func printLeft(env *console.Env, files *batch.Batch, i int, columns batch.LeftColumns) error {
	switch {
	case env.JSON && !env.Selecting():
		return env.PrintJSON(struct {
			Path string `json:"path"`
			batch.LeftColumns
		}{files.Shown[i], columns})
	case env.JSON || console.IsTerminal(env.Stderr):
		return files.NoteLeft(i, columns)
	}
	return nil
}

func printFinding(env *console.Env, path string, f api.Finding) error {
	place := path
	if f.Part != "" {
		place += ":" + f.Part
	}
	if f.Position != nil {
		place += fmt.Sprintf(":%d:%d", f.Line, f.Column)
	}
	columns := []string{place, string(f.Kind), string(f.Status)}
	if f.Value != "" {
		columns = append(columns, f.Value)
	}
	return env.Print(struct {
		Path string `json:"path"`
		api.Finding
	}{path, f}, columns...)
}
