package inventory

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

func TestAHungServerIsWaitedForInFullOnlyOnce(t *testing.T) {
	t.Setenv("TOOLFOLD_HOME", t.TempDir())
	const second, never = time.Second, time.Hour
	synctest.Test(t, func(t *testing.T) {
		for _, step := range []struct {
			name                   string
			timeout, answers, want time.Duration
			refresh                bool
		}{
			{"a short limit", 5 * second, never, 5 * second, false},
			{"a longer one is waited out", 30 * second, never, 30 * second, false},
			{"the same again is not", 30 * second, never, shortWait, false},
			{"nor a third time", 30 * second, never, shortWait, false},
			{"unless to refresh", 30 * second, never, 30 * second, true},
			{"a mended server is noticed", 30 * second, second, second, false},
			{"and may then be slow", 30 * second, 20 * second, 20 * second, false},
		} {
			list := func(ctx context.Context, _ config.Server) (catalog.Server, error) {
				select {
				case <-ctx.Done():
				case <-time.After(step.answers):
				}
				return catalog.Server{}, ctx.Err()
			}
			began := time.Now()
			_, err := listInTime(t.Context(), config.Server{}, Options{List: list, Timeout: step.timeout, Refresh: step.refresh})
			if took := time.Since(began); took != step.want || (err != nil) != (step.answers == never) {
				t.Errorf("%s: got %v after %s, want a wait of %s", step.name, err, took, step.want)
			}
		}
	})
}
