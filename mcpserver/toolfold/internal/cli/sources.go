package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/bill"
	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// sourceFlags are the flags that say where the tools come from. A command adds
// the groups that it takes; without addReach, loading starts nothing.
type sourceFlags struct {
	inventory.Sources
	inventory.Options
	skills []string
}

// addSafe adds the sources that cannot name a command to run or swap the lock.
// They are all that read and search take, since users allow those unprompted.
func (f *sourceFlags) addSafe(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.Catalogs, "catalog", nil, "a saved catalog or tools/list result in `FILE` (repeatable)")
	cmd.Flags().StringVar(&f.Client, "client", "", "use the servers of the client `NAME`: "+strings.Join(config.ClientNames(), ", "))
}

// addAll adds every source.
func (f *sourceFlags) addAll(cmd *cobra.Command) {
	f.addSafe(cmd)
	cmd.Flags().StringArrayVar(&f.Configs, "config", nil, "a config `FILE` in any client's format (repeatable)")
	cmd.Flags().StringVar(&f.Lock, "lock", "", "the lock `FILE` (default toolfold.lock beside the config or catalog)")
}

// addSurvey adds all that a command takes which only reports. That includes
// skills, which cost context but are not tools.
func (f *sourceFlags) addSurvey(cmd *cobra.Command) {
	f.Survey = true
	f.addAll(cmd)
	f.addReach(cmd)
	cmd.Flags().StringArrayVar(&f.skills, "skill", nil, "a skill's folder `DIR`, or a folder of skills (repeatable)")
}

// addReach lets the command start the servers whose lists are not cached.
func (f *sourceFlags) addReach(cmd *cobra.Command) {
	f.List = func(ctx context.Context, s config.Server) (catalog.Server, error) {
		if stderr := cmd.ErrOrStderr(); isTerminal(stderr) {
			defer time.AfterFunc(5*time.Second, func() {
				fmt.Fprintf(stderr, "toolfold: still waiting for %s (--timeout is %s)\n", phrase.Printable(s.Name), f.Timeout)
			}).Stop()
		}
		return upstream.List(ctx, s)
	}
	cmd.Flags().BoolVar(&f.Refresh, "refresh", false, "ask the servers again, instead of using their cached lists")
	cmd.Flags().DurationVar(&f.Timeout, "timeout", 30*time.Second, "how long to wait for each server")
}

// load returns all the sources as one inventory.
func (f *sourceFlags) load(ctx context.Context) (*inventory.Inventory, error) {
	if f.onlySkills() {
		return &inventory.Inventory{}, nil
	}
	return inventory.Load(ctx, f.Sources, f.Options)
}

// loadEach returns an inventory for each client.
func (f *sourceFlags) loadEach(ctx context.Context) ([]*inventory.Inventory, error) {
	if f.onlySkills() {
		return []*inventory.Inventory{{Source: strings.Join(f.skills, ", ")}}, nil
	}
	return inventory.LoadEach(ctx, f.Sources, f.Options)
}

// onlySkills reports whether skills are all that the user named, in which case
// no config is looked for.
func (f *sourceFlags) onlySkills() bool { return f.skills != nil && !f.Named() }

func (f *sourceFlags) readSkills() ([]bill.SkillFile, error) {
	var all []bill.SkillFile
	for _, path := range f.skills {
		skills, err := bill.ReadSkills(path)
		if err != nil {
			return nil, err
		}
		for _, s := range skills {
			s.Compare = true
			all = append(all, s)
		}
	}
	return all, nil
}

// reportMissing names the missing servers on stderr, and the configs' unknown keys. It returns
// the error that the command should end with, once it has reported on the rest.
func (app *App) reportMissing(all ...*inventory.Inventory) error {
	var reasons []string
	names := map[string][]string{}
	for _, inv := range all {
		app.warnAll(inv.Warnings)
		for _, m := range inv.Missing {
			reason := m.Err.Error()
			if names[reason] == nil {
				reasons = append(reasons, reason)
			}
			if !slices.Contains(names[reason], m.Name) {
				names[reason] = append(names[reason], m.Name)
			}
		}
	}
	for _, reason := range reasons {
		app.warnf("missing %s: %s", strings.Join(names[reason], ", "), reason)
	}
	if reasons == nil {
		return nil
	}
	return exitError{code: exitUnreachable}
}
