package ordered

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestStepsComeInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const jobs, steps = 200, 5
		var got []int
		start := time.Now()
		err := Run(t.Context(), jobs, 8, func(_ context.Context, i int, inTurn InTurn) {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for step := range steps {
				time.Sleep(time.Duration(random.IntN(int(time.Second))))
				_ = inTurn(func() error { got = append(got, i*steps+step); return nil })
			}
		})
		if err != nil || len(got) != jobs*steps || !slices.IsSorted(got) {
			t.Errorf("%v, %v", got, err)
		}
		if took := time.Since(start); took > jobs*steps*time.Second/8 {
			t.Errorf("took %v of the bubble's time, so the jobs did not overlap", took)
		}
	})
}

func TestAJobAheadWaits(t *testing.T) {
	failed := errors.New("the first job's step failed")
	for want, calls := range map[error]int{nil: 3 * backlog, failed: 0} {
		synctest.Test(t, func(t *testing.T) {
			var added atomic.Int64
			called := 0
			err := Run(t.Context(), 2, 2, func(_ context.Context, i int, inTurn InTurn) {
				if i == 0 {
					synctest.Wait()
					if added.Load() != backlog {
						t.Errorf("%d steps are held", added.Load())
					}
					_ = inTurn(func() error { return want })
					return
				}
				for added.Load() < 3*backlog && inTurn(func() error { called++; return nil }) == nil {
					added.Add(1)
				}
			})
			if !errors.Is(err, want) || called != calls {
				t.Errorf("got %v after %d calls, want %v after %d", err, called, want, calls)
			}
		})
	}
}
