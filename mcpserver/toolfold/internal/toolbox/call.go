package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/hub"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
	"example.com/sigilo.git/mcpserver/toolfold/internal/usage"
)

// A Request is a call to make.
type Request struct {
	ID        string
	Arguments json.RawMessage // an object; empty or null for none
	ReadsOnly bool            // refuse a tool that is not read-only
	Progress  func(upstream.Progress)
}

// An UnreachableError means that the tool's server gave no answer.
type UnreachableError struct {
	Server string
	Err    error

	unsent bool // the call is known not to have been sent
}

func (e *UnreachableError) Error() string { return fmt.Sprintf("server %s: %v", e.Server, e.Err) }
func (e *UnreachableError) Unwrap() error { return e.Err }

// Call runs a tool. The tool's own failure is a Result with IsError, or an
// [*upstream.ProtocolError]; the server's is an [*UnreachableError]. Any other
// error is a refusal: nothing ran, and the message says what to change.
func (b *Box) Call(ctx context.Context, req Request) (Result, error) {
	limited, cancel := withTimeout(ctx, b.opts.Timeout)
	defer cancel()
	s, err := b.locate(limited, req.ID)
	if err != nil {
		return Result{}, err // An id that names no tool is not logged: it could be any text.
	}
	began := time.Now()
	result, err := b.call(limited, s, req)

	_, failed := errors.AsType[*upstream.ProtocolError](err)
	_, unreachable := errors.AsType[*UnreachableError](err)
	outcome := usage.OK
	switch {
	case failed || result.IsError:
		outcome = usage.ToolError
	case unreachable && ctx.Err() != nil:
		outcome = usage.Cancelled
	case unreachable:
		outcome = usage.Unreachable
	case err != nil:
		outcome = usage.Refused
	}
	_ = usage.Record(usage.Call{Time: began, ID: req.ID, Outcome: outcome}) // The home may be read-only.
	return result, err
}

// Find returns the tool with this id, whether or not it may be called.
func (b *Box) Find(ctx context.Context, id string) (inventory.Tool, error) {
	ctx, cancel := withTimeout(ctx, b.opts.Timeout)
	defer cancel()
	s, err := b.locate(ctx, id)
	if err != nil {
		return inventory.Tool{}, err
	}
	tool, _, _ := s.inv.Find(id)
	return tool, nil
}

// locate returns a snapshot that has the tool, listing its server if need be.
func (b *Box) locate(ctx context.Context, id string) (*snapshot, error) {
	for listed := false; ; listed = true {
		s, err := b.snapshot(id)
		if err != nil {
			return nil, err
		}
		if _, _, ok := s.inv.Find(id); ok {
			return s, nil
		}
		at := slices.IndexFunc(s.inv.Missing, func(m inventory.Missing) bool { return strings.HasPrefix(id, m.Name+"/") })
		if at < 0 {
			return nil, b.unknown(id, s.inv)
		}
		m := s.inv.Missing[at]
		if listed {
			return nil, &UnreachableError{Server: m.Name, Err: m.Err, unsent: true}
		}
		if l := b.learn(m, true); l != nil {
			select {
			case <-l.done:
			case <-ctx.Done():
				return nil, &UnreachableError{Server: m.Name, Err: context.Cause(ctx), unsent: true}
			}
		}
	}
}

func (b *Box) unknown(id string, inv *inventory.Inventory) error {
	if b.opts.Only != nil {
		// The mistake may be in the server's name.
		if all, err := inventory.Load(b.life, b.opts.Sources, inventory.Options{List: b.recall}); err == nil {
			inv = all
		}
	}
	err := search.New(inv.Servers).Unknown(id)
	for _, m := range inv.Missing {
		if m.Config == nil { // The tool may be in a config that could not be used.
			return errors.Join(err, m)
		}
	}
	return err
}

func (b *Box) call(ctx context.Context, s *snapshot, req Request) (Result, error) {
	if len(req.Arguments) == 0 || string(req.Arguments) == "null" {
		req.Arguments = json.RawMessage("{}")
	}
	// The decision rests on a cached list. If the live server has another, the
	// call comes back without having run, and is decided again on that.
	for attempt := 1; ; attempt++ {
		tool, server, ok := s.inv.Find(req.ID)
		if !ok {
			return Result{}, b.unknown(req.ID, s.inv)
		}
		if err := tool.Permit(req.ID, req.ReadsOnly); err != nil {
			if attempt > 1 && tool.Drift != "" && server.Config.Transport == config.Stdio {
				// The review was of a new process, and this may be an old one.
				err = fmt.Errorf("%w; if that is done, restart its server with toolfold hub stop", err)
			}
			return Result{}, err
		}
		c := s.check(tool, server)
		if err := c.validate(req.Arguments); err != nil {
			return Result{}, fmt.Errorf("%s: %w\nit takes %s", req.ID, err, search.Signature(tool.Tool))
		}
		if server.Config.Transport == "" {
			return Result{}, fmt.Errorf("%s is from a saved catalog, which has no server to call: use a config", req.ID)
		}
		target, err := b.target(server.Config)
		if err != nil {
			return Result{}, &UnreachableError{Server: server.Name, Err: err, unsent: true}
		}

		raw, err := route(b, target, func(p pool, t upstream.Target) (json.RawMessage, error) {
			call := upstream.Call{Target: t, Tool: tool.Name, Arguments: req.Arguments, Digest: c.digest, Locked: server.Lock != nil}
			return p.Call(ctx, call, req.Progress)
		})
		if errors.Is(err, upstream.ErrChanged) && attempt < 3 {
			var list catalog.Server
			if list, err = b.list(ctx, target); err == nil {
				_ = inventory.Store(server.Config, list) // The home may be read-only.
				s = &snapshot{inv: &inventory.Inventory{Servers: []inventory.Server{server.WithList(list)}}}
				continue
			}
		}
		if _, answered := errors.AsType[*upstream.ProtocolError](err); answered {
			return Result{}, err
		}
		if err != nil {
			return Result{}, &UnreachableError{Server: server.Name, Err: err}
		}
		return parseResult(raw)
	}
}

func (b *Box) target(entry config.Server) (upstream.Target, error) {
	expanded, err := entry.Expand()
	expanded.Share = expanded.Share && !b.alone.Load()
	return upstream.Target{Config: expanded, Env: upstream.Environ(expanded), CacheKey: entry.Key()}, err
}

// A pool is where servers run: the hub, or this process.
type pool interface {
	List(context.Context, upstream.Target) (catalog.Server, error)
	Call(context.Context, upstream.Call, func(upstream.Progress)) (json.RawMessage, error)
}

func (b *Box) list(ctx context.Context, t upstream.Target) (catalog.Server, error) {
	return route(b, t, func(p pool, t upstream.Target) (catalog.Server, error) { return p.List(ctx, t) })
}

// route does something with the pool that runs t. Once the hub has proved
// unavailable the box does without it, or a server's state would be in two places.
func route[T any](b *Box, t upstream.Target, do func(pool, upstream.Target) (T, error)) (T, error) {
	if t.Config.Share && !b.alone.Load() {
		v, err := do(&b.hub, t)
		if !errors.Is(err, hub.ErrUnavailable) {
			return v, err
		}
		if !b.alone.Swap(true) {
			b.opts.Warnf("%v\nrunning the server here instead, so its state is not shared; --no-hub does so without this warning", err)
		}
	}
	t.Config.Share, t.Env = false, os.Environ()
	return do(&b.own, t)
}
