package allowance

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
)

// request makes up to tries look-ups, and returns how many were allowed.
func request(t *testing.T, db *database.DB, who caller.Caller, tries int) int {
	ctx, done := Meter(caller.With(t.Context(), who), db)
	defer done()
	for i := range tries {
		if err := Spend(ctx, 1); err != nil {
			if api.CodeOf(err) != api.CodeForbidden {
				t.Error(err)
			}
			return i
		}
	}
	return tries
}

func on(day int) func() time.Time {
	return func() time.Time { return time.Date(2030, 1, day, 12, 0, 0, 0, time.UTC) }
}

func TestReplicasShareOneAllowanceADay(t *testing.T) {
	t.Cleanup(func() { clock = time.Now })
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		a, b := dbtest.Open(t, settings, nil), dbtest.Open(t, settings, nil)
		clock = on(1)
		clerk := caller.Caller{Name: "clerk", Allowance: 1000}
		want := func(what string, got, want int) {
			t.Helper()
			if got != want {
				t.Errorf("%s: %d look-ups were allowed, want %d", what, got, want)
			}
		}
		want("at first", request(t, a, clerk, 100), 100)
		var racers sync.WaitGroup
		var allowed atomic.Int64
		for _, db := range []*database.DB{a, b, a, b} {
			racers.Go(func() { allowed.Add(int64(request(t, db, clerk, 300))) })
		}
		racers.Wait()
		want("the rest of the day", int(allowed.Load())+request(t, b, clerk, 1000), 900)
		want("another caller", request(t, a, caller.Caller{Name: "other", Allowance: 3}, 5), 3)
		want("with no limit", request(t, a, caller.Caller{Name: "clerk"}, 5000), 5000)

		clock = on(2)
		want("the next day", request(t, a, clerk, 400), 400)
		clock = on(1)
		want("on a replica whose clock is behind", request(t, b, clerk, 1000), 600)
		clock = on(2)
		want("after that", request(t, a, clerk, 1), 0)
	})
}
