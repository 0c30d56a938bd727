package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/audit"
	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
)

func newLockCommand(app *App) *cobra.Command {
	var sources sourceFlags
	cmd := &cobra.Command{
		Use:   "lock ID STATUS",
		Short: "Set one tool's status: active, deprecated, staging or blocked",
		Long: `Set one tool's status in toolfold.lock, and record it as reviewed as it is now.
If there is no lock yet, one is written that accepts all the other tools.`,
		Example: `  toolfold lock github/delete_repository blocked
  toolfold lock github/create_issue active     accept a new or changed tool`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			status, err := lock.ParseStatus(args[1])
			if err != nil {
				return fmt.Errorf("you gave %w", err)
			}
			return runLock(cmd.Context(), app, &sources, args[0], status)
		},
	}
	sources.addAll(cmd)
	sources.addReach(cmd)
	return cmd
}

func runLock(ctx context.Context, app *App, sources *sourceFlags, text string, status lock.Status) error {
	sources.NewLock = true
	sources.rememberCached(ctx)
	inv, err := sources.load(ctx)
	if err != nil {
		return err
	}
	id, ok := inv.Resolve(text)
	if !ok {
		_ = app.reportMissing(inv) // The id's error is the one to end with.
		return search.New(inv.Servers).Unknown(text)
	}
	tool, server, _ := inv.Find(id)
	if server.Lock != nil && status == lock.Active {
		// The cached definition may not be the one that is being held back.
		sources.Refresh, sources.Only = true, func(name string) bool { return name == server.Name }
		if inv, err = sources.load(ctx); err != nil {
			return err
		}
		if tool, server, ok = inv.Find(id); !ok {
			return cmp.Or(app.reportMissing(inv), fmt.Errorf("%s is no longer offered", id))
		}
	}
	by, now, l := reviewer(ctx), time.Now(), server.Lock
	for _, scope := range inventory.LockScopes([]*inventory.Inventory{inv}) {
		if l == nil && scope.Path == server.LockPath {
			l = lock.Update(nil, scope.Tools, nil, by, now)
			l.Remember(scope.Tools)
			app.warnf("the new lock accepts %s as they are now, and holds back any other", phrase.Count(len(scope.Tools), "tool"))
		}
	}
	report := []string{fmt.Sprintf("%s is now %s in %s", id, status, server.LockPath)}
	for _, change := range audit.Changes(tool, l) {
		report = append(report, "  "+phrase.Printable(change))
	}
	l.Set(tool.Tool, status, by, now)
	if err := l.Write(server.LockPath); err != nil {
		return err
	}
	l.Remember([]catalog.Tool{tool.Tool})
	return printResult(app.Out, strings.Join(report, "\n"))
}
