// Package catalog holds tool definitions as their servers sent them, and reads
// and writes saved lists of them. Schemas stay raw JSON, since key order changes
// the token count and decoding rounds big numbers. It starts no server and
// applies no policy.
package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
)

// Server is one server's tools, in the order sent.
type Server struct {
	Name         string
	Instructions string
	Tools        []Tool
	Extras
}

// Extras are what a server offers besides tools, each item as it was sent.
type Extras struct {
	Prompts   []json.RawMessage `json:"prompts,omitempty"`
	Resources []json.RawMessage `json:"resources,omitempty"`
	Templates []json.RawMessage `json:"templates,omitempty"`
	// Readable means that it serves resources, though it may list none.
	Readable bool `json:"readable,omitempty"`
	// Unlisted names the lists that it failed to give, and why.
	Unlisted []string `json:"unlisted,omitempty"`
	// Lost names what it offers that toolfold does not pass on.
	Lost []string `json:"lost,omitempty"`
}

// Tool is one definition. Absent parts are nil.
type Tool struct {
	Server       string
	Name         string
	Description  string
	InputSchema  json.RawMessage
	OutputSchema json.RawMessage
	Annotations  json.RawMessage
	Raw          json.RawMessage // the whole definition, unknown fields included
}

// ParseTool reads one element of a tools/list result.
func ParseTool(server string, raw json.RawMessage) (Tool, error) {
	// A map, because a struct would also match keys in another letter case, and
	// so read a definition differently from the client that shows it.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return Tool{}, errors.New("a tool's definition is not a JSON object")
	}
	field := func(keys ...string) json.RawMessage {
		for _, key := range keys {
			if v := fields[key]; v != nil && string(v) != "null" {
				return v
			}
		}
		return nil
	}
	t := Tool{
		Server: server,
		// Python's SDK and the model APIs save these in snake case.
		InputSchema:  field("inputSchema", "input_schema"),
		OutputSchema: field("outputSchema", "output_schema"),
		Annotations:  field("annotations"),
		Raw:          raw,
	}
	if json.Unmarshal(field("name"), &t.Name) != nil || t.Name == "" {
		return Tool{}, errors.New("a tool has no name")
	}
	if d := field("description"); d != nil && json.Unmarshal(d, &t.Description) != nil {
		return Tool{}, fmt.Errorf("the description of %q is not a string", t.Name)
	}
	return t, nil
}

// ID is "server/tool". Either part may itself hold a slash, so look ids up
// rather than split them.
func (t Tool) ID() string { return t.Server + "/" + t.Name }

// ClientName is the name that a model sees under a client that prefixes it, as
// Claude Code and Codex do.
func (t Tool) ClientName() string { return "mcp__" + t.Server + "__" + t.Name }

// Hint returns a boolean annotation, such as "readOnlyHint", and whether the
// server gave it.
func (t Tool) Hint(name string) (value, given bool) {
	var hints map[string]any
	if json.Unmarshal(t.Annotations, &hints) != nil {
		return false, false
	}
	value, given = hints[name].(bool)
	return value, given
}

// NeedsTasks reports whether the tool runs only for a client that has MCP's tasks.
func (t Tool) NeedsTasks() bool {
	var tool struct{ Execution struct{ TaskSupport string } }
	return json.Unmarshal(t.Raw, &tool) == nil && tool.Execution.TaskSupport == "required"
}

// Hash identifies the description, schemas and annotations, whatever their key
// order, spacing and escapes. Locks store it, so it must never change.
func (t Tool) Hash() string {
	b := jsontree.AppendString([]byte("["), t.Description)
	for _, part := range []json.RawMessage{t.InputSchema, t.OutputSchema, t.Annotations} {
		v := jsontree.Parse(part)
		v.SortKeys()
		b = v.Append(append(b, ','))
	}
	sum := sha256.Sum256(append(b, ']'))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Definitions is what a model is sent for tools: the compact JSON array of
// {"name","description","input_schema"}, with nothing escaped that need not be.
func Definitions(tools []Tool) string {
	b := []byte("[")
	for i, t := range tools {
		if i > 0 {
			b = append(b, ',')
		}
		b = jsontree.AppendString(append(b, `{"name":`...), t.Name)
		b = jsontree.AppendString(append(b, `,"description":`...), t.Description)
		if t.InputSchema != nil {
			b = jsontree.Parse(t.InputSchema).Append(append(b, `,"input_schema":`...))
		}
		b = append(b, '}')
	}
	return string(append(b, ']'))
}

// sentenceEnd's groups end where a sentence does: at a full stop, unless it
// follows a lone letter as in "e.g.", or at a line that the next does not carry on.
var sentenceEnd = regexp.MustCompile(`([^\s.][^\s.][.!?])\s|([。！？])|(\n)\s*[^\s\p{Ll}]`)

// Summary is the first sentence of the description.
func (t Tool) Summary() string {
	text := strings.TrimSpace(t.Description)
	for _, m := range sentenceEnd.FindAllStringSubmatchIndex(text, 3) {
		if end := max(m[3], m[5], m[7]); end > 16 { // "Deprecated." alone would say too little.
			return strings.TrimSpace(text[:end])
		}
	}
	return text
}
