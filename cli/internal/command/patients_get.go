package command

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

const patientColumns = "id,name,birth_date,cpf,cns"

func newPatientsGet(env *console.Env) *cobra.Command {
	spec := console.Spec{Use: "get ID", Example: "  sigilo patients get pat_bkqzmwhtrdnxvcfs"}
	return console.Read(env, spec, func(ctx context.Context, in api.GetPatientInput, _ []string) error {
		show, err := console.Printer[api.Patient](env, patientColumns)
		if err != nil {
			return err
		}
		patient, err := env.Reader.GetPatient(ctx, in)
		if err != nil {
			return err
		}
		noteMerge(env, in.ID, patient.ID)
		return show(patient)
	}, api.GetPatient.Operation)
}

// noteMerge says so if the patient who was found is not the one asked for.
func noteMerge(env *console.Env, asked, found api.ID) {
	if !strings.EqualFold(strings.TrimSpace(string(asked)), string(found)) {
		env.Notef("%s was merged into %s", asked, found)
	}
}
