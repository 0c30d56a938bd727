package upstream

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A member is one server. Its turn is held while it starts or is listed, so
// that ten first calls start it once, and no other server waits for it.
type member struct {
	turn  chan struct{}
	state atomic.Pointer[state]
	calls atomic.Int64

	// The pool's mutex guards the rest.
	key     string           // of its config, which copies with other roots share
	entries map[entry]string // the Definition under which each entry last used it
	users   int
	visited time.Time // by a caller that is no guest
	idle    *time.Timer
}

// An entry is a place in a config.
type entry struct{ file, scope, name string }

// live returns m's state if its server is running.
func (m *member) live() *state {
	if st := m.state.Load(); st != nil && !st.closed.Load() {
		return st
	}
	return nil
}

// dismiss takes m's server out of use, and returns what ends it. Callers hold
// the pool's mutex, so that nobody begins a call meanwhile, and end it without.
func (m *member) dismiss() (end func()) {
	st := m.live()
	if st == nil {
		return func() {}
	}
	st.closed.Store(true)
	return st.close
}

// acquire returns the member for t, which stays in use until it is released. It
// first ends what t's entry ran before an edit, and a server that has frozen.
func (p *Pool) acquire(ctx context.Context, t Target) *member {
	p.mu.Lock()
	m := p.member(t)
	m.users++
	if m.idle != nil {
		m.idle.Stop()
	}
	if !t.Guest {
		m.visited = time.Now()
	}
	place := entry{t.Config.File, t.Config.Scope, t.Config.Name}
	m.entries[place] = t.Definition
	var outdated []func()
	for _, other := range p.members {
		if definition, used := other.entries[place]; used && definition != t.Definition {
			delete(other.entries, place)
			if len(other.entries)+other.users == 0 {
				outdated = append(outdated, other.dismiss())
			}
		}
	}
	p.mu.Unlock()

	for _, end := range outdated {
		end() // Its successor may need its port or its files.
	}
	if st := m.live(); st != nil && st.frozen(ctx) {
		st.log("it has stopped answering, so it is ended")
		st.close()
	}
	return m
}

func (p *Pool) release(m *member, t Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	m.users--
	if m.users > 0 || len(m.entries) > 0 && t.Config.Idle == 0 {
		return
	}
	wait := t.Config.Idle
	if len(m.entries) == 0 {
		wait = 0 // Its entry was edited during the call.
	}
	m.idle = time.AfterFunc(wait, func() {
		p.mu.Lock()
		end := func() {}
		if m.users == 0 {
			end = m.dismiss()
		}
		p.mu.Unlock()
		end()
	})
}

// member finds or makes the member for t. The caller holds the mutex.
func (p *Pool) member(t Target) *member {
	key := t.Config.Key()
	if !t.Config.Share {
		key += t.Config.Name
	}
	id := key
	if t.Config.Roots {
		id += rootsKey(t.Roots)
		var latest time.Time
		for other, m := range p.members {
			if t.Guest && m.key == key && m.live() != nil && m.visited.After(latest) {
				id, latest = other, m.visited
			}
		}
	}
	if p.members == nil {
		p.members = map[string]*member{}
	}
	if p.members[id] == nil {
		p.members[id] = &member{turn: make(chan struct{}, 1), key: key, entries: map[entry]string{}}
	}
	return p.members[id]
}

// Stop ends every copy of the named server, and returns how many there were.
// The next call starts it again.
func (p *Pool) Stop(name string) int {
	var ends []func()
	p.mu.Lock()
	for _, m := range p.members {
		for place := range m.entries {
			if place.name == name && m.live() != nil {
				ends = append(ends, m.dismiss())
			}
		}
	}
	p.mu.Unlock()
	for _, end := range ends {
		end()
	}
	return len(ends)
}

// Running describes a server that is running, or a remote one that is connected.
type Running struct {
	Name  string    `json:"name"`
	PID   int       `json:"pid,omitempty"`
	Since time.Time `json:"since"`
	Calls int64     `json:"calls"`
	// Project is set for a server of which each project has a copy.
	Project string `json:"project,omitempty"`
}

// Running lists the live servers by name.
func (p *Pool) Running() []Running {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := []Running{}
	for _, m := range p.members {
		if st := m.live(); st != nil {
			r := Running{Name: st.cfg.Name, Since: st.since, Calls: m.calls.Load()}
			if st.cfg.Roots || st.cfg.Dir == st.cfg.Project {
				r.Project = st.cfg.Project
			}
			if st.process != nil {
				r.PID = st.process.tree.PID()
			}
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b Running) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Close ends every server. It waits for those that are starting, so cancel
// their calls first.
func (p *Pool) Close() {
	var wg sync.WaitGroup
	p.mu.Lock()
	p.closed = true
	for _, m := range p.members {
		stop := func() {
			if st := m.state.Load(); st != nil {
				st.close()
			}
		}
		wg.Go(func() {
			stop() // This frees the turn, if a hung list holds it.
			m.turn <- struct{}{}
			stop()
			<-m.turn
		})
	}
	p.mu.Unlock()
	wg.Wait()
}
