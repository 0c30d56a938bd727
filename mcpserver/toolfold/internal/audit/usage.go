package audit

import (
	"fmt"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

const (
	week = 7 * 24 * time.Hour
	// window is how far back use counts; habits change.
	window = 4 * week
	// pinRate is the calls a week above which a tool earns a permanent place.
	pinRate = 3
)

// observed is how much of the window the usage log covers.
func (a *auditor) observed() time.Duration {
	if a.Usage.Since.IsZero() {
		return 0
	}
	return min(a.Now.Sub(a.Usage.Since), window)
}

func (a *auditor) calls(t inventory.Tool) int {
	n := 0
	for _, at := range a.Usage.Calls[t.ID()] {
		if a.Now.Sub(at) <= window {
			n++
		}
	}
	return n
}

// unused looks only at pinned tools. They are the ones that are both paid for
// on every turn and called through toolfold: the log never sees a client call
// a server directly.
func (a *auditor) unused(inv *inventory.Inventory) []Finding {
	if a.observed() < 2*week {
		return nil
	}
	return perServer(inv, func(s inventory.Server) Finding {
		tools := where(s.Tools, func(t inventory.Tool) bool { return t.Pinned && a.calls(t) <= 1 })
		return finding(tools, "%s a turn for pinned tools called at most once in %d days: %s",
			phrase.Count(a.Counter.Tools(inventory.Definitions(tools)), "token"), a.observed()/(24*time.Hour), phrase.List(each(tools, name), 3))
	})
}

func (a *auditor) pinCandidates(inv *inventory.Inventory) []Finding {
	weeks := max(1, float64(a.observed())/float64(week))
	rate := func(t inventory.Tool) float64 { return float64(a.calls(t)) / weeks }
	return perServer(inv, func(s inventory.Server) Finding {
		tools := where(s.Tools, func(t inventory.Tool) bool { return !t.Pinned && rate(t) > pinRate })
		rates := each(tools, func(t inventory.Tool) string { return fmt.Sprintf("%s (%.1f calls a week)", t.Name, rate(t)) })
		return finding(tools, "%s", phrase.List(rates, 3))
	})
}
