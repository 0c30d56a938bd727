package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/typescript"
)

func newTypesCommand(app *App) *cobra.Command {
	var sources sourceFlags
	cmd := &cobra.Command{
		Use:     "types",
		Short:   "Print the TypeScript API that scripts see",
		Example: "  toolfold types > tools.d.ts",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			inv, err := sources.load(cmd.Context())
			if err != nil {
				return err
			}
			if _, err := fmt.Fprint(app.Out, typescript.API(inventory.Definitions(inv.Active()))); err != nil {
				return err
			}
			return app.reportMissing(inv)
		},
	}
	sources.addAll(cmd)
	sources.addReach(cmd)
	return cmd
}
