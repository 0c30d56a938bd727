package command

import (
	"context"
	"errors"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

type auditOptions struct {
	patient, since string
	limit          console.Limit
}

func newAudit(env *console.Env) *cobra.Command {
	opts := auditOptions{limit: console.Limit{N: console.DefaultLimit}}
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "List who changed or revealed which patient, newest first",
		Example: "  sigilo audit --since 7d\n  sigilo audit --patient pat_bkqzmwhtrdnxvcfs --all",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&opts.patient, "patient", "", "only this patient's `ID`")
	cmd.Flags().StringVar(&opts.since, "since", "", "only from a `time` on: 2026-01-31, 2026-01-31T09:00:00Z, 12h or 7d")
	opts.limit.Flags(cmd)
	return env.Read(cmd, func(ctx context.Context, _ []string) error {
		return listAudit(ctx, env, opts)
	}, api.ListAudit.Operation)
}

func listAudit(ctx context.Context, env *console.Env, opts auditOptions) error {
	since, err := parseSince(opts.since, time.Now())
	if err != nil {
		return err
	}
	fetch := func(paging api.Paging) iter.Seq2[api.AuditEntry, error] {
		return env.Reader.ListAudit(ctx, api.ListAuditInput{PatientID: api.ID(opts.patient), Since: since, Paging: paging})
	}
	return console.List(env, opts.limit, fetch, func(e api.AuditEntry) error {
		return env.Print(e, e.Time.Format(time.RFC3339), e.Actor, e.Operation, string(e.PatientID))
	})
}

// parseSince reads a time, which is in now's zone unless it has its own, or an
// age. No text gives the zero time.
func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	return time.Time{}, errors.New("--since takes a date (2026-01-31), a time (2026-01-31T09:00:00Z) or an age (12h, 7d)")
}
