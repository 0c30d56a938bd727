package bind

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/sdk/api"
)

// serve speaks MCP until stdin closes.
func serve(ctx context.Context, tools []Tool, stdin io.ReadCloser, stdout io.WriteCloser) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "sigilo", Version: api.Version()}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range listed(tools) {
		server.AddTool(tool.definition(), tool.answer)
	}
	return server.Run(ctx, draining{&mcp.IOTransport{Reader: stdin, Writer: stdout}})
}

// answer gives a failure as a tool error, which the model reads and can act
// on; a protocol error would stop at the client.
func (t Tool) answer(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	progress := func(done int, message string) {
		if token := req.Params.GetProgressToken(); token != nil {
			// A lost notice is no reason to stop the work.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Message: message})
		}
	}
	result, failure := t.run(ctx, Call{Progress: progress}, req.Params.Arguments)
	if failure != nil {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: failure.Error()}}}, nil
	}
	var line bytes.Buffer
	if err := writeJSON(&line, result); err != nil {
		return nil, err
	}
	text := bytes.TrimSpace(line.Bytes())
	answer := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}
	// Some clients show the model only one of the two, so each is whole. The
	// older revisions take only an object.
	if text[0] == '{' {
		answer.StructuredContent = json.RawMessage(text)
	}
	return answer, nil
}

// writeJSON leaves <, > and & as they are: escaped, each costs a model three tokens.
func writeJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
