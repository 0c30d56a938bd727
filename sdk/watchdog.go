package sdk

import (
	"context"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// A watchdog cancels a call when the service has been silent for too long. A
// plain deadline would also end a long stream that is going well, or one that
// waits for the caller's own input.
type watchdog struct {
	cancel  context.CancelCauseFunc
	timeout time.Duration

	mu      sync.Mutex
	timer   *time.Timer
	excused int // how many of the caller's own functions are running
}

func watch(ctx context.Context, timeout time.Duration) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(timeout, func() {
		cancel(api.Errorf(api.CodeUnavailable, "the service was silent for %v: %w; try again, or raise SIGILO_TIMEOUT", timeout, context.DeadlineExceeded))
	})
	return ctx, &watchdog{cancel: cancel, timeout: timeout, timer: timer}
}

// excuse runs f with the clock stopped, and then starts the clock afresh.
func (w *watchdog) excuse(f func() error) error {
	w.add(1)
	defer w.add(-1)
	return f()
}

func (w *watchdog) add(n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.excused += n; w.excused > 0 {
		w.timer.Stop()
	} else {
		w.timer.Reset(w.timeout)
	}
}

// stop ends the call. The clock stays stopped for good.
func (w *watchdog) stop() {
	w.add(1)
	w.cancel(nil)
}
