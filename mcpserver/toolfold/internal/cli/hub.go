package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/hub"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

func newHubCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hub",
		Short: "Look at or stop the process that shares the servers",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say toolfold hub status, stop or logs") },
	}
	timeout := cmd.PersistentFlags().Duration("timeout", 30*time.Second, "how long to wait for the hub")
	add := func(name, short string, run func(context.Context, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, args []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
			defer cancel()
			if err := run(ctx, args); err != nil {
				return exitError{exitUnreachable, fmt.Errorf("hub %s: %w", cmd.Name(), err)}
			}
			return nil
		}}
		cmd.AddCommand(sub)
		return sub
	}

	var asJSON bool
	add("status", "List the servers that are running", func(ctx context.Context, _ []string) error {
		return runHubStatus(ctx, app, asJSON)
	}).Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	add("stop [SERVER]", "End one server, or the hub and all of them; the next call starts them again", func(ctx context.Context, args []string) error {
		if len(args) == 0 {
			return hub.Stop(ctx)
		}
		ran, err := hub.End(ctx, args[0])
		if err == nil && !ran {
			app.warnf("no server named %q is running; toolfold hub status lists them", args[0])
		}
		return err
	}).Args = cobra.MaximumNArgs(1)
	add("logs", "Print the hub's log, with its servers' standard error", func(context.Context, []string) error {
		return hub.CopyLog(app.Out)
	})
	cmd.AddCommand(&cobra.Command{
		Use: "run", Hidden: true, Args: cobra.NoArgs, // Callers start it when they need it.
		RunE: func(cmd *cobra.Command, _ []string) error {
			relayOnOneThread()
			return hub.Serve(cmd.Context(), app.Version)
		},
	})
	return cmd
}

func runHubStatus(ctx context.Context, app *App, asJSON bool) error {
	status, err := hub.Report(ctx)
	switch {
	case err != nil:
		return err
	case asJSON:
		return json.NewEncoder(app.Out).Encode(status)
	case !status.Running:
		_, err := fmt.Fprintln(app.Out, "The hub is not running; the next call starts it.")
		return err
	}
	up := func(since time.Time) time.Duration { return time.Since(since).Round(time.Second) }
	table := tabwriter.NewWriter(app.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "hub: pid %d, version %s, up %s, clients %d\n", status.PID, status.Version, up(status.Since), status.Clients)
	for _, s := range status.Servers {
		where := "remote"
		if s.PID != 0 {
			where = "pid " + strconv.Itoa(s.PID)
		}
		fmt.Fprintf(table, "%s\t%s\tup %s\tcalls %d\t%s\n", phrase.Printable(s.Name), where, up(s.Since), s.Calls, s.Project)
	}
	return table.Flush()
}
