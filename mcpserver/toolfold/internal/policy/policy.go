// Package policy makes the one decision that search, the shell, the gateway and
// scripts all obey: whether a tool may be used, and whether it only reads. It
// never guesses from a tool's name, and touches no file or server.
package policy

import (
	"fmt"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
)

// Drift is how a tool differs from the lock, if it does.
type Drift string

// The kinds of drift. Either holds a tool back until the lock is updated.
const (
	Added   Drift = "not in the lock"
	Changed Drift = "changed since it was reviewed"
)

// Decision is the policy's answer for one tool.
type Decision struct {
	Status   lock.Status
	Drift    Drift
	ReadOnly bool
	Pinned   bool
}

// Decide rules on t, given its server's entry and the lock, which may be nil.
func Decide(t catalog.Tool, server config.Server, l *lock.Lock) Decision {
	hinted, _ := t.Hint("readOnlyHint")
	d := Decision{
		Status:   lock.Active,
		ReadOnly: slices.Contains(server.Reads, t.Name) || hinted && !slices.Contains(server.Writes, t.Name),
		Pinned:   slices.Contains(server.Pin, t.Name),
	}
	if l == nil {
		return d
	}
	entry, known := l.Tools[t.ID()]
	switch {
	case !known:
		d.Drift = Added
	case entry.Hash != t.Hash():
		d.Drift = Changed
	}
	if known && entry.Status != lock.Active {
		d.Status = entry.Status
	} else if d.Drift != "" {
		d.Status = lock.Staging
	}
	return d
}

// Active reports whether the tool may be found and called.
func (d Decision) Active() bool { return d.Status == lock.Active }

// Permit returns why the tool with this id may not be called, or nil. A route
// that only reads passes readsOnly.
func (d Decision) Permit(id string, readsOnly bool) error {
	switch {
	case d.Status == lock.Staging && d.Drift != "":
		return fmt.Errorf("%s is %s: a person must check it with toolfold audit, and accept it with --update", id, d.Drift)
	case !d.Active():
		return fmt.Errorf("%s is %s in %s", id, d.Status, lock.FileName)
	case readsOnly && !d.ReadOnly:
		return fmt.Errorf("%s is not read-only, so it must be called as a write", id)
	}
	return nil
}
