package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

type importOptions struct {
	client  string
	timeout time.Duration
}

func newImportCommand(app *App) *cobra.Command {
	var opts importOptions
	cmd := &cobra.Command{
		Use:   "import CLIENT",
		Short: "Copy a client's servers into your toolfold.json",
		Long: `Start each of a client's servers once, and add those that work to your private
toolfold.json. The client's own files are never edited: the change to make there
is printed. CLIENT is one of ` + strings.Join(config.ClientNames(), ", ") + ".",
		Example:   "  toolfold import claude-code",
		Args:      cobra.ExactArgs(1),
		ValidArgs: config.ClientNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.client = args[0]
			return runImport(cmd.Context(), app, &opts)
		},
	}
	cmd.Flags().DurationVar(&opts.timeout, "timeout", time.Minute, "how long to wait for each server")
	return cmd
}

func runImport(ctx context.Context, app *App, opts *importOptions) error {
	from, err := config.Client(opts.client)
	if err != nil {
		return err
	}
	path, err := home.Path(config.OwnFile)
	if err != nil {
		return err
	}
	have, leftOut, err := planImport(from, path)
	if err != nil {
		return err
	}
	// A server is proved in the environment that the hub will give it.
	inv, err := inventory.Load(ctx, inventory.Sources{Client: from.Name, Survey: true}, inventory.Options{
		List: upstream.ListShared, Refresh: true, Timeout: opts.timeout,
		Only: func(name string) bool { return leftOut[name] == "" },
	})
	if err != nil {
		return err
	}
	var added []config.Server
	for _, s := range inv.Servers {
		if !have[s.Name] {
			added = append(added, s.Config)
		}
	}
	if added != nil {
		if err := config.Append(path, added); err != nil {
			return err
		}
	}

	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		app.warnf("left out %s: %s", name, leftOut[name])
	}
	for _, m := range inv.Missing {
		app.warnf("left out %v", m)
	}
	if len(inv.Servers) > 0 {
		writeImportSteps(app, inv, path)
	} else {
		fmt.Fprintf(app.Out, "Nothing to import from %s.\n", from.Name)
	}
	if len(inv.Missing) > 0 {
		return exitError{code: exitUnreachable}
	}
	return nil
}

// planImport returns the servers that the file at path already has, and those
// that must stay with the client, with the reason.
func planImport(from *config.Config, path string) (have map[string]bool, leftOut map[string]string, err error) {
	own, err := config.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		own, err = &config.Config{}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	have, leftOut = map[string]bool{}, map[string]string{}
	for _, s := range from.Servers {
		i := slices.IndexFunc(own.Servers, func(o config.Server) bool { return o.Name == s.Name })
		switch {
		case s.Runs("sigilo-mcp"):
			leftOut[s.Name] = "sigilo-mcp has only a few writes, which belong under the client's own permission prompts"
		case i >= 0 && own.Servers[i].Key() != s.Key():
			leftOut[s.Name] = path + " has a different server of that name: rename one"
		case i >= 0:
			have[s.Name] = true
		}
	}
	return have, leftOut, nil
}

func writeImportSteps(app *App, inv *inventory.Inventory, path string) {
	say := func(format string, args ...any) { fmt.Fprintf(app.Out, format+"\n", args...) }
	var files, shared []string
	names := map[string][]string{}
	for _, s := range inv.Servers {
		name, file := catalog.Printable(s.Name), s.Config.File
		if names[file] == nil {
			files = append(files, file)
		}
		names[file] = append(names[file], name)
		if s.Config.Share {
			shared = append(shared, name)
		}
	}
	say("%s now has %s from %s, with %s.\n", path, phrase.Count(len(inv.Servers), "server"), inv.Source, phrase.Count(len(inv.Tools()), "tool"))
	say("To finish, make this change to %s, then restart it:", inv.Source)
	for _, file := range files {
		say("  In %s, remove: %s", file, strings.Join(names[file], ", "))
	}
	if len(inv.Gateways) == 0 {
		say("  In %s, add%s", files[len(files)-1], gatewayEntry(inv.Source))
	}
	if shared != nil {
		say("\nThese become shared, one copy for all your windows and projects: %s.", strings.Join(shared, ", "))
		say(`Give "share": false to any that holds one window's state, such as a browser.`)
	}
	say("\nThe client's per-tool permission rules stop applying behind call_tool. Block such")
	say(`tools in %s (toolfold audit --update writes it), or "pin" them.`, lock.FileName)

	for _, scope := range inventory.LockScopes([]*inventory.Inventory{inv}) {
		if scope.Lock != nil {
			app.warnf("%s does not govern the imported servers: copy it to %s", scope.Path, filepath.Dir(path))
		}
	}
	if own, _ := config.Own(); own != nil && !slices.Contains(own.Files, path) {
		app.warnf("here toolfold reads %s in place of %s", strings.Join(own.Files, ", "), path)
	}
}

// gatewayEntry is the text that makes the client run the gateway. It gives full
// paths, since clients start servers with little of the shell's environment.
func gatewayEntry(client string) string {
	quote := func(s string) []byte { // a JSON string is a TOML string too
		quoted, _ := json.Marshal(s)
		return quoted
	}
	program, err := os.Executable()
	if err != nil {
		program = "toolfold"
	}
	dir, _ := home.Path()
	if client == "codex" {
		return fmt.Sprintf(":\n    [mcp_servers.toolfold]\n    command = %s\n    args = [\"serve\"]\n    env = { TOOLFOLD_HOME = %s }", quote(program), quote(dir))
	}
	section := "mcpServers"
	if client == "vscode" {
		section = "servers"
	}
	return fmt.Sprintf(` under %q:`+"\n"+`    "toolfold": {"command": %s, "args": ["serve"], "env": {"TOOLFOLD_HOME": %s}}`, section, quote(program), quote(dir))
}
