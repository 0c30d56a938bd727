// Package daemon is the sigilod program without its domain: the serve, token and
// backup commands, and the settings that they read. It wires the other packages here.
package daemon

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log/slog"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/server"
)

// A Program is what the domain adds to the plumbing.
type Program struct {
	Migrations fs.FS
	// NewApp must touch nothing: in embedded mode it runs for every command.
	NewApp   func(*database.DB, api.Settings, *slog.Logger) App
	Commands []*cobra.Command
}

// An App is the domain, on a database.
type App struct {
	// Routes adds a route for each of the domain's operations.
	Routes func(*server.Server)
	// Checks, if set, reports on what the domain needs besides the database. It
	// creates nothing.
	Checks func(context.Context) []api.Check
	// Prepare, if set, makes or verifies those things before the database is
	// first used by an operator.
	Prepare func(context.Context) error
}

// Run runs a command line and returns its exit code.
func (p Program) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "sigilod",
		Short:         "Run and administer the sigilo service",
		Example:       "  sigilod token create --name clerk --scopes read\n  sigilod serve --listen 127.0.0.1:8080",
		Version:       api.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(p.serveCommand(), p.tokenCommand(), p.backupCommand())
	root.AddCommand(p.Commands...)
	for _, group := range root.Commands() {
		if group.HasSubCommands() { // or cobra answers an unknown one with exit code 0
			group.Args, group.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(stderr, "sigilod:", err)
		return cmp.Or(api.CodeOf(err), api.CodeInvalid).ExitCode()
	}
	return 0
}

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

// An instance is the application, wired to its database.
type instance struct {
	App
	db       *database.DB
	settings api.Settings
	log      *slog.Logger
}

// withInstance runs do on an instance, and closes it.
func (p Program) withInstance(log *slog.Logger, do func(instance) error) error {
	settings, err := api.LoadSettings()
	if err != nil {
		return err
	}
	db := database.New(settings, p.Migrations, log)
	defer db.Close()
	return do(instance{p.NewApp(db, settings, log), db, settings, log})
}

// action returns the body of a command that an operator runs on the database.
func (p Program) action(do func(cmd *cobra.Command, args []string, in instance) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return p.withInstance(notices(cmd), func(in instance) error { return do(cmd, args, in) })
	}
}

// prepare refuses what the service could not run with.
func (in instance) prepare(ctx context.Context) error {
	if err := in.db.Ping(ctx); err != nil || in.Prepare == nil {
		return err
	}
	return in.Prepare(ctx)
}

// notices returns a log for a person's terminal: warnings and errors, as plain lines.
func notices(cmd *cobra.Command) *slog.Logger {
	return slog.New(noticeHandler{slog.DiscardHandler, cmd.ErrOrStderr()})
}

type noticeHandler struct {
	slog.Handler
	w io.Writer
}

func (noticeHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn
}

func (h noticeHandler) Handle(_ context.Context, record slog.Record) error {
	line := []byte("sigilod: " + record.Message)
	for attr := range record.Attrs {
		line = fmt.Appendf(line, " (%s: %v)", attr.Key, attr.Value)
	}
	_, err := h.w.Write(append(line, '\n'))
	return err
}
