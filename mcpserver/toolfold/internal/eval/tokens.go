package eval

import (
	"math"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

// Replay is the shape of a conversation.
type Replay struct {
	Turns int
	// SearchTurns are the turns, from 1 and rising, that bring a new query.
	SearchTurns []int
	// Messages is the tokens of all else in a request, which a search sends once more.
	Messages int
	Counter  *tokens.Counter
}

// TokenRow is one arm's input tokens, as the mean of the conversations. It
// counts definitions and search results, which are all that the arms differ in.
type TokenRow struct {
	Arm        Arm     `json:"arm"`
	Tools      int     `json:"tools"`
	FirstTurn  int     `json:"first_turn_tokens"`
	Cumulative int     `json:"cumulative_tokens"`
	Saving     float64 `json:"saving"` // against All; negative if the arm costs more
	Searches   float64 `json:"searches"`
	// WithRequests adds the request in which the model asks for each search.
	WithRequests int     `json:"with_search_requests_tokens"`
	Found        float64 `json:"found"` // the share of queries whose tool reached the model
}

// maxSampled bounds the conversations replayed on a part of the catalog, since
// each has tools of its own to index and count.
const maxSampled = 40

// Tokens deals the queries into conversations and replays them in each arm,
// among size of the inventory's tools.
func (r Replay) Tokens(inv *inventory.Inventory, queries []Query, size int) []TokenRow {
	whole := newWorld(inv)
	size = min(max(size, len(r.SearchTurns)), len(inv.Tools()))
	conversations := (len(queries) + len(r.SearchTurns) - 1) / len(r.SearchTurns)
	stride := conversations
	if size < len(inv.Tools()) {
		conversations = min(conversations, maxSampled)
	}

	sums := make([]cost, len(Arms))
	var m *meter
	for c := range conversations {
		// Neighbours in a file are often about one tool, so take queries far apart.
		var asked []Query
		for i := range r.SearchTurns {
			asked = append(asked, queries[(c*stride/conversations+i*stride)%len(queries)])
		}
		if w := whole.shrink(size, asked, c); m == nil || m.world != w {
			m = &meter{world: w, Replay: r, fixed: map[Arm]int{}}
		}
		for i, arm := range Arms {
			m.replay(arm, asked, &sums[i])
		}
	}

	n := float64(conversations)
	rows := make([]TokenRow, len(Arms))
	for i, sum := range sums {
		rows[i] = TokenRow{
			Arm: Arms[i], Tools: size,
			FirstTurn:    int(math.Round(float64(sum.first) / n)),
			Cumulative:   int(math.Round(float64(sum.total) / n)),
			Saving:       1 - float64(sum.total)/float64(sums[0].total),
			Searches:     float64(sum.searches) / n,
			WithRequests: int(math.Round(float64(sum.total+sum.requests) / n)),
			Found:        float64(sum.found) / n / float64(len(r.SearchTurns)),
		}
	}
	return rows
}

type cost struct{ first, total, requests, searches, found int }

// A meter counts tokens in one world.
type meter struct {
	world
	Replay
	fixed map[Arm]int // what an arm sends whatever the query
}

// replay adds one conversation's cost to sum.
func (m *meter) replay(arm Arm, asked []Query, sum *cost) {
	// Before the first query, only the arm that ranks has nothing to send.
	definitions, history := m.resident(arm, Query{}), 0
	for turn := 1; turn <= m.Turns; turn++ {
		if i := slices.Index(m.SearchTurns, turn); i >= 0 {
			definitions = m.resident(arm, asked[i])
			for _, result := range m.seek(arm, asked[i], sum) {
				sum.searches++
				sum.requests += m.Messages + definitions + history
				history += result
			}
		}
		if turn == 1 {
			sum.first += definitions + history
		}
		sum.total += definitions + history
	}
}

func (m *meter) resident(arm Arm, q Query) int {
	if arm == Active && len(m.Active()) == len(m.Tools()) {
		arm = All // Counting is the slow part.
	}
	n, known := m.fixed[arm]
	if known && arm != TopTen {
		return n
	}
	switch arm {
	case Deferred:
		n = m.Counter.Names(inventory.Definitions(m.Active()))
	case OnDemand:
		tools, instructions := gateway.Listing(gateway.Search, m.Inventory)
		n = m.Counter.Tools(tools) + m.Counter.Text(instructions)
	default:
		n = m.Counter.Tools(inventory.Definitions(m.upFront(arm, q)))
	}
	m.fixed[arm] = n
	return n
}

// seek looks for a query's tool, and returns the tokens that each search
// leaves in the conversation. A miss costs a second, longer search.
func (m *meter) seek(arm Arm, q Query, sum *cost) (results []int) {
	found := slices.ContainsFunc(m.upFront(arm, q), q.wants)
	if arm == OnDemand {
		found = slices.ContainsFunc(m.Active(), func(t inventory.Tool) bool { return t.Pinned && q.wants(t) })
	}
	for _, limit := range []int{search.DefaultLimit, longList} {
		if found || arm != Deferred && arm != OnDemand {
			break
		}
		result := m.index.Search(q.Text, limit)
		if arm == Deferred {
			results = append(results, m.Counter.Tools(inventory.Definitions(result.Tools)))
		} else {
			results = append(results, m.Counter.Text(result.Text()))
		}
		found = slices.ContainsFunc(result.Tools, q.wants)
	}
	if found {
		sum.found++
	}
	return results
}
