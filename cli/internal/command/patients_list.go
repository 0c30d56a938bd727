package command

import (
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/command/export"
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

type patientsListOptions struct {
	limit     console.Limit
	csv, fhir bool
}

func newPatientsList(env *console.Env) *cobra.Command {
	opts := patientsListOptions{limit: console.Limit{N: console.DefaultLimit}}
	spec := console.Spec{
		Use:     "list",
		Example: "  sigilo patients list --name 'fulano tal'\n  sigilo patients list --name 'luis sousa' --similar\n  sigilo patients list --csv > patients.csv",
	}
	var cmd *cobra.Command
	cmd = console.Read(env, spec, func(ctx context.Context, in api.ListPatientsInput, _ []string) error {
		if (opts.csv || opts.fhir) && !cmd.Flags().Changed("limit") {
			opts.limit.All = true
		}
		return listPatients(ctx, env, in, opts)
	}, api.ListPatients.Operation)
	cmd.Flags().BoolVar(&opts.csv, "csv", false, "Print every row as CSV, safe to open in a spreadsheet")
	cmd.Flags().BoolVar(&opts.fhir, "fhir", false, "Print every row as a FHIR R4 Patient, one per line")
	cmd.MarkFlagsMutuallyExclusive("csv", "fhir")
	opts.limit.Flags(cmd)
	return cmd
}

func listPatients(ctx context.Context, env *console.Env, in api.ListPatientsInput, opts patientsListOptions) error {
	opts.limit.Exact = in.Reveal
	fetch := func(paging api.Paging) iter.Seq2[api.Patient, error] {
		in.Paging = paging
		return env.Reader.ListPatients(ctx, in)
	}
	switch {
	case opts.csv && env.JSON:
		return errors.New("--csv goes with none of --json, --fields and --jq")
	case opts.csv:
		sheet := export.NewCSV(env.Stdout)
		if err := console.List(env, opts.limit, fetch, sheet.Write); err != nil {
			return err
		}
		return sheet.Flush()
	case opts.fhir:
		return console.List(env, opts.limit, fetch, func(p api.Patient) error { return env.PrintJSON(export.FHIR(p)) })
	}
	show, err := console.Printer[api.Patient](env, patientColumns)
	if err != nil {
		return err
	}
	return console.List(env, opts.limit, fetch, show)
}
