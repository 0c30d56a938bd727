package command

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newPatientsCheck(env *console.Env) *cobra.Command {
	spec := console.Spec{
		Use:   "check FILE",
		Short: "Show what importing a CSV or XLSX file would do",
		Long: `Show what importing a CSV or XLSX file (or - for stdin) would do, and change nothing.
Lists every row that would be rejected, then the totals; exits 1 if there is any.`,
		Example: "  sigilo patients check citizens.csv\n  sigilo patients check visits.xlsx --columns name=Paciente,cpf=Doc",
		Args:    cobra.ExactArgs(1),
	}
	return console.Read(env, spec, func(ctx context.Context, opts api.ImportOptions, args []string) error {
		return checkImport(ctx, env, args[0], opts)
	}, api.CheckImport.Operation)
}

func checkImport(ctx context.Context, env *console.Env, path string, opts api.ImportOptions) error {
	src := env.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("cannot open the file: %w", api.WithoutPath(err))
		}
		defer file.Close()
		src = file
	}
	// With --json the report is one object, shaped like import_patients' result.
	report := api.ImportProgress{Errors: []api.RowError{}}
	totals, err := env.Reader.CheckImport(ctx, src, opts, func(batch api.ImportProgress) error {
		if env.JSON {
			report.Errors = append(report.Errors, batch.Errors...)
			return nil
		}
		for _, row := range batch.Errors {
			if err := env.Print(row, fmt.Sprintf("line %d: %s", row.Line, row.Reason)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	report.ImportTotals = totals
	if totals.Rejected > 0 {
		env.Fail(console.ErrNo)
	}
	return env.Print(report, fmt.Sprintf("would create %d, find %d existing and reject %d", totals.Created, totals.Existing, totals.Rejected))
}
