package gateway

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime is how long the requests in flight may take once the input has ended.
const drainTime = 30 * time.Second

// An input keeps its end from the SDK until the requests in flight are
// answered. The SDK would cancel them, and `echo … | toolfold serve` print nothing.
type input struct {
	mcp.Connection
	transport mcp.Transport
	giveUp    func() // fails the requests in flight

	ended context.Context // the client can send no more, not even an answer
	end   context.CancelFunc

	mu   sync.Mutex
	owed map[jsonrpc.ID]bool
}

func newInput(transport mcp.Transport, giveUp func()) *input {
	in := &input{transport: transport, giveUp: giveUp, owed: map[jsonrpc.ID]bool{}}
	in.ended, in.end = context.WithCancel(context.Background())
	return in
}

func (in *input) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	in.Connection, err = in.transport.Connect(ctx)
	return in, err
}

func (in *input) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := in.Connection.Read(ctx)
	if err != nil {
		in.end()
		if !in.settled(drainTime) {
			in.giveUp()
			in.settled(time.Second)
		}
		return nil, err
	}
	switch req, ok := msg.(*jsonrpc.Request); {
	case !ok, req.Method == "subscriptions/listen": // That one lasts as long as the session.
	case req.IsCall():
		in.owe(req.ID, true)
	case req.Method == "notifications/cancelled":
		var params mcp.CancelledParams
		_ = json.Unmarshal(req.Params, &params) // The SDK reports a malformed one.
		id, _ := jsonrpc.MakeID(params.RequestID)
		in.owe(id, false)
	}
	return msg, nil
}

func (in *input) Write(ctx context.Context, msg jsonrpc.Message) error {
	err := in.Connection.Write(ctx, msg)
	if resp, ok := msg.(*jsonrpc.Response); ok {
		in.owe(resp.ID, false)
	}
	return err
}

// Close is called when the gateway is told to stop, and then nothing is waited for.
func (in *input) Close() error {
	in.mu.Lock()
	clear(in.owed)
	in.mu.Unlock()
	return in.Connection.Close()
}

func (in *input) owe(id jsonrpc.ID, owed bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if owed {
		in.owed[id] = true
	} else {
		delete(in.owed, id)
	}
}

// settled reports whether every request was answered within the limit.
func (in *input) settled(limit time.Duration) bool {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		in.mu.Lock()
		owed := len(in.owed)
		in.mu.Unlock()
		if owed == 0 {
			return true
		}
	}
	return false
}
