// Package gateway is the MCP server that stands in for all of a user's servers.
// It decides what a model sees and how much of a result. Whether and how a tool
// runs is the toolbox's business; the gateway reaches no server by itself.
package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/embedding"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// freeMemoryAfter is how long after a request the gateway gives back its spare memory.
const freeMemoryAfter = 500 * time.Millisecond

// Options configure a gateway.
type Options struct {
	Mode      Mode
	Version   string
	OnlyReads bool // the box withholds the writes, so no tool is listed for them
	MaxResult int  // bytes of text past which a result is cut; zero for no limit

	ScriptTime time.Duration // how long execute may run; zero for the sandbox's default
}

type gateway struct {
	Options
	box   *toolbox.Box
	spill spill

	life   context.Context // ends when no more replies can be delivered
	stdin  *input
	parked sync.Map // request state → *errand

	listing sync.Mutex
	listed  []tool // fixed at first use: a change would void the prompt cache

	indexing sync.Mutex
	indexed  *inventory.Inventory
	index    *search.Index
	model    *embedding.Model
}

// Serve speaks MCP on in and out until the client leaves or ctx ends.
func Serve(ctx context.Context, box *toolbox.Box, in io.Reader, out io.Writer, opts Options) error {
	inv, err := box.Inventory(ctx, 0)
	if err != nil {
		return err
	}
	life, end := context.WithCancel(ctx)
	defer end()
	stdio := &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: upstream.MaxMessage}
	g := &gateway{Options: opts, box: box, life: life, stdin: newInput(stdio, end), model: embedding.FromEnv()}
	removeOrphans()
	defer g.spill.remove()
	// A gateway is mostly idle, and there is one for each window.
	trim := time.AfterFunc(freeMemoryAfter, debug.FreeOSMemory)
	defer trim.Stop()

	server := mcp.NewServer(&mcp.Implementation{Name: "toolfold", Version: opts.Version}, &mcp.ServerOptions{
		Instructions: opts.Mode.instructions(inv),
		Capabilities: capabilities(inv),
	})
	// The SDK's own tool handlers return its own types, which hold only the
	// content that it knows. Middleware may return a server's JSON as it came.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(call context.Context, method string, req mcp.Request) (mcp.Result, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer trim.Reset(freeMemoryAfter)
			defer context.AfterFunc(life, cancel)() // The SDK would wait for the call.
			switch req := req.(type) {
			case *mcp.ListToolsRequest:
				return g.list(call)
			case *mcp.CallToolRequest:
				return g.runJob(call, req, func(ctx context.Context, caller toolbox.Caller) (mcp.Result, error) {
					return g.dispatch(ctx, invocation{req.Params, caller})
				})
			case *mcp.ListPromptsRequest, *mcp.ListResourcesRequest, *mcp.ListResourceTemplatesRequest:
				return g.listExtras(call, req)
			case *mcp.GetPromptRequest:
				return g.runJob(call, req, func(ctx context.Context, caller toolbox.Caller) (mcp.Result, error) {
					return relay(g.box.Prompt(ctx, req.Params.Name, req.Params.Arguments, caller))
				})
			case *mcp.ReadResourceRequest:
				return g.runJob(call, req, func(ctx context.Context, caller toolbox.Caller) (mcp.Result, error) {
					return relay(g.box.Read(ctx, req.Params.URI, caller))
				})
			}
			return next(call, method, req)
		}
	})
	err = server.Run(ctx, g.stdin)
	if ctx.Err() != nil {
		return nil // A signal is how many clients end a server.
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (g *gateway) tools(ctx context.Context) ([]tool, error) {
	g.listing.Lock()
	defer g.listing.Unlock()
	if g.listed != nil {
		return g.listed, nil
	}
	inv, err := g.box.Inventory(ctx, 0)
	if err == nil && g.Mode.dependsOnStarting(inv) {
		inv, err = g.box.Inventory(ctx, toolbox.ListWait)
	}
	if err != nil {
		return nil, err
	}
	g.listed = append([]tool{}, g.Options.tools(inv)...)
	return g.listed, nil
}

func (g *gateway) list(ctx context.Context) (mcp.Result, error) {
	tools, err := g.tools(ctx)
	if err != nil {
		return nil, err
	}
	list := &mcp.ListToolsResult{Tools: []*mcp.Tool{}, Cacheable: mcp.Cacheable{CacheScope: "private"}}
	for _, t := range tools {
		list.Tools = append(list.Tools, &mcp.Tool{Name: t.name, Description: t.description, InputSchema: json.RawMessage(t.schema), Annotations: t.annotations})
	}
	return list, nil
}

// dispatch runs one of the gateway's tools. Its error becomes a result, which
// the model gets to read, unless it is a server's own protocol error.
func (g *gateway) dispatch(ctx context.Context, req invocation) (mcp.Result, error) {
	tools, err := g.tools(ctx)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(tools, func(t tool) bool { return t.name == req.Name })
	if at < 0 {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", req.Name)}
	}
	result, err := tools[at].run(g, ctx, req)
	if _, ok := errors.AsType[*upstream.ProtocolError](err); ok {
		return nil, wireError(err)
	}
	if err != nil {
		failure := new(mcp.CallToolResult)
		failure.SetError(err)
		return failure, nil
	}
	return result, nil
}
