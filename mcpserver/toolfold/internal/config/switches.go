package config

import (
	"encoding/json"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// Two clients switch servers on and off away from the server's own entry. These
// passes run before the files are added, and leave a file that they cannot read
// for add to report.

// peek returns a JSON file's standard text, or nil.
func peek(path string) []byte {
	text, err := textfile.Read(path)
	if err != nil {
		return nil
	}
	text, _ = textfile.JSON(text)
	return text
}

// addClaudeLocal reads the project's entry in ~/.claude.json, which outranks
// the project's own .mcp.json and lists the servers that the user turned off.
func (c *Config) addClaudeLocal(path string) {
	members, _ := textfile.Members(peek(path))
	dir, local := claudeProject(members)
	var project struct {
		Disabled        []string `json:"disabledMcpServers"`
		DisabledMcpJSON []string `json:"disabledMcpjsonServers"`
	}
	_ = json.Unmarshal(local, &project)
	for _, name := range slices.Concat(project.Disabled, project.DisabledMcpJSON) {
		c.take(name)
	}
	_ = c.addDocument(file{path: path, dialect: braces, project: dir, dir: dir}, local, nil)
}

// applyGeminiLists obeys the mcp.allowed and mcp.excluded settings.
func (c *Config) applyGeminiLists(files []file) {
	var settings struct {
		MCP     struct{ Allowed, Excluded []string }
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	for _, f := range slices.Backward(files) {
		_ = json.Unmarshal(peek(f.path), &settings)
	}
	for name := range settings.Servers {
		if lists := settings.MCP; slices.Contains(lists.Excluded, name) || len(lists.Allowed) > 0 && !slices.Contains(lists.Allowed, name) {
			c.take(name)
		}
	}
}
