package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// probeTime is how long a server that left a request unanswered has to show that
// it still answers any.
const probeTime = 5 * time.Second

// A session is one connection to a server. It is safe for concurrent use.
type session struct {
	cfg      config.Server
	env      []string
	roots    []*Root
	hooks    hooks
	redactor *strings.Replacer

	tap     tap
	client  *mcp.ClientSession
	process *process // nil for a remote server
	tokens  atomic.Int64
	board   switchboard

	// How often the server has said that its tools changed, and its prompts or resources.
	changes, extraChanges atomic.Int64

	probe atomic.Pointer[probe] // set while it is in doubt whether the server answers

	life   context.Context
	end    context.CancelFunc
	closed atomic.Bool
	once   sync.Once
}

func newSession(t Target, h hooks) *session {
	s := &session{cfg: t.Config, env: t.Env, roots: t.Roots, hooks: h, redactor: newRedactor(t.Config, t.Env)}
	s.life, s.end = context.WithCancel(context.Background())
	counting := func(changes *atomic.Int64) func() {
		return func() {
			changes.Add(1)
			if h.changed != nil {
				h.changed()
			}
		}
	}
	s.tap.toolsChanged, s.tap.extrasChanged = counting(&s.changes), counting(&s.extraChanges)
	return s
}

func (s *session) log(line string) {
	if s.hooks.log != nil {
		s.hooks.log(s.redactor.Replace(line))
	}
}

// redact makes a short error of text that a server or a library wrote.
func (s *session) redact(text string) error { return fmt.Errorf("%.400s", s.redactor.Replace(text)) }

// hangUp fails every request in flight.
func (s *session) hangUp() {
	s.end()
	if s.process != nil {
		_ = s.process.Close() // It cannot fail.
	}
}

// close returns once the server's processes are gone.
func (s *session) close() {
	s.closed.Store(true)
	s.once.Do(func() {
		defer s.hangUp()
		if s.process != nil {
			s.hangUp()
		}
		if s.client != nil {
			// A remote server gets a moment to hear that its session is over.
			defer time.AfterFunc(grace, s.end).Stop()
			_ = s.client.Close() // It repeats why the connection broke.
		}
	})
}

// request makes a request through the SDK, and returns the response as it was
// on the wire, whether or not the SDK could decode it. f may be nil.
func (s *session) request(ctx context.Context, params mcp.Params, f *flight) (_ *jsonrpc.Response, sent bool, _ error) {
	linked, cancel := context.WithCancel(ctx)
	defer cancel()
	if s.process == nil {
		defer context.AfterFunc(s.life, cancel)()
	}
	method, send := s.sender(params)
	linked, ex := withExchange(linked, method)
	defer s.tap.forget(ex)
	ex.flight = f
	err := send(linked)

	// A server turns away an expired login and, once restarted, the sessions that it had.
	resp, status := ex.response.Load(), ex.status.Load()
	turnedAway := status == http.StatusUnauthorized
	if s.client.ID() != "" && (status == http.StatusNotFound || status == http.StatusBadRequest) {
		// An error with the request's id may be about either. A list tells which.
		turnedAway = resp == nil || method == listTools || s.isOver(ctx)
	}
	switch {
	case ex.scope.Load() != nil:
		return nil, false, refusal{s.explain(ctx, ex, err)}
	case resp != nil && !turnedAway && ctx.Err() == nil && !wantsInput(resp, err):
		return resp, true, nil
	case resp == nil && ctx.Err() != nil && ex.sent.Load():
		s.startProbe()
	}
	gone := turnedAway || errors.Is(err, errNotSent)
	if gone || errors.Is(err, mcp.ErrConnectionClosed) {
		s.closed.Store(true)
	}
	netErr, _ := errors.AsType[*net.OpError](err)
	neverConnected := status == 0 && netErr != nil && netErr.Op == "dial"
	sent = ex.sent.Load() && !gone && !neverConnected
	if err == nil {
		err = errors.New("its answer could not be read")
	}
	return nil, sent, s.explain(ctx, ex, err)
}

