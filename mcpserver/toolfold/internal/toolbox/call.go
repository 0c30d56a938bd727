package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/policy"
	"example.com/sigilo.git/mcpserver/toolfold/internal/search"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
	"example.com/sigilo.git/mcpserver/toolfold/internal/usage"
)

// A Request is a call to make.
type Request struct {
	ID        string          // or any other spelling that can mean only one tool
	Arguments json.RawMessage // an object; empty or null for none
	policy.Route
	Caller
}

// A Caller is what a server may learn from, or tell, whoever made a call. The
// zero value is the shell.
type Caller struct {
	upstream.Peer
	Roots func(context.Context) ([]*upstream.Root, error)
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
	s, tool, err := b.locate(limited, req.ID)
	if err != nil {
		return Result{}, err // An id that names no tool is not logged: it could be any text.
	}
	began := time.Now()
	req.ID = tool.ID()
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
	_, tool, err := b.locate(ctx, id)
	return tool, err
}

// locate returns the tool that id means and a snapshot that has it. It lists the
// servers that may have it, if need be.
func (b *Box) locate(ctx context.Context, id string) (*snapshot, inventory.Tool, error) {
	for listed := false; ; listed = true {
		s, err := b.snapshot(id)
		if err != nil {
			return nil, inventory.Tool{}, err
		}
		if meant, ok := s.inv.Resolve(id); ok {
			tool, _, _ := s.inv.Find(meant)
			return s, tool, nil
		}
		at := slices.IndexFunc(s.inv.Missing, func(m inventory.Missing) bool {
			_, named := inventory.Unqualify(id, m.Name)
			return named
		})
		switch {
		case at >= 0 && listed:
			err = &UnreachableError{Server: s.inv.Missing[at].Name, Err: s.inv.Missing[at].Err, unsent: true}
		case at >= 0:
			err = b.await(ctx, s.inv.Missing[at])
		case listed || strings.Contains(id, "/"):
			err = b.unknown(id, s.inv)
		default:
			_, err = b.Inventory(ctx, listTimeout) // A bare name may be any server's.
		}
		if err != nil {
			return nil, inventory.Tool{}, err
		}
	}
}

// await lists a server that is about to be called.
func (b *Box) await(ctx context.Context, m inventory.Missing) error {
	if l := b.startListing(m, true); l != nil {
		select {
		case <-l.done:
		case <-ctx.Done():
			return &UnreachableError{Server: m.Name, Err: context.Cause(ctx), unsent: true}
		}
	}
	return nil
}

func (b *Box) unknown(id string, inv *inventory.Inventory) error {
	if b.opts.Only != nil {
		// The mistake may be in the server's name.
		if all, err := inventory.Load(b.life, b.opts.Sources, inventory.Options{List: b.knownList}); err == nil {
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
		if err := tool.Permit(req.ID, req.Route); err != nil {
			if attempt > 1 && tool.Drift != "" && server.Config.Transport == config.Stdio {
				// The review was of a new process, and this may be an old one.
				err = fmt.Errorf("%w; if that is done, restart its server with toolfold hub stop %s", err, server.Name)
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
		target, err := b.targetFor(ctx, server.Config, req.Caller)
		if err != nil {
			return Result{}, err
		}

		call := upstream.Call{Target: target, Tool: tool.Name, Arguments: req.Arguments, Digest: c.digest, Locked: server.Lock != nil}
		raw, err := b.send(ctx, call, req.Peer)
		if errors.Is(err, upstream.ErrChanged) && attempt < 3 {
			var list catalog.Server
			if list, err = b.list(ctx, target); err == nil {
				_ = inventory.Store(server.Config, list) // The home may be read-only.
				s = &snapshot{inv: &inventory.Inventory{Servers: []inventory.Server{server.WithList(list)}}}
				continue
			}
		}
		if err != nil {
			return Result{}, failure(server.Name, err)
		}
		result, err := parseResult(raw)
		for _, block := range result.Content {
			if block.URI != "" {
				b.links.Store(block.URI, server.Name)
			}
		}
		return result, err
	}
}

// failure is the error for a call that was handed to a pool.
func failure(server string, err error) error {
	if _, answered := errors.AsType[*upstream.ProtocolError](err); answered || err == nil {
		return err
	}
	return &UnreachableError{Server: server, Err: err}
}
