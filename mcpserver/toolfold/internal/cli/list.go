package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

type listOptions struct {
	sourceFlags
	json bool
}

func newListCommand(app *App) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the tools that an agent carries, and who added the newest",
		Example: `  toolfold list
  toolfold list --client codex --refresh
  toolfold list --json > catalog.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runList(cmd.Context(), app, &opts) },
	}
	opts.addSurvey(cmd)
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the whole definitions, as a catalog")
	return cmd
}

func runList(ctx context.Context, app *App, opts *listOptions) error {
	skills, err := opts.readSkills()
	if err != nil {
		return err
	}
	if opts.json {
		return listCatalog(ctx, app, opts)
	}
	all, err := opts.loadEach(ctx)
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, s := range skills {
		fmt.Fprintf(&out, "skill %s\n", phrase.Cut(phrase.Printable(s.Idle()), 100))
	}
	for i, inv := range all {
		if i > 0 {
			out.WriteByte('\n')
		}
		writeInventory(&out, inv)
	}
	if _, err := io.WriteString(app.Out, out.String()); err != nil {
		return err
	}
	return app.reportMissing(all...)
}

func listCatalog(ctx context.Context, app *App, opts *listOptions) error {
	inv, err := opts.load(ctx)
	if err != nil {
		return err
	}
	var servers []catalog.Server
	for _, s := range inv.Servers {
		servers = append(servers, catalog.Server{Name: s.Name, Instructions: s.Instructions, Tools: inventory.Definitions(s.Tools)})
	}
	data, err := catalog.Marshal(servers)
	if err != nil {
		return err
	}
	if _, err := app.Out.Write(append(data, '\n')); err != nil {
		return err
	}
	return app.reportMissing(inv)
}

func writeInventory(out *strings.Builder, inv *inventory.Inventory) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, s := range inv.Servers {
		age := ""
		if !s.Listed.IsZero() {
			age = ", listed " + phrase.Ago(s.Listed)
		}
		fmt.Fprintf(table, "%s: %s%s\n", phrase.Printable(s.Name), phrase.Count(len(s.Tools), "tool"), age)
		for _, t := range s.Tools {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", phrase.Printable(t.ID()), standing(t), phrase.Cut(phrase.Printable(t.Summary()), 60))
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	fmt.Fprintf(out, "%s: %s on %s", phrase.Printable(inv.Source), phrase.Count(len(inv.Tools()), "tool"), phrase.Count(len(inv.Servers), "server"))
	if len(inv.Missing) > 0 {
		fmt.Fprintf(out, ", without %d missing", len(inv.Missing))
	}
	if len(inv.Gateways) > 0 {
		out.WriteString(", besides toolfold's gateway")
	}
	out.WriteByte('\n')
	writeReview(out, inv)
}

func standing(t inventory.Tool) string {
	text := "write"
	if t.ReadOnly {
		text = "read"
	}
	if t.Pinned {
		text += ", pinned"
	}
	if t.Ask {
		text += ", asks"
	}
	if !t.Active() {
		text += ", " + string(t.Status)
	}
	return text
}

// writeReview says who added the newest tools, and when they were last reviewed.
func writeReview(out *strings.Builder, inv *inventory.Inventory) {
	type record struct {
		id string
		lock.Entry
	}
	var records []record
	reviewed, drifted := "", 0
	for _, s := range inv.Servers {
		if s.Lock == nil {
			continue
		}
		for _, t := range s.Tools {
			if e, ok := s.Lock.Tools[t.ID()]; ok {
				records, reviewed = append(records, record{t.ID(), e}), max(reviewed, e.Reviewed)
			}
			if t.Drift != "" {
				drifted++
			}
		}
	}
	if records == nil {
		if len(inv.Servers) > 0 {
			fmt.Fprintln(out, "Never reviewed: toolfold audit --update records who adds each tool, and when.")
		}
		return
	}
	slices.SortStableFunc(records, func(x, y record) int { return cmp.Compare(y.Added, x.Added) })
	fmt.Fprintln(out, "Newest:")
	for _, r := range records[:min(len(records), 3)] {
		fmt.Fprintf(out, "  %s\n", phrase.Printable(fmt.Sprintf("%s, added %s by %s", r.id, r.Added, r.AddedBy)))
	}
	fmt.Fprintf(out, "Last review: %s", phrase.Printable(reviewed))
	if drifted > 0 {
		fmt.Fprintf(out, "; %s new or changed since", phrase.Count(drifted, "tool"))
	}
	out.WriteByte('\n')
}
