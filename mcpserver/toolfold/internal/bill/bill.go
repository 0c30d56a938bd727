// Package bill works out what an agent's tools and skills cost in tokens, context
// and money, and shows it as text or as a page. Every token figure is counted,
// none estimated. It starts no server.
package bill

import (
	"cmp"
	"slices"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
	"example.com/sigilo.git/mcpserver/toolfold/internal/usage"
)

// Bill is the cost of one agent's tools. Its JSON is a public format.
type Bill struct {
	Source     string   `json:"source"`
	Encoding   string   `json:"encoding"`
	Tools      int      `json:"tools"`
	Tokens     int      `json:"tokens"`
	LeanTokens int      `json:"lean_tokens"`
	Missing    []string `json:"missing"`
	Servers    []Server `json:"servers"` // costliest first
	Skills     []Skill  `json:"skills"`
	Routes     Routes   `json:"routes"`
	Costliest  []Tool   `json:"costliest"`

	// PaidTokens is what the agent pays on every turn by PaidRoute, with any gateway that it runs.
	PaidTokens int    `json:"paid_tokens"`
	PaidRoute  string `json:"paid_route"`

	// InactiveTokens is the part of Tokens spent on tools that the lock holds back.
	InactiveTokens int `json:"inactive_tokens"`
	// InstructionTokens is the servers' instructions, which are not in Tokens.
	InstructionTokens int `json:"instruction_tokens"`

	Terms
	TotalTokens int     `json:"total_tokens"` // Tokens, over all the turns
	Cost        float64 `json:"cost"`
	CachedCost  float64 `json:"cached_cost"`

	Usage usage.Summary `json:"-"` // for the page

	paidNotes []string  // how PaidTokens comes about
	oldest    time.Time // of the live servers' lists
}

// Server is one server's part of a bill.
type Server struct {
	Name       string `json:"name"`
	Tools      int    `json:"tools"`
	Tokens     int    `json:"tokens"`
	LeanTokens int    `json:"lean_tokens"`

	descriptions int
}

// Tool is what one definition costs by itself.
type Tool struct {
	ID     string `json:"id"`
	Tokens int    `json:"tokens"`

	summary string
}

// Routes is the tokens that stay in the context on every turn, by each way of
// offering the same tools.
type Routes struct {
	Eager    int `json:"eager"`
	Deferred int `json:"deferred"`
	Search   int `json:"search"`
	Code     int `json:"code"`
	Split    int `json:"split"`
}

// Terms are the assumptions that turn tokens a turn into totals.
type Terms struct {
	Turns   int     `json:"turns"`
	Context int     `json:"context"` // the model's context, in tokens
	Price   float64 `json:"price"`   // of a million input tokens
}

// A prompt cache's usual prices, as multiples of the plain one.
const (
	cacheWrite = 1.25
	cacheRead  = 0.1
)

// costs prices tokens that are sent on every turn, without and with a cache.
func (t Terms) costs(perTurn int) (plain, cached float64) {
	once := float64(perTurn) * t.Price / 1e6
	return once * float64(t.Turns), once * (cacheWrite + cacheRead*float64(t.Turns-1))
}

const costliestShown = 10

// New counts the bill of inv and of the skills beside it. It counts inactive
// tools too: a client that reaches their servers itself is sent them all.
func New(inv *inventory.Inventory, skills []SkillFile, counter *tokens.Counter, terms Terms) *Bill {
	all := inventory.Definitions(inv.Tools())
	b := &Bill{
		Source: inv.Source, Encoding: counter.Encoding(), Terms: terms,
		Tools: len(all), Tokens: counter.Tools(all), LeanTokens: counter.Tools(lean(all)),
		Missing: []string{}, Servers: []Server{}, Skills: []Skill{}, Costliest: []Tool{},
	}
	b.TotalTokens = b.Tokens * terms.Turns
	b.Cost, b.CachedCost = terms.costs(b.Tokens)
	if len(all) > 0 {
		folded := func(mode gateway.Mode) int {
			return Gateway{Options: gateway.Options{Mode: mode}, Inventory: inv}.tokens(counter)
		}
		b.Routes = Routes{b.Tokens, counter.Names(all), folded(gateway.Search), folded(gateway.Code), folded(gateway.Split)}
	}
	b.payDirectly(inv.Defers)
	if active := inv.Active(); len(active) < len(all) {
		b.InactiveTokens = b.Tokens - counter.Tools(inventory.Definitions(active))
	}
	for _, m := range inv.Missing {
		b.Missing = append(b.Missing, m.Name)
	}
	for _, s := range inv.Servers {
		b.addServer(s, counter)
	}
	slices.SortStableFunc(b.Servers, func(x, y Server) int { return cmp.Compare(y.Tokens, x.Tokens) })
	slices.SortStableFunc(b.Costliest, func(x, y Tool) int { return cmp.Compare(y.Tokens, x.Tokens) })
	b.Costliest = b.Costliest[:min(len(b.Costliest), costliestShown)]
	for _, file := range skills {
		b.Skills = append(b.Skills, file.bill(counter, b.Tokens, terms.Turns))
	}
	return b
}

func (b *Bill) addServer(s inventory.Server, counter *tokens.Counter) {
	tools := inventory.Definitions(s.Tools)
	line := Server{Name: s.Name, Tools: len(tools), Tokens: counter.Tools(tools), LeanTokens: counter.Tools(lean(tools))}
	for i, t := range tools {
		line.descriptions += counter.Text(t.Description)
		b.Costliest = append(b.Costliest, Tool{t.ID(), counter.Tools(tools[i : i+1]), t.Summary()})
	}
	b.Servers = append(b.Servers, line)
	b.InstructionTokens += counter.Text(s.Instructions)
	if !s.Listed.IsZero() && (b.oldest.IsZero() || s.Listed.Before(b.oldest)) {
		b.oldest = s.Listed
	}
}

func lean(tools []catalog.Tool) []catalog.Tool {
	out := make([]catalog.Tool, len(tools))
	for i, t := range tools {
		out[i] = t.Lean()
	}
	return out
}

// route is one row of the comparison that both the text and the page show.
type route struct {
	Name, Holds      string
	Tokens           int
	Cost, CachedCost float64
	Paid             bool // the agent's own, where that is not the plain one
}

func (b *Bill) routes() []route {
	rows := []route{
		{Name: "eager", Tokens: b.Routes.Eager, Holds: "every definition, as the servers send it"},
		{Name: "deferred", Tokens: b.Routes.Deferred, Holds: "names only, in a client that defers tools"},
		{Name: "split", Tokens: b.Routes.Split, Holds: "toolfold: writes as tools, reads in the shell"},
		{Name: "search", Tokens: b.Routes.Search, Holds: "toolfold: search, then call"},
		{Name: "code", Tokens: b.Routes.Code, Holds: "toolfold: search, then run a script"},
	}
	for i := range rows {
		rows[i].Cost, rows[i].CachedCost = b.costs(rows[i].Tokens)
		rows[i].Paid = rows[i].Name == b.PaidRoute && b.PaidRoute != "eager"
	}
	return rows
}
