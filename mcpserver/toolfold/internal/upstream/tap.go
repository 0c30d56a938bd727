package upstream

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A tap sees a server's messages before the SDK does. The SDK decodes results
// into maps and its own content types, which reorders keys and drops what it
// does not know; and it may handle a notification after the response that
// followed it.
type tap struct {
	toolsChanged func()
	progress     sync.Map // progress token → chan Progress
}

// An exchange travels in a request's context, and receives its response.
type exchange struct {
	response atomic.Pointer[jsonrpc.Response]
	sent     atomic.Bool  // it was handed to the transport
	status   atomic.Int32 // over HTTP
}

type exchangeKey struct{}

func withExchange(ctx context.Context) (context.Context, *exchange) {
	ex := new(exchange)
	return context.WithValue(ctx, exchangeKey{}, ex), ex
}

func exchangeOf(ctx context.Context) *exchange {
	ex, _ := ctx.Value(exchangeKey{}).(*exchange)
	return ex
}

// observe takes note of msg. If it is a response, ex is its exchange or nil.
func (t *tap) observe(msg jsonrpc.Message, ex *exchange) {
	switch msg := msg.(type) {
	case *jsonrpc.Response:
		if ex != nil {
			ex.response.Store(msg)
		}
	case *jsonrpc.Request:
		switch msg.Method {
		case "notifications/tools/list_changed":
			t.toolsChanged()
		case "notifications/progress":
			t.report(msg.Params)
		}
	}
}

// follow hands the reports that carry token to progress. Once stop has
// returned, all that arrived have been handed over.
func (t *tap) follow(token string, progress func(Progress)) (stop func()) {
	reports, stopping, stopped := make(chan Progress, 256), make(chan struct{}), make(chan struct{})
	t.progress.Store(token, reports)
	go func() {
		defer close(stopped)
		for {
			select {
			case p := <-reports:
				progress(p)
			case <-stopping:
				for len(reports) > 0 {
					progress(<-reports)
				}
				return
			}
		}
	}()
	return func() {
		t.progress.Delete(token)
		close(stopping)
		<-stopped
	}
}

func (t *tap) report(params json.RawMessage) {
	var note struct {
		Token string `json:"progressToken"`
		Progress
	}
	if json.Unmarshal(params, &note) != nil {
		return
	}
	if reports, ok := t.progress.Load(note.Token); ok {
		select {
		case reports.(chan Progress) <- note.Progress:
		default: // A caller that does not keep up must not stall the others.
		}
	}
}

// A tappedConn puts a tap on a transport that has a single stream of messages.
type tappedConn struct {
	mcp.Connection
	transport mcp.Transport
	tap       *tap
	pending   sync.Map // jsonrpc.ID → *exchange
}

func (c *tappedConn) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	c.Connection, err = c.transport.Connect(ctx)
	return c, err
}

func (c *tappedConn) Write(ctx context.Context, msg jsonrpc.Message) error {
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() && exchangeOf(ctx) != nil {
		exchangeOf(ctx).sent.Store(true)
		c.pending.Store(req.ID, exchangeOf(ctx))
		context.AfterFunc(ctx, func() { c.pending.Delete(req.ID) })
	}
	return c.Connection.Write(ctx, msg)
}

func (c *tappedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := c.Connection.Read(ctx)
	var ex *exchange
	if resp, ok := msg.(*jsonrpc.Response); ok {
		pending, _ := c.pending.Load(resp.ID)
		ex, _ = pending.(*exchange)
	}
	c.tap.observe(msg, ex)
	return msg, err
}
