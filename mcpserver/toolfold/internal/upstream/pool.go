package upstream

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// A Target is a server to reach. It holds secrets.
type Target struct {
	Config   config.Server // expanded
	Env      []string      // see [Environ]; used only if the server must be started
	CacheKey string        // passed back to [Pool.Listed]
}

// A Call is one call of a tool.
type Call struct {
	Target
	Tool      string
	Arguments json.RawMessage
	// Digest is that of the list on which the caller decided that the call may
	// run. If the server now has another, it does not run.
	Digest string
	// Locked means that a lock vouches for that list. A server that does not
	// announce its changes is then asked for it again first.
	Locked bool
}

// maxListAge bounds how long a change goes unseen if its notice is lost, as it
// is from a remote server that keeps no stream open.
const maxListAge = time.Minute

// ErrChanged means that a call did not run, because its Digest is out of date.
var ErrChanged = errors.New("its tools have changed")

// Digest identifies a list of tools, whatever its spacing.
func Digest(tools []catalog.Tool) string {
	var b bytes.Buffer
	for _, t := range tools {
		_ = json.Compact(&b, t.Raw) // It was parsed before.
	}
	sum := sha256.Sum256(b.Bytes())
	return hex.EncodeToString(sum[:16])
}

// A Pool keeps one session for each distinct server. It opens the session at
// its first use, and again at the first use after it broke. The zero value is
// ready, and any of the hooks may be nil.
type Pool struct {
	Log     func(server, line string)    // servers' starts and standard error
	Started func()                       // there may be new processes
	Listed  func(Target, catalog.Server) // a session has its first list of tools, or another

	mu      sync.Mutex
	members map[string]*member
	closed  bool
}

// A member is one server. Its turn is held while it starts or is listed, so
// that ten first calls start it once, and no other server waits for it.
type member struct {
	turn  chan struct{}
	state atomic.Pointer[state]
	calls atomic.Int64
}

type state struct {
	*session
	since   time.Time
	tools   catalog.Server
	digest  string
	asked   time.Time // when tools was asked for
	version int64     // the session's changes at that time
}

func (st *state) current() bool {
	return st != nil && !st.closed.Load() && st.version == st.changes.Load()
}

// List asks the server for its tools, and leaves it running.
func (p *Pool) List(ctx context.Context, t Target) (catalog.Server, error) {
	st, err := p.ready(ctx, p.member(t), t, time.Now())
	if err != nil {
		return catalog.Server{}, err
	}
	return st.tools, nil
}

// Call returns the tool's result as the server sent it. An error is
// [ErrChanged], a [*ProtocolError], or a failure to reach the server.
func (p *Pool) Call(ctx context.Context, c Call, progress func(Progress)) (json.RawMessage, error) {
	m, since := p.member(c.Target), time.Now()
	if st := m.state.Load(); !c.Locked || st != nil && st.announces() {
		since = since.Add(-maxListAge)
	}
	for retry := true; ; retry = false {
		st, err := p.ready(ctx, m, c.Target, since)
		if err != nil {
			return nil, err
		}
		if digest(st, c.Config) != c.Digest {
			return nil, ErrChanged
		}
		result, sent, err := st.call(ctx, c.Tool, c.Arguments, progress)
		if !sent && retry && ctx.Err() == nil {
			continue
		}
		m.calls.Add(1)
		if _, answered := errors.AsType[*ProtocolError](err); err != nil && !answered && sent {
			return nil, fmt.Errorf("%w; the call may have run, and was not repeated", err)
		}
		if !st.current() {
			p.relist(m, c.Target, 2*time.Second) // A search right after this call should see the change.
		}
		return result, err
	}
}

// digest leaves out the tools that the caller's config hides from it.
func digest(st *state, cfg config.Server) string {
	if cfg.IncludeTools == nil && len(cfg.ExcludeTools) == 0 {
		return st.digest
	}
	return Digest(slices.DeleteFunc(slices.Clone(st.tools.Tools), func(t catalog.Tool) bool { return !cfg.Offers(t.Name) }))
}

func (p *Pool) member(t Target) *member {
	key := t.Config.Key()
	if !t.Config.Share {
		key += t.Config.Name
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.members == nil {
		p.members = map[string]*member{}
	}
	if p.members[key] == nil {
		p.members[key] = &member{turn: make(chan struct{}, 1)}
	}
	return p.members[key]
}

// ready returns m with a live session, and a list that was asked for after
// since and after the last notice of a change.
func (p *Pool) ready(ctx context.Context, m *member, t Target, since time.Time) (*state, error) {
	if st := m.state.Load(); st.current() && st.asked.After(since) {
		return st, nil
	}
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	st := m.state.Load()
	switch {
	case st.current() && st.asked.After(since):
		return st, nil
	case st != nil && !st.closed.Load():
		if listed, err := p.list(ctx, m, t, *st); err == nil || !st.closed.Load() {
			return listed, err
		}
		fallthrough // Asking showed that the session is over.
	case st != nil:
		st.close() // Its successor may need its port or its files.
	}

	p.mu.Lock()
	closed := p.closed
	p.mu.Unlock()
	if closed {
		return nil, errors.New("toolfold is shutting down")
	}
	h := hooks{started: p.Started, toolsChanged: func() { go p.relist(m, t, time.Minute) }}
	if p.Log != nil {
		h.log = func(line string) { p.Log(t.Config.Name, line) }
		h.log("starting")
	}
	s, err := connect(ctx, t.Config, t.Env, h)
	if err != nil {
		return nil, err
	}
	if p.Started != nil {
		p.Started()
	}
	if st, err = p.list(ctx, m, t, state{session: s, since: time.Now()}); err != nil {
		s.close()
	}
	return st, err
}

// list asks for the tools again. The caller holds the turn.
func (p *Pool) list(ctx context.Context, m *member, t Target, st state) (_ *state, err error) {
	st.asked, st.version = time.Now(), st.changes.Load()
	if st.tools, err = st.list(ctx); err != nil {
		return nil, err
	}
	before := st.digest
	if st.digest = Digest(st.tools.Tools); st.digest != before && p.Listed != nil {
		p.Listed(t, st.tools)
	}
	m.state.Store(&st)
	return &st, nil
}

// relist follows a change of tools, and never starts the server. If it fails,
// the next call tries again and reports the error.
func (p *Pool) relist(m *member, t Target, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return
	}
	if st := m.state.Load(); st != nil && !st.closed.Load() && !st.current() {
		_, _ = p.list(ctx, m, t, *st)
	}
}

// Running describes a server that is running, or a remote one that is connected.
type Running struct {
	Name  string    `json:"name"`
	PID   int       `json:"pid,omitempty"`
	Since time.Time `json:"since"`
	Calls int64     `json:"calls"`
}

// Running lists the live servers by name.
func (p *Pool) Running() []Running {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := []Running{}
	for _, m := range p.members {
		if st := m.state.Load(); st != nil && !st.closed.Load() {
			r := Running{Name: st.cfg.Name, Since: st.since, Calls: m.calls.Load()}
			if st.process != nil {
				r.PID = st.process.tree.PID()
			}
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b Running) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Close ends every server. It waits for those that are starting, so cancel
// their calls first.
func (p *Pool) Close() {
	var wg sync.WaitGroup
	p.mu.Lock()
	p.closed = true
	for _, m := range p.members {
		stop := func() {
			if st := m.state.Load(); st != nil {
				st.close()
			}
		}
		wg.Go(func() {
			stop() // This frees the turn, if a hung list holds it.
			m.turn <- struct{}{}
			stop()
			<-m.turn
		})
	}
	p.mu.Unlock()
	wg.Wait()
}
