package audit

import (
	"fmt"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

const (
	maxTools       = 10
	maxToolTokens  = 1000
	maxDescription = 2048 // bytes; Claude Code cuts the rest

	// Waste is worth a finding when it is large, or a tenth of its server and
	// more than one stray keyword.
	largeWaste = 500
	smallWaste = 20
)

func (a *auditor) budget(inv *inventory.Inventory) []Finding {
	if a.Budget == 0 {
		return nil
	}
	total := a.Counter.Tools(inventory.Definitions(inv.Tools())) + a.SkillTokens
	if total <= a.Budget {
		return nil
	}
	return []Finding{finding(nil, "%s: %s a turn, %s over the budget of %s",
		inv.Source, phrase.Count(total, "token"), phrase.Number(total-a.Budget), phrase.Number(a.Budget))}
}

func (*auditor) tooManyTools(inv *inventory.Inventory) []Finding {
	return perServer(inv, func(s inventory.Server) Finding {
		if len(s.Tools) <= maxTools {
			return Finding{}
		}
		return finding(s.Tools, "%d tools, over %d", len(s.Tools), maxTools)
	})
}

func (a *auditor) schemaWaste(inv *inventory.Inventory) []Finding {
	return perServer(inv, func(s inventory.Server) Finding {
		sent := inventory.Definitions(s.Tools)
		lean, used := slices.Clone(sent), slices.Clone(sent)
		var wasteful []inventory.Tool
		for i, t := range sent {
			lean[i], used[i].InputSchema = t.Lean(), catalog.WithoutUnusedDefs(t.InputSchema)
			if catalog.Definitions(lean[i:i+1]) != catalog.Definitions(sent[i:i+1]) {
				wasteful = append(wasteful, s.Tools[i])
			}
		}
		if wasteful == nil {
			return Finding{}
		}
		total := a.Counter.Tools(sent)
		waste := total - a.Counter.Tools(lean)
		if waste < largeWaste && (waste < smallWaste || waste*10 < total) {
			return Finding{}
		}
		var parts []string
		defs := total - a.Counter.Tools(used)
		if defs > 0 {
			parts = append(parts, phrase.Count(defs, "token")+" of unused $defs")
		}
		if waste > defs {
			parts = append(parts, phrase.Count(waste-defs, "token")+" of title or $schema")
		}
		f := finding(wasteful, "%s, %s of its cost", strings.Join(parts, " and "), phrase.Percent(waste, total))
		f.weight = waste
		return f
	})
}

// oversized measures lean definitions, so that waste is not reported twice.
func (a *auditor) oversized(inv *inventory.Inventory) []Finding {
	return perServer(inv, func(s inventory.Server) Finding {
		var large []inventory.Tool
		var sizes []string
		for _, t := range s.Tools {
			if len(t.Raw) < maxToolTokens { // a token is at least a byte
				continue
			}
			if n := a.Counter.Tools([]catalog.Tool{t.Lean()}); n > maxToolTokens {
				large, sizes = append(large, t), append(sizes, fmt.Sprintf("%s (%s)", t.Name, phrase.Count(n, "token")))
			} else if len(t.Description) > maxDescription {
				large, sizes = append(large, t), append(sizes, t.Name+" (description over 2 KB)")
			}
		}
		return finding(large, "%s", phrase.List(sizes, 2))
	})
}

func (*auditor) unportable(inv *inventory.Inventory) []Finding {
	return perServer(inv, func(s inventory.Server) Finding {
		var tools []inventory.Tool
		var faults []string
		for _, t := range s.Tools {
			if found := t.Unportable(); found != nil {
				tools, faults = append(tools, t), append(faults, found...)
			}
		}
		slices.Sort(faults)
		return finding(tools, "%s in %s", strings.Join(slices.Compact(faults), ", "), phrase.List(each(tools, name), 2))
	})
}
