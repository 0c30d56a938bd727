package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/hub"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

func (b *Box) target(entry config.Server) (upstream.Target, error) {
	expanded, err := entry.Expand()
	expanded.Share = expanded.Share && !b.withoutHub.Load()
	return upstream.Target{
		Config: expanded, Env: upstream.Environ(expanded), CacheKey: entry.Key(), Definition: entry.Definition(),
		Roots: upstream.ProjectRoots(entry.Project), Guest: b.opts.Shell,
	}, err
}

// targetFor is the copy of a server that this caller must reach.
func (b *Box) targetFor(ctx context.Context, entry config.Server, caller Caller) (t upstream.Target, err error) {
	if b.opts.Shell && !b.opts.NoHub && !entry.Share && claimed(entry.Key()) {
		return t, fmt.Errorf("server %s is not shared, and a window has its own copy, which the shell cannot reach: "+
			"use the gateway's tools, or --no-hub for a fresh copy", entry.Name)
	}
	var roots []*upstream.Root
	// A gateway that was started outside any project learns its own from the roots.
	noProject := entry.PerProject() && !config.IsProject(entry.Project)
	if caller.Roots != nil && (entry.Roots || noProject) {
		if roots, err = caller.Roots(ctx); err != nil {
			return t, fmt.Errorf("server %s needs the window's roots, but asking for them failed: %w", entry.Name, err)
		}
	}
	if noProject && len(roots) > 0 && filepath.IsAbs(upstream.Folder(roots[0])) {
		entry.Project = upstream.Folder(roots[0])
	}
	if t, err = b.target(entry); err != nil {
		return t, &UnreachableError{Server: entry.Name, Err: err, unsent: true}
	}
	if len(roots) > 0 {
		t.Roots = roots
	}
	return t, nil
}

// A pool is where servers run: the hub, or this process.
type pool interface {
	List(context.Context, upstream.Target) (catalog.Server, error)
	Call(context.Context, upstream.Call, upstream.Peer) (json.RawMessage, error)
}

func (b *Box) list(ctx context.Context, t upstream.Target) (catalog.Server, error) {
	return route(b, t, func(p pool, t upstream.Target) (catalog.Server, error) { return p.List(ctx, t) })
}

func (b *Box) send(ctx context.Context, call upstream.Call, peer upstream.Peer) (json.RawMessage, error) {
	return route(b, call.Target, func(p pool, t upstream.Target) (json.RawMessage, error) {
		call.Target, call.Window = t, b.name
		return p.Call(ctx, call, peer)
	})
}

// route does something with the pool that runs t. Once the hub has proved
// unavailable the box does without it, or a server's state would be in two places.
func route[T any](b *Box, t upstream.Target, do func(pool, upstream.Target) (T, error)) (T, error) {
	if t.Config.Share && !b.withoutHub.Load() {
		v, err := do(&b.hub, t)
		if !errors.Is(err, hub.ErrUnavailable) {
			return v, err
		}
		if !b.withoutHub.Swap(true) {
			b.opts.Warnf("%v\nrunning the server here instead, so its state is not shared; --no-hub does so without this warning", err)
		}
	}
	t.Config.Share, t.Env = false, os.Environ()
	if b.opts.Split {
		b.claims.hold(t.CacheKey)
	}
	return do(&b.own, t)
}
