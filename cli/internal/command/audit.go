package command

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

func newAudit(env *console.Env) *cobra.Command {
	// A refusal has no patient, so in plain output that column says what happened.
	list := func(r *sdk.Reader, ctx context.Context, in api.ListAuditInput) iter.Seq2[api.AuditEntry, error] {
		return func(yield func(api.AuditEntry, error) bool) {
			for entry, err := range r.ListAudit(ctx, in) {
				if entry.Refused && !env.JSON {
					entry.PatientID = "refused"
				}
				if !yield(entry, err) {
					return
				}
			}
		}
	}
	return console.ListCommand(api.ListAudit, list, console.Spec{
		Use:     "audit",
		Short:   "List who changed, revealed or read which patient, newest first",
		Example: "  sigilo audit --since 7d\n  sigilo audit --patient pat_bkqzmwhtrdnxvcfs --reads --all",
		Columns: "time,actor,operation,patient_id",
		Flags:   map[string]string{"patient_id": "patient"},
	})(env)
}
