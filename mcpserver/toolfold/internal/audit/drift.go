package audit

import (
	"fmt"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
)

// driftShown is generous: these are the names that a person must go and read.
const driftShown = 8

func (a *auditor) drift(inv *inventory.Inventory) []Finding {
	var findings []Finding
	for _, s := range inv.Servers {
		for _, kind := range []policy.Drift{policy.Changed, policy.Added} {
			if tools := where(s.Tools, func(t inventory.Tool) bool { return t.Drift == kind }); len(tools) > 0 {
				findings = append(findings, finding(tools, "%s: %s: %s", s.Name, kind, phrase.List(each(tools, name), driftShown)))
			}
		}
	}
	// Clients may share a lock, so a tool is gone only if none of them has it.
	for _, scope := range inventory.LockScopes(a.all) {
		if scope.Lock == nil {
			continue
		}
		if gone := scope.Lock.Gone(scope.Tools, scope.Down); gone != nil {
			findings = append(findings, Finding{Tools: gone, Message: fmt.Sprint("in the lock, but no longer offered: ", phrase.List(gone, driftShown))})
		}
	}
	return findings
}
