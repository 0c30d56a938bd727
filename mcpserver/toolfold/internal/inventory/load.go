package inventory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/lock"
)

// maxStarting bounds the servers being listed at once. Most of the time is
// waiting, but each Node server holds some 80 MB while it lasts.
const maxStarting = 32

// errNotCached is why a server is missing when nothing may be started.
var errNotCached = errors.New("its tools are not cached yet: run toolfold list")

// listing is one server's answer, shared by all the entries that run it.
type listing struct {
	list catalog.Server
	at   time.Time
	err  error
}

// LoadConfigs is LoadEach for configs that have been read.
func LoadConfigs(ctx context.Context, sources Sources, configs []*config.Config, opts Options) ([]*Inventory, error) {
	// Files first, so that a broken lock or catalog stops us before anything starts.
	if _, err := os.Stat(sources.Lock); sources.Lock != "" && !opts.NewLock && err != nil {
		// A mistyped name must not mean no lock at all.
		return nil, fmt.Errorf("--lock: %w; toolfold audit --update makes one", err)
	}
	locks := lockSet{override: sources.Lock, read: map[string]*lock.Lock{}}
	for _, c := range configs {
		if opts.Only != nil {
			c.Servers = slices.DeleteFunc(c.Servers, func(s config.Server) bool { return !opts.Only(s.Name) })
			c.Problems = slices.DeleteFunc(c.Problems, func(p config.Problem) bool { return !opts.Only(p.Name) })
		}
		for i, s := range c.Servers {
			c.Servers[i].OnlyReads = opts.OnlyReads
			if err := locks.load(s.LockDir); err != nil {
				return nil, err
			}
		}
	}
	saved, err := readCatalogs(sources.Catalogs, configs[0], locks, opts)
	if err != nil {
		return nil, err
	}
	listings := listAll(ctx, configs, locks, opts)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var all []*Inventory
	for _, c := range configs {
		inv := &Inventory{Source: c.Name, Gateways: c.Gateways, Defers: c.Defers, Files: c.Files, Warnings: c.Warnings}
		for _, entry := range c.Servers {
			l := listings[entry.Key()]
			if l.err != nil {
				inv.Missing = append(inv.Missing, Missing{entry.Name, l.err, &entry, locks.path(entry.LockDir)})
				continue
			}
			s := locks.server(entry, l.list)
			s.Listed = l.at
			inv.Servers = append(inv.Servers, s)
		}
		for _, p := range c.Problems {
			inv.Missing = append(inv.Missing, Missing{p.Name, p.Err, nil, locks.path(p.LockDir)})
		}
		for _, p := range c.Narrowed {
			inv.partial = append(inv.partial, Missing{Name: p.Name, LockPath: locks.path(p.LockDir)})
		}
		inv.Servers = append(inv.Servers, saved...)
		all = append(all, inv)
	}
	return all, nil
}

func readCatalogs(paths []string, beside *config.Config, locks lockSet, opts Options) ([]Server, error) {
	declared := map[string]string{}
	for _, s := range beside.Servers {
		declared[s.Name] = s.File
	}
	var servers []Server
	for _, path := range paths {
		lists, err := catalog.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if err := locks.load(filepath.Dir(path)); err != nil {
			return nil, err
		}
		for _, list := range lists {
			if first, twice := declared[list.Name]; twice {
				return nil, fmt.Errorf("%s and %s both have a server named %q: rename one", first, path, list.Name)
			}
			declared[list.Name] = path
			entry := config.Server{Name: list.Name, File: path, LockDir: filepath.Dir(path), OnlyReads: opts.OnlyReads}
			servers = append(servers, locks.server(entry, list))
		}
	}
	return servers, nil
}

// listAll gets each distinct server's list once, in parallel, by its Key.
func listAll(ctx context.Context, configs []*config.Config, locks lockSet, opts Options) map[string]*listing {
	listings := map[string]*listing{}
	slots := make(chan struct{}, maxStarting)
	var wg sync.WaitGroup
	for _, c := range configs {
		for _, s := range c.Servers {
			if listings[s.Key()] != nil {
				continue
			}
			l := new(listing)
			listings[s.Key()] = l
			opts := opts
			opts.Refresh = opts.Refresh || opts.RefreshLocked && locks.read[locks.path(s.LockDir)] != nil
			wg.Go(func() {
				slots <- struct{}{}
				defer func() { <-slots }()
				*l = listOne(ctx, s, opts)
			})
		}
	}
	wg.Wait()
	return listings
}

func listOne(ctx context.Context, s config.Server, opts Options) listing {
	if !opts.Refresh {
		if l, current, ok := cached(s); ok && (current || opts.List == nil) {
			return l
		}
	}
	if opts.List == nil {
		return listing{err: errNotCached}
	}
	expanded, err := s.Expand()
	if err != nil {
		return listing{err: err}
	}
	list, err := listInTime(ctx, expanded, opts)
	if err != nil {
		return listing{err: err}
	}
	// In a read-only home the list is still good; it is only asked for again.
	_ = Store(s, list)
	return listing{list: list, at: time.Now()}
}
