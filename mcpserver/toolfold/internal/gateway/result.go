package gateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/home"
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

// A spill is a private folder for the results that one gateway has cut. The
// gateway holds a lock in it, so that others can tell if it was killed.
type spill struct {
	mu   sync.Mutex
	dir  string
	lock *flock.Flock
}

func (s *spill) save(extension, data string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		if err := s.create(); err != nil {
			return "", err
		}
	}
	f, err := os.CreateTemp(s.dir, "*"+extension)
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(data)
	return f.Name(), errors.Join(err, f.Close())
}

func (s *spill) create() error {
	parent, err := home.Path("results")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp(parent, ""); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.dir, "lock"))
	return s.lock.Lock()
}

func (s *spill) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		s.lock.Close()
		os.RemoveAll(s.dir)
	}
}

// removeOrphans removes the folders of gateways that were killed.
func removeOrphans() {
	parent, _ := home.Path("results")
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if files, _ := os.ReadDir(dir); len(files) < 2 {
			continue // It holds no result, and may be about to be locked.
		}
		left := spill{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
		if free, _ := left.lock.TryLock(); free {
			left.remove()
		}
	}
}
