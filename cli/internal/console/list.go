package console

import (
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

// DefaultLimit is where a list stops unless told otherwise: an agent pays for
// every row.
const DefaultLimit = 50

// A Limit is a list command's --limit and --all.
type Limit struct {
	N   int // zero for no limit
	All bool
	// Exact is for rows whose fetching is recorded: List then asks for no row
	// beyond N just to learn whether there is one.
	Exact bool
}

// Flags adds --limit, which defaults to N, and --all.
func (l *Limit) Flags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&l.N, "limit", l.N, "Stop after `N` rows")
	cmd.Flags().BoolVar(&l.All, "all", false, "List every row")
	cmd.MarkFlagsMutuallyExclusive("limit", "all")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("limit") && l.N < 1 {
			return errors.New("--limit must be 1 or more; --all lists every row")
		}
		return nil
	}
}

// List shows the rows of a list up to a limit, and says on stderr if it stopped
// there or found none.
func List[T any](e *Env, limit Limit, fetch func(api.Paging) iter.Seq2[T, error], show func(T) error) error {
	var paging api.Paging
	if !limit.All && limit.N > 0 {
		paging.Limit = limit.N
		if !limit.Exact {
			paging.Limit++
		}
	}
	fetched := 0
	for row, err := range fetch(paging) {
		if err != nil {
			return err
		}
		if fetched++; paging.Limit > 0 && fetched > limit.N {
			break
		}
		if err := show(row); err != nil {
			return err
		}
	}
	switch fetched {
	case 0:
		e.Notef("none found")
	case paging.Limit:
		e.Notef("stopped at %d; --all lists every row", limit.N)
	}
	return nil
}
