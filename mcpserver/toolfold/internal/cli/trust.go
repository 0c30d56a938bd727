package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

func newTrustCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "trust FILE",
		Short: "Let toolfold start the servers in a project's config",
		Long: `A config names commands to run, so one that toolfold finds in a project starts
nothing until you have read it and trusted it. Any edit takes the trust away.`,
		Example: "  toolfold trust .mcp.json",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return runTrust(app, args[0]) },
	}
}

func runTrust(app *App, path string) error {
	c, err := config.Trust(path)
	if err != nil {
		return err
	}
	fmt.Fprintf(app.Out, "Trusted %s, until it changes.\n", path)
	// Arguments and URLs may hold secrets, so they are not shown.
	for _, s := range c.Servers {
		if s.File != c.Files[0] {
			continue // It is inherited.
		}
		kind := string(s.Transport)
		if s.HeadersHelper != "" {
			kind += ", with a command for its headers"
		}
		fmt.Fprintf(app.Out, "  %s (%s)\n", phrase.Printable(s.Name), kind)
	}
	app.warnAll(c.Warnings)
	for _, p := range c.Problems {
		app.warnf("%s: %v", p.Name, p.Err)
	}
	return nil
}
