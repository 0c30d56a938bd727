package upstream

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// A Target is a server to reach. It holds secrets.
type Target struct {
	Config   config.Server // expanded
	Env      []string      // see [Environ]; used only if the server must be started
	CacheKey string        // passed back to [Pool.Listed]
	// Definition is that of the unexpanded entry. When it changes, the entry was edited.
	Definition string

	Roots []*Root // for a server that is told them
	// Guest is a caller that can only guess its roots, such as the shell. It
	// uses a window's copy of the project's server, if one is running.
	Guest bool
}

// A Call runs a tool, gets a prompt or reads a resource.
type Call struct {
	Target
	Tool, Prompt, URI string // only one is set
	Arguments         json.RawMessage
	Window            string // the same in all the calls of one gateway or shell command
	// Digest is that of the list on which the caller decided that the call may
	// run. If the server now has another, it does not run.
	Digest string
	// Locked means that a lock vouches for that list. A server that does not
	// announce its changes is then asked for it again first.
	Locked bool
}

func (c Call) params() (mcp.RequestParams, error) {
	switch {
	case c.URI != "":
		return &mcp.ReadResourceParams{URI: c.URI}, nil
	case c.Prompt != "":
		params := &mcp.GetPromptParams{Name: c.Prompt}
		return params, json.Unmarshal(c.Arguments, &params.Arguments)
	case len(c.Arguments) == 0:
		return &mcp.CallToolParams{Name: c.Tool}, nil
	}
	return &mcp.CallToolParams{Name: c.Tool, Arguments: c.Arguments}, nil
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
	Listed  func(Target, catalog.Server) // a session has its first lists, or others

	mu      sync.Mutex
	members map[string]*member
	closed  bool
}

type state struct {
	*session
	since  time.Time
	tools  catalog.Server
	digest string
	asked  time.Time // when tools was asked for
	// The session's counts of changes at that time.
	version, extraVersion int64
	diesOnExtras          bool // being asked for its prompts or resources ended it, so it is not asked again
}

func (st *state) current() bool {
	return st != nil && !st.closed.Load() && st.version == st.changes.Load() && st.extraVersion == st.extraChanges.Load()
}

// List asks the server for its tools, and leaves it running.
func (p *Pool) List(ctx context.Context, t Target) (catalog.Server, error) {
	m := p.acquire(ctx, t)
	defer p.release(m, t)
	st, err := p.ready(ctx, m, t, time.Now())
	if err != nil {
		return catalog.Server{}, err
	}
	return st.tools, nil
}

// Call returns the result as the server sent it. An error is
// [ErrChanged], a [*ProtocolError], or a failure to reach the server.
func (p *Pool) Call(ctx context.Context, c Call, peer Peer) (json.RawMessage, error) {
	m, since := p.acquire(ctx, c.Target), time.Now()
	defer p.release(m, c.Target)
	if st := m.state.Load(); !c.Locked || st != nil && st.announces() {
		since = since.Add(-maxListAge)
	}
	for retry := true; ; retry = false {
		st, err := p.ready(ctx, m, c.Target, since)
		if err != nil {
			return nil, err
		}
		if c.Tool != "" && digest(st, c.Config) != c.Digest {
			return nil, ErrChanged
		}
		result, sent, err := st.call(ctx, c, peer)
		if _, refused := errors.AsType[refusal](err); !sent && !refused && retry && ctx.Err() == nil {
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
	h := hooks{started: p.Started, changed: func() { go p.relist(m, t, time.Minute) }}
	if p.Log != nil {
		h.log = func(line string) { p.Log(t.Config.Name, line) }
		h.log("starting")
	}
	s, err := connect(ctx, t, h)
	if err != nil {
		return nil, err
	}
	if p.Started != nil {
		p.Started()
	}
	next := state{session: s, since: time.Now(), extraVersion: -1}
	if st != nil && st.diesOnExtras {
		next.diesOnExtras, next.tools.Extras = true, st.tools.Extras
	}
	if st, err = p.list(ctx, m, t, next); err != nil {
		s.close()
	}
	return st, err
}

// list asks for the tools again, and for the rest if that has changed. The
// caller holds the turn.
func (p *Pool) list(ctx context.Context, m *member, t Target, st state) (_ *state, err error) {
	before := st
	st.asked, st.version, st.extraVersion = time.Now(), st.changes.Load(), st.extraChanges.Load()
	if st.tools, err = st.listTools(ctx); err != nil {
		return nil, err
	}
	st.tools.Extras, st.digest = before.tools.Extras, Digest(st.tools.Tools)
	if st.extraVersion != before.extraVersion && !st.diesOnExtras {
		st.tools.Extras = st.listExtras(ctx)
		st.diesOnExtras = st.closed.Load()
	}
	if (st.digest != before.digest || st.extraVersion != before.extraVersion) && p.Listed != nil {
		p.Listed(t, st.tools)
	}
	st.settleRoots(ctx)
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
	if st := m.live(); st != nil && !st.current() {
		_, _ = p.list(ctx, m, t, *st)
	}
}
