package hub

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// count adjusts one of the server's counters. It reports whether the hub still
// runs: if so, it will not go idle under a connection, nor retire under a call.
func (s *server) count(ctx context.Context, counter *int, by int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter += by
	s.called = s.called || s.calls > 0
	if s.conns == 0 {
		s.idleTimer.Reset(s.idle)
	}
	return ctx.Err() == nil
}

// handle answers a connection's requests, one after another. ctx is the hub's life.
func (s *server) handle(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	// A client that has stopped reading must not keep a stopping hub.
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	defer s.count(ctx, &s.conns, -1)
	if !s.count(ctx, &s.conns, 1) || send(conn, s.build) != nil {
		return
	}
	connected, hungUp := context.WithCancel(ctx)
	defer hungUp()
	requests := make(chan request)
	c := &caller{Conn: conn, answers: make(chan note, 1)}
	go func() {
		defer hungUp()
		for in := json.NewDecoder(conn); ; {
			var req request
			if in.Decode(&req) != nil {
				return
			}
			if req.Answer != nil {
				c.deliver(*req.Answer)
				continue
			}
			select {
			case requests <- req:
			case <-connected.Done():
				return
			}
		}
	}()
	for connected.Err() == nil {
		select {
		case req := <-requests:
			_ = send(conn, s.answer(ctx, connected, c, req)) // The client may have left.
		case <-connected.Done():
		}
	}
}

func (s *server) answer(ctx, connected context.Context, conn *caller, req request) (r reply) {
	switch req.Op {
	case opCall, opFetch, opList:
		defer s.count(ctx, &s.calls, -1)
		if !s.count(ctx, &s.calls, 1) {
			return reply{Unsent: true}
		}
		if r = s.forward(connected, conn, req); r.Error != "" && ctx.Err() != nil {
			r.Error = errLost.Error()
		}
	case opEnd:
		r.Result, _ = json.Marshal(s.pool.Stop(req.Server) > 0)
	case opHold:
		s.count(ctx, &s.holds, 1)
		<-connected.Done()
		s.count(ctx, &s.holds, -1)
	case opStatus:
		s.mu.Lock()
		defer s.mu.Unlock()
		r.Result, _ = json.Marshal(Status{
			Running: true, PID: os.Getpid(), Version: s.build.Version, Since: s.since, Clients: s.holds, Servers: s.pool.Running(),
		})
	case opStop, opRetire:
		s.mu.Lock()
		if req.Op == opStop || s.calls == 0 {
			s.stop(errors.New("asked to " + req.Op))
		}
		s.mu.Unlock()
		if ctx.Err() != nil {
			<-s.stopped
			_ = conn.SetDeadline(time.Now().Add(time.Second))
		}
	default:
		r.Error = "the hub is of another version: run toolfold hub stop"
	}
	return r
}

func (s *server) forward(ctx context.Context, conn *caller, req request) (r reply) {
	var err error
	if req.Op == opList {
		var list catalog.Server
		if list, err = s.pool.List(ctx, req.Call.Target); err == nil {
			r.Result, err = catalog.Marshal([]catalog.Server{list})
		}
	} else {
		var peer upstream.Peer
		if req.Progress {
			peer.Progress = func(p upstream.Progress) { _ = send(conn, reply{Progress: &p}) }
		}
		if req.Elicits {
			peer.Elicit = conn.elicit
		}
		r.Result, err = s.pool.Call(ctx, req.Call, peer)
	}
	r.Changed = errors.Is(err, upstream.ErrChanged)
	if err != nil && !r.Changed && !errors.As(err, &r.Protocol) {
		r.Error = err.Error()
		s.log.printf(req.Call.Config.Name, "%v", err)
	}
	return r
}

// A caller is the hub's end of a connection. It is asked one question at a time.
type caller struct {
	net.Conn
	asked   atomic.Int64 // the number of the latest question
	answers chan note
}

func (c *caller) elicit(ctx context.Context, params json.RawMessage) (json.RawMessage, error) {
	number := c.asked.Add(1)
	if err := send(c, reply{Question: &note{Number: number, Body: params}}); err != nil {
		return nil, err
	}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case answer := <-c.answers:
			switch {
			case answer.Number != number: // The server gave up on that one.
			case answer.Error != "":
				return nil, errors.New(answer.Error)
			default:
				return answer.Body, nil
			}
		}
	}
}

// deliver never blocks: its goroutine must stay free to see the caller hang up.
func (c *caller) deliver(answer note) {
	if answer.Number == c.asked.Load() {
		select {
		case c.answers <- answer:
		default:
		}
	}
}
