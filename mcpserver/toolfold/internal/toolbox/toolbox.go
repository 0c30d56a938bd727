// Package toolbox is the one path by which a tool is called, from the shell, the
// gateway or a script: the policy, the check of the arguments, the hub or a
// process of the caller's own, and the usage log. It formats nothing for a
// terminal, and speaks no MCP itself.
package toolbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/hub"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// Options configure a [Box].
type Options struct {
	Sources inventory.Sources
	Only    func(server string) bool // if set, the servers to load
	Timeout time.Duration            // for each call; zero means none
	NoHub   bool
	// OnlyReads withholds every tool that is not read-only.
	OnlyReads bool
	// Shell is a command that comes and goes, beside the windows. Split is a
	// gateway whose reads such commands make.
	Shell, Split bool
	Version      string // this program's, to tell a hub of another
	Warnf        func(format string, args ...any)
}

// A Box holds the tools of some sources. It follows their files, so that a
// changed lock, config or tool list applies to the next call. It is safe for
// concurrent use.
type Box struct {
	opts       Options
	hub        hub.Client
	own        upstream.Pool
	withoutHub atomic.Bool // the hub is not used
	name       string      // tells its calls from other windows'
	claims     claims
	links      sync.Map // URI → the name of the server whose result last linked to it

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	loading sync.Mutex // taken before mu
	current *snapshot

	mu           sync.Mutex
	listings     map[string]*listing // by the Key of the expanded entry
	listingsDone int
}

// Open reads the sources, and starts nothing.
func Open(opts Options) (*Box, error) {
	b := &Box{opts: opts, name: rand.Text(), listings: map[string]*listing{}}
	b.hub.Version = opts.Version
	b.withoutHub.Store(opts.NoHub)
	b.own.Listed = func(t upstream.Target, list catalog.Server) {
		_ = inventory.StoreAs(t.CacheKey, t.Config.Key(), list) // The home may be read-only.
	}
	b.life, b.end = context.WithCancel(context.Background())
	if _, err := b.snapshot(""); err != nil {
		b.end()
		return nil, err
	}
	return b, nil
}

// Close ends the servers that the box itself runs. Those in the hub stay.
func (b *Box) Close() {
	b.end()
	b.background.Wait()
	b.own.Close()
	b.claims.release()
	b.hub.Close()
}

// ListWait is how long a list or a search waits for a server that is not cached.
// Codex allows a gateway ten seconds in all.
const ListWait = 8 * time.Second

// Inventory returns the tools as they are now: the same pointer until something
// changes. Servers that are not cached are listed in the background and ended
// again. The wait counts from when each listing began. Until a server answers,
// it is missing with [ErrStarting].
func (b *Box) Inventory(ctx context.Context, wait time.Duration) (*inventory.Inventory, error) {
	s, err := b.snapshot("")
	if err != nil {
		return nil, err
	}
	var pending []*listing
	for _, m := range s.inv.Missing {
		if l := b.startListing(m, false); l != nil {
			pending = append(pending, l)
		}
	}
	if pending == nil {
		return s.inv, nil
	}
	for _, l := range pending {
		select {
		case <-l.done:
		case <-time.After(time.Until(l.began.Add(wait))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if s, err = b.snapshot(""); err != nil {
		return nil, err
	}
	return s.inv, nil
}

// Warnings are about what the configs say that is not obeyed.
func (b *Box) Warnings() []string {
	b.loading.Lock()
	defer b.loading.Unlock()
	return b.current.inv.Warnings
}

// ErrStarting is why a server is missing while it is being listed.
var ErrStarting = errors.New("it is still starting")

// A listing is the box's own attempt to list a server that the cache lacks.
type listing struct {
	began time.Time
	done  chan struct{}
	list  catalog.Server
	err   error
}

const (
	listTimeout = time.Minute
	retryAfter  = 2 * time.Minute // so that searches do not start a broken server each time
)

// startListing returns the listing of m, and begins one if it is due. It returns nil
// for an entry that cannot be run. A server that is about to be called is tried
// at once, and left running.
func (b *Box) startListing(m inventory.Missing, forCall bool) *listing {
	if m.Config == nil {
		return nil
	}
	target, err := b.target(*m.Config)
	if err != nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	key := target.Config.Key()
	if l := b.listings[key]; l != nil {
		if l.err == nil || errors.Is(l.err, ErrStarting) || !forCall && time.Since(l.began) < retryAfter {
			return l
		}
	}
	l := &listing{began: time.Now(), done: make(chan struct{}), err: ErrStarting}
	b.listings[key] = l
	b.background.Go(func() {
		lister, limit := upstream.ListShared, listTimeout
		if forCall {
			limit = b.opts.Timeout
		}
		// Which copy of a project's server the call needs is not known yet.
		if forCall && !m.Config.PerProject() {
			lister = func(ctx context.Context, _ config.Server) (catalog.Server, error) { return b.list(ctx, target) }
		}
		ctx, cancel := withTimeout(b.life, limit)
		defer cancel()
		list, err := lister(ctx, target.Config)
		if err == nil {
			_ = inventory.Store(*m.Config, list) // If it fails, the listing still has it.
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		l.list, l.err = list, err
		b.listingsDone++
		close(l.done)
	})
	return l
}

// knownList answers the inventory's question for a list from the box's listings.
func (b *Box) knownList(_ context.Context, expanded config.Server) (catalog.Server, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if l := b.listings[expanded.Key()]; l != nil {
		return l.list, l.err
	}
	return catalog.Server{}, ErrStarting
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s (see --timeout)", limit))
}
