package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

var (
	// ErrUnavailable means that no hub could be reached or started, as in a
	// sandbox. Nothing was sent, so the caller may run the server itself.
	ErrUnavailable = errors.New("cannot use the hub")

	errNotRunning = errors.New("the hub is not running")
	errLost       = errors.New("the hub stopped; the call may have run, and was not repeated")
)

// A Client reaches servers through the hub, which it starts when there is none
// by running this program as "hub run". From its first call until Close, it
// keeps the hub from going idle.
type Client struct {
	Version string

	mu   sync.Mutex
	held *conn
}

// Call is [upstream.Pool.Call] on the hub's pool.
func (c *Client) Call(ctx context.Context, call upstream.Call, progress func(upstream.Progress)) (json.RawMessage, error) {
	return c.forward(ctx, request{Op: opCall, Call: call, Progress: progress != nil}, progress)
}

// List is [upstream.Pool.List] on the hub's pool.
func (c *Client) List(ctx context.Context, t upstream.Target) (catalog.Server, error) {
	data, err := c.forward(ctx, request{Op: opList, Call: upstream.Call{Target: t}}, nil)
	if err != nil {
		return catalog.Server{}, err
	}
	lists, err := catalog.Parse(data, t.Config.Name)
	if err != nil {
		return catalog.Server{}, err
	}
	return lists[0], nil
}

func (c *Client) forward(ctx context.Context, req request, progress func(upstream.Progress)) (json.RawMessage, error) {
	for {
		conn, err := c.connect(ctx)
		if err != nil {
			return nil, err
		}
		c.hold(ctx)
		r, err := conn.ask(ctx, req, progress)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, fmt.Errorf("%w; the call may have run, and was not repeated", context.Cause(ctx))
		case err != nil:
			return nil, errLost
		case r.Unsent:
			continue
		case r.Changed:
			return nil, upstream.ErrChanged
		case r.Protocol != nil:
			return nil, r.Protocol
		case r.Error != "":
			return nil, errors.New(r.Error)
		}
		return r.Result, nil
	}
}

// hold makes sure of a lasting connection, so that servers keep their state
// through a long pause in a conversation.
func (c *Client) hold(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held != nil {
		return
	}
	held, err := dial(ctx)
	if err != nil {
		return // The next call tries again.
	}
	c.held = held
	go func() {
		_, _ = held.ask(context.Background(), request{Op: opHold}, nil) // It ends with the hub.
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held = nil
	}()
}

// Close lets the hub go idle.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held != nil {
		c.held.Close()
	}
}

// connect returns a connection to a hub, which it starts or replaces if need be.
func (c *Client) connect(ctx context.Context) (*conn, error) {
	conn, err := dial(ctx)
	if err == nil && installed(c.Version).replaces(conn.build) {
		// One that is busy stays, and is asked again at the next call.
		_, _ = conn.ask(ctx, request{Op: opRetire}, nil)
		conn, err = dial(ctx)
	}
	if errors.Is(err, errNotRunning) {
		conn, err = start(ctx)
	}
	switch {
	case err == nil:
		return conn, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func start(ctx context.Context) (*conn, error) {
	f, err := locate()
	if err != nil {
		return nil, err
	}
	// Of several callers, one starts the hub and the others find it.
	lock, err := f.lock(ctx, startLock)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if conn, err := dial(ctx); !errors.Is(err, errNotRunning) {
		return conn, err
	}

	exe, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := openLog(f.path(logName))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	// The hub outlives its starter, so it keeps neither its secrets nor its folder.
	cmd := exec.Command(exe, "hub", "run")
	cmd.Env = append(upstream.BasicEnviron(), "TOOLFOLD_HOME="+filepath.Dir(f.dir), idleVariable+"="+os.Getenv(idleVariable))
	cmd.Dir, cmd.Stderr = string(filepath.Separator), log
	proctree.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for {
		select {
		case <-exited:
			return nil, errors.New("it did not start; see toolfold hub logs")
		case <-time.After(poll):
		}
		if conn, err := dial(ctx); !errors.Is(err, errNotRunning) {
			return conn, err
		}
	}
}

// Report returns the status of the hub, and does not start one.
func Report(ctx context.Context) (Status, error) {
	status := Status{Servers: []upstream.Running{}}
	result, err := control(ctx, opStatus)
	if result != nil {
		err = json.Unmarshal(result, &status)
	}
	return status, err
}

// Stop returns once the hub's servers are gone, even if the hub was killed.
func Stop(ctx context.Context) error {
	if _, err := control(ctx, opStop); err != nil {
		return err
	}
	f, err := locate()
	if err != nil {
		return err
	}
	lock := flock.New(f.path(hubLock))
	defer lock.Close()
	if free, _ := lock.TryLock(); free {
		(&ledger{path: f.path(ledgerName)}).endLeftovers()
	}
	return nil
}

// control returns nothing if there is no hub.
func control(ctx context.Context, op string) (json.RawMessage, error) {
	conn, err := dial(ctx)
	if errors.Is(err, errNotRunning) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r, err := conn.ask(ctx, request{Op: op}, nil)
	return r.Result, err
}

// A conn is a connection that a hub has greeted.
type conn struct {
	net.Conn
	in    *json.Decoder
	build build
}

func dial(ctx context.Context) (*conn, error) {
	f, err := locate()
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, "unix", f.socket)
	if err == nil {
		c := &conn{Conn: socket, in: json.NewDecoder(socket)}
		defer context.AfterFunc(ctx, func() { c.Close() })()
		if err = c.in.Decode(&c.build); err == nil {
			return c, nil
		}
		c.Close()
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	return nil, errNotRunning
}

// ask sends the connection's one request, and closes it after the answer.
func (c *conn) ask(ctx context.Context, req request, progress func(upstream.Progress)) (reply, error) {
	defer c.Close()
	defer context.AfterFunc(ctx, func() { c.Close() })()
	if err := send(c, req); err != nil {
		return reply{}, err
	}
	for {
		var r reply
		if err := c.in.Decode(&r); err != nil || r.Progress == nil {
			return r, err
		}
		progress(*r.Progress)
	}
}
