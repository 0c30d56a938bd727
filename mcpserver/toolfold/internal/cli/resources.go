package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
)

type resourcesOptions struct {
	boxFlags
	json bool
}

func newResourcesCommand(app *App) *cobra.Command {
	var opts resourcesOptions
	cmd := &cobra.Command{
		Use:   "resources [SERVER [URI]]",
		Short: "List the servers' resources, or read one",
		Example: `  toolfold resources
  toolfold resources memory memory://knowledge-graph`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return callError(runResources(cmd.Context(), app, &opts, args))
		},
	}
	opts.addSafe(cmd)
	opts.addCalls(cmd, 2*time.Minute)
	cmd.Flags().BoolVar(&opts.json, "json", false, "print each item, or the whole MCP result, as JSON")
	return cmd
}

func runResources(ctx context.Context, app *App, opts *resourcesOptions, args []string) error {
	if len(args) > 0 {
		opts.Only = func(server string) bool { return server == args[0] }
	}
	box, err := opts.open(app)
	if err != nil {
		return err
	}
	defer box.Close()
	inv, err := box.Inventory(ctx, time.Minute)
	if err != nil {
		return err
	}
	if len(args) > 0 && len(inv.Servers)+len(inv.Missing) == 0 {
		return fmt.Errorf("no server is named %q; toolfold list shows the servers", args[0])
	}
	if len(args) == 2 {
		raw, err := box.Read(ctx, toolbox.Qualify(args[0], args[1]), toolbox.Caller{})
		if err != nil {
			return err
		}
		return printResource(app, raw, opts.json)
	}

	table := tabwriter.NewWriter(app.Out, 0, 0, 2, ' ', 0)
	for _, item := range slices.Concat(toolbox.Resources(inv), toolbox.Templates(inv)) {
		var fields map[string]any
		_ = json.Unmarshal(item.Raw, &fields) // The toolbox found it to be an object.
		fields["server"] = item.Server
		if opts.json {
			fmt.Fprintf(table, "%s\n", toolbox.Encode(fields))
		} else {
			name, _ := fields["name"].(string)
			fmt.Fprintf(table, "%s\t%s\t%s\n", phrase.Printable(item.Server), phrase.Printable(item.Key), phrase.Printable(name))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, s := range inv.Servers {
		for _, why := range s.Unlisted {
			app.warnf("%s lacks %s", s.Name, why)
		}
	}
	return app.reportMissing(&inventory.Inventory{Missing: inv.Missing})
}

// printResource prints text as it is, and bytes as they are unless a terminal would get them.
func printResource(app *App, raw json.RawMessage, asJSON bool) error {
	var result struct {
		Contents []struct {
			Text string
			Blob []byte
		}
	}
	if asJSON || json.Unmarshal(raw, &result) != nil {
		return printResult(app.Out, string(raw))
	}
	for _, content := range result.Contents {
		if content.Blob != nil && isTerminal(app.Out) {
			return errors.New("the resource is not text: send it to a file, or pass --json")
		}
		if _, err := app.Out.Write(content.Blob); err != nil {
			return err
		}
		if err := printResult(app.Out, content.Text); err != nil {
			return err
		}
	}
	return nil
}
