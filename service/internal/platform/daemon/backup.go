package daemon

import "github.com/spf13/cobra"

func (p Program) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the SQLite database, and nothing else, to a new file; safe during writes",
		Example: "  sigilod backup sigilo-monday.db",
		Args:    cobra.ExactArgs(1),
		RunE: p.action(func(cmd *cobra.Command, args []string, in instance) error {
			return in.db.Backup(cmd.Context(), args[0])
		}),
	}
}
