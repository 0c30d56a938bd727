package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/bill"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

type billOptions struct {
	sourceFlags
	terms    bill.Terms
	encoding string
	html     string
	json     bool
}

func newBillCommand(app *App) *cobra.Command {
	var opts billOptions
	cmd := &cobra.Command{
		Use:   "bill",
		Short: "Count what an agent's tools cost on every turn",
		Long: `Count the tokens that tool definitions take on every turn, what that costs, and
what the same tools would cost by each other route. With no source named, there
is a bill for toolfold.json and one for each installed client.`,
		Example: `  toolfold bill
  toolfold bill --client cursor --turns 40 --html bill.html
  toolfold bill --catalog tools.json --skill skills/mine`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runBill(cmd.Context(), app, &opts) },
	}
	opts.addSurvey(cmd)
	flags := cmd.Flags()
	flags.StringVar(&opts.encoding, "encoding", tokens.DefaultEncoding, "the tokenizer's `NAME`: o200k_base or cl100k_base")
	flags.IntVar(&opts.terms.Turns, "turns", 10, "the turns in a conversation")
	flags.IntVar(&opts.terms.Context, "context", 200_000, "the model's context, in tokens")
	flags.Float64Var(&opts.terms.Price, "price", 3, "dollars for a million input tokens")
	flags.StringVar(&opts.html, "html", "", "also write a page with charts, recent usage and a calculator to `FILE`")
	flags.BoolVar(&opts.json, "json", false, "print one JSON object for each source")
	return cmd
}

func runBill(ctx context.Context, app *App, opts *billOptions) error {
	const limit = 1_000_000
	if t := opts.terms; t.Turns < 1 || t.Turns > limit || t.Context < 1 || !(t.Price >= 0 && t.Price <= limit) {
		return errors.New("--turns must be from 1 to a million, --price from 0 to a million, and --context at least 1")
	}
	counter, err := tokens.New(opts.encoding)
	if err != nil {
		return err
	}
	named, err := opts.readSkills()
	if err != nil {
		return err
	}
	opts.WithClients = true
	all, err := opts.loadEach(ctx)
	if err != nil {
		return err
	}

	var bills []*bill.Bill
	var gateways [][]bill.Gateway
	for _, inv := range all {
		gateways = append(gateways, gatewaysOf(ctx, app, inv))
		bills = append(bills, bill.New(inv, slices.Concat(named, clientSkills(app, inv.Source)), counter, opts.terms))
	}
	bill.SetHeadlines(bills, gateways, counter)
	if opts.html != "" {
		reports, err := recentUse(ctx, app, all)
		if err != nil {
			return err
		}
		for i, r := range reports {
			bills[i].Usage = r.Summary(counter)
		}
	}
	if opts.json {
		err = writeJSONLines(app, bills)
	} else {
		err = bill.WriteText(app.Out, bills)
	}
	if err == nil && opts.html != "" {
		err = writePage(opts.html, bills)
	}
	if err != nil {
		return err
	}
	return app.reportMissing(all...)
}

// clientSkills reads the skills that a client loads by itself. A broken one
// spoils no other.
func clientSkills(app *App, client string) []bill.SkillFile {
	var all []bill.SkillFile
	for _, dir := range config.SkillDirs(client) {
		skills, err := bill.ReadSkills(dir)
		if err != nil && !errors.Is(err, bill.ErrNoSkill) {
			app.warnf("not counted: %v", err)
		}
		all = append(all, skills...)
	}
	return all
}

func writePage(path string, bills []*bill.Bill) error {
	var page bytes.Buffer
	if err := bill.WriteHTML(&page, bills); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	return nil
}

func writeJSONLines[T any](app *App, values []T) error {
	enc := json.NewEncoder(app.Out)
	enc.SetEscapeHTML(false)
	for _, v := range values {
		if err := enc.Encode(v); err != nil {
			return err
		}
	}
	return nil
}
