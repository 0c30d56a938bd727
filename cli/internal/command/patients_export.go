package command

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newPatientsExport(env *console.Env) *cobra.Command {
	spec := console.Spec{
		Use:     "export ID",
		Short:   "Print a patient's record, notes and audit as one JSON document",
		Example: "  sigilo patients export pat_bkqzmwhtrdnxvcfs --reveal > patient.json",
	}
	return console.Read(env, spec, func(ctx context.Context, in api.GetPatientInput, _ []string) error {
		document, err := env.Reader.ExportPatient(ctx, in)
		if err != nil {
			return err
		}
		noteMerge(env, in.ID, document.Patient.ID)
		return env.PrintJSON(document)
	}, api.ExportPatient.Operation)
}
