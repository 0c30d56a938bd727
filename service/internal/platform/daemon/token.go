package daemon

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/token"
)

func (p Program) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Short:   "Manage the tokens of a listening service",
		Example: "  sigilod token list",
	}
	cmd.AddCommand(p.tokenCreate(), p.tokenList(), p.tokenLimit(), p.tokenRevoke())
	return cmd
}

type tokenOptions struct {
	name, expires, allowance string
	scopes                   []string
}

func (p Program) tokenCreate() *cobra.Command {
	var opts tokenOptions
	cmd := &cobra.Command{
		Use:     "create",
		Short:   "Make a token and print it, once",
		Example: "  sigilod token create --name clerk --scopes read,write --expires 90d",
		Args:    cobra.NoArgs,
		RunE:    p.action(func(cmd *cobra.Command, _ []string, in instance) error { return in.createToken(cmd, opts) }),
	}
	cmd.Flags().StringVar(&opts.name, "name", "", "who holds it, as the audit will say")
	cmd.Flags().StringSliceVar(&opts.scopes, "scopes", nil, "any of "+strings.Join(scopeNames(), ","))
	cmd.Flags().StringVar(&opts.expires, "expires", "", "end it after this `duration`, such as 12h or 90d; by default never")
	cmd.Flags().StringVar(&opts.allowance, "allowance", "", "a `number` of look-ups a day, or unlimited; by default its scopes and SIGILO_ALLOWANCE decide")
	cmd.MarkFlagsOneRequired("name")
	return cmd
}

func (in instance) createToken(cmd *cobra.Command, opts tokenOptions) (err error) {
	t := token.Token{Name: opts.name}
	if t.Scopes, err = parseScopes("--scopes", opts.scopes...); err != nil {
		return err
	}
	if cmd.Flags().Changed("expires") {
		if t.ExpiresAt, err = parseExpiry(opts.expires); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("allowance") {
		t.Allowance, err = parseAllowance("--allowance", opts.allowance)
	} else if isLimited(t.Scopes) {
		t.Allowance, err = in.defaultAllowance()
	}
	if err != nil {
		return err
	}
	if err := in.prepare(cmd.Context()); err != nil {
		return err
	}
	secret, err := token.New(in.db).Create(cmd.Context(), t)
	if err != nil {
		return err
	}
	if looksPersonal(t.Name) {
		in.log.Warn("the name goes into the log and the audit for good; if it holds a personal number, revoke the token before it is used")
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
	return err
}

func parseExpiry(text string) (time.Time, error) {
	life, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		life = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || life <= 0 || life > 100*365*24*time.Hour {
		return time.Time{}, api.Errorf(api.CodeInvalid, "--expires takes a time from now, such as 30m, 12h or 90d; leave it out for a token that never expires")
	}
	return time.Now().Add(life), nil
}

func (p Program) tokenList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the tokens: name, scopes, time of creation, and any expiry or allowance",
		Example: "  sigilod token list",
		Args:    cobra.NoArgs,
		RunE: p.action(func(cmd *cobra.Command, _ []string, in instance) error {
			tokens, err := token.New(in.db).List(cmd.Context())
			for _, t := range tokens {
				fmt.Fprintf(cmd.OutOrStdout(), "%s\t%s\t%s%s\n", t.Name, t.Scopes, t.CreatedAt.Format(time.RFC3339), limitColumns(t))
			}
			return err
		}),
	}
}

func limitColumns(t token.Token) (columns string) {
	if t.Expired() {
		columns = "\texpired " + t.ExpiresAt.Format(time.RFC3339)
	} else if !t.ExpiresAt.IsZero() {
		columns = "\texpires " + t.ExpiresAt.Format(time.RFC3339)
	}
	if t.Allowance > 0 {
		columns += fmt.Sprintf("\t%d look-ups a day", t.Allowance)
	}
	return columns
}

func (p Program) tokenLimit() *cobra.Command {
	return &cobra.Command{
		Use:     "limit NAME ALLOWANCE",
		Short:   "Set how many look-ups a token may make in a day: a number, or unlimited",
		Example: "  sigilod token limit clerk 10000",
		Args:    cobra.ExactArgs(2),
		RunE: p.action(func(cmd *cobra.Command, args []string, in instance) error {
			allowance, err := parseAllowance("ALLOWANCE", args[1])
			if err != nil {
				return err
			}
			return token.New(in.db).Limit(cmd.Context(), args[0], allowance)
		}),
	}
}

func (p Program) tokenRevoke() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME",
		Short:   "End a token, at once and on every replica",
		Example: "  sigilod token revoke clerk",
		Args:    cobra.ExactArgs(1),
		RunE: p.action(func(cmd *cobra.Command, args []string, in instance) error {
			return token.New(in.db).Revoke(cmd.Context(), args[0])
		}),
	}
}
