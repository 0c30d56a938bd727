package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
)

// An invocation is a call of one of the gateway's tools.
type invocation struct {
	*mcp.CallToolParamsRaw
	caller toolbox.Caller
}

// A handler runs one of the gateway's tools.
type handler func(*gateway, context.Context, invocation) (mcp.Result, error)

// decode reads the arguments of one of the gateway's tools. It refuses unknown
// ones: a tool's own arguments, put beside the id, would otherwise be lost.
func decode(req invocation, into any, usage string) error {
	dec := json.NewDecoder(bytes.NewReader(req.Arguments))
	dec.DisallowUnknownFields()
	err := dec.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s has the wrong type; %s takes %s", wrong.Field, req.Name, usage)
	}
	if err != nil && len(req.Arguments) > 0 {
		return fmt.Errorf("%s; %s takes %s", strings.TrimPrefix(err.Error(), "json: "), req.Name, usage)
	}
	return nil
}

// finder is search_tools, which words its answer with render.
func finder(render func(search.Result) string) handler {
	return func(g *gateway, ctx context.Context, req invocation) (mcp.Result, error) {
		var args struct {
			Query string      `json:"query"`
			Limit json.Number `json:"limit"` // Models also send it quoted.
		}
		if err := decode(req, &args, "{query: string, limit?: integer}"); err != nil {
			return nil, err
		}
		inv, err := g.box.Inventory(ctx, toolbox.ListWait)
		if err != nil {
			return nil, err
		}
		g.indexing.Lock()
		if g.indexed != inv {
			g.indexed, g.index = inv, search.New(inv.Servers).With(g.model)
		}
		index := g.index
		g.indexing.Unlock()

		limit, _ := args.Limit.Float64()
		found := index.Find(ctx, args.Query, int(min(limit, search.MaxLimit)))
		text := []string{render(found)}
		if found.Fallback != nil {
			text = append(text, found.Warning())
		}
		for _, m := range inv.Missing {
			if !found.Exact {
				text = append(text, fmt.Sprintf("Not searched: %.160s", m.Error()))
			}
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Join(text, "\n")}}}, nil
	}
}

// byID is read_tool or call_tool.
func byID(readsOnly bool) handler {
	return func(g *gateway, ctx context.Context, req invocation) (mcp.Result, error) {
		var args struct {
			ID        string          `json:"id"`
			Arguments json.RawMessage `json:"arguments"`
		}
		if err := decode(req, &args, `{id: "server/tool", arguments?: {…the tool's own}}`); err != nil {
			return nil, err
		}
		// Faced with an object that has no schema, some models send it as a string.
		var quoted string
		if json.Unmarshal(args.Arguments, &quoted) == nil {
			args.Arguments = json.RawMessage(quoted)
		}
		return g.call(ctx, req, toolbox.Request{ID: args.ID, Arguments: args.Arguments, Route: policy.Route{ReadsOnly: readsOnly}})
	}
}

func (g *gateway) call(ctx context.Context, req invocation, call toolbox.Request) (mcp.Result, error) {
	call.Caller = req.caller
	result, err := g.box.Call(ctx, call)
	if err != nil {
		return nil, err
	}
	return g.fit(result), nil
}
