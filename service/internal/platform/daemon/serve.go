package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/allowance"
	"example.com/sigilo.git/service/internal/platform/server"
	"example.com/sigilo.git/service/internal/platform/token"
)

type serveOptions struct {
	listen, tlsCert, tlsKey string
	stdio                   bool
	scopes                  []string
}

func (p Program) serveCommand() *cobra.Command {
	var opts serveOptions
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve HTTP on a port, or on stdin and stdout",
		Example: "  sigilod serve --listen :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.stdio {
				return p.withInstance(notices(cmd), func(in instance) error {
					// Nothing is opened until a request needs it.
					s := in.newServer(server.Options{Authenticate: in.parentLogin(opts.scopes), Ready: in.db.Ping})
					s.ServeStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
					return nil
				})
			}
			log := slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
			return p.withInstance(log, func(in instance) error { return in.listen(cmd.Context(), opts) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.listen, "listen", "", "serve callers who hold a token on this `host:port`")
	flags.StringVar(&opts.tlsCert, "tls-cert", "", "certificate chain, a PEM `file`")
	flags.StringVar(&opts.tlsKey, "tls-key", "", "the certificate's private key, a PEM `file`")
	flags.BoolVar(&opts.stdio, "stdio", false, "serve the parent process until stdin closes; the SDK does this for you")
	flags.StringSliceVar(&opts.scopes, "scopes", scopeNames(), "with --stdio, the parent's scopes")
	cmd.MarkFlagsOneRequired("listen", "stdio")
	cmd.MarkFlagsMutuallyExclusive("stdio", "listen")
	cmd.MarkFlagsMutuallyExclusive("stdio", "tls-cert")
	cmd.MarkFlagsMutuallyExclusive("listen", "scopes")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (in instance) newServer(opts server.Options) *server.Server {
	opts.Log = in.log
	s := server.New(opts)
	server.Call(s, api.GetHealth, in.health)
	in.Routes(s)
	return s
}

func (in instance) listen(ctx context.Context, opts serveOptions) error {
	if opts.listen == "" {
		return errors.New("--listen is empty; give host:port")
	}
	var config *tls.Config
	if opts.tlsCert != "" || opts.tlsKey != "" {
		certificate, err := tls.LoadX509KeyPair(opts.tlsCert, opts.tlsKey)
		if err != nil {
			return fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		config = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	budget, err := in.boundMemory()
	if err != nil {
		return err
	}
	// Requests that fill the pool must not hold up those that need only a token.
	spare := in.db.Spare()
	defer spare.Close()
	authenticate, err := in.tokenLogin(ctx, token.New(spare))
	if err != nil {
		return err
	}
	if err := in.prepare(ctx); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", opts.listen)
	if err != nil {
		return fmt.Errorf("%w; give --listen a free host:port", err)
	}
	if config == nil && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		in.log.Warn("tokens and data will cross the network unencrypted; use --tls-cert, or a proxy that ends TLS")
	}
	return in.newServer(server.Options{
		Authenticate: authenticate, Memory: budget,
		Meter: func(ctx context.Context) (context.Context, func()) { return allowance.Meter(ctx, in.db) },
		Ready: func(ctx context.Context) error { return in.ready(ctx, spare) },
	}).Listen(ctx, listener, config)
}
