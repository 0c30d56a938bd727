// Package memory bounds what the requests in progress hold together. Code that is
// about to hold something large says so first:
//
//	ctx, release := memory.Scope(ctx) // to give it back before the request ends
//	defer release()
//	if err := memory.Reserve(ctx, size); err != nil {
//		return err
//	}
//
// It counts, and allocates nothing. In a context with no budget, as in embedded
// mode, both calls do nothing.
package memory

import (
	"context"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// smallRequest is the most that a request can hold of the pool for small ones.
const smallRequest = 2 << 20

// A Budget is the memory that requests share. A quarter of it is kept for small
// requests, so that large ones cannot shut them out.
type Budget struct {
	// Wait is how long a reservation waits for room.
	Wait time.Duration

	mu           sync.Mutex
	small, large pool
	freed        chan struct{} // closed, and replaced, when memory is given back
}

// NewBudget returns a budget of so many bytes.
func NewBudget(size int64) *Budget {
	return &Budget{Wait: 5 * time.Second, small: newPool(size / 4), large: newPool(size - size/4), freed: make(chan struct{})}
}

// A request is what one request has of a budget.
type request struct {
	*Budget
	small, large share
	ended        bool
}

// A scope is the part of that which is given back together.
type scope struct {
	request      *request
	small, large int64
}

type key struct{}

// Open starts a caller's request, which holds what it reserves until release is
// called. A nil budget has no limit.
func (b *Budget) Open(ctx context.Context, caller string) (_ context.Context, release func()) {
	if b == nil {
		return ctx, func() {}
	}
	r := &request{Budget: b, small: share{pool: &b.small, caller: caller}, large: share{pool: &b.large, caller: caller}}
	return context.WithValue(ctx, key{}, &scope{request: r}), r.end
}

// Scope returns a context whose reservations are given back by release, or else
// when the request ends. An outer scope's release leaves an inner one's alone.
func Scope(ctx context.Context) (_ context.Context, release func()) {
	outer, ok := ctx.Value(key{}).(*scope)
	if !ok {
		return ctx, func() {}
	}
	s := &scope{request: outer.request}
	return context.WithValue(ctx, key{}, s), s.release
}

// Reserve counts bytes as held by the context's request. If there is no room it
// waits briefly, and then returns an error that invites a retry. A request may
// reserve any number of times, and never waits for what it holds itself.
func Reserve(ctx context.Context, bytes int64) error {
	s, ok := ctx.Value(key{}).(*scope)
	if !ok || bytes <= 0 {
		return nil
	}
	freed, err := s.take(bytes)
	if freed == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.request.Wait)
	defer cancel()
	for freed != nil {
		select {
		case <-freed:
			freed, err = s.take(bytes)
		case <-ctx.Done():
			busy := api.Errorf(api.CodeUnavailable, "the service has no memory free for this request; send it again, or fewer at once, or have its operator raise SIGILO_MEMORY_MB")
			busy.RetryAfter = 2 * time.Second
			return busy
		}
	}
	return err
}

// take reserves bytes, or returns a channel that says when to try again.
func (s *scope) take(bytes int64) (freed <-chan struct{}, err error) {
	r := s.request
	r.mu.Lock()
	defer r.mu.Unlock()
	share, held := &r.large, &s.large
	if r.large.held == 0 && bytes <= smallRequest-r.small.held {
		share, held = &r.small, &s.small
	}
	switch {
	case r.ended: // a goroutine has outlived it, and nothing would give this back
		return nil, api.Errorf(api.CodeUnavailable, "the request has ended; send it again")
	case bytes > share.pool.size-share.held:
		return nil, api.Errorf(api.CodeTooLarge, "this needs more than the %d MB of memory that one request can have; split the input, or have the operator raise SIGILO_MEMORY_MB", share.pool.size>>20)
	case !share.hasRoom(bytes):
		return r.freed, nil
	}
	share.add(bytes)
	*held += bytes
	return nil, nil
}

func (s *scope) release() {
	s.request.mu.Lock()
	defer s.request.mu.Unlock()
	if !s.request.ended {
		s.request.giveBack(s.small, s.large)
		s.small, s.large = 0, 0
	}
}

func (r *request) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.giveBack(r.small.held, r.large.held)
	r.ended = true
}

func (r *request) giveBack(small, large int64) {
	r.small.add(-small)
	r.large.add(-large)
	close(r.freed)
	r.freed = make(chan struct{})
}
