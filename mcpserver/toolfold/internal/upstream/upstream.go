// Package upstream is the MCP client: it starts or dials one server, lists what
// it offers and calls it. Definitions, arguments and results stay the JSON that
// was sent, and no error or log line repeats a secret of the config. It decides
// nothing about which tool may run, and never repeats a call that may have run.
package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// MaxMessage is the size of the largest message that a server may send.
const MaxMessage = 128 << 20

var (
	errTooLarge = fmt.Errorf("it sent a message over %d MiB", MaxMessage>>20)
	// errNotSent means that not a byte of a message was written.
	errNotSent = errors.New("it closed the connection")
)

// Progress is a server's report on a call that is still running.
type Progress struct {
	Progress float64 `json:"progress"`
	Total    float64 `json:"total,omitempty"`
	Message  string  `json:"message,omitempty"`
}

// A Peer is whoever waits for a call, and hears from the server meanwhile.
// Either function may be nil, and neither is called once the call has returned.
type Peer struct {
	Progress func(Progress)
	// Elicit puts the params of an elicitation to the user, and returns its result.
	Elicit func(context.Context, json.RawMessage) (json.RawMessage, error)
}

// A ProtocolError is a server's answer to a call, when that is a JSON-RPC error
// rather than a result.
type ProtocolError struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *ProtocolError) Error() string { return fmt.Sprintf("%s (error %d)", e.Message, e.Code) }

// List starts the server in the caller's environment, as a client would, asks
// for its tools and ends it. Its errors leave naming the server to the caller.
func List(ctx context.Context, cfg config.Server) (catalog.Server, error) {
	return list(ctx, cfg, os.Environ())
}

// ListShared is [List] in the environment that the gateway would give the server.
func ListShared(ctx context.Context, cfg config.Server) (catalog.Server, error) {
	return list(ctx, cfg, Environ(cfg))
}

func list(ctx context.Context, cfg config.Server, env []string) (catalog.Server, error) {
	s, err := connect(ctx, Target{Config: cfg, Env: env, Roots: ProjectRoots(cfg.Project)}, hooks{})
	if err != nil {
		return catalog.Server{}, err
	}
	defer s.close()
	list, err := s.listTools(ctx)
	if err == nil {
		list.Extras = s.listExtras(ctx)
	}
	return list, err
}
