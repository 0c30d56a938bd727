package bind

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime is how long the requests in progress may take once stdin has ended.
const drainTime = 10 * time.Second

// draining is a transport that holds back the end of its input until every
// request has its reply. The MCP SDK would drop them, and a script that pipes a
// call in would get exit code 0 for a write that was never made.
type draining struct{ mcp.Transport }

func (t draining) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	return &drainingConn{Connection: conn, replied: make(chan struct{}, 1)}, err
}

type drainingConn struct {
	mcp.Connection
	unanswered atomic.Int64
	replied    chan struct{}
}

func (c *drainingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.unanswered.Add(1)
	}
	if err == nil {
		return message, nil
	}
	for late := time.After(drainTime); c.unanswered.Load() > 0; {
		select {
		case <-c.replied:
		case <-ctx.Done():
			return nil, err
		case <-late:
			return nil, errors.New("stdin closed and a request was cut off; keep it open until the reply comes")
		}
	}
	return nil, err
}

func (c *drainingConn) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		c.unanswered.Add(-1)
		select {
		case c.replied <- struct{}{}:
		default: // Read has yet to take the last signal
		}
	}
	return err
}
