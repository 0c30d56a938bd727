// Package command holds sigilo's commands, one to a file: flags in, text out.
// A command's flags come from its operation's input; it adds only those that the
// service has no part in. None holds a business rule or writes to the registry.
package command

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
)

// Root returns the command tree.
func Root(env *console.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "sigilo",
		Short: "Validate, find and mask Brazilian identifiers, and read the patient registry",
		Long: `Validate, find and mask Brazilian identifiers, and read the patient registry.
To write to the registry, use sigilo-mcp.

Exit codes: 0 done; 1 the answer is no; 2 bad usage or unreadable input;
3 the service failed; 4 the caller or the key was refused.`,
		Example: "  sigilo validate 529.982.247-25\n  sigilo mask notes.txt -o masked.txt",
	}
	patients := &cobra.Command{
		Use:     "patients",
		Short:   "Read the patient registry",
		Example: "  sigilo patients list --name fulano",
	}
	patients.AddCommand(newPatientsList(env), newPatientsGet(env), newPatientsExport(env), newPatientsCheck(env))
	root.AddCommand(newValidate(env), newCount(env), newScan(env), newMask(env), newGenerate(env), patients, newNotes(env), newAudit(env))
	env.TryStream = func(ctx context.Context) (string, error) { return tryStream(ctx, env.Reader) }
	return root
}
