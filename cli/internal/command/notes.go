package command

import (
	"context"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newNotes(env *console.Env) *cobra.Command {
	var limit console.Limit // none by default: a record with its newest notes missing misleads
	cmd := &cobra.Command{
		Use:     "notes PATIENT_ID",
		Short:   "List a patient's notes, oldest first",
		Example: "  sigilo notes pat_bkqzmwhtrdnxvcfs",
		Args:    cobra.ExactArgs(1),
	}
	limit.Flags(cmd)
	return env.Read(cmd, func(ctx context.Context, args []string) error {
		return listNotes(ctx, env, api.ID(args[0]), limit)
	}, api.ListNotes.Operation)
}

func listNotes(ctx context.Context, env *console.Env, patient api.ID, limit console.Limit) error {
	fetch := func(paging api.Paging) iter.Seq2[api.Note, error] {
		return env.Reader.ListNotes(ctx, api.ListNotesInput{PatientID: patient, Paging: paging})
	}
	return console.List(env, limit, fetch, func(n api.Note) error {
		return env.Print(n, string(n.ID), n.CreatedAt.Format(time.RFC3339), n.Text)
	})
}
