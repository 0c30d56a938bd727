package eval

import (
	"math/rand/v2"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
)

// An Arm is one way of giving a model its tools.
type Arm string

// The arms. The step from All to Active is the gain of filtering alone; the
// steps after it are the gain of loading on demand.
const (
	All      Arm = "all"      // every definition, on every turn
	Active   Arm = "active"   // the same, less the tools that the lock holds back
	Deferred Arm = "deferred" // names only; a search loads whole definitions
	TopTen   Arm = "top10"    // the ten definitions that rank best for the request
	OnDemand Arm = "search"   // the gateway's search mode
)

// Arms lists them in the order of a report.
var Arms = []Arm{All, Active, Deferred, TopTen, OnDemand}

// A world is the tools of one experiment.
type world struct {
	*inventory.Inventory
	index *search.Index
}

func newWorld(inv *inventory.Inventory) world { return world{inv, search.New(inv.Servers)} }

// upFront returns the tools whose whole definitions an arm sends unasked.
func (w world) upFront(arm Arm, q Query) []inventory.Tool {
	switch arm {
	case All:
		return w.Tools()
	case Active:
		return w.Active()
	case TopTen:
		return w.index.Search(q.Text, longList).Tools
	}
	return nil
}

// shrink returns a world of size tools: one right tool for each query, and
// others drawn at random. For one seed, a smaller world is part of a larger one.
func (w world) shrink(size int, queries []Query, seed int) world {
	tools := w.Tools()
	if size >= len(tools) {
		return w
	}
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
	keep := map[string]bool{}
	for _, q := range queries {
		if i := slices.IndexFunc(tools, func(t inventory.Tool) bool { return t.Active() && q.wants(t) }); i >= 0 {
			keep[tools[i].ID()] = true
		}
	}
	for i := 0; len(keep) < size && i < len(tools); i++ {
		keep[tools[i].ID()] = true
	}
	small := &inventory.Inventory{}
	for _, s := range w.Servers {
		s.Tools = slices.DeleteFunc(slices.Clone(s.Tools), func(t inventory.Tool) bool { return !keep[t.ID()] })
		if len(s.Tools) > 0 {
			small.Servers = append(small.Servers, s)
		}
	}
	return newWorld(small)
}

// SweepSizes returns numbers of tools to try, up to all of them.
func SweepSizes(tools int) []int {
	sizes := slices.DeleteFunc([]int{3, 5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560}, func(n int) bool { return n >= tools })
	return append(sizes, tools)
}
