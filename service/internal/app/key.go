package app

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

func keyCommand() *cobra.Command {
	const example = "  (umask 077; sigilod key generate > sigilo.key)"
	cmd := &cobra.Command{Use: "key", Short: "Manage the master key", Example: example}
	cmd.AddCommand(&cobra.Command{
		Use:     "generate",
		Short:   "Print a new master key, for SIGILO_KEY or SIGILO_KEY_FILE",
		Example: example,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), keyring.Generate())
			return err
		},
	})
	cmd.AddCommand(rotateCommand())
	return cmd
}

func rotateCommand() *cobra.Command {
	var how registry.Rotation
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Seal and index everything under a new key",
		Long: `Seal and index everything under a new key, which replaces the old one in its file.
Writes wait meanwhile. If it is cut short, run it again. Running services refuse
to work until they are restarted with the new key.`,
		Example: "  sigilod key rotate\n  sigilod key rotate --out /etc/sigilo/key-2 --new-pseudonyms",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("out") && how.Out == "" {
				return errors.New("--out is empty; give a file, or leave it out")
			}
			settings, err := api.LoadSettings()
			if err != nil {
				return err
			}
			log := slog.New(slog.DiscardHandler)
			db := database.New(settings, store.Migrations(), log)
			defer db.Close()
			outcome, err := registry.New(db, settings, log).RotateKey(cmd.Context(), how)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nkeep a copy of the new key, and restart each service with it\n", outcome)
			return err
		},
	}
	cmd.Flags().StringVar(&how.Out, "out", "", "put the new key in this `file`, and leave the old one where it is; needed with SIGILO_KEY")
	cmd.Flags().BoolVar(&how.NewPseudonyms, "new-pseudonyms", false, "change the pseudonyms and surrogates too")
	return cmd
}
