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

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// maxPages ends a list whose server makes up a new cursor for ever.
const maxPages = 10_000

// A session is one connection to a server. It is safe for concurrent use.
type session struct {
	cfg      config.Server
	env      []string
	hooks    hooks
	redactor *strings.Replacer

	tap     tap
	client  *mcp.ClientSession
	process *process // nil for a remote server
	tokens  atomic.Int64
	changes atomic.Int64 // how often the server has said that its tools changed

	life   context.Context
	end    context.CancelFunc
	closed atomic.Bool
	once   sync.Once
}

func newSession(cfg config.Server, env []string, h hooks) *session {
	s := &session{cfg: cfg, env: env, hooks: h, redactor: newRedactor(cfg, env)}
	s.life, s.end = context.WithCancel(context.Background())
	s.tap.toolsChanged = func() {
		s.changes.Add(1)
		if h.toolsChanged != nil {
			h.toolsChanged()
		}
	}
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

// request has send make a request through the SDK, and returns the response as
// it was on the wire, whether or not the SDK could decode it.
func (s *session) request(ctx context.Context, send func(context.Context) error) (_ *jsonrpc.Response, sent bool, _ error) {
	linked, cancel := context.WithCancel(ctx)
	defer cancel()
	if s.process == nil {
		defer context.AfterFunc(s.life, cancel)()
	}
	linked, ex := withExchange(linked)
	err := send(linked)

	// A server turns away an expired login and, once restarted, the sessions that it had.
	status := ex.status.Load()
	turnedAway := status == http.StatusUnauthorized ||
		s.client.ID() != "" && (status == http.StatusNotFound || status == http.StatusBadRequest)
	if resp := ex.response.Load(); resp != nil && !turnedAway && ctx.Err() == nil {
		return resp, true, nil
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

// announces reports whether the server has promised to say when its tools change.
func (s *session) announces() bool {
	can := s.client.InitializeResult().Capabilities
	return can != nil && can.Tools != nil && can.Tools.ListChanged
}

func (s *session) list(ctx context.Context) (catalog.Server, error) {
	init := s.client.InitializeResult()
	server := catalog.Server{Name: s.cfg.Name, Instructions: init.Instructions}
	names, cursors := map[string]bool{}, map[string]bool{}
	for cursor := ""; !cursors[cursor]; {
		if cursors[cursor] = true; len(cursors) > maxPages {
			return catalog.Server{}, fmt.Errorf("its tool list goes on past %d pages", maxPages)
		}
		resp, _, err := s.request(ctx, func(ctx context.Context) error {
			_, err := s.client.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			return err
		})
		if err != nil {
			return catalog.Server{}, err
		}
		if e := protocolError(resp); e != nil {
			if init.Capabilities == nil || init.Capabilities.Tools == nil {
				return server, nil // It offers only resources or prompts.
			}
			return catalog.Server{}, s.redact("it refused to list its tools: " + e.Error())
		}
		var page struct {
			Tools      []json.RawMessage `json:"tools"`
			NextCursor string            `json:"nextCursor"`
		}
		if err := json.Unmarshal(resp.Result, &page); err != nil {
			return catalog.Server{}, fmt.Errorf("its tool list is malformed: %w", err)
		}
		for _, raw := range page.Tools {
			tool, err := catalog.ParseTool(s.cfg.Name, raw)
			if err != nil {
				return catalog.Server{}, fmt.Errorf("its tool list is malformed: %w", err)
			}
			if !names[tool.Name] {
				names[tool.Name] = true
				server.Tools = append(server.Tools, tool)
			}
		}
		cursor = page.NextCursor // The last page has none, as the first had.
	}
	return server, nil
}

// call returns the tool's result or a [*ProtocolError], or else says whether
// the call may have reached the server.
func (s *session) call(ctx context.Context, tool string, args json.RawMessage, progress func(Progress)) (_ json.RawMessage, sent bool, _ error) {
	params := &mcp.CallToolParams{Name: tool}
	if len(args) > 0 {
		params.Arguments = args
	}
	if progress != nil {
		// Callers choose their tokens alone, and would collide on a shared server.
		token := strconv.FormatInt(s.tokens.Add(1), 10)
		params.SetProgressToken(token)
		defer s.tap.follow(token, progress)()
	}
	resp, sent, err := s.request(ctx, func(ctx context.Context) error {
		_, err := s.client.CallTool(ctx, params)
		return err
	})
	if err != nil {
		return nil, sent, err
	}
	if e := protocolError(resp); e != nil {
		return nil, true, e
	}
	return resp.Result, true, nil
}
