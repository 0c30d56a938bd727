package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/migrate"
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
toolfold.json, each with its project, folder and restrictions. Run it in each
project that has servers of its own. The client's files are never edited: the
change to make there is printed.
CLIENT is one of ` + strings.Join(config.ClientNames(), ", ") + ".",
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
	// A server is proved in the environment that the hub will give it.
	m, err := migrate.Import(ctx, opts.client, inventory.Options{List: upstream.ListShared, Refresh: true, Timeout: opts.timeout})
	if err != nil {
		return err
	}
	for _, why := range m.LeftOut {
		app.warnf("left out %s", why)
	}
	for _, missing := range m.Failed {
		app.warnf("left out %v", missing)
	}
	r := importReport{app, m, m.From.Here.Name}
	r.imported()
	if len(m.Servers) > 0 {
		r.steps()
	}
	r.differences()
	if len(m.Failed) > 0 {
		return exitError{code: exitUnreachable}
	}
	return nil
}

type importReport struct {
	app *App
	*migrate.Move
	client string
}

// say prints a line, which may quote a server or a project's config.
func (r importReport) say(indent int, format string, args ...any) {
	fmt.Fprintln(r.app.Out, strings.Repeat("  ", indent)+phrase.Printable(fmt.Sprintf(format, args...)))
}

func (r importReport) imported() {
	if len(r.Servers) == 0 {
		r.say(0, "No server to import from %s.", r.client)
	} else {
		tools := (&inventory.Inventory{Servers: r.Servers}).Tools()
		r.say(0, "%s now has %s from %s, with %s:", r.Path, phrase.Count(len(r.Servers), "server"), r.client, phrase.Count(len(tools), "tool"))
	}
	for _, s := range r.Servers {
		r.say(1, "%s", describeEntry(s.Config))
	}
	if r.Limited != nil {
		r.say(0, "These restrictions were added:")
	}
	for _, s := range r.Limited {
		r.say(1, "%s", describeEntry(s))
	}
}

func describeEntry(s config.Server) string {
	text := s.Name + ", in " + cmp.Or(s.Scope, "every project")
	if s.Off {
		return text + ": turned off"
	}
	if s.IncludeTools != nil {
		text += "; only " + cmp.Or(strings.Join(s.IncludeTools, ", "), "no tool")
	}
	if len(s.ExcludeTools) > 0 {
		text += "; never " + strings.Join(s.ExcludeTools, ", ")
	}
	if len(s.Ask) > 0 {
		text += "; asks for " + strings.Join(s.Ask, ", ")
	}
	return text
}

func (r importReport) steps() {
	r.say(0, "")
	r.say(0, "To finish, make this change to %s, then restart it:", r.client)
	names := map[string][]string{}
	var asking []inventory.Tool
	for _, s := range r.Servers {
		where := "In " + s.Config.File + ", remove"
		if s.Config.Plugin != "" {
			where = "Disable the plugin " + s.Config.Plugin + ", or with /mcp turn off"
		}
		if !slices.Contains(names[where], s.Name) {
			names[where] = append(names[where], s.Name)
		}
		for _, t := range s.Tools {
			if t.Ask || slices.ContainsFunc(r.Limited, func(l config.Server) bool { return l.Name == s.Name && l.Asks(t.Name) }) {
				asking = append(asking, t)
			}
		}
	}
	for _, where := range slices.Sorted(maps.Keys(names)) {
		r.say(1, "%s: %s", where, strings.Join(names[where], ", "))
	}
	if len(r.From.Here.Gateways) == 0 {
		fmt.Fprintf(r.app.Out, "  In %s, add%s\n", r.From.File, gatewayEntry(r.client))
	}
	if asking != nil {
		r.say(1, "Have it ask before each of these, as it did under their old names:")
	}
	for _, t := range gateway.Typed(asking) {
		r.say(2, "%s", t.ClientName())
	}
}

func (r importReport) differences() {
	var shared []string
	for _, s := range r.Servers {
		if s.Config.Share && !slices.Contains(shared, s.Name) {
			shared = append(shared, s.Name)
		}
	}
	notes := r.Differences
	if shared != nil {
		notes = append(notes,
			"These become shared, one copy for all the windows of a project, with only the variables under their \"env\": "+strings.Join(shared, ", ")+".",
			`Give "share": false to any that holds one window's state, such as a browser.`)
	}
	if len(r.Servers) > 0 {
		notes = append(notes,
			`The client's per-tool permission rules stop applying behind call_tool: one approval covers every tool that is not under "ask".`,
			"No server can use the client's model (sampling), or have it open a page (URL elicitation).")
	}
	if notes != nil {
		r.say(0, "")
		r.say(0, "What differs behind the gateway:")
	}
	for _, note := range notes {
		r.say(1, "%s", note)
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
	const start = `"command": %s, "args": ["serve"], "env": {"TOOLFOLD_HOME": %s`
	section, fields := "mcpServers", start+"}"
	switch client {
	case "codex":
		return fmt.Sprintf(":\n    [mcp_servers.toolfold]\n    command = %s\n    args = [\"serve\"]\n    env = { TOOLFOLD_HOME = %s }", quote(program), quote(dir))
	case "cursor":
		fields = start + `, "TOOLFOLD_PROJECT": "${workspaceFolder}"}` // It may start the user's servers elsewhere.
	case "vscode":
		section = "servers"
	case "zed":
		section = "context_servers"
	case "copilot":
		fields = `"type": "local", ` + fields + `, "tools": ["*"]`
	case "opencode":
		section, fields = "mcp", `"type": "local", "command": [%s, "serve"], "environment": {"TOOLFOLD_HOME": %s}`
	}
	return fmt.Sprintf(" under %q:\n    \"toolfold\": {"+fields+"}", section, quote(program), quote(dir))
}
