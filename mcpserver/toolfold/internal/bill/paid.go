package bill

import (
	"fmt"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/gateway"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

// A Gateway is a client's entry that runs toolfold serve.
type Gateway struct {
	Name string
	gateway.Options
	Inventory *inventory.Inventory // what it serves; nil if that is not known
}

func (g Gateway) tokens(counter *tokens.Counter) int {
	tools, instructions := g.Listing(g.Inventory)
	return counter.Tools(tools) + counter.Text(instructions)
}

// SetHeadlines works out what each bill's agent pays, which is its headline.
// gateways[i] are those that the agent of bills[i] runs.
func SetHeadlines(bills []*Bill, gateways [][]Gateway, counter *tokens.Counter) {
	everyones := slices.Concat(gateways...)
	for i, b := range bills {
		if b.Source == config.OwnName && b.Tools > 0 {
			b.payThroughGateway(everyones, counter)
			continue
		}
		for _, g := range gateways[i] {
			if g.Inventory == nil {
				b.Missing = append(b.Missing, g.Name)
				continue
			}
			cost := g.tokens(counter)
			b.PaidTokens += cost
			b.paidNotes = append(b.paidNotes, fmt.Sprintf("toolfold's gateway, in %s mode, takes %s of them.", g.Mode, phrase.Number(cost)))
			if b.Tools == 0 {
				b.PaidRoute = string(g.Mode)
			}
		}
	}
}

// payThroughGateway bills toolfold's own config in the mode of the first client that serves it.
func (b *Bill) payThroughGateway(gateways []Gateway, counter *tokens.Counter) {
	b.PaidRoute, b.PaidTokens = string(gateway.Search), b.Routes.Search
	if i := slices.IndexFunc(gateways, func(g Gateway) bool { return g.Inventory != nil && g.Inventory.Source == config.OwnName }); i >= 0 {
		b.PaidRoute, b.PaidTokens = string(gateways[i].Mode), gateways[i].tokens(counter)
	}
	b.paidNotes = []string{fmt.Sprintf("That is through toolfold serve, in %s mode. Without the gateway, the same tools take %s.", b.PaidRoute, phrase.Number(b.Tokens))}
}

// payDirectly bills an agent that reaches its servers itself.
func (b *Bill) payDirectly(defers bool) {
	b.PaidRoute, b.PaidTokens = "eager", b.Routes.Eager
	if defers && b.Tools > 0 {
		b.PaidRoute, b.PaidTokens = "deferred", b.Routes.Deferred
		b.paidNotes = []string{fmt.Sprintf("This client defers tools by default, and loads only their names. With every definition loaded, they take %s.", phrase.Number(b.Tokens))}
	}
}
