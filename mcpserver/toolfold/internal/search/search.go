// Package search finds tools and words the answer, the same for the gateway
// and the shell. It sees only the tools that the policy lets be found. It starts
// no server, and sends nothing anywhere unless it is given an embeddings model.
package search

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"example.com/sigilo.git/mcpserver/toolfold/internal/embedding"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/rank"
)

// How many hits a search gives.
const (
	DefaultLimit = 5
	MaxLimit     = 50 // the most that a model may ask for
)

// maxQuery is how many bytes of a query are read.
const maxQuery = 4096

// Index is the active tools of some servers. It never changes, and is safe for
// concurrent use.
type Index struct {
	tools        []inventory.Tool
	byName       map[string][]int // by id, and by bare name
	servers      []string
	instructions map[string]string
	ranker       func() *rank.Index

	model  *embedding.Model // nil unless the user named one
	hybrid func() *rank.Hybrid
}

// New is cheap: the words are indexed at the first search.
func New(servers []inventory.Server) *Index {
	x := &Index{byName: map[string][]int{}, instructions: map[string]string{}}
	for _, s := range servers {
		before := len(x.tools)
		for _, t := range s.Tools {
			if t.Active() {
				x.byName[t.ID()] = append(x.byName[t.ID()], len(x.tools))
				x.byName[t.Name] = append(x.byName[t.Name], len(x.tools))
				x.tools = append(x.tools, t)
			}
		}
		if len(x.tools) > before {
			x.servers = append(x.servers, s.Name)
			x.instructions[s.Name] = s.Instructions
		}
	}
	x.ranker = sync.OnceValue(func() *rank.Index { return rank.New(x.rankable()) })
	return x
}

// With returns an index whose Find also asks model, which may be nil.
func (x Index) With(model *embedding.Model) *Index {
	x.model = model
	x.hybrid = sync.OnceValue(func() *rank.Hybrid { return rank.NewHybrid(x.rankable(), model) })
	return &x
}

func (x *Index) rankable() []rank.Tool {
	tools := make([]rank.Tool, len(x.tools))
	for i, t := range x.tools {
		tools[i] = rank.Tool{Server: t.Server, Name: t.Name, Description: t.Description, InputSchema: t.InputSchema}
	}
	return tools
}

// Result is the answer to one query.
type Result struct {
	Tools []inventory.Tool // best first
	Exact bool             // the query was the id of the one tool
	More  int              // tools that match less well, past the limit
	// Instructions are, for an exact id, those of the tool's server, capped.
	Instructions string
	// Fallback is why a search that has a model went by words alone.
	Fallback error

	servers []string
}

// Search returns the tool whose id is query, or else those whose words match
// best. A limit under 1 means DefaultLimit.
func (x *Index) Search(query string, limit int) Result {
	return x.search(query, limit, func(query string) ([]rank.Hit, error) { return x.ranker().Search(query, len(x.tools)), nil })
}

// Find is Search by meaning too, if the index has a model.
func (x *Index) Find(ctx context.Context, query string, limit int) Result {
	if x.model == nil {
		return x.Search(query, limit)
	}
	return x.search(query, limit, func(query string) ([]rank.Hit, error) {
		hybrid := x.hybrid()
		ctx, cancel := context.WithTimeout(ctx, x.model.Timeout)
		defer cancel()
		return hybrid.Search(ctx, query, len(x.tools))
	})
}

func (x *Index) search(query string, limit int, ranked func(query string) ([]rank.Hit, error)) Result {
	query = strings.TrimSpace(query)
	r := Result{servers: x.servers}
	named := x.byName[query]
	for _, i := range named {
		if t := x.tools[i]; t.ID() == query {
			r.Tools, r.Exact = []inventory.Tool{t}, true
			r.Instructions = shorten(strings.TrimSpace(x.instructions[t.Server]), maxInstructions)
			return r
		}
	}
	if limit < 1 {
		limit = DefaultLimit
	}
	// Whoever types a tool's very name wants it first, whatever the scores.
	order := slices.Clone(named)
	hits, err := ranked(query[:min(len(query), maxQuery)])
	for _, hit := range hits {
		if !slices.Contains(named, hit.Index) {
			order = append(order, hit.Index)
		}
	}
	for _, i := range order[:min(len(order), limit)] {
		r.Tools = append(r.Tools, x.tools[i])
	}
	r.More, r.Fallback = len(order)-len(r.Tools), err
	return r
}

// Unknown is the error for an id that no tool has. It names the nearest ids:
// those a slip of the keys away, then those with like words.
func (x *Index) Unknown(id string) error {
	const shown, slips = 3, 2
	id = shorten(id, 200)
	var byDistance [slips + 1][]inventory.Tool
	for _, t := range x.tools {
		if d := levenshtein.ComputeDistance(strings.ToLower(id), strings.ToLower(t.ID())); d <= slips {
			byDistance[d] = append(byDistance[d], t)
		}
	}
	var ids []string
	for _, t := range append(slices.Concat(byDistance[:]...), x.Search(id, shown).Tools...) {
		if near := phrase.Printable(t.ID()); len(ids) < shown && !slices.Contains(ids, near) {
			ids = append(ids, near)
		}
	}
	if len(ids) == 0 {
		return fmt.Errorf("no tool has the id %q; an id is server/tool. %s", id, nameServers(x.servers))
	}
	return fmt.Errorf("no tool has the id %q; the nearest are %s", id, strings.Join(ids, ", "))
}
