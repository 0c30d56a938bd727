package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
)

// Mode is what the gateway shows a model in place of the tools behind it.
type Mode string

// The modes.
const (
	Search Mode = "search" // three tools that find and run the others
	Code   Mode = "code"   // a search, and a sandbox for scripts that call the others
	Split  Mode = "split"  // the writes as typed tools; reads are left to the shell
)

// Modes lists the modes.
var Modes = []Mode{Search, Code, Split}

// maxTyped is how many writes Split lists before it turns to search.
const maxTyped = 10

// A tool is one that the gateway itself lists.
type tool struct {
	name, description, schema string
	annotations               *mcp.ToolAnnotations
	run                       handler
}

// Listing returns what a gateway in this mode puts before the model on every turn.
func Listing(mode Mode, inv *inventory.Inventory) (tools []catalog.Tool, instructions string) {
	return Options{Mode: mode}.Listing(inv)
}

// Listing is what a gateway with these options puts there.
func (o Options) Listing(inv *inventory.Inventory) (tools []catalog.Tool, instructions string) {
	return definitions(o.tools(inv)), o.Mode.instructions(inv)
}

// Typed returns tools as a gateway lists them when they are pinned, in order.
func Typed(tools []inventory.Tool) []catalog.Tool { return definitions(typed(tools)) }

func definitions(tools []tool) (defs []catalog.Tool) {
	for _, t := range tools {
		defs = append(defs, catalog.Tool{Server: "toolfold", Name: t.name, Description: t.description, InputSchema: json.RawMessage(t.schema)})
	}
	return defs
}

func (m Mode) instructions(inv *inventory.Inventory) string {
	if m != Split {
		return ""
	}
	return "The read-only tools of " + serverNames(inv) + " are in the shell: `toolfold search WORDS`, then `toolfold read ID key=value`."
}

func (o Options) tools(inv *inventory.Inventory) []tool {
	direct := inv.Active()
	var own []tool
	switch o.Mode {
	case Search:
		own = []tool{searchTools(inv), readTool}
		if !o.OnlyReads {
			own = append(own, callTool)
		}
	case Code:
		own = codeTools(inv, o.ScriptTime)
	case Split:
		direct = slices.DeleteFunc(direct, func(t inventory.Tool) bool { return t.ReadOnly && !t.Ask })
		// The list cannot grow later, so a slow server's writes need the search too.
		if o.OnlyReads || len(direct) <= maxTyped && !slices.ContainsFunc(inv.Missing, starting) {
			return typed(direct)
		}
		own = []tool{searchTools(inv), callTool}
	}
	return append(own, typed(slices.DeleteFunc(direct, func(t inventory.Tool) bool { return !t.Pinned && !t.Ask }))...)
}

func starting(m inventory.Missing) bool { return errors.Is(m.Err, toolbox.ErrStarting) }

// dependsOnStarting reports whether the mode's list depends on a server that is starting.
func (m Mode) dependsOnStarting(inv *inventory.Inventory) bool {
	return slices.ContainsFunc(inv.Missing, func(s inventory.Missing) bool {
		return starting(s) && (m == Split || len(s.Config.Pin)+len(s.Config.Ask) > 0)
	})
}

// serverNames tells a model what is there to be found; without it, models
// ignore a search tool. It is the same whether or not the servers are cached.
func serverNames(inv *inventory.Inventory) string {
	var names []string
	for _, s := range inv.Servers {
		if slices.ContainsFunc(s.Tools, func(t inventory.Tool) bool { return t.Active() }) {
			names = append(names, s.Name)
		}
	}
	for _, m := range inv.Missing {
		if m.Config != nil {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	const maxNames = 40
	if more := len(names) - maxNames; more > 0 {
		names = append(names[:maxNames], fmt.Sprintf("%d more", more))
	}
	if names == nil {
		return "no server"
	}
	return strings.Join(names, ", ")
}

const callSchema = `{"type":"object","properties":{"id":{"type":"string"},"arguments":{"type":"object"}},"required":["id"]}`

var (
	readTool = tool{
		name: "read_tool", description: "Run a read-only tool found by search_tools.", schema: callSchema,
		annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}, run: byID(true),
	}
	callTool = tool{name: "call_tool", description: "Run any tool found by search_tools.", schema: callSchema, run: byID(false)}
)

func searchTools(inv *inventory.Inventory) tool {
	return tool{
		name:        "search_tools",
		description: "Find tools of " + serverNames(inv) + ". English keywords work best; an id gives the full schema.",
		schema:      `{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer"}},"required":["query"]}`,
		annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		run:         finder(search.Result.Text),
	}
}

// typed lists upstream tools as they are. Their output schemas are left out,
// since a client would hold a result that was cut against them.
func typed(tools []inventory.Tool) []tool {
	var listed []tool
	taken := map[string]bool{}
	for _, t := range tools {
		annotations := new(mcp.ToolAnnotations)
		_ = json.Unmarshal(t.Annotations, annotations)  // Hints that make no sense are dropped.
		annotations.ReadOnlyHint = t.ReadOnly && !t.Ask // Some clients never prompt for a read.
		listed = append(listed, tool{
			name: portableName(t.Tool, taken), description: t.Description, schema: objectSchema(t.InputSchema), annotations: annotations,
			run: func(g *gateway, ctx context.Context, req invocation) (mcp.Result, error) {
				// The client was told that it only reads, and may not have asked the user.
				by := policy.Route{ReadsOnly: annotations.ReadOnlyHint, Named: true}
				return g.call(ctx, req, toolbox.Request{ID: t.ID(), Arguments: req.Arguments, Route: by})
			},
		})
	}
	return listed
}

// objectSchema mends a schema for which a client would reject the whole list.
func objectSchema(schema json.RawMessage) string {
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal(schema, &keywords)
	if string(keywords["type"]) == `"object"` {
		return string(schema)
	}
	if keywords == nil {
		keywords = map[string]json.RawMessage{}
	}
	keywords["type"] = json.RawMessage(`"object"`)
	return string(toolbox.Encode(keywords))
}

// portableName is server__tool, in the letters and length that every client takes.
func portableName(t catalog.Tool, taken map[string]bool) string {
	const maxName = 63 - len("mcp__toolfold__")
	name := config.Portable(t.Server + "__" + t.Name)
	if len(name) > maxName || taken[name] {
		name = fmt.Sprintf("%.*s_%.3x", maxName-7, name, sha256.Sum256([]byte(t.ID())))
	}
	taken[name] = true
	return name
}
