package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

// ReadFile reads a saved catalog, or a bare tools/list result, whose server it
// names after the file.
func ReadFile(path string) ([]Server, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	servers, err := Parse(data, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return servers, nil
}

type savedServer struct {
	Instructions string            `json:"instructions"`
	Tools        []json.RawMessage `json:"tools"`
	Extras       Extras            `json:"extras"`
}

var errShape = errors.New(`not a catalog: expected {"servers":{"NAME":{"tools":[…]}}} or {"tools":[…]}; a client's config goes with --config`)

// Parse reads {"servers":{"NAME":{"tools":[…]}}}. It also reads one server,
// called name: a tools/list result, its JSON-RPC reply, or its array alone.
func Parse(data []byte, name string) ([]Server, error) {
	data, err := textfile.JSON(data)
	if err != nil {
		return nil, err
	}
	var file struct {
		savedServer
		Servers json.RawMessage `json:"servers"`
		Result  *savedServer    `json:"result"`
	}
	if json.Unmarshal(data, &file) != nil && json.Unmarshal(data, &file.Tools) != nil {
		return nil, errShape
	}
	if file.Servers == nil {
		s, err := cmp.Or(file.Result, &file.savedServer).parse(name)
		return []Server{s}, err
	}
	entries := jsontree.Parse(file.Servers)
	if entries.Type() != "object" {
		return nil, errShape
	}
	servers := make([]Server, len(entries.Members()))
	seen := map[string]bool{}
	for i, entry := range entries.Members() {
		if seen[entry.Key] {
			return nil, fmt.Errorf("the server %q is there twice: rename or remove one", entry.Key)
		}
		seen[entry.Key] = true
		var saved savedServer
		if json.Unmarshal(entry.Value.Raw(), &saved) != nil {
			return nil, fmt.Errorf("server %q: %w", entry.Key, errShape)
		}
		if servers[i], err = saved.parse(entry.Key); err != nil {
			return nil, fmt.Errorf("server %q: %w", entry.Key, err)
		}
	}
	return servers, nil
}

func (saved *savedServer) parse(name string) (Server, error) {
	if saved.Tools == nil {
		return Server{}, errShape
	}
	s := Server{Name: name, Instructions: saved.Instructions, Tools: make([]Tool, len(saved.Tools)), Extras: saved.Extras}
	for i, raw := range saved.Tools {
		var err error
		if s.Tools[i], err = ParseTool(name, raw); err != nil {
			return Server{}, fmt.Errorf("tool %d: %w", i+1, err)
		}
	}
	return s, nil
}

// Marshal writes servers as a catalog on one line, each tool from its Raw.
func Marshal(servers []Server) ([]byte, error) {
	b := bytes.NewBufferString(`{"servers":{`)
	for i, s := range servers {
		if i > 0 {
			b.WriteByte(',')
		}
		fmt.Fprintf(b, "%s:{", jsontree.AppendString(nil, s.Name))
		if s.Instructions != "" {
			fmt.Fprintf(b, `"instructions":%s,`, jsontree.AppendString(nil, s.Instructions))
		}
		extras, err := json.Marshal(s.Extras)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		if string(extras) != "{}" {
			fmt.Fprintf(b, `"extras":%s,`, extras)
		}
		b.WriteString(`"tools":[`)
		for j, t := range s.Tools {
			if j > 0 {
				b.WriteByte(',')
			}
			if err := json.Compact(b, t.Raw); err != nil {
				return nil, fmt.Errorf("%s: %w", t.ID(), err)
			}
		}
		b.WriteString("]}")
	}
	b.WriteString("}}")
	return b.Bytes(), nil
}
