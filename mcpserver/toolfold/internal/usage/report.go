package usage

import (
	"slices"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
	"example.com/sigilo.git/mcpserver/toolfold/internal/transcript"
)

// What it takes to judge a tool. One busy afternoon proves no habit, and one
// quiet week no disuse.
const (
	idleDays  = 14 // of history, before a tool counts as unused
	rateDays  = 7  // of history, before calls make a rate
	habitDays = 3  // on which a tool was called, or a client used
	pinRate   = 3  // calls a week, above which a tool earns a permanent place
)

// A Report is the use of one agent's tools.
type Report struct {
	*inventory.Inventory
	Uses []Tool // in the inventory's order
	Days int    // that the histories cover

	histories []*History
	period    Period
}

// Tool is a tool and its use.
type Tool struct {
	inventory.Tool
	Use
	byClient map[string]Use
}

// Reports shares the histories out among the agents, so that a call counts for
// one: for its client if that has the tool, and else for the first that does.
func Reports(all []*inventory.Inventory, histories []*History, period Period) []*Report {
	reports := make([]*Report, len(all))
	tools := make([]map[string]*Tool, len(all))
	for i, inv := range all {
		r := &Report{Inventory: inv, period: period}
		for _, t := range inv.Tools() {
			r.Uses = append(r.Uses, Tool{Tool: t, byClient: map[string]Use{}})
		}
		reports[i], tools[i] = r, map[string]*Tool{}
		for j, t := range r.Uses {
			tools[i][t.ID()] = &r.Uses[j]
		}
	}
	for _, h := range histories {
		own := slices.IndexFunc(all, func(inv *inventory.Inventory) bool { return inv.Source == h.Client })
		if own >= 0 {
			reports[own].consult(h)
		}
		for id, use := range h.uses {
			at := own
			if own < 0 || tools[own][id] == nil {
				at = slices.IndexFunc(tools, func(byID map[string]*Tool) bool { return byID[id] != nil })
			}
			if at >= 0 {
				tools[at][id].add(use)
				tools[at][id].byClient[h.Client] = use
				reports[at].consult(h)
			}
		}
		for _, r := range reports {
			// Whoever runs the gateway for these tools may have called none of them.
			if h.isLog() && (!isClient(r.Inventory) || slices.ContainsFunc(r.Uses, func(t Tool) bool { return t.Pinned })) {
				r.consult(h)
			}
		}
	}
	return reports
}

func (r *Report) consult(h *History) {
	if !slices.Contains(r.histories, h) {
		r.histories, r.Days = append(r.histories, h), max(r.Days, h.days(r.period))
	}
}

// Folded reports whether the tools are behind the gateway.
func (r *Report) Folded() bool { return r.Source == config.OwnName }

// Known is false for a client whose calls leave no record that toolfold reads.
func (r *Report) Known() bool {
	return !isClient(r.Inventory) || slices.Contains(transcript.Clients, r.Source)
}

// wouldShow reports whether the histories would show it if t were in use. The log
// sees only calls through toolfold, so not those of a client to its own servers.
func (r *Report) wouldShow(t Tool) bool {
	return !slices.ContainsFunc(r.histories, func(h *History) bool { return h.Err != nil }) &&
		slices.ContainsFunc(r.histories, func(h *History) bool {
			if h.isLog() {
				return h.days(r.period) >= idleDays && (r.Folded() || t.Pinned)
			}
			return h.days(r.period) >= idleDays && h.ActiveDays >= habitDays && h.AnyCall
		})
}

// loaded reports whether t costs tokens on every turn.
func (r *Report) loaded(t inventory.Tool) bool {
	return !r.Folded() || t.Active() && (t.Pinned || t.Ask)
}

// Idle returns the tools of a server that are paid for on every turn, and were
// called at most once in long enough to tell. One that asks the user is listed
// for safety, and left alone.
func (r *Report) Idle(server string) (idle []inventory.Tool) {
	for _, t := range r.Uses {
		if t.Server == server && t.Calls <= 1 && t.Active() && (t.Pinned || !r.Folded()) && r.wouldShow(t) {
			idle = append(idle, t.Tool)
		}
	}
	return idle
}

// Rate is t's calls a week.
func (r *Report) Rate(t Tool) float64 { return 7 * float64(t.Calls) / float64(max(r.Days, 1)) }

// Busy returns the tools that are called often enough to pin, busiest first.
func (r *Report) Busy() (busy []Tool) {
	for _, t := range r.Uses {
		if t.Active() && !t.Pinned && !t.Ask && r.Days >= rateDays && len(t.days) >= habitDays && r.Rate(t) > pinRate {
			busy = append(busy, t)
		}
	}
	slices.SortStableFunc(busy, func(a, b Tool) int { return b.Calls - a.Calls })
	return busy
}

// Tokens is what some of the agent's tools cost it on every turn.
func (r *Report) Tokens(counter *tokens.Counter, tools ...inventory.Tool) int {
	defs := inventory.Definitions(slices.DeleteFunc(slices.Clone(tools), func(t inventory.Tool) bool { return !r.loaded(t) }))
	if r.Defers && len(defs) > 0 {
		return counter.Names(defs) + 1 // The last name's line break, so that the rows add up.
	}
	return counter.Tools(defs)
}

// Row is one client's use of one tool. Its JSON is a public format.
type Row struct {
	Client   string     `json:"client"`
	ID       string     `json:"id"`
	Calls    int        `json:"calls"`
	LastUsed *time.Time `json:"last_used"`
	Tokens   int        `json:"tokens"`
	// DefinitionTokens is what it costs when it is loaded in full.
	DefinitionTokens int `json:"definition_tokens"`
}

// Rows has a row for each tool and each client that called it, or one under the
// agent's name if none did.
func (r *Report) Rows(counter *tokens.Counter) (rows []Row) {
	for _, t := range r.Uses {
		row := Row{Client: r.Source, ID: t.ID(), Tokens: r.Tokens(counter, t.Tool), DefinitionTokens: counter.Tools(inventory.Definitions([]inventory.Tool{t.Tool}))}
		if t.Calls == 0 && r.Known() {
			rows = append(rows, row)
		}
		for _, h := range r.histories {
			if use, ok := t.byClient[h.Client]; ok {
				row.Client, row.Calls, row.LastUsed = h.Client, use.Calls, new(use.Last.UTC())
				rows = append(rows, row)
			}
		}
	}
	return rows
}
