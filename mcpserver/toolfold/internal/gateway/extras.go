package gateway

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// capabilities offers prompts and resources only if a server has some, or may
// have. Some clients add tools of their own for a server that offers them.
func capabilities(inv *inventory.Inventory) *mcp.ServerCapabilities {
	var prompts, resources bool
	for _, s := range inv.Servers {
		prompts, resources = prompts || len(s.Prompts) > 0, resources || s.Readable
	}
	for _, m := range inv.Missing {
		prompts, resources = prompts || starting(m), resources || starting(m)
	}
	can := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	if prompts {
		can.Prompts = &mcp.PromptCapabilities{}
	}
	if resources {
		can.Resources = &mcp.ResourceCapabilities{}
	}
	return can
}

// listExtras lists prompts, resources or templates from the cache.
func (g *gateway) listExtras(ctx context.Context, req mcp.Request) (mcp.Result, error) {
	inv, err := g.box.Inventory(ctx, toolbox.ListWait)
	if err != nil {
		return nil, err
	}
	key, items := "prompts", toolbox.Prompts
	switch req.(type) {
	case *mcp.ListResourcesRequest:
		key, items = "resources", toolbox.Resources
	case *mcp.ListResourceTemplatesRequest:
		key, items = "resourceTemplates", toolbox.Templates
	}
	list := []map[string]json.RawMessage{}
	for _, item := range items(inv) {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(item.Raw, &fields) // The toolbox found it to be an object.
		fields[item.Field] = toolbox.Encode(item.Listed)
		list = append(list, fields)
	}
	return &forwarded{fields: map[string]json.RawMessage{key: toolbox.Encode(list)}, cacheable: true}, nil
}

// relay passes on a prompt or a resource, or why there is none.
func relay(raw json.RawMessage, err error) (mcp.Result, error) {
	if err != nil {
		return nil, wireError(err)
	}
	f := forward(raw)
	f.cacheable = f.fields["contents"] != nil
	return f, nil
}

// wireError is an error of the toolbox as a JSON-RPC error. A server's own keeps its code and data.
func wireError(err error) error {
	if e, ok := errors.AsType[*upstream.ProtocolError](err); ok {
		return &jsonrpc.Error{Code: e.Code, Message: e.Message, Data: e.Data}
	}
	if _, ok := errors.AsType[*toolbox.UnreachableError](err); ok {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
