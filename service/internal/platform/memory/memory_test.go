package memory_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

const mb = 1 << 20

func reserve(ctx context.Context, t *testing.T, what string, bytes int64, want api.Code) {
	t.Helper()
	if err := memory.Reserve(ctx, bytes); api.CodeOf(err) != want {
		t.Errorf("%s: got %v, want code %q", what, err, want)
	}
}

func TestWhoGetsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reserve(t.Context(), t, "with no budget", 1<<60, "")
		budget := memory.NewBudget(400 * mb) // 300 for large requests
		open := func(caller string) context.Context { ctx, _ := budget.Open(t.Context(), caller); return ctx }

		first, end := budget.Open(t.Context(), "greedy")
		inner, release := memory.Scope(first)
		reserve(first, t, "once", 110*mb, "")
		reserve(inner, t, "twice", 190*mb, "")
		reserve(inner, t, "more than there is", 3*mb, api.CodeTooLarge)
		reserve(open("other"), t, "a large request when it is full", 3*mb, api.CodeUnavailable)
		reserve(open("greedy"), t, "a small one", mb, "")

		time.AfterFunc(time.Second, release)
		reserve(open("other"), t, "after a short wait", 3*mb, "")
		reserve(open("greedy"), t, "past one caller's share", 3*mb, api.CodeUnavailable)

		reserve(inner, t, "in a scope that is not released", 100*mb, "")
		end()
		release()
		reserve(inner, t, "once the request has ended", 100*mb, api.CodeUnavailable)
		last := open("greedy")
		reserve(last, t, "all that was given back", 297*mb, "")
		reserve(last, t, "and no more", mb, api.CodeUnavailable)
	})
}

func TestRequestsThatGrowTogetherAllFinish(t *testing.T) {
	for _, callers := range []int{1, 50} {
		synctest.Test(t, func(t *testing.T) {
			budget := memory.NewBudget(400 * mb)
			var requests sync.WaitGroup
			var held atomic.Int64
			for i := range 50 {
				requests.Go(func() {
					ctx, end := budget.Open(t.Context(), fmt.Sprint(i%callers))
					defer end()
					for range 20 {
						reserve(ctx, t, "growing", 3*mb, "")
						if held.Add(3) > 300 {
							t.Error("over the budget")
						}
						time.Sleep(time.Millisecond)
					}
					held.Add(-60)
				})
			}
			requests.Wait()
		})
	}
}
