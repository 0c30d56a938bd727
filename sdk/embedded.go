package sdk

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"example.com/sigilo.git/sdk/api"
)

const (
	serviceName = "sigilod"
	// A child without work ends after idleTime, so an idle client holds none.
	idleTime = time.Second
	// A child ends when its stdin closes. After exitTime, it is killed.
	exitTime = 3 * time.Second
)

// embedded runs the service as child processes: one for each connection, with
// the child's stdin and stdout as the wire. It needs no socket, which agents'
// sandboxes block.
type embedded struct {
	program   string
	args      []string
	log       io.Writer
	transport *http.Transport

	mu       sync.Mutex
	closed   context.Context // done once the client is closed
	cancel   context.CancelFunc
	children sync.WaitGroup
}

func newEmbedded(program string, scopes []api.Scope, log io.Writer) *embedded {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = string(scope)
	}
	if program == "" {
		program = findService()
	}
	e := &embedded{program: program, args: []string{"serve", "--stdio", "--scopes", strings.Join(names, ",")}, log: log}
	e.closed, e.cancel = context.WithCancel(context.Background())
	e.transport = &http.Transport{
		DialContext:         e.dial,
		IdleConnTimeout:     idleTime,
		MaxConnsPerHost:     16, // more calls than this wait their turn
		MaxIdleConnsPerHost: 16,
		ReadBufferSize:      64 << 10,
		WriteBufferSize:     64 << 10,
	}
	return e
}

// findService prefers the service that was installed with the running program.
func findService() string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), serviceName)); err == nil {
			return path
		}
	}
	return serviceName
}

func (e *embedded) dial(context.Context, string, string) (net.Conn, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed.Err() != nil {
		return nil, api.Errorf(api.CodeInvalid, "the client is closed")
	}
	path, err := exec.LookPath(e.program)
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "cannot start the service: %w; install %s beside this program, or set SIGILO_SERVICE or SIGILO_URL", err, serviceName)
	}

	childIn, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	replies, childOut, err := os.Pipe()
	if err != nil {
		requests.Close()
		return nil, err
	}
	defer childOut.Close()
	growPipe(requests)
	growPipe(replies)

	ctx, hangUp := context.WithCancel(e.closed)
	context.AfterFunc(ctx, func() { requests.Close(); replies.Close() })
	cmd := exec.CommandContext(ctx, path, e.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, e.log
	cmd.Cancel, cmd.WaitDelay = nil, exitTime
	if err := cmd.Start(); err != nil {
		hangUp()
		return nil, err
	}
	e.children.Go(func() { _ = cmd.Wait() }) // a child's failure shows as a broken reply
	return watchedConn{pipeConn{Reader: replies, Writer: requests}, ctx, hangUp}, nil
}

func (e *embedded) close() {
	e.mu.Lock()
	e.cancel()
	e.mu.Unlock()
	e.children.Wait()
}

// pipeConn is a child's pipes as a net.Conn; the [watchedConn] around it closes
// them. An http.Transport sets no deadlines: it cancels by closing.
type pipeConn struct {
	io.Reader
	io.Writer
}

func (pipeConn) Close() error                     { return nil }
func (pipeConn) LocalAddr() net.Addr              { return &net.UnixAddr{Net: "pipe"} }
func (pipeConn) RemoteAddr() net.Addr             { return &net.UnixAddr{Net: "pipe"} }
func (pipeConn) SetDeadline(time.Time) error      { return os.ErrNoDeadline }
func (pipeConn) SetReadDeadline(time.Time) error  { return os.ErrNoDeadline }
func (pipeConn) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }
