package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/mcpserver/toolfold/internal/embedding"
	"example.com/sigilo.git/mcpserver/toolfold/internal/eval"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

// evalOptions are what the three experiments share.
type evalOptions struct {
	sourceFlags
	queries string
	sweep   string
	json    bool
}

// An experiment is evalOptions, loaded.
type experiment struct {
	inv     *inventory.Inventory
	queries []eval.Query
	sizes   []int
}

func newEvalCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval search|tokens|agent",
		Short: "Compare the routes on your own tools and queries",
		Long: `Compare the routes on your own tools and queries. No tool is run.
Each line of the queries file is {"query":"open a bug","expect":["github/create_issue"]}.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("eval needs one of search, tokens or agent; see toolfold eval --help")
		},
	}
	cmd.AddCommand(newEvalSearchCommand(app), newEvalTokensCommand(app), newEvalAgentCommand(app))
	return cmd
}

const autoSweep = "auto"

func (o *evalOptions) addSweep(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.sweep, "sweep", "", "repeat with fewer tools, drawn at random; `SIZES` is a list such as 10,50,200")
	cmd.Flags().Lookup("sweep").NoOptDefVal = autoSweep
}

// bind gives cmd the shared flags, and makes it load them and call run.
func (o *evalOptions) bind(app *App, cmd *cobra.Command, run func(context.Context, experiment) error) *cobra.Command {
	o.addAll(cmd)
	o.addReach(cmd)
	cmd.Flags().StringVar(&o.queries, "queries", "", "the labelled queries in `FILE` (required)")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object for each result")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if o.sweep == autoSweep && len(args) == 1 { // A flag with an optional value does not take the next word.
			o.sweep, args = args[0], nil
		}
		if err := cobra.NoArgs(cmd, args); err != nil {
			return err
		}
		e, err := o.prepare(cmd.Context())
		if err != nil {
			return err
		}
		missing := app.reportMissing(e.inv)
		if len(e.inv.Active()) == 0 {
			if missing != nil {
				return missing
			}
			return errors.New("there are no active tools to evaluate; name some with --catalog or --config")
		}
		if lost := eval.Unanswerable(e.inv, e.queries); len(lost) > 0 {
			app.warnf("%d of %d queries expect no active tool, and count as misses; the first expects %s", len(lost), len(e.queries), lost[0].Expect[0])
		}
		if err := run(cmd.Context(), e); err != nil {
			return err
		}
		return missing
	}
	return cmd
}

func (o *evalOptions) prepare(ctx context.Context) (e experiment, err error) {
	if o.queries == "" {
		return e, errors.New("--queries FILE is required; see toolfold eval --help")
	}
	if e.queries, err = eval.ReadQueries(o.queries); err != nil {
		return e, err
	}
	if e.inv, err = o.load(ctx); err != nil {
		return e, err
	}
	total := len(e.inv.Tools())
	switch o.sweep {
	case "":
		e.sizes = []int{total}
	case autoSweep:
		e.sizes = eval.SweepSizes(total)
	default:
		for word := range strings.SplitSeq(o.sweep, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(word))
			if err != nil || n < 1 {
				return e, fmt.Errorf("--sweep takes numbers of tools, such as 10,50,200, not %q", o.sweep)
			}
			e.sizes = append(e.sizes, min(n, total))
		}
		e.sizes = slices.Compact(slices.Sorted(slices.Values(e.sizes)))
	}
	return e, nil
}

func newEvalSearchCommand(app *App) *cobra.Command {
	var opts evalOptions
	cmd := &cobra.Command{Use: "search", Short: "Measure how well search finds the expected tools"}
	return opts.bind(app, cmd, func(ctx context.Context, e experiment) error {
		report, err := eval.Search(ctx, e.inv, e.queries, embedding.FromEnv())
		if err != nil {
			return exitError{exitUnreachable, err}
		}
		if opts.json {
			return writeJSONLines(app, []eval.SearchReport{report})
		}
		_, err = fmt.Fprint(app.Out, report)
		return err
	})
}

func newEvalTokensCommand(app *App) *cobra.Command {
	var opts evalOptions
	var replay eval.Replay
	var encoding, chart string
	cmd := &cobra.Command{Use: "tokens", Short: "Count what a replayed conversation costs by each route"}
	opts.addSweep(cmd)
	cmd.Flags().IntVar(&replay.Turns, "turns", 10, "replay conversations of `N` turns")
	cmd.Flags().IntSliceVar(&replay.SearchTurns, "search-turns", []int{1, 4, 7}, "the `TURNS` that need a new tool")
	cmd.Flags().IntVar(&replay.Messages, "messages", 5000, "the `TOKENS` of prompt and messages that a search's request carries again")
	cmd.Flags().StringVar(&encoding, "encoding", tokens.DefaultEncoding, "count in the encoding `NAME`: o200k_base or cl100k_base")
	cmd.Flags().StringVar(&chart, "svg", "", "draw the sweep as a chart in `FILE`")
	return opts.bind(app, cmd, func(_ context.Context, e experiment) (err error) {
		turns := slices.Compact(slices.Sorted(slices.Values(replay.SearchTurns)))
		if !cmd.Flags().Changed("search-turns") {
			turns = slices.DeleteFunc(turns, func(turn int) bool { return turn > replay.Turns })
		}
		if len(turns) == 0 || turns[0] < 1 || turns[len(turns)-1] > replay.Turns || replay.Turns > 10_000 {
			return errors.New("--turns must be from 1 to 10000, and each of --search-turns from 1 to that")
		}
		if replay.Messages < 0 {
			return errors.New("--messages cannot be negative")
		}
		if chart != "" && len(e.sizes) < 2 {
			return errors.New("--svg draws a --sweep of two sizes or more")
		}
		replay.SearchTurns = turns
		if replay.Counter, err = tokens.New(encoding); err != nil {
			return err
		}
		var rows []eval.TokenRow
		for _, size := range e.sizes {
			rows = append(rows, replay.Tokens(e.inv, e.queries, size)...)
		}
		if chart != "" {
			if err := os.WriteFile(chart, []byte(replay.Chart(rows)), 0o644); err != nil {
				return err
			}
		}
		if opts.json {
			return writeJSONLines(app, rows)
		}
		_, err = fmt.Fprintf(app.Out, "%s\nMean input tokens (%s) of definitions and search results over %d turns, with a new query on turns %v.\n"+
			"A search is also one more request; the next to last column adds it, with %d tokens of messages.\n", eval.TokenTable(rows), encoding, replay.Turns, turns, replay.Messages)
		return err
	})
}

func newEvalAgentCommand(app *App) *cobra.Command {
	var opts evalOptions
	var agent eval.Agent
	var arms []string
	cmd := &cobra.Command{
		Use:   "agent --endpoint URL --model NAME",
		Short: "Have a real model choose tools by each route",
		Long: `Have a real model choose tools by each route. The tools are not run.
