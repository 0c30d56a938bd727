package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
)

const (
	// maxPages ends a list whose server makes up a new cursor for ever.
	maxPages = 10_000
	// extrasTime keeps a server's million files from holding up its tools.
	extrasTime = 3 * time.Second
)

// pages returns the items under key on every page of a list.
func (s *session) pages(ctx context.Context, key string, params func(cursor string) mcp.Params) (all []json.RawMessage, _ error) {
	seen := map[string]bool{}
	for cursor := ""; !seen[cursor]; {
		seen[cursor] = true
		if len(seen) > maxPages {
			return nil, fmt.Errorf("its list of %s goes on past %d pages", key, maxPages)
		}
		resp, _, err := s.request(ctx, params(cursor), nil)
		if err != nil {
			return nil, err
		}
		if e := protocolError(resp); e != nil {
			return nil, e
		}
		var page map[string]json.RawMessage
		var items []json.RawMessage
		err = json.Unmarshal(resp.Result, &page)
		if page[key] != nil {
			err = json.Unmarshal(page[key], &items)
		}
		cursor = "" // The last page has none, as the first had.
		if page["nextCursor"] != nil {
			err = errors.Join(err, json.Unmarshal(page["nextCursor"], &cursor))
		}
		if err != nil {
			return nil, fmt.Errorf("its list of %s is malformed: %w", key, err)
		}
		all = append(all, items...)
	}
	return all, nil
}

func (s *session) listTools(ctx context.Context) (catalog.Server, error) {
	init := s.client.InitializeResult()
	server := catalog.Server{Name: s.cfg.Name, Instructions: init.Instructions}
	all, err := s.pages(ctx, "tools", func(cursor string) mcp.Params { return &mcp.ListToolsParams{Cursor: cursor} })
	if e, refused := errors.AsType[*ProtocolError](err); refused {
		if init.Capabilities == nil || init.Capabilities.Tools == nil {
			return server, nil // It offers only resources or prompts.
		}
		err = s.redact("it refused to list its tools: " + e.Error())
	}
	if err != nil {
		return catalog.Server{}, err
	}
	names := map[string]bool{}
	for _, raw := range all {
		tool, err := catalog.ParseTool(s.cfg.Name, raw)
		if err != nil {
			return catalog.Server{}, fmt.Errorf("its list of tools is malformed: %w", err)
		}
		if !names[tool.Name] {
			names[tool.Name] = true
			server.Tools = append(server.Tools, tool)
		}
	}
	return server, nil
}

// listExtras lists the prompts and resources. A list that fails is named,
// and costs the server nothing else.
func (s *session) listExtras(ctx context.Context) (x catalog.Extras) {
	can := s.client.InitializeResult().Capabilities
	if can == nil {
		return x
	}
	list := func(key string, params func(cursor string) mcp.Params) []json.RawMessage {
		ctx, cancel := context.WithTimeoutCause(ctx, extrasTime, fmt.Errorf("it took over %s", extrasTime))
		defer cancel()
		items, err := s.pages(ctx, key, params)
		// Many servers have resources and no templates.
		if e, refused := errors.AsType[*ProtocolError](err); err != nil && (!refused || e.Code != jsonrpc.CodeMethodNotFound) {
			x.Unlisted = append(x.Unlisted, fmt.Sprintf("its list of %s (%v)", key, s.redact(err.Error())))
		}
		return items
	}
	if can.Prompts != nil {
		x.Prompts = list("prompts", func(cursor string) mcp.Params { return &mcp.ListPromptsParams{Cursor: cursor} })
	}
	x.Readable = can.Resources != nil
	if x.Readable {
		x.Resources = list("resources", func(cursor string) mcp.Params { return &mcp.ListResourcesParams{Cursor: cursor} })
		x.Templates = list("resourceTemplates", func(cursor string) mcp.Params { return &mcp.ListResourceTemplatesParams{Cursor: cursor} })
	}
	for feature, offered := range map[string]bool{
		"subscriptions to resources": x.Readable && can.Resources.Subscribe,
		"completions":                can.Completions != nil,
		"log messages":               can.Logging != nil, //nolint:staticcheck // Servers of the older revisions have it.
	} {
		if offered {
			x.Lost = append(x.Lost, feature)
		}
	}
	slices.Sort(x.Lost)
	return x
}
