package hub

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// A conn is a connection that a hub has greeted.
type conn struct {
	net.Conn
	in    *json.Decoder
	build build
	asked bool // it has carried a question, whose answer may still be on its way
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

// ask sends a request and waits for its answer.
func (c *conn) ask(ctx context.Context, req request, peer upstream.Peer) (reply, error) {
	defer context.AfterFunc(ctx, func() { c.Close() })()
	var line bytes.Buffer
	if err := send(&line, req); err != nil {
		return reply{}, err
	}
	if n, err := line.WriteTo(c); err != nil {
		if n == 0 && ctx.Err() == nil {
			err = errUnsent
		}
		return reply{}, err
	}
	asking, finished := context.WithCancel(ctx)
	defer finished()
	for {
		var r reply
		err := c.in.Decode(&r)
		switch {
		case r.Progress != nil:
			peer.Progress(*r.Progress)
		case r.Question != nil:
			// The server may give up on its question, and end the call.
			c.asked = true
			go c.answer(asking, *r.Question, peer)
		default:
			return r, err
		}
	}
}

func (c *conn) answer(ctx context.Context, question note, peer upstream.Peer) {
	body, err := peer.Elicit(ctx, question.Body)
	answer := note{Number: question.Number, Body: body}
	if err != nil {
		answer.Error = err.Error()
	}
	_ = send(c, request{Op: opAnswer, Answer: &answer}) // The call may be over.
}

// start starts a hub, unless another caller has just done so, and connects to it.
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
	withholdInheritedFiles()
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