The endpoint is sent your definitions and queries, and TOOLFOLD_API_KEY as a bearer token.`,
		Example: "  toolfold eval agent --queries queries.jsonl --endpoint http://localhost:11434/v1 --model qwen3 --repeat 3",
		PreRunE: func(*cobra.Command, []string) error {
			if !agent.Endpoint.Valid() {
				return errors.New("eval agent needs --endpoint, the http(s) URL of an OpenAI-compatible API, and --model")
			}
			if agent.Repeat < 1 {
				return errors.New("--repeat must be 1 or more")
			}
			if slices.ContainsFunc(arms, func(a string) bool { return !slices.Contains(eval.Arms, eval.Arm(a)) }) {
				return fmt.Errorf("--arms takes some of %v", eval.Arms)
			}
			return nil
		},
	}
	opts.addSweep(cmd)
	cmd.Flags().StringVar(&agent.Endpoint.URL, "endpoint", "", "the base `URL` of an OpenAI-compatible API (required)")
	cmd.Flags().StringVar(&agent.Endpoint.Model, "model", "", "the model's `NAME` (required)")
	cmd.Flags().DurationVar(&agent.Endpoint.Timeout, "model-timeout", 2*time.Minute, "how long to wait for each reply")
	cmd.Flags().IntVar(&agent.Repeat, "repeat", 1, "try each query `N` times")
	cmd.Flags().StringSliceVar(&arms, "arms", nil, fmt.Sprintf("run only these `ARMS` of %v", eval.Arms))
	return opts.bind(app, cmd, func(ctx context.Context, e experiment) (err error) {
		agent.Endpoint.Key = os.Getenv("TOOLFOLD_API_KEY")
		if agent.Counter, err = tokens.New(tokens.DefaultEncoding); err != nil {
			return err
		}
		// The arms that finished were paid for, so they are shown even if a later one fails.
		rows, failure := runAgent(ctx, app, agent, e, arms)
		if opts.json {
			err = writeJSONLines(app, rows)
		} else if len(rows) > 0 {
			_, err = fmt.Fprint(app.Out, eval.AgentTable(rows))
		}
		if failure != nil {
			return exitError{exitUnreachable, failure}
		}
		return err
	})
}

func runAgent(ctx context.Context, app *App, agent eval.Agent, e experiment, arms []string) (rows []eval.AgentRow, err error) {
	for _, size := range e.sizes {
		for _, arm := range eval.Arms {
			if arms != nil && !slices.Contains(arms, string(arm)) {
				continue
			}
			app.warnf("%s, %d tools: %d trials", arm, size, len(e.queries)*agent.Repeat)
			row, err := agent.Run(ctx, e.inv, e.queries, arm, size)
			if err != nil {
				return rows, err
			}
			rows = append(rows, row)
			if row.Rejected > 0 {
				app.warnf("%d of them were rejected: %s", row.Rejected, row.Rejection)
			}
		}
	}
	if !slices.ContainsFunc(rows, func(r eval.AgentRow) bool { return r.Rejected < r.Trials }) {
		return rows, fmt.Errorf("every trial was rejected; check --endpoint and --model: %s", rows[0].Rejection)
	}
	// An endpoint that takes an arm's tools, but never its own reply back, says nothing of the arm.
	if i := slices.IndexFunc(rows, func(r eval.AgentRow) bool { return r.FollowUpsRejected == r.Trials }); i >= 0 {
		return rows, fmt.Errorf("the arm %s was not measured, since every trial was rejected after its first reply: %s", rows[i].Arm, rows[i].Rejection)
	}
	return rows, nil
}
