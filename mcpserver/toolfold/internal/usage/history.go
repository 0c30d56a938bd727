package usage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/transcript"
)

const day = 24 * time.Hour

// Recent is how far back the audit and the bill look, since habits change.
const Recent = 28 * day

// Use is how much one tool was called.
type Use struct {
	Calls int
	Last  time.Time
	days  map[int64]bool
}

func (u *Use) add(other Use) {
	u.Calls += other.Calls
	if other.Last.After(u.Last) {
		u.Last = other.Last
	}
	if u.days == nil {
		u.days = map[int64]bool{}
	}
	maps.Copy(u.days, other.days)
}

// A History is what one client's transcripts, or toolfold's log, say of a period.
type History struct {
	Client string // config.OwnName for the log
	transcript.Summary
	Err error // why it may lack calls

	uses map[string]Use // by tool id
}

// Add counts a call.
func (h *History) Add(id string, at time.Time) {
	if h.uses == nil {
		h.uses = map[string]Use{}
	}
	u := h.uses[id]
	u.add(Use{Calls: 1, Last: at})
	u.days[transcript.Day(at)] = true
	h.uses[id] = u
}

func (h *History) isLog() bool { return h.Client == config.OwnName }

// Period is the time that is looked at. A zero Since is all that is kept.
type Period struct{ Since, Now time.Time }

// start is when the part of p that the history covers begins.
func (h *History) start(p Period) time.Time {
	switch {
	case h.First.IsZero(), h.First.After(p.Now), !h.isLog() && h.ActiveDays == 0:
		return p.Now
	case h.First.Before(p.Since):
		return p.Since
	}
	return h.First
}

func (h *History) days(p Period) int { return int(p.Now.Sub(h.start(p)) / day) }

// Read returns toolfold's log, then the transcripts of each client that may have
// called these agents' tools.
func Read(ctx context.Context, all []*inventory.Inventory, since time.Time) []*History {
	log := &History{Client: config.OwnName}
	if err := readLog(log, since); err != nil {
		log.Err = fmt.Errorf("the usage log is incomplete: %w", err)
	}
	histories := []*History{log}
	for _, client := range transcript.Clients {
		agents := slices.DeleteFunc(slices.Clone(all), func(inv *inventory.Inventory) bool { return isClient(inv) && inv.Source != client })
		if len(agents) == 0 {
			continue
		}
		h := &History{Client: client}
		var err error
		if h.Summary, err = transcript.Read(ctx, transcript.Query{Client: client, Since: since, Names: names(agents), Found: h.Add}); err != nil {
			h.Err = fmt.Errorf("the transcripts of %s are incomplete: %w", client, err)
		}
		histories = append(histories, h)
	}
	return histories
}

// isClient is false for toolfold.json and for files that the user named, whose
// tools any client may have called.
func isClient(inv *inventory.Inventory) bool {
	return slices.Contains(config.ClientNames(), inv.Source)
}

func names(agents []*inventory.Inventory) *transcript.Names {
	names := new(transcript.Names)
	// What goes through the gateway is in the log, under the tool's own id.
	names.Ignore(config.OwnName)
	for _, inv := range agents {
		for _, gateway := range inv.Gateways {
			names.Ignore(gateway.Name)
		}
		for _, s := range inv.Servers {
			for _, t := range s.Tools {
				names.Add(t.ID(), s.Name, t.Name)
				if s.Config.Plugin != "" {
					names.Add(t.ID(), "plugin_"+s.Config.Plugin+"_"+s.Name, t.Name)
				}
			}
		}
	}
	return names
}
