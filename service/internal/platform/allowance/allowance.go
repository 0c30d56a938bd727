// Package allowance limits how many look-ups a caller makes in a day. It counts them
// in the database, so that every replica sees one count. An operation calls [Spend].
package allowance

import (
	"context"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
)

// maxAhead is the most look-ups that a request takes before it needs them.
const maxAhead = 256

// A meter counts for one request. The more that request has spent, the more it takes
// ahead, so a long file costs few writes. A crash loses only what was taken ahead.
type meter struct {
	db  *database.DB
	who caller.Caller

	mu            sync.Mutex
	day           int64 // on which unused was taken
	spent, unused int64
}

type key struct{}

// clock is replaced by tests.
var clock = time.Now

// Meter makes [Spend] count against the allowance of the context's caller. Call done
// when the request ends.
func Meter(ctx context.Context, db *database.DB) (_ context.Context, done func()) {
	m := &meter{db: db, who: caller.From(ctx)}
	return context.WithValue(ctx, key{}, m), func() { m.refund(ctx) }
}

// Spend takes count look-ups from the caller's allowance, or takes none and returns a
// forbidden error. Call it before a look-up that would let the caller test a guess.
// It does nothing for a caller who has no limit.
//
// It is cheap enough to call for each value in a file. It sometimes writes to the
// database, so never call it inside a transaction.
func Spend(ctx context.Context, count int) error {
	m, ok := ctx.Value(key{}).(*meter)
	if !ok || m.who.Allowance == 0 {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	n := int64(count)
	// Near the limit, it asks for less and less ahead.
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
			RETURNING day`, m.who.Name, clock().Unix()/(24*60*60), n, m.who.Allowance)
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
