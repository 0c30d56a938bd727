package console

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

// A found is one line of find's JSON.
type found struct {
	Operation string          `json:"operation"`
	Kind      api.Scope       `json:"kind"`
	Summary   string          `json:"summary"`
	Run       string          `json:"run,omitempty"`   // these two are
	Input     json.RawMessage `json:"input,omitempty"` // for an exact name
}

func (e *Env) find() *cobra.Command {
	limit := 8
	cmd := &cobra.Command{
		Use:     "find [WORDS...]",
		Short:   "Find an operation by words, or show its whole input by its name",
		Example: "  sigilo find list open items\n  sigilo find OPERATION",
		RunE: func(_ *cobra.Command, words []string) error {
			ops, query := api.Operations(), strings.Join(words, " ")
			if i := slices.IndexFunc(ops, func(op *api.Operation) bool { return kebab(op.Name) == kebab(query) }); i >= 0 && !strings.Contains(query, " ") {
				return e.describe(ops[i])
			}
			if query != "" {
				ops = ranked(ops, query, max(limit, 1))
			}
			if len(ops) == 0 {
				e.Notef("none found; try other words, in English, or list them all with `sigilo find`")
				return ErrNo
			}
			for _, op := range ops {
				usage := op.Name
				if op.Scope == api.ScopeRead {
					usage = usageOf(op)
				}
				if err := e.Print(found{Operation: op.Name, Kind: op.Scope, Summary: op.Summary}, usage, string(op.Scope), op.Summary); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&limit, "limit", limit, "Show the best `N`")
	return cmd
}

// describe shows how to run an operation, and every field of its input.
func (e *Env) describe(op *api.Operation) error {
	run := "the tool " + op.Name
	switch {
	case op.Scope == api.ScopeRead:
		run = "sigilo " + usageOf(op)
	case op.OnDemand && op.Destructive:
		run = "the tool run_destructive"
	case op.OnDemand:
		run = "the tool run_write"
	}
	if e.JSON {
		return e.PrintJSON(found{op.Name, op.Scope, op.Summary, run, api.SchemaOptions{}.Object(op.Fields())})
	}
	if op.Scope == api.ScopeWrite {
		run += ", or sigilo-mcp call " + op.Name + " JSON"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s): %s\nRun with %s\n", op.Name, op.Scope, op.Summary, run)
	for _, f := range op.Fields() {
		name, kind := f.Name, f.Shape.Outline()
		if op.Scope == api.ScopeRead {
			name = spelling(f)
		}
		if !f.Required {
			name += "?"
		}
		if f.Nullable {
			kind += "|null"
		}
		fmt.Fprintf(&text, "  %s: %s\n", name, strings.Join(slices.DeleteFunc([]string{kind, f.Bounds(), f.Description}, func(s string) bool { return s == "" }), "; "))
	}
	if op.Columns != "" {
		fmt.Fprintf(&text, "Prints %s\n", op.Columns)
	}
	return e.printText(text.String())
}