// A refusal is a request that did not run, and would not if it were sent again.
type refusal struct{ error }

const listTools = "tools/list"

// sender returns the method that takes params, and a function that sends them.
func (s *session) sender(params mcp.Params) (method string, send func(context.Context) error) {
	switch p := params.(type) {
	case *mcp.CallToolParams:
		return "tools/call", bind(s.client.CallTool, p)
	case *mcp.GetPromptParams:
		return "prompts/get", bind(s.client.GetPrompt, p)
	case *mcp.ReadResourceParams:
		return "resources/read", bind(s.client.ReadResource, p)
	case *mcp.ListPromptsParams:
		return "prompts/list", bind(s.client.ListPrompts, p)
	case *mcp.ListResourcesParams:
		return "resources/list", bind(s.client.ListResources, p)
	case *mcp.ListResourceTemplatesParams:
		return "resources/templates/list", bind(s.client.ListResourceTemplates, p)
	}
	return listTools, bind(s.client.ListTools, params.(*mcp.ListToolsParams))
}

func bind[P, R any](method func(context.Context, P) (R, error), params P) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := method(ctx, params)
		return err
	}
}

// isOver reports whether the server has forgotten the session.
func (s *session) isOver(ctx context.Context) bool {
	_, sent, err := s.request(ctx, &mcp.ListToolsParams{}, nil)
	return err != nil && !sent && s.closed.Load()
}

// wantsInput reports whether resp only asks for input, which the SDK failed to supply.
func wantsInput(resp *jsonrpc.Response, err error) bool {
	var result struct{ ResultType string }
	return err != nil && json.Unmarshal(resp.Result, &result) == nil && result.ResultType == "input_required"
}

// A probe is a request that any server answers at once.
type probe struct {
	sent     time.Time
	answered chan struct{}
}

// startProbe follows a request that got no answer. It asks for the tools, since some
// servers ignore a ping, or exit on it.
func (s *session) startProbe() {
	if p := (&probe{time.Now(), make(chan struct{})}); s.probe.CompareAndSwap(nil, p) {
		go func() {
			_, _ = s.client.ListTools(s.life, nil) // An error is a sign of life too, or ends the session.
			s.probe.Store(nil)
			close(p.answered)
		}()
	}
}

// frozen reports whether the server has stopped answering. One that is still
// working on somebody's call gets the benefit of the doubt.
func (s *session) frozen(ctx context.Context) bool {
	p := s.probe.Load()
	if p == nil || s.board.busy() {
		return false
	}
	select {
	case <-p.answered:
	case <-ctx.Done():
	case <-time.After(time.Until(p.sent.Add(probeTime))):
		return s.probe.Load() == p
	}
	return false
}

// announces reports whether the server has promised to say when its tools change.
func (s *session) announces() bool {
	can := s.client.InitializeResult().Capabilities
	return can != nil && can.Tools != nil && can.Tools.ListChanged
}

// call returns the result or a [*ProtocolError], or else says whether the call
// may have reached the server.
func (s *session) call(ctx context.Context, c Call, peer Peer) (_ json.RawMessage, sent bool, _ error) {
	params, err := c.params()
	if err != nil {
		return nil, false, refusal{err}
	}
	if peer.Progress != nil {
		// Callers choose their tokens alone, and would collide on a shared server.
		token := strconv.FormatInt(s.tokens.Add(1), 10)
		params.SetProgressToken(token)
		defer s.tap.follow(token, peer.Progress)()
	}
	f := s.board.enter(ctx, c.Window, peer)
	resp, sent, err := s.request(ctx, params, f)
	s.board.leave(f, err == nil)
	if err != nil {
		return nil, sent, err
	}
	if e := protocolError(resp); e != nil {
		return nil, true, e
	}
	return resp.Result, true, nil
}
