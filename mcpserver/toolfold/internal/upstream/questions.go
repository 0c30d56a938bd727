package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// capabilities do not depend on the caller, since all callers share the server.
func (s *session) capabilities() *mcp.ClientCapabilities {
	can := &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}}}
	if s.cfg.Roots {
		can.RootsV2 = &mcp.RootCapabilities{} //nolint:staticcheck // See Root.
	}
	return can
}

// answer is middleware that answers a server's requests. The SDK's own handlers
// would reorder a form's fields, and refuse forms that the window may accept.
func (s *session) answer(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch {
		case method == "roots/list" && s.cfg.Roots:
			return &mcp.ListRootsResult{Roots: append([]*Root{}, s.roots...)}, nil //nolint:staticcheck // See Root.
		case method == "elicitation/create":
			return s.elicit(ctx, req)
		}
		return next(ctx, method, req)
	}
}

func (s *session) elicit(ctx context.Context, req mcp.Request) (mcp.Result, error) {
	var q question
	if seen, ok := s.tap.questions.LoadAndDelete(req.GetID()); ok {
		q = seen.(question)
	} else {
		// In the stateless revision it came in a result, and ctx is the call's own.
		q.params, _ = json.Marshal(req.GetParams())
		q.during = exchangeOf(ctx)
	}
	var caller *flight
	if q.during != nil {
		caller = q.during.flight
	}
	raw, err := s.board.ask(ctx, caller, q.params)
	if err != nil {
		return nil, err
	}
	result := new(mcp.ElicitResult)
	return result, json.Unmarshal(raw, result)
}

// A switchboard puts a server's question to the window whose call raised it.
//
// Over stdio, a question does not say which call that is. With calls of several
// windows under way, the board waits until all but one window's have ended, or
// have a question of their own open. That takes a call to ask one thing at a
// time, and nothing once it is cancelled.
type switchboard struct {
	mu      sync.Mutex
	flights []*flight
	waiting int // questions that have no window yet
}

// A flight is a call that is under way.
type flight struct {
	window string
	peer   Peer
	began  time.Time
	ctx    context.Context // ends with the call
	end    context.CancelFunc
	turn   sync.Mutex // held while the peer is being asked

	// The board's mutex guards these.
	asking   int
	answered bool // the server has finished it, so it raises no more questions
}

const (
	// headStart is how long a window's call has the server to itself. Most
	// questions come at once, and so find only one call to belong to.
	headStart = 250 * time.Millisecond
	// maxHold is how long a question waits for its window to become clear.
	maxHold = 30 * time.Second
	poll    = 2 * time.Millisecond
)

var (
	errNobody  = errors.New("toolfold cannot ask the user: no window that shows forms is waiting on a call")
	errUnclear = errors.New("toolfold cannot tell which window should be asked, as several are calling this server: call it again")
)

func (b *switchboard) enter(ctx context.Context, window string, peer Peer) *flight {
	b.mu.Lock()
	defer b.mu.Unlock()
	ahead := func(f *flight) bool {
		return f.window != window && f.peer.Elicit != nil && f.asking == 0 && time.Since(f.began) < headStart
	}
	for came := time.Now(); peer.Elicit != nil && slices.ContainsFunc(b.flights, ahead) && time.Since(came) < 4*headStart; {
		b.pause()
	}
	f := &flight{window: window, peer: peer, began: time.Now()}
	f.ctx, f.end = context.WithCancel(ctx)
	b.flights = append(b.flights, f)
	return f
}

// pause lets others change the board. The caller holds the mutex.
func (b *switchboard) pause() {
	b.mu.Unlock()
	time.Sleep(poll)
	b.mu.Lock()
}

// leave returns once f's peer is no longer being asked anything.
func (b *switchboard) leave(f *flight, answered bool) {
	b.mu.Lock()
	f.answered = answered
	b.flights = slices.DeleteFunc(b.flights, func(other *flight) bool { return other == f })
	b.mu.Unlock()
	f.end()
	f.turn.Lock()
	defer f.turn.Unlock()
}

func (b *switchboard) busy() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.flights) > 0
}

// ask puts a question to the caller's window, which it works out if caller is nil.
func (b *switchboard) ask(ctx context.Context, caller *flight, params json.RawMessage) (json.RawMessage, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	suspects := []*flight{caller}
	if caller == nil {
		suspects = slices.Clone(b.flights)
	}
	for {
		f, err := b.narrow(ctx, suspects)
		if err != nil {
			return nil, err
		}
		f.asking++
		b.mu.Unlock()
		answer, err := f.ask(ctx, params)
		b.mu.Lock()
		// If f finished meanwhile, the question was from another call of its window.
		f.asking--
		if err == nil || !f.answered {
			return answer, err
		}
	}
}

// narrow waits until the calls that may have raised a question are all of one
// window, and returns the latest. The caller holds the mutex.
func (b *switchboard) narrow(ctx context.Context, suspects []*flight) (*flight, error) {
	b.waiting++
	defer func() { b.waiting-- }()
	for came := time.Now(); ; b.pause() {
		left := slices.DeleteFunc(slices.Clone(suspects), func(f *flight) bool { return f.answered })
		if free := slices.DeleteFunc(slices.Clone(left), func(f *flight) bool { return f.asking > 0 }); len(free) > 0 {
			left = free
		}
		switch {
		case len(left) == 0:
			return nil, errNobody
		case !slices.ContainsFunc(left, func(f *flight) bool { return f.window != left[0].window }):
			return left[len(left)-1], nil
		case b.waiting >= len(left), time.Since(came) > maxHold, ctx.Err() != nil:
			// With a question for each call, none will end. Refusing one frees the rest.
			return nil, errUnclear
		}
	}
}

func (f *flight) ask(ctx context.Context, params json.RawMessage) (json.RawMessage, error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	if f.peer.Elicit == nil || f.ctx.Err() != nil {
		return nil, errNobody
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.ctx, cancel)()
	return f.peer.Elicit(ctx, params)
}
