// Package allowance counts each caller's look-ups of the day, in the database, so
// that every replica sees one count. Operations reach it through [caller.Spend].
package allowance

import (
	"context"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

// maxAhead is the most that a request takes before it needs it.
const maxAhead = 256

// A Ledger holds what callers have spent.
type Ledger struct {
	db  *database.DB
	now func() time.Time
}

// New returns the ledger in db.
func New(db *database.DB) *Ledger { return &Ledger{db, time.Now} }

// Meter makes [caller.Spend] count against the allowance of the context's caller.
// Call done when the request ends.
func (l *Ledger) Meter(ctx context.Context) (_ context.Context, done func()) {
	m := &meter{Ledger: l, who: caller.From(ctx)}
	if m.who.Allowance == 0 {
		return ctx, func() {}
	}
	return caller.WithMeter(ctx, m.spend), func() { m.refund(ctx) }
}

// A meter serves one request. The more that spends, the more the meter takes
// ahead, so a long file costs few writes. A crash loses only what was taken ahead.
type meter struct {
	*Ledger
	who caller.Caller

	mu            sync.Mutex
	day           int64 // on which unused was taken
	spent, unused int64
}

func (m *meter) spend(ctx context.Context, count int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := int64(count)
	for ahead := min(m.spent, maxAhead); m.unused < n; ahead /= 2 {
		taken, err := m.take(ctx, n-m.unused+ahead)
		if err != nil {
			return err
		}
		if !taken && ahead == 0 {
			return api.Errorf(api.CodeForbidden, "this would pass the caller's allowance of %d look-ups a day, which renews at 00:00 UTC; "+
				"an operator can raise it with `sigilod token limit`, or with SIGILO_ALLOWANCE for an OIDC login", m.who.Allowance)
		}
	}
	m.spent, m.unused = m.spent+n, m.unused-n
	return nil
}

// take checks and counts in one statement, so it needs no lock. The day never goes
// back, or a replica with a slow clock would renew the allowance.
func (m *meter) take(ctx context.Context, n int64) (taken bool, err error) {
	if n > m.who.Allowance {
		return false, nil
	}
	var day int64
	err = m.db.WriteParallel(ctx, func(tx *database.Tx) (err error) {
		day, err = database.Value[int64](tx, `
			INSERT INTO spending AS s (caller, day, spent) VALUES ($1, $2, $3)
			ON CONFLICT (caller) DO UPDATE SET
				day   = CASE WHEN s.day < $2 THEN $2 ELSE s.day END,
				spent = CASE WHEN s.day < $2 THEN $3 ELSE s.spent + $3 END
			WHERE s.day < $2 OR s.spent + $3 <= $4
			RETURNING day`, m.who.Name, m.now().Unix()/(24*60*60), n, m.who.Allowance)
		return err
	})
	if err != nil || day == 0 {
		return false, err
	}
	m.day, m.unused = day, m.unused+n
	return true, nil
}

// refund gives back what was taken ahead, even if the caller has hung up.
func (m *meter) refund(ctx context.Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unused == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = m.db.WriteParallel(ctx, func(tx *database.Tx) error { // a failure errs on the safe side
		return tx.Exec("UPDATE spending SET spent = spent - $1 WHERE caller = $2 AND day = $3", m.unused, m.who.Name, m.day)
	})
}
