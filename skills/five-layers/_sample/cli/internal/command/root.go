// Package command holds the commands, one to a file: flags in, text out. None
// holds a business rule or writes anything to the service.
package command

import (
	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
)

// Root returns the command tree.
func Root(env *console.Env) *cobra.Command {
	root := &cobra.Command{
		Use:     "sigilo",
		Short:   "Read from the sigilo service; sigilo-mcp writes to it",
		Example: "  sigilo list",
	}
	root.AddCommand(newList(env))
	return root
}
