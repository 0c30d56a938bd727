package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
	"example.com/sigilo.git/mcpserver/toolfold/internal/usage"
)

type usageOptions struct {
	sourceFlags
	period    usage.Period
	encoding  string
	all, json bool
}

func newUsageCommand(app *App) *cobra.Command {
	var opts usageOptions
	var since string
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Show which tools are called, and which are only paid for",
		Long: `Show how often each tool was called and what it costs on every turn, then what to
remove or pin. It reads toolfold's log and the transcripts of Claude Code, Codex
and Gemini CLI, and takes from them only tools' names and times.`,
		Example: `  toolfold usage
  toolfold usage --client codex --since 30d --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			opts.period.Now = time.Now()
			if since != "" {
				if opts.period.Since, err = parseSince(since, opts.period.Now); err != nil {
					return err
				}
			}
			return runUsage(cmd.Context(), app, &opts)
		},
	}
	opts.Survey, opts.WithClients = true, true
	opts.addAll(cmd)
	opts.addReach(cmd)
	flags := cmd.Flags()
	flags.StringVar(&since, "since", "", "count only this far back: a `TIME` such as 30d, 2w or 12h, or a date (default all that is kept)")
	flags.StringVar(&opts.encoding, "encoding", tokens.DefaultEncoding, "the tokenizer's `NAME`: o200k_base or cl100k_base")
	flags.BoolVar(&opts.all, "all", false, "give a row to each tool that was never called, too")
	flags.BoolVar(&opts.json, "json", false, "print one JSON object for each tool")
	return cmd
}

func parseSince(text string, now time.Time) (time.Time, error) {
	back, err := time.ParseDuration(text)
	for unit, days := range map[string]float64{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			var n float64
			n, err = strconv.ParseFloat(number, 64)
			back = time.Duration(math.Min(n*days, 100*365) * float64(24*time.Hour))
		}
	}
	if err == nil && back > 0 {
		return now.Add(-back), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil && at.Before(now) {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since takes a time such as 30d, 2w or 12h, or a past date such as 2026-01-31, not %q", text)
}

func runUsage(ctx context.Context, app *App, opts *usageOptions) error {
	counter, err := tokens.New(opts.encoding)
	if err != nil {
		return err
	}
	all, err := opts.loadEach(ctx)
	if err != nil {
		return err
	}
	histories := usage.Read(ctx, all, opts.period.Since)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var rows []usage.Row
	var summaries []usage.Summary
	for _, r := range usage.Reports(all, histories, opts.period) {
		if !opts.json {
			summaries = append(summaries, r.Summary(counter))
			continue
		}
		rows = append(rows, r.Rows(counter)...)
		if !r.Known() && len(r.Uses) > 0 {
			app.warnf("%s is left out: toolfold cannot read its transcripts", r.Source)
		}
	}
	if opts.json {
		err = writeJSONLines(app, rows)
	} else {
		err = usage.WriteText(app.Out, summaries, opts.all)
	}
	var unread error
	for _, h := range histories {
		if h.Damaged > 0 {
			app.warnf("%s: passed over %s", h.Client, phrase.Count(h.Damaged, "damaged line"))
		}
		if h.UnknownCalls > 0 {
			app.warnf("%s: left out %s of MCP tools that are not among those listed here, such as another project's", h.Client, phrase.Count(h.UnknownCalls, "call"))
		}
		unread = errors.Join(unread, h.Err)
	}
	return cmp.Or(err, unread, app.reportMissing(all...))
}

// recentUse is for the commands that only draw on usage, and so go on without it.
func recentUse(ctx context.Context, app *App, all []*inventory.Inventory) ([]*usage.Report, error) {
	now := time.Now()
	period := usage.Period{Since: now.Add(-usage.Recent), Now: now}
	histories := usage.Read(ctx, all, period.Since)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, h := range histories {
		if h.Err != nil {
			app.warnf("%v", h.Err)
		}
	}
	return usage.Reports(all, histories, period), nil
}
