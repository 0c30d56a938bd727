package sdk

import (
	"context"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// An idleTimer cancels a call when the service has been silent for too long. A
// plain deadline would also end a long stream that is going well, or one that
// waits for the caller's own input.
type idleTimer struct {
	cancel  context.CancelCauseFunc
	timeout time.Duration

	mu     sync.Mutex
	timer  *time.Timer
	pauses int         // how many are in progress
	alive  func() bool // if it is set and returns true, the timer starts again
}

func withIdleTimer(ctx context.Context, timeout time.Duration) (context.Context, *idleTimer) {
	ctx, cancel := context.WithCancelCause(ctx)
	idle := &idleTimer{cancel: cancel, timeout: timeout}
	idle.mu.Lock()
	defer idle.mu.Unlock()
	idle.timer = time.AfterFunc(timeout, idle.expire)
	return ctx, idle
}

func (t *idleTimer) expire() {
	t.mu.Lock()
	alive := t.alive
	t.mu.Unlock()
	if alive != nil && alive() {
		t.addPauses(0)
		return
	}
	t.cancel(api.Errorf(api.CodeUnavailable, "the service was silent for %v: %w; try again, or raise SIGILO_TIMEOUT", t.timeout, context.DeadlineExceeded))
}

// pause runs f with the clock stopped, and then starts the clock afresh.
func (t *idleTimer) pause(f func() error) error {
	t.addPauses(1)
	defer t.addPauses(-1)
	return f()
}

// addPauses stops the clock if any pause is left, and otherwise starts it afresh.
func (t *idleTimer) addPauses(pauses int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses += pauses; t.pauses > 0 {
		t.timer.Stop()
	} else {
		t.timer.Reset(t.timeout)
	}
}

// stop ends the call. The clock stays stopped for good.
func (t *idleTimer) stop() {
	t.addPauses(1)
	t.cancel(nil)
}
