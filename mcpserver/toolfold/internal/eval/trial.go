package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
)

// maxTurns is how many replies a model gets in which to choose.
const maxTurns = 6

// Queries seldom give every argument, and a question back would be scored as no choice.
const prompt = "Call the one tool that best serves the user's request. Make up any argument that you were not given; do not ask."

// loader stands for the search tool of a client that defers definitions.
var loader = catalog.Tool{
	Name:        "search_tools",
	Description: "Load deferred tools so that they can be called. Query by exact name, or by keywords.",
	InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`),
}

type usage struct {
	turns, input, output int
	time                 time.Duration
}

// A trial is one conversation, from a query to the model's choice of a tool.
type trial struct {
	world
	arm      Arm
	messages []any
	offered  []catalog.Tool            // what the model may call now
	named    map[string]inventory.Tool // the catalog's tools, by the names that the model sees
	deferred map[string]catalog.Tool   // the definitions that a search may load, by id

	usage
	malformed int
	counted   bool
}

func newTrial(w world, arm Arm, q Query) *trial {
	t := &trial{world: w, arm: arm, named: map[string]inventory.Tool{}, deferred: map[string]catalog.Tool{}}
	tools, system := w.upFront(arm, q), prompt
	if arm == Deferred {
		tools = w.Active()
	}
	t.offered = gateway.Typed(tools)
	for i, def := range t.offered {
		t.named[def.Name] = tools[i]
	}
	switch arm {
	case OnDemand:
		var instructions string
		t.offered, instructions = gateway.Listing(gateway.Search, w.Inventory)
		system = strings.TrimSpace(system + "\n" + instructions)
	case Deferred:
		system += "\nThese tools are deferred; load one with search_tools before calling it:"
		for i, def := range t.offered {
			system += "\n" + def.Name
			t.deferred[tools[i].ID()] = def
		}
		t.offered = []catalog.Tool{loader}
	}
	t.messages = []any{message{Role: "system", Content: system}, message{Role: "user", Content: q.Text}}
	return t
}

// run returns the first tool that the model calls, or nil if it gives up or
// runs out of turns.
func (t *trial) run(ctx context.Context, a Agent) (*inventory.Tool, error) {
	for t.turns < maxTurns {
		functions := make([]function, len(t.offered))
		for i, def := range t.offered {
			f := &functions[i]
			f.Type, f.Function.Name, f.Function.Description, f.Function.Parameters = "function", def.Name, def.Description, def.InputSchema
		}
		reply, err := complete(ctx, a.Endpoint, t.messages, functions)
		if err != nil {
			return nil, err
		}
		if reply.input == 0 {
			reply.input = a.Counter.Tools(t.offered) + a.Counter.Text(string(encode(t.messages)))
			reply.output = a.Counter.Text(string(encode(reply.message)))
			t.counted = true
		}
		t.usage = usage{t.turns + 1, t.input + reply.input, t.output + reply.output, t.time + reply.took}
		if len(reply.ToolCalls) == 0 {
			break
		}

		var results []any
		for i := range reply.ToolCalls {
			call := &reply.ToolCalls[i]
			args, err := repairCall(call, fmt.Sprintf("call_%d_%d", t.turns, i))
			var choice *inventory.Tool
			var result string
			if err == nil {
				choice, result, err = t.answer(call.Function.Name, args)
			}
			if choice != nil {
				return choice, nil
			}
			if err != nil {
				t.malformed++
				result = "Error: " + err.Error()
			}
			results = append(results, message{Role: "tool", ToolCallID: call.ID, Content: result})
		}
		t.messages = append(append(t.messages, reply.sendBack()), results...)
	}
	return nil, nil
}

// repairCall returns a call's arguments, and leaves the call in a form that a strict
// endpoint will take back in the next request.
func repairCall(call *toolCall, id string) (args map[string]any, err error) {
	text := string(call.Function.Arguments)
	_ = json.Unmarshal(call.Function.Arguments, &text) // Failing that, it was not in a string.
	if text = cmp.Or(strings.TrimSpace(text), "{}"); json.Unmarshal([]byte(text), &args) != nil {
		text, err = "{}", errors.New("the arguments are not a JSON object")
	}
	call.ID, call.Type = cmp.Or(call.ID, id), "function"
	call.Function.Arguments, _ = json.Marshal(text)
	return args, err
}

// answer takes one call: it is the model's choice, or a search with a result,
// or a mistake.
func (t *trial) answer(name string, args map[string]any) (choice *inventory.Tool, result string, err error) {
	if !slices.ContainsFunc(t.offered, func(def catalog.Tool) bool { return def.Name == name }) {
		return nil, "", fmt.Errorf("no tool named %q is loaded", name)
	}
	if tool, ok := t.named[name]; ok {
		return &tool, "", nil
	}
	query, _ := args["query"].(string)
	id, _ := args["id"].(string)
	limit, _ := args["limit"].(float64)
	switch name {
	case "search_tools":
		if t.arm == Deferred {
			return nil, t.load(query), nil
		}
		return nil, t.index.Search(query, int(min(limit, search.MaxLimit))).Text(), nil
	case "read_tool", "call_tool":
		tool, _, ok := t.Find(id)
		if !ok {
			return nil, "", t.index.Unknown(id)
		}
		if err := tool.Permit(id, policy.Route{ReadsOnly: name == "read_tool", Named: true}); err != nil {
			return nil, "", err
		}
		return &tool, "", nil
	}
	// What is left is one of the gateway's pinned tools.
	pinned := slices.DeleteFunc(t.Active(), func(tool inventory.Tool) bool { return !tool.Pinned })
	return &pinned[slices.IndexFunc(gateway.Typed(pinned), func(def catalog.Tool) bool { return def.Name == name })], "", nil
}

// load adds the definitions that match a query to the next request.
func (t *trial) load(query string) string {
	if tool, ok := t.named[strings.TrimSpace(query)]; ok {
		query = tool.ID()
	}
	var names []string
	for _, tool := range t.index.Search(query, search.DefaultLimit).Tools {
		def := t.deferred[tool.ID()]
		names = append(names, def.Name)
		if !slices.ContainsFunc(t.offered, func(o catalog.Tool) bool { return o.Name == def.Name }) {
			t.offered = append(t.offered, def)
		}
	}
	return "Loaded: " + cmp.Or(strings.Join(names, ", "), "nothing; try other words")
}
