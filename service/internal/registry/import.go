package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
	"example.com/sigilo.git/service/internal/registry/roster"
	"example.com/sigilo.git/service/internal/registry/store"
)

// Batches start small, so that progress shows at once, and double. A large one
// rewrites the index less often; the limit bounds memory and, on SQLite,
// other writers' wait.
const (
	firstBatch = 1000
	maxBatch   = 32000
	rowBytes   = 1500 // what a row of a batch takes at most
)

// ImportPatients registers each row of a sheet. Each batch commits before it is
// reported, and a row that is already in changes nothing, so an import that was
// cut short is finished by running it again.
func (r *Registry) ImportPatients(ctx context.Context, src io.Reader, options api.ImportOptions, emit func(api.ImportProgress) error) (api.ImportTotals, error) {
	totals, err := inBatches(ctx, roster.Rows(ctx, src, options.Columns), emit, func(people []store.Patient) ([]outcome, error) {
		return write(ctx, r, nil, func(tx writeTx) ([]outcome, error) { return registerAll(tx, people) })
	})
	// Behind a proxy the caller has seen no progress, and a bare error would
	// read as "nothing was written".
	if e, ok := errors.AsType[*api.Error](err); ok && totals.Created+totals.Existing > 0 {
		noted := *e
		noted.Detail += fmt.Sprintf(" (at least %d rows are in already; importing again adds nobody twice)", totals.Created+totals.Existing)
		err = &noted
	}
	return totals, err
}

// A batch is the rows that are decided together.
type batch struct {
	people   []store.Patient
	lines    []int // of the people
	rejected []api.RowError
	moreCNS  int // each takes as much memory as a row
}

func (b *batch) size() int { return len(b.people) + len(b.rejected) + b.moreCNS }

func (b *batch) add(row roster.Row) {
	if row.Reject != "" {
		b.reject(row.Line, row.Reject)
	} else if person, err := parseRow(row); err != nil {
		b.reject(row.Line, err.Error())
	} else {
		b.people, b.lines = append(b.people, person), append(b.lines, row.Line)
		b.moreCNS += len(row.MoreCNS)
	}
}

func (b *batch) reject(line int, reason string) {
	b.rejected = append(b.rejected, api.RowError{Line: line, Reason: reason})
}

// inBatches reads between transactions, never during one: a slow upload must
// not hold up the other writers.
func inBatches(ctx context.Context, rows iter.Seq2[roster.Row, error], emit func(api.ImportProgress) error, decide func([]store.Patient) ([]outcome, error)) (totals api.ImportTotals, err error) {
	var b batch
	flush := func() (err error) {
		var outcomes []outcome
		if len(b.people) > 0 {
			if outcomes, err = decide(b.people); err != nil {
				return err
			}
		}
		for i, o := range outcomes {
			switch {
			case o.conflict != nil:
				b.reject(b.lines[i], o.conflict.Error())
			case o.created:
				totals.Created++
			default:
				totals.Existing++
			}
		}
		totals.Rejected += len(b.rejected)
		rejected := append([]api.RowError{}, b.rejected...)
		slices.SortStableFunc(rejected, func(a, b api.RowError) int { return a.Line - b.Line })
		b = batch{people: b.people[:0], lines: b.lines[:0]}
		return emit(api.ImportProgress{ImportTotals: totals, Errors: rejected})
	}

	limit, most := firstBatch, maxBatch
	for row, err := range rows {
		if err != nil {
			return totals, err
		}
		b.add(row)
		if b.size() >= limit {
			if err := flush(); err != nil {
				return totals, err
			}
			// On a service that is short of memory, the batches stay as they are.
			if limit < most && memory.Reserve(ctx, int64(limit)*rowBytes) == nil {
				limit *= 2
			} else {
				most = limit
			}
		}
	}
	if b.size() > 0 {
		err = flush()
	}
	return totals, err
}
