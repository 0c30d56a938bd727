package command

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

const revealUsage = "show the identifiers; needs the reveal scope, and is audited"

func newPatientsGet(env *console.Env) *cobra.Command {
	var in api.GetPatientInput
	cmd := &cobra.Command{
		Use:     "get ID",
		Short:   "Show one patient",
		Example: "  sigilo patients get pat_bkqzmwhtrdnxvcfs",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&in.Reveal, "reveal", false, revealUsage)
	return env.Read(cmd, func(ctx context.Context, args []string) error {
		in.ID = api.ID(args[0])
		patient, err := env.Reader.GetPatient(ctx, in)
		if err != nil {
			return err
		}
		return printPatient(env, patient)
	}, api.GetPatient.Operation)
}

func printPatient(env *console.Env, p api.Patient) error {
	return env.Print(p, string(p.ID), p.Name, cmp.Or(p.BirthDate, "-"), cmp.Or(p.CPF, "-"), cmp.Or(strings.Join(p.CNS, ","), "-"))
}
