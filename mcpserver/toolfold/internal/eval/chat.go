package eval

import (
	"context"
	"encoding/json"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/endpoint"
)

type message struct {
	Role       string     `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name string `json:"name"`
		// The API says a string that holds JSON; some servers send the object.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type function struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	} `json:"function"`
}

// A completion is the model's message, and what it cost.
type completion struct {
	message
	raw           json.RawMessage // the message as it came
	input, output int
	took          time.Duration
}

const attempts = 6

func complete(ctx context.Context, e endpoint.Endpoint, messages []any, tools []function) (*completion, error) {
	reply, err := e.Post(ctx, "/chat/completions", struct {
		Model    string     `json:"model"`
		Messages []any      `json:"messages"`
		Tools    []function `json:"tools,omitempty"`
	}{e.Model, messages, tools}, attempts)
	if err != nil {
		return nil, err
	}
	var body struct {
		Choices []struct{ Message json.RawMessage }
		Usage   struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	var m message
	if json.Unmarshal(reply.Body, &body) != nil || len(body.Choices) == 0 || json.Unmarshal(body.Choices[0].Message, &m) != nil {
		return nil, e.Reject("something other than a chat completion", reply)
	}
	return &completion{m, body.Choices[0].Message, body.Usage.Input, body.Usage.Output, reply.Took}, nil
}

// sendBack is the message for the next request: as it came, but for what was
// repaired. Some models refuse it without fields of their own, such as the
// signature of their reasoning.
func (c *completion) sendBack() json.RawMessage {
	c.Role, c.Content = "assistant", nil
	return overlay(c.raw, encode(c.message))
}

// overlay returns top, and base's values where top has none or null, at any depth.
func overlay(base, top json.RawMessage) json.RawMessage {
	if base != nil && string(top) == "null" {
		return base
	}
	var members, topMembers map[string]json.RawMessage
	if json.Unmarshal(base, &members) == nil && members != nil && json.Unmarshal(top, &topMembers) == nil {
		for name, value := range topMembers {
			members[name] = overlay(members[name], value)
		}
		return encode(members)
	}
	var items, topItems []json.RawMessage
	if json.Unmarshal(base, &items) == nil && json.Unmarshal(top, &topItems) == nil && len(items) == len(topItems) {
		for i := range items {
			items[i] = overlay(items[i], topItems[i])
		}
		return encode(items)
	}
	return top
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // It is only given what was decoded from JSON.
	return data
}
