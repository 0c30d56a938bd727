package journal

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
)

func touch(ctx context.Context, db *database.DB, subject string) error {
	_, err := WriteParallel(ctx, db, nil, func(tx *Tx) (int, error) {
		tx.Audit(subject)
		return 0, nil
	})
	return err
}

func subjects(ctx context.Context, db *database.DB, q Query) (all []string, err error) {
	for q.Limit = 1; ; {
		page, err := List(ctx, db, q)
		for _, e := range page.Items {
			all = append(all, e.Subject)
		}
		q.Cursor = page.Next
		if err != nil || q.Cursor == "" {
			return all, err
		}
	}
}

func TestAWriteThatCommitsLateLeavesNoGap(t *testing.T) {
	db := dbtest.Open(t, dbtest.Postgres(t), nil)
	numbered, commit, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		done <- db.WriteParallel(t.Context(), func(tx *database.Tx) error {
			err := changes.append(tx, caller.Caller{}, []string{"slow"})
			close(numbered)
			<-commit
			return err
		})
	}()
	<-numbered
	time.Sleep(maxJitter)
	if err := touch(t.Context(), db, "quick"); err != nil {
		t.Error(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { close(commit) })
	got, err := subjects(t.Context(), db, Query{})
	if err = errors.Join(err, <-done); err != nil || !slices.Equal(got, []string{"quick", "slow"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRepeatsThatArriveTogetherRunOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		db := dbtest.Open(t, settings, nil)
		ctx := caller.With(t.Context(), caller.Caller{IdempotencyKey: "k"})
		var runs atomic.Int64
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				got, err := WriteParallel(ctx, db, "request", func(*Tx) (int64, error) {
					time.Sleep(20 * time.Millisecond)
					return runs.Add(1), nil
				})
				if got != 1 || err != nil {
					t.Errorf("got %d, %v", got, err)
				}
			})
		}
		group.Wait()
	})
}

func TestOnlyAListeningServiceRecordsWhoLooked(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		db, remote := dbtest.Open(t, settings, nil), caller.With(t.Context(), caller.Caller{Remote: true})
		err := errors.Join(AuditReads(remote, db, "a", "b"), touch(remote, db, "c"), AuditReads(t.Context(), db, "d"), AuditReads(remote, db, "e"))
		if err != nil {
			t.Fatal(err)
		}
		for reads, want := range map[bool][]string{false: {"c"}, true: {"e", "c", "b", "a"}} {
			if got, err := subjects(t.Context(), db, Query{Reads: reads}); err != nil || !slices.Equal(got, want) {
				t.Errorf("with Reads %v: got %q, %v", reads, got, err)
			}
		}
	})
}
