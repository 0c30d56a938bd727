package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
)

// DefaultMaxResult keeps a result under the 25,000 tokens at which Claude Code
// cuts it, even as dense JSON.
const DefaultMaxResult = 60_000

// A forwarded result is a server's, field for field. Only what tells of the
// server's protocol revision is replaced, by what suits the client's.
type forwarded struct {
	mcp.ResultBase
	fields    map[string]json.RawMessage
	cacheable bool // the stateless revision wants to be told how long it may be kept
}

func forward(raw json.RawMessage) *forwarded {
	f := new(forwarded)
	var meta map[string]json.RawMessage
	_ = json.Unmarshal(raw, &f.fields) // The toolbox found it to be an object.
	_ = json.Unmarshal(f.fields["_meta"], &meta)
	f.Meta = mcp.Meta{}
	for key, value := range meta {
		f.Meta[key] = value
	}
	delete(f.Meta, mcp.MetaKeyServerInfo)
	delete(f.fields, "_meta")
	delete(f.fields, "resultType")
	return f
}

func (f *forwarded) MarshalJSON() ([]byte, error) {
	if len(f.Meta) > 0 {
		f.fields["_meta"] = toolbox.Encode(f.Meta)
	}
	// The SDK adds its name for exactly those clients that expect a resultType.
	if f.Meta[mcp.MetaKeyServerInfo] != nil {
		f.fields["resultType"] = json.RawMessage(`"complete"`)
		if f.cacheable {
			f.fields["ttlMs"], f.fields["cacheScope"] = json.RawMessage("0"), json.RawMessage(`"private"`)
		}
	}
	return toolbox.Encode(f.fields), nil
}

// fit forwards r, cut to MaxResult if need be. Images and audio are never cut:
// a part of one is of no use, and their bytes are not what they cost.
func (g *gateway) fit(r toolbox.Result) *forwarded {
	f, text := forward(r.Raw), r.Text()
	if len(r.Content) == 0 {
		f.fields["content"] = json.RawMessage("[]") // Clients require it.
	}
	if g.MaxResult <= 0 || max(len(text), len(r.Structured)) <= g.MaxResult {
		return f
	}
	var notes []string
	for _, part := range []struct{ name, extension, data string }{
		{"text", ".txt", text},
		{"structured result", ".json", string(r.Structured)},
	} {
		if len(part.data) <= g.MaxResult {
			continue
		}
		path, err := g.spill.save(part.extension, part.data)
		if err != nil {
			return f // Too long is better than lost.
		}
		notes = append(notes, fmt.Sprintf("The whole %s (%d bytes) is in %s", part.name, len(part.data), path))
	}
	if len(r.Structured) > g.MaxResult {
		delete(f.fields, "structuredContent")
		text = cmp.Or(text, string(r.Structured))
	}
	head := strings.ToValidUTF8(text[:min(len(text), g.MaxResult)], "")
	note := "[toolfold cut this result. " + strings.Join(notes, " and ") + " until this session ends. Search it there, or ask for less.]"
	content := []any{&mcp.TextContent{Text: head}}
	for _, block := range r.Content {
		if block.Text == "" {
			content = append(content, block.Raw)
		}
	}
	f.fields["content"] = toolbox.Encode(append(content, &mcp.TextContent{Text: note}))
	return f
}
