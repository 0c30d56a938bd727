package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

// A Summary is a report in words and totals, for the terminal and the bill's page.
type Summary struct {
	Source  string
	Basis   string // what was read
	Servers []Line // most called first; none if nothing was recorded
	Advice  []string
}

// A Line is the use of a server, or of one of its tools.
type Line struct {
	Name string
	Use
	Tokens int // on every turn
	Tools  []Line
}

// LastUsed is a date, or "never".
func (l Line) LastUsed() string {
	if l.Calls == 0 {
		return "never"
	}
	return l.Last.Local().Format(time.DateOnly)
}

// Used is how many of a server's tools were called.
func (l Line) Used() int {
	return len(slices.DeleteFunc(slices.Clone(l.Tools), func(t Line) bool { return t.Calls == 0 }))
}

// Summary sums the report up.
func (r *Report) Summary(counter *tokens.Counter) Summary {
	s := Summary{Source: r.Source}
	var read []string
	start := r.period.Now
	for _, h := range r.histories {
		if from := h.start(r.period); from.Before(start) {
			start = from
		}
		if h.isLog() && !h.First.IsZero() {
			read = append(read, "toolfold's log")
		} else if h.ActiveDays > 0 {
			read = append(read, fmt.Sprintf("the transcripts of %s (used on %s)", h.Client, phrase.Count(h.ActiveDays, "day")))
		}
	}
	switch {
	case len(r.Uses) == 0 && len(r.Gateways) > 0:
		s.Basis = "Its tools are behind the gateway, and are counted under toolfold."
		return s
	case !r.Known():
		s.Basis = "toolfold cannot read this client's transcripts. Behind the gateway, its calls would be logged: toolfold import " + r.Source
		return s
	case read == nil:
		s.Basis = "No transcript or log of these tools was found for the period."
		return s
	}
	s.Basis = fmt.Sprintf("Since %s, from %s.", start.Local().Format(time.DateOnly), strings.Join(read, " and "))
	mostCalled := func(a, b Line) int { return cmp.Or(b.Calls-a.Calls, b.Tokens-a.Tokens) }
	for _, server := range r.Servers {
		line := Line{Name: server.Name, Tokens: r.Tokens(counter, server.Tools...)}
		for _, t := range r.Uses {
			if t.Server == server.Name {
				line.add(t.Use)
				line.Tools = append(line.Tools, Line{Name: t.Name, Use: t.Use, Tokens: r.Tokens(counter, t.Tool)})
			}
		}
		slices.SortStableFunc(line.Tools, mostCalled)
		if line.Tools != nil {
			s.Servers = append(s.Servers, line)
		}
	}
	slices.SortStableFunc(s.Servers, mostCalled)
	s.Advice = slices.Concat(r.toRemove(s.Servers, counter), r.toPin(counter))
	if s.Advice == nil && s.Servers != nil {
		s.Advice = []string{"Nothing to remove or pin."}
	}
	return s
}

func (r *Report) toRemove(servers []Line, counter *tokens.Counter) (advice []string) {
	var unused, idleIDs []string
	var idle []inventory.Tool
	for _, line := range servers {
		if line.Calls == 0 {
			unused = append(unused, line.Name)
		} else {
			idle = append(idle, r.Idle(line.Name)...)
		}
	}
	sure := r.wouldShow(Tool{})
	if unused != nil {
		lead := "Remove the unused servers: %s. That saves %s."
		if !sure {
			lead = "Unused so far: %s. Removing them would save %s."
		}
		tools := slices.DeleteFunc(r.Tools(), func(t inventory.Tool) bool { return !slices.Contains(unused, t.Server) })
		advice = append(advice, fmt.Sprintf(lead, strings.Join(unused, ", "), r.saving(counter, tools)))
	}
	if !sure {
		advice = append(advice, fmt.Sprintf("It is too early to advise removing anything: that takes a complete record of %d days, with work on %d of them.", idleDays, habitDays))
	}
	if idle == nil {
		return advice
	}
	slices.SortStableFunc(idle, func(a, b inventory.Tool) int { return len(b.Raw) - len(a.Raw) })
	for _, t := range idle {
		idleIDs = append(idleIDs, t.ID())
	}
	verb := "Turn off"
	if r.Folded() {
		verb = "Unpin"
	}
	return append(advice, fmt.Sprintf("%s %s called at most once: %s. That saves %s.", verb, phrase.Count(len(idle), "tool"), phrase.List(idleIDs, 3), r.saving(counter, idle)))
}

func (r *Report) saving(counter *tokens.Counter, tools []inventory.Tool) string {
	saved := r.Tokens(counter, tools...)
	switch {
	case saved == 0:
		return fmt.Sprintf("few tokens behind the gateway, and leaves %s fewer to search", phrase.Count(len(tools), "tool"))
	case r.Defers:
		return fmt.Sprintf("%s on every turn, or %s where tools are not deferred", phrase.Count(saved, "token"), phrase.Number(counter.Tools(inventory.Definitions(tools))))
	}
	return phrase.Count(saved, "token") + " on every turn"
}

func (r *Report) toPin(counter *tokens.Counter) []string {
	var tools []inventory.Tool
	var rates []string
	for _, t := range r.Busy() {
		tools, rates = append(tools, t.Tool), append(rates, fmt.Sprintf("%s (%.1f calls a week)", t.ID(), r.Rate(t)))
	}
	if tools == nil {
		return nil
	}
	verb := "If you move to the gateway, pin"
	if r.Folded() {
		verb = "Pin"
	}
	return []string{fmt.Sprintf("%s %s. That saves a search before each first use, and costs %s on every turn.",
		verb, phrase.List(rates, 5), phrase.Count(counter.Tools(inventory.Definitions(tools)), "token"))}
}
