// Package inventory turns sources into the tools that an agent carries, each
// with the policy's decision. It caches servers' lists, and reaches a server
// only through the function that its caller hands it.
package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
)

// Inventory is one agent's tools.
type Inventory struct {
	Source   string // a client's name, "toolfold", or the files that the user named
	Servers  []Server
	Missing  []Missing
	Gateways []config.Server // entries that run toolfold itself
	Defers   bool            // the client loads a definition only when the model asks for it
	Files    []string        // the configs that were read
	Warnings []string        // about what they say that is not obeyed

	partial []Missing // servers of which this project sees only some tools, or none
}

// Server is a server whose tools are known.
type Server struct {
	Name         string
	Instructions string
	Tools        []Tool // active or not
	catalog.Extras

	// Config is unexpanded. For a saved catalog, it has only a Name and a File.
	Config   config.Server
	Listed   time.Time // when it sent the list; zero for a saved catalog
	LockPath string    // where its lock is, or would be
	Lock     *lock.Lock
}

// Tool is a definition and the policy's decision on it.
type Tool struct {
	catalog.Tool
	policy.Decision
}

// Missing is a server whose tools are not known.
type Missing struct {
	Name string
	Err  error
	// Config is its entry if that is sound and trusted, so that it may be tried
	// again; otherwise nil.
	Config   *config.Server
	LockPath string
}

// Options says how to get the lists that the cache lacks.
type Options struct {
	// List asks a live server, whose entry it gets expanded, for its tools.
	// If it is nil, nothing starts, and a server that is not cached is missing.
	List    func(context.Context, config.Server) (catalog.Server, error)
	Refresh bool // ignore the cache
	// RefreshLocked ignores the cache for servers under a lock, where a stale list would hide drift.
	RefreshLocked bool
	Timeout       time.Duration // for each server; zero means none
	NewLock       bool          // the sources' Lock may be a file that is yet to be written
	// Only, if set, picks the servers to load by name. The rest are left out.
	Only      func(server string) bool
	OnlyReads bool // withhold every tool that is not read-only
	// WithClients makes LoadEach add the installed clients to toolfold's own config.
	WithClients bool
}

// Load returns the tools of all the sources as one inventory. A server that
// fails is in Missing; the error is for a named file or a lock that is unreadable.
func Load(ctx context.Context, sources Sources, opts Options) (*Inventory, error) {
	configs, err := sources.configs(false)
	if err != nil {
		return nil, err
	}
	all, err := LoadConfigs(ctx, sources, []*config.Config{config.Merge(configs)}, opts)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// LoadEach is Load with an inventory for each client, since an agent uses one.
func LoadEach(ctx context.Context, sources Sources, opts Options) ([]*Inventory, error) {
	configs, err := sources.configs(opts.WithClients)
	if err != nil {
		return nil, err
	}
	return LoadConfigs(ctx, sources, configs, opts)
}

// Tools returns every tool, active or not.
func (inv *Inventory) Tools() []Tool {
	var tools []Tool
	for _, s := range inv.Servers {
		tools = append(tools, s.Tools...)
	}
	return tools
}

// Active returns the tools that may be found and called.
func (inv *Inventory) Active() []Tool {
	return slices.DeleteFunc(inv.Tools(), func(t Tool) bool { return !t.Active() })
}

// Find returns the tool with this id, active or not, and its server.
func (inv *Inventory) Find(id string) (Tool, Server, bool) {
	for _, s := range inv.Servers {
		if name, ok := strings.CutPrefix(id, s.Name+"/"); ok {
			if i := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
				return s.Tools[i], s, true
			}
		}
	}
	return Tool{}, Server{}, false
}

// Resolve returns the id of the one tool that text can mean: its id, its bare
// name, or its name as a client or a script spells it. A bare name will not do
// while a server's tools are unknown, since it may be one of those.
func (inv *Inventory) Resolve(text string) (id string, ok bool) {
	if _, _, ok := inv.Find(text); ok {
		return text, true
	}
	var meant []string
	for _, t := range inv.Tools() {
		name, qualified := Unqualify(text, t.Server)
		if qualified && (name == t.Name || name == config.Portable(t.Name)) || text == t.Name && len(inv.Missing) == 0 {
			meant = append(meant, t.ID())
		}
	}
	if len(meant) != 1 {
		return "", false
	}
	return meant[0], true
}

// Unqualify returns what follows the server's name in one of a tool's spellings.
func Unqualify(text, server string) (name string, ok bool) {
	joined := config.Portable(server) + "__"
	for _, prefix := range []string{server + "/", joined, "mcp__" + joined, "mcp__toolfold__" + joined, server + ".", "tools." + server + ".", server + ":"} {
		if name, ok := strings.CutPrefix(text, prefix); ok {
			return name, true
		}
	}
	return "", false
}

// Definitions strips tools of their decisions.
func Definitions(tools []Tool) []catalog.Tool {
	defs := make([]catalog.Tool, len(tools))
	for i, t := range tools {
		defs[i] = t.Tool
	}
	return defs
}

// WithList returns s as it stands after sending a new list, with the policy
// applied afresh. Of two tools with one name, only the first is kept.
func (s Server) WithList(list catalog.Server) Server {
	s.Instructions, s.Extras, s.Tools = list.Instructions, list.Extras, make([]Tool, 0, len(list.Tools))
	seen := make(map[string]bool, len(list.Tools))
	for _, t := range list.Tools {
		t.Server = s.Name
		if s.Config.Offers(t.Name) && !seen[t.Name] {
			s.Tools = append(s.Tools, Tool{t, policy.Decide(t, s.Config, s.Lock)})
		}
		seen[t.Name] = true
	}
	// Whoever has shut off all of a server's tools does not want its data read another way.
	if len(list.Tools) > 0 && !slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.Status == lock.Active }) {
		s.Extras = catalog.Extras{}
	}
	return s
}

func (m Missing) Error() string { return fmt.Sprintf("%s: %v", m.Name, m.Err) }
